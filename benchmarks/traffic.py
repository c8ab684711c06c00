"""Simulated conversations, and their sums by user in numpy, since SQL at every look of every run would take hours.

A test holds these sums to those of the product's SQL.
"""

from dataclasses import dataclass, replace
from math import log

import numpy as np

from assay.experiments.sources.sql import CAP_QUANTILE
from assay.experiments.stats.metrics import RATE, Scale, Sums

DAYS, JOINING_DAYS = 30, 20


def sums_by_user(n, y, x=None):
    x = np.zeros(len(n)) if x is None else x
    sizes, group = np.unique(n, return_inverse=True)
    totals = [np.bincount(group, each).tolist() for each in (y, y * y, x, x * x, x * y)]
    return list(map(Sums, sizes.astype(int).tolist(), np.bincount(group).tolist(), *totals))


@dataclass
class Conversations:
    """Columns by name, in order of time. A metric that is missing is NaN."""

    columns: dict

    def __getitem__(self, name):
        return self.columns[name]

    def where(self, kept):
        return Conversations({name: column[kept] for name, column in self.columns.items()})

    def changed(self, **columns):
        return replace(self, columns=self.columns | columns)


def paces(random, users):
    return random.lognormal(log(0.7) - 0.5, 1, users)


def conversations(random, pace, first_day, last_day):
    user = np.repeat(np.arange(len(pace)), random.poisson(pace * (last_day - first_day)))
    time = random.uniform(np.broadcast_to(first_day, pace.shape)[user], last_day)
    order, none = np.argsort(time), np.zeros(len(user), dtype=bool)
    states = dict.fromkeys(("pending", "unjudged", "ambiguous", "discarded"), none)
    return Conversations({"user": user[order], "time": time[order], **states})


class ArrayOutcomes:
    """The cohorts as they stand on one day."""

    slice_values, screened, users_in_two_cohorts = {}, False, 0

    def __init__(self, cohorts, metrics, day, earlier=None):
        self._cohorts = {name: each.where(each["time"] <= day) for name, each in cohorts.items()}
        self._earlier, self._judged = earlier, {each.name: each.judged for each in metrics}
        self.scales = {name: RATE if judged else self._scale(name) for name, judged in self._judged.items()}

    def sums(self, measures, scope):
        found = {}
        for name, rows in self._cohorts.items():
            users, first = np.unique(rows["user"], return_index=True)
            rows = rows.where(first) if scope.first_only else rows
            for measure in measures:
                n, y = _by_user(rows, self._values(rows, measure), users)
                adjusted = self._earlier and measure.reading == "capped" and not scope.first_only
                found[name, measure, None] = sums_by_user(
                    n, y, self._surplus(name, measure, users) if adjusted else None
                )
        return found

    def _surplus(self, cohort, measure, users):
        values = {name: self._values(rows, measure) for name, rows in self._earlier.items()}
        n, y = _by_user(self._earlier[cohort], values[cohort], users)
        return y - n * np.concatenate(list(values.values())).mean()

    def _values(self, rows, measure):
        judged = ~(rows["pending"] | rows["unjudged"])
        if measure.reading == "share":
            states = {"judged": judged, "with_verdict": np.where(judged, 1, np.nan)}
            return (states[measure.name] if measure.name in states else rows[measure.name]).astype(float)
        values, scale, by_judge = rows[measure.name], self.scales[measure.name], self._judged[measure.name]
        missing = np.isnan(values)
        if measure.reading == "absent":
            return (missing & judged if by_judge else missing).astype(float)
        if measure.reading != "uncapped":
            values = values.clip(None, scale.cap or np.inf)
        if measure.reading.startswith("missing"):
            missing = missing | (by_judge & (values == 0) & (rows["ambiguous"] | rows["discarded"]))
            values = np.where(missing, scale.low if measure.reading == "missing_as_low" else scale.high, values)
        return values

    def _scale(self, name):
        values = np.concatenate([each[name] for each in self._cohorts.values()])
        if not values.size:
            return RATE  # As in the product, until the first value arrives.
        buckets = np.floor(np.log(values) * 20)
        cap = float(values[buckets <= np.quantile(buckets, CAP_QUANTILE, method="inverted_cdf")].max())
        return Scale(float(values.min()), cap, is_rate=False, cap=cap if cap < values.max() else None)


def _by_user(rows, values, users):
    known, size = ~np.isnan(values), users.max(initial=0) + 1
    return (np.bincount(rows["user"][known], each, size)[users] for each in (None, values[known]))
