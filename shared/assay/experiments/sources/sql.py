"""Adds up conversations by user, in SQL that DuckDB and Athena read alike. Only sums leave the engine."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from assay.experiments.stats.metrics import MAX_SLICE_VALUES, RATE, SLICES, Measure, Metric, Scale, Scope, Sums, SumsKey
from assay.files.numbers import LARGEST
from assay.warehouse.sql import Query, literal

CAP_QUANTILE = 0.99
_BUCKETS_PER_E = 20
"""The quantile comes from a histogram of logarithms, in which a bucket is 5% wide."""

_CONDITIONS = ("share", "absent")
"""The readings whose value is a condition, which is counted rather than added up."""
STATES = {
    "conversations": "true",
    "judged": "status = 'judged'",
    "pending": "status = 'pending'",
    "unjudged": "status = 'unjudged'",
    "ambiguous": "ambiguous",
    "discarded": "discarded",
    "cleared": "screen = 'cleared'",
    "audited": "screen = 'audited'",
    "missed": "screen = 'audited' AND flagged",
}


class Listed(NamedTuple):
    """The conversations that are a rate's events, or that have a value in a mean."""

    found: int
    weighted: int
    """What they count for in the figure. Behind a screen that is more than `found`."""
    of: int
    conversation_ids: list[str]
    """A page of them, the newest first."""


