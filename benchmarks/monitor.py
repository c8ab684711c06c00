"""Simulates traffic to measure the monitor's false alerts, and how soon it finds a real rise.

    python -m benchmarks.monitor [--years N] [--rises N]

Users differ in how often they come, how much they talk and how often they meet a fault. They stay for a while and are
replaced. Each day the monitor looks at every series, as `assay monitor` does.
"""

import argparse
import time
from collections import defaultdict
from datetime import date, timedelta

import numpy as np

from assay.insights.monitor import detection
from assay.insights.monitor.detection import HISTORY_DAYS, Detector, Moments, SeriesDay
from assay.settings.monitor import MonitorSettings
from assay.warehouse.tables import USER_GROUPS

RATES = {"dissatisfied": 0.05, "quality_issue": 0.1, "resolved": 0.7}
RATES |= {f"dimension {n}": rate for n, rate in enumerate((0.04, 0.03, 0.02, 0.01, 0.01, 0.005, 0.002, 0.001))}
SLICES = {"surface": (0.6, 0.3, 0.1), "model": (0.7, 0.3), "prompt_version": (0.5, 0.5)}
EITHER_WAY = ("resolved", "latency_ms")
FIRST_DAY = date(2026, 1, 5)


class Traffic:
    def __init__(self, seed, a_day=500, weekends=1.0, slices=SLICES):
        self.chance, self.a_day, self.weekends, self.slices = np.random.default_rng(seed), a_day, weekends, slices
        self.users = self._users(2 * a_day)
        self.series = defaultdict(list)
        self.days = 0

    def _users(self, count):
        chance = self.chance
        traits = {name: chance.beta(9 * rate, 9 * (1 - rate), count) for name, rate in RATES.items()}
        traits |= {name: chance.choice(len(shares), count, p=shares) for name, shares in self.slices.items()}
        group, activity = chance.integers(USER_GROUPS, size=count), chance.lognormal(0, 1, count)
        return traits | {"group": group, "activity": activity, "slowness": chance.normal(0, 0.5, count)}

    def live_a_day(self, more_issues=1.0):
        chance, day = self.chance, FIRST_DAY + timedelta(days=self.days)
        self.days += 1
        leaving = chance.random(2 * self.a_day) < 0.05
        for name, values in self._users(leaving.sum()).items():
            self.users[name][leaving] = values
        # A user who comes has two conversations on average.
        activity = self.users["activity"]
        visits = chance.choice(len(activity), self.a_day // 2, p=activity / activity.sum())
        who = np.repeat(visits, chance.geometric(0.5, len(visits)))
        talking = {name: values[who] for name, values in self.users.items()}
        factors = dict.fromkeys(RATES, self.weekends if day.weekday() > 4 else 1.0) | {"resolved": 1.0}
        factors["quality_issue"] *= more_issues
        measured = {name: (chance.random(len(who)) < talking[name] * factors[name]).astype(float) for name in RATES}
        measured["latency_ms"] = 14 + talking["slowness"] + chance.normal(0, 1, len(who))  # Its logarithm.
        parts = {None: np.ones(len(who), dtype=bool)}
        parts |= {(name, n): talking[name] == n for name, shares in self.slices.items() for n in range(len(shares))}
        for part, chosen in parts.items():
            for name, values in measured.items():
                if chosen.any():
                    self.series[name, part].append(_day(day, talking["group"][chosen], values[chosen]))
                    del self.series[name, part][:-HISTORY_DAYS]

    def alerts(self, only=None):
        """The first day of each change, by series."""
        shares = detection.false_alert_shares(
            [key in (("dissatisfied", None), ("quality_issue", None)) for key in self.series]
        )
        found = {}
        for ((name, part), days), share in zip(self.series.items(), shares, strict=True):
            if only in (None, (name, part)):
                detector = Detector(
                    name in RATES, int(name not in EITHER_WAY), share, MonitorSettings().smallest_change
                )
                if shift := detector.worsening(days):
                    found[name, part] = shift.after[0].day
        return found


def _day(day, groups, values):
    columns = [np.bincount(groups, weights).tolist() for weights in (None, values, values * values)]
    by_group = {group: Moments(*sums) for group, sums in enumerate(zip(*columns, strict=True)) if sums[0]}
    return SeriesDay(day, by_group)


def false_alerts(seed, days, **traffic):
    """How many notices would be sent, with nothing changing."""
    simulated, sent, notices = Traffic(seed, **traffic), {}, 0
    for _ in range(days):
        simulated.live_a_day()
        today = FIRST_DAY + timedelta(days=simulated.days - 1)
        for key, since in simulated.alerts().items():
            if since > sent.get(key, date.min) + timedelta(days=3):
                sent[key], notices = today, notices + 1
    return notices


def days_to_find_a_rise(seed, history=28, patience=7, **traffic):
    """Quality issues go from 10% to 20%. Returns the days that it took, and by how many the first day is misplaced."""
    simulated, key = Traffic(seed, slices={}, **traffic), ("quality_issue", None)
    for _ in range(history):
        simulated.live_a_day()
    for days in range(1, patience + 1):
        simulated.live_a_day(more_issues=2.0)
        if since := simulated.alerts(only=key).get(key):
            return days, abs((since - FIRST_DAY).days - history)
    return patience + 1, None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--years", type=int, default=2, help="of unchanging traffic, for each kind")
    parser.add_argument("--rises", type=int, default=200)
    options = parser.parse_args()
    series = (len(RATES) + 1) * (1 + sum(map(len, SLICES.values())))
    kinds = {
        "500 a day": {},
        "60 a day": {"a_day": 60},
        "5,000 a day, weekends 30% worse": {"a_day": 5000, "weekends": 1.3},
    }
    for name, traffic in kinds.items():
        notices = sum(false_alerts(seed, 365, **traffic) for seed in range(options.years))
        print(f"{name}: {notices} false alerts in {options.years} years over {series} series", flush=True)
    for history in (28, 7):
        found = [days_to_find_a_rise(seed, history) for seed in range(options.rises)]
        within = ", ".join(f"{np.mean([days <= n for days, _ in found]):.1%} within {n}" for n in (1, 2, 3))
        placed = np.mean([off <= 1 for _, off in found if off is not None])
        print(f"10% to 20% at 500 a day, after {history} days: {within} days; first day right to a day in {placed:.1%}")
    print(f"{time.process_time():.0f} CPU seconds")


if __name__ == "__main__":
    main()