@dataclass(kw_only=True)
class SqlOutcomes:
    """Some cohorts' conversations. `v0`, `v1`, … are the values of `metrics` and `exploratory`, as doubles or NULL."""

    run: Callable[[Query], list[dict[str, Any]]]
    metrics: Sequence[Metric]
    exploratory: Sequence[Metric]
    conversations: str
    """Selects user_id, variant, period, began, the slices, status, ambiguous, discarded, flagged, screen, weight, v…"""
    variants: Sequence[str]
    """`variant` is a place in this list, from 1, since engines group numbers much faster than names."""
    without_user: Mapping[str, int]
    """By cohort, the conversations that were left out for naming nobody."""
    earlier: str | None
    """Selects user_id, weight and v… of conversations from before the experiment, which adjust `metrics`."""
    weighted: Collection[Metric]
    """The metrics in which an audited conversation stands for those that a screen cleared."""
    always_given: Collection[Metric] = ()
    """The metrics that every judged conversation has. They share one count, which saves memory."""
    slice_rows: Sequence[Mapping[str, Any]] | None = None
    """Each surface, model and topic with its greatest weight and screen, if that is known already. It saves a scan."""

    def __post_init__(self) -> None:
        self._metrics = {each.name: (each, f"v{at}") for at, each in enumerate([*self.metrics, *self.exploratory])}
        if (slice_rows := self.slice_rows) is None:
            sql = "SELECT surface, model, max(weight) AS weight, max(screen) AS screen FROM outcomes GROUP BY 1, 2"
            slice_rows = self._rows(sql)
        self.screened = any(row["screen"] for row in slice_rows)
        self.slice_values: Mapping[str, Sequence[str]] = {
            kind: sorted({row[kind] for row in slice_rows if row.get(kind)})[: MAX_SLICE_VALUES + 1]
            for kind in (*SLICES, "topic")
        }
        weight = max([1, *(row["weight"] for row in slice_rows)])
        self.scales: Mapping[str, Scale] = {
            name: (RATE if metric.judged else self._scale(v))._replace(weight=weight if metric in self.weighted else 1)
            for name, (metric, v) in self._metrics.items()
        }

    def sums(self, measures: Sequence[Measure], scope: Scope) -> Mapping[SumsKey, Sequence[Sums]]:
        conditions, values = zip(*map(self._expressions, measures), strict=True)
        distinct = list(dict.fromkeys(conditions))
        totals = [f"count(*) FILTER (WHERE {each}) AS n{number}" for number, each in enumerate(distinct)]
        for number, (measure, value) in enumerate(zip(measures, values, strict=True)):
            total = f"count(*) FILTER (WHERE {value})" if measure.reading in _CONDITIONS else f"sum({value})"
            totals.append(f"{total} AS y{number}")
        history = self._history(measures) if scope == Scope(scope.periods) else {}

        def by_measure(columns: Mapping[int, str]) -> str:
            cases = " ".join(f"WHEN {number} THEN {column}" for number, column in columns.items())
            return f"coalesce(CAST(CASE m {cases} END AS DOUBLE), 0e0)" if columns else "0e0"

        rows = self._rows(f"""
            SELECT variant, slice_value, m, n, count(*) AS users, sum(y) AS y, sum(y * y) AS yy,
                sum(x) AS x, sum(x * x) AS xx, sum(x * y) AS xy
            FROM (
                SELECT variant, slice_value, m,
                    {by_measure({at: f"n{distinct.index(each)}" for at, each in enumerate(conditions)})} AS n,
                    {by_measure({at: f"y{at}" for at in range(len(measures))})} AS y,
                    {by_measure({at: f"x{at}" for at in history})} AS x
                FROM (
                    SELECT variant, {scope.slice or "''"} AS slice_value, user_id, {", ".join(totals)}
                    FROM {_conversations_in(scope)}
                    GROUP BY 1, 2, 3
                    {"HAVING count(*) = 1" if scope.first_only else ""}
                ) AS by_user
                {self._join(history)}
                CROSS JOIN (VALUES {", ".join(f"({at})" for at in range(len(measures)))}) AS measures (m)
            ) AS by_user_and_measure
            GROUP BY 1, 2, 3, 4
            ORDER BY 4
        """)
        found = defaultdict(list)
        for row in rows:
            sums = Sums(int(row["n"]), *(row[name] for name in Sums._fields[1:]))
            variant = self.variants[row["variant"] - 1]
            found[variant, measures[row["m"]], row["slice_value"] if scope.slice else None].append(sums)
        return found

    def listed(
        self, variant: str, measure: Measure, scope: Scope, value: str | None, limit: int, offset: int
    ) -> Listed:
        """What `sums` adds up for one cohort and slice. `conversations` must also select `conversation_id`."""
        known, amount = self._expressions(measure)
        if measure.reading in _CONDITIONS:
            amount = f"CASE WHEN {amount} THEN 1 ELSE 0 END"
        elif not self.scales[measure.name].is_rate:
            amount = "1"
        in_slice = f"{scope.slice} = {literal(value or '')}" if scope.slice else "true"
        ties = "count(*) OVER (PARTITION BY user_id)" if scope.first_only else "1"
        counted = f"""
            FROM (
                SELECT conversation_id, began, {known} AS known, {amount} AS amount, {ties} AS ties
                FROM {_conversations_in(scope)} WHERE variant = {self.variants.index(variant) + 1} AND {in_slice}
            ) AS counted WHERE known AND ties = 1
        """
        totals = "count(*) FILTER (WHERE amount <> 0) AS found, sum(amount) AS weighted, count(*) AS known"
        [row] = self._rows(f"SELECT {totals} {counted}")
        order = f"ORDER BY began DESC, conversation_id DESC OFFSET {offset:d} LIMIT {limit:d}"
        rows = self._rows(f"SELECT conversation_id {counted} AND amount <> 0 {order}")
        names = [each["conversation_id"] for each in rows]
        return Listed(row["found"], round(row["weighted"] or 0), row["known"], names)

    @cached_property
    def users_in_two_cohorts(self) -> int:
        crossed = "SELECT user_id FROM outcomes GROUP BY 1 HAVING min(variant) <> max(variant)"
        return int(self._rows(f"SELECT count(*) AS users FROM ({crossed}) AS crossed")[0]["users"])

    def _rows(self, sql: str) -> list[dict[str, Any]]:
        return self.run(Query(f"WITH outcomes AS ({self.conversations}) {sql}"))

    def _expressions(self, measure: Measure) -> tuple[str, str]:
        """Which of a user's conversations have a value, and that value."""
        if measure == Measure("with_verdict", "share"):
            return STATES["judged"], STATES["judged"]
        if measure.reading == "share":
            return "true", STATES[measure.name]
        (metric, v), scale = self._metrics[measure.name], self.scales[measure.name]
        if measure.reading == "absent":
            return "true", f"{v} IS NULL AND {STATES['judged']}" if metric.judged else f"{v} IS NULL"
        value = v if measure.reading == "uncapped" or scale.cap is None else capped_sql(v, scale.cap)
        known = STATES["judged"] if metric in self.always_given else f"{v} IS NOT NULL"
        if measure.reading in ("missing_as_low", "missing_as_high"):
            filling = literal(float(scale.low if measure.reading == "missing_as_low" else scale.high))
            missing = f"{v} IS NULL OR ({v} = 0 AND (ambiguous OR discarded))" if metric.judged else f"{v} IS NULL"
            known, value = "true", f"CASE WHEN {missing} THEN {filling} ELSE {value} END"
        return known, f"weight * ({value})" if self.screened and metric in self.weighted else value

    def _history(self, measures: Sequence[Measure]) -> dict[int, str]:
        """By the measure's number, its value in an earlier conversation."""
        adjusted = [Measure(each.name) for each in self.metrics if self.earlier]
        return {number: self._expressions(each)[1] for number, each in enumerate(measures) if each in adjusted}

    def _join(self, history: Mapping[int, str]) -> str:
        """Each user's earlier total, less what the average conversation of that time would have given them."""
        if not history:
            return ""
        totals = ", ".join(f"count({v}) AS n{at}, sum({v}) AS y{at}" for at, v in history.items())
        surplus = ", ".join(
            f"y{at} - n{at} * sum(y{at}) OVER () / nullif(sum(n{at}) OVER (), 0) AS x{at}" for at in history
        )
        return f"""
            LEFT JOIN (
                SELECT user_id, {surplus}
                FROM (SELECT user_id, {totals} FROM ({self.earlier}) AS earlier GROUP BY 1) AS earlier_by_user
            ) AS history ON history.user_id = by_user.user_id
        """

    def _scale(self, v: str) -> Scale:
        """One cap for all cohorts. Zeros do not count towards it, or it would erase a cost that is rarely paid."""
        buckets = self._rows(f"""
            SELECT CASE WHEN {v} <> 0 THEN floor(ln(abs({v})) * {_BUCKETS_PER_E}) END AS bucket,
                count(*) AS size, min({v}) AS low, max({v}) AS high
            FROM outcomes WHERE {v} IS NOT NULL GROUP BY 1
        """)
        if all(each["low"] == each["high"] and each["low"] in (0, 1) for each in buckets):
            return RATE
        low, high = min(each["low"] for each in buckets), max(each["high"] for each in buckets)
        rising = sorted((each for each in buckets if each["bucket"] is not None), key=lambda each: each["bucket"])
        below = list(accumulate(each["size"] for each in rising))
        last = next(each for each, size in zip(rising, below, strict=True) if size >= CAP_QUANTILE * below[-1])
        if last is rising[-1]:
            return Scale(low, high, is_rate=False)
        cap = float(max(-last["low"], last["high"]))
        return Scale(max(low, -cap), min(high, cap), is_rate=False, cap=cap)


def capped_sql(value: str, cap: float = LARGEST) -> str:
    """The default only keeps sums of squares finite, since an application may send the largest float for "never"."""
    return f"CASE WHEN abs({value}) > {literal(cap)} THEN sign({value}) * {literal(cap)} ELSE {value} END"


def _conversations_in(scope: Scope) -> str:
    """If two of a user's conversations began at the same time, both are first here, and the caller drops that user."""
    conditions = [f"{scope.slice} <> ''"] if scope.slice else ["true"]
    if scope.periods is not None:
        conditions.append(f"period IN ({', '.join(map(str, sorted(scope.periods) or [-1]))})")
    chosen = f"(SELECT * FROM outcomes WHERE {' AND '.join(conditions)}) AS chosen"
    if not scope.first_only:
        return chosen
    return f"""
        {chosen}
        JOIN (SELECT variant AS cohort, user_id AS person, min(began) AS earliest FROM {chosen} GROUP BY 1, 2) AS firsts
        ON variant = cohort AND user_id = person AND began = earliest
    """
