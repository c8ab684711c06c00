"""What is watched, and its daily sums from the warehouse."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from math import sqrt
from statistics import median
from typing import Any

from assay.conversations.judging.counts import choices
from assay.conversations.judging.scopes import Scope
from assay.experiments.results import PRIMARY
from assay.experiments.sources.sql import capped_sql
from assay.files.text import plural
from assay.insights.monitor.detection import HISTORY_DAYS, Moments, SeriesDay, can_be_watched, without_dominant_users
from assay.insights.monitor.results import MeasureKind
from assay.records import now
from assay.settings.monitor import MonitorSettings
from assay.warehouse.answers import ANSWERS
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query, flag, literal, metric
from assay.warehouse.tables import read_pair

MOST_METRICS = 20
MOST_VALUES = 10
RECENT_DAYS = 7
"""What has had no conversation for this long is not watched."""
_CHECKED_DAYS, _MOST_LACKING = 3, 0.1
_LATE_DAYS = 7
_DOMINANT_NOTE = (
    "Left out a user who has over a tenth of the conversations, as a bot may, with the few others of their group."
)
_COSTS = ("input_tokens", "output_tokens", "latency_ms")
"""Assay derives these from logs, and knows that a rise is worse."""
_ONLY_IF_NAMED = ("turns",)
"""It derives this too. More turns may be better or worse, and few teams want to hear of either."""


@dataclass(frozen=True)
class WatchedMeasure:
    name: str
    kind: MeasureKind
    is_rate: bool = True
    worse: int = 1

    @property
    def sql(self) -> str:
        return capped_sql(metric(self.name)) if self.kind == "metric" else f"CAST({flag(self.name)} AS INTEGER)"


@dataclass(frozen=True)
class WatchedSeries:
    measure: WatchedMeasure
    slice: str | None
    value: str | None
    days: list[SeriesDay]


def midnight(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


class Watch:
    """The series of the conversations that share one standard."""

    def __init__(self, snapshot: Snapshot, scope: Scope, settings: MonitorSettings) -> None:
        self.snapshot, self.scope, self._settings = snapshot, scope, settings
        self.notes: list[str] = []
        """What has to be left out, so that a drop in it would go unseen."""
        days = self._days()
        judged: list[date] = [row["day"] for row in days if row["lacking"] < row["conversations"]]
        self.last = max(judged, default=None)
        """Time goes by the conversations, so history that is ingested at once is watched like any other."""
        self.series = self._watched(self.last, {row["day"]: row["conversations"] for row in days}) if self.last else []
        """Overall first, then by slice."""

    def _days(self) -> list[dict[str, Any]]:
        sql = f"""
            SELECT day, count(*) AS conversations, count(*) FILTER (WHERE status <> 'judged') AS lacking
            FROM verdicts WHERE {self.scope.condition} GROUP BY 1 ORDER BY 1
        """
        # A local time that names no zone may be in UTC's tomorrow.
        days, limit = self.snapshot.rows(Query(sql)), now().date() + timedelta(days=1)
        if ahead := sum(row["conversations"] for row in days if row["day"] > limit):
            self.notes.append(
                f"Left out {plural(ahead, 'conversation')} with a timestamp in the future; check the sender's clock."
            )
        days = [row for row in days if row["day"] <= limit]
        lacking, total = (sum(row[name] for row in days[-_CHECKED_DAYS:]) for name in ("lacking", "conversations"))
        if lacking > _MOST_LACKING * total:
            self.notes.append(
                f"{lacking:,} of the last {_CHECKED_DAYS} days' {total:,} conversations are pending or unjudged, "
                "so a drop in them would not show."
            )
        return days

    def _watched(self, last: date, totals: Mapping[date, int]) -> list[WatchedSeries]:
        end, judge = midnight(last + timedelta(days=1)), self.scope.judge
        history = replace(self.scope, since=end - timedelta(days=HISTORY_DAYS), until=end)
        measures = [
            *(WatchedMeasure(name, "signal") for name in PRIMARY if name not in judge.not_checked),
            *(WatchedMeasure(name, "dimension") for name in judge.dimensions if name not in judge.not_checked),
            *self._own_metrics(history),
        ]
        slices = self._slices(replace(history, since=end - timedelta(days=RECENT_DAYS)))
        found = list(_without_sampled_days(_series(self.snapshot, history, measures, slices), totals))
        overall = {each.measure: each.days for each in found if each.slice is None}
        incomplete = _incomplete_days(totals, overall, last)
        self.notes += [
            f"Fewer conversations than usual have {measure.name} since {day}. Its values may be on their way, so a day "
            f"counts once they have come, or after {_LATE_DAYS} days."
            for measure, day in incomplete.items()
        ]
        watched = []
        for each in found:
            repeats_overall = each.slice is not None and each.days == overall[each.measure]
            complete = [day for day in each.days if day.day < incomplete.get(each.measure, date.max)]
            if complete and not repeats_overall and (last - each.days[-1].day).days < RECENT_DAYS:
                watched.append(replace(each, days=without_dominant_users(complete)))
                if each.slice is None and watched[-1].days != complete and _DOMINANT_NOTE not in self.notes:
                    self.notes.append(_DOMINANT_NOTE)
        return [each for each in watched if can_be_watched(each.days)]

    def _slices(self, recent: Scope) -> dict[str, list[str]]:
        in_use = choices(self.snapshot, recent)
        slices = {"surface": in_use.surfaces, "model": in_use.models, "prompt_version": in_use.prompt_versions}
        # What a screen cleared has no goal, so a topic's conversations would be mostly the flagged ones.
        slices |= {"topic": in_use.topics} if in_use.topics and not recent.judge.screen_model else {}
        self.notes += [
            f"Only the {MOST_VALUES} commonest values of {column} are watched one by one."
            for column, values in slices.items()
            if len(values) > MOST_VALUES
        ]
        return {column: list(values)[:MOST_VALUES] for column, values in slices.items()}

    def _own_metrics(self, history: Scope) -> list[WatchedMeasure]:
        sql = f"""
            SELECT pair, sum(alike) AS conversations
            FROM (SELECT metric_kinds, count(*) AS alike FROM verdicts WHERE {history.condition} GROUP BY 1) AS kinds
            CROSS JOIN UNNEST(split(metric_kinds, '|')) AS pairs(pair) WHERE pair <> ''
            GROUP BY 1 ORDER BY conversations DESC, 1 LIMIT 1000
        """
        kinds = [read_pair(row["pair"]) for row in self.snapshot.stream(Query(sql))]
        logged = {name: (name, "number") not in kinds for name, _ in kinds}
        logged = {name: is_rate for name, is_rate in logged.items() if not _is_superseded(name, logged)}
        worse = dict.fromkeys(self._settings.higher_is_better, -1) | dict.fromkeys(self._settings.lower_is_better, 1)
        # The settings name a saved question without its version.
        plain = {name: name.partition("@")[0] if name.startswith(ANSWERS) else name for name in logged}
        unknown = [name for name in worse if name not in (*logged, *plain.values())]
        self.notes += [f"The settings name the metric {name}, which no conversation has." for name in unknown]
        worse = {name: worse[plain[name]] for name in logged if plain[name] in worse} | worse
        if len(logged) > MOST_METRICS:
            self.notes.append(
                f"Only {MOST_METRICS} of your metrics are watched: those with a direction, then the commonest."
            )
        names = [name for name in logged if name in worse or name not in _ONLY_IF_NAMED]
        names = sorted(names, key=lambda name: name not in worse)[:MOST_METRICS]
        worse = dict.fromkeys(_COSTS, 1) | worse
        return [WatchedMeasure(name, "metric", logged[name], worse.get(name, 0)) for name in names]


def _without_sampled_days(found: Sequence[WatchedSeries], totals: Mapping[date, int]) -> Iterator[WatchedSeries]:
    """Before a question was saved, only samples have answers, and one drawn for labelling is rich in faults."""
    first_days = {}
    for each in found:
        if each.slice is None and each.measure.name.startswith(ANSWERS):
            shares = {day.day: day.sums.size / totals[day.day] for day in each.days}
            lately = max(list(shares.values())[-_CHECKED_DAYS:])
            first_days[each.measure] = min(day for day, share in shares.items() if share >= lately / 2)
    for each in found:
        if days := [day for day in each.days if day.day >= first_days.get(each.measure, date.min)]:
            yield replace(each, days=days)


def _incomplete_days(
    totals: Mapping[date, int], overall: Mapping[WatchedMeasure, Sequence[SeriesDay]], last: date
) -> dict[WatchedMeasure, date]:
    """From which day on each metric is still arriving. If its good values come late, the rest look like a drop."""
    own = {measure: days for measure, days in overall.items() if measure.kind == "metric"}
    found = {}
    for measure, days in own.items():
        usual = median(each.sums.size / totals[each.day] for each in days)
        for each in reversed(days):
            expected = usual * totals[each.day]
            allowed = max(_MOST_LACKING * expected, 3 * sqrt(expected * (1 - usual)))
            if expected - each.sums.size <= allowed or (last - each.day).days >= _LATE_DAYS:
                break
            found[measure] = each.day
    return found


def _is_superseded(name: str, names: Iterable[str]) -> bool:
    """An old version of a question is asked only in experiments, whose users need not be like the rest."""
    question, _, version = name.partition("@")
    others = (each.partition("@")[2] for each in names if each.startswith(f"{question}@"))
    return name.startswith(ANSWERS) and any((len(other), other) > (len(version), version) for other in others)


def _series(
    snapshot: Snapshot, history: Scope, measures: Sequence[WatchedMeasure], kept: Mapping[str, Sequence[str]]
) -> list[WatchedSeries]:
    """One scan serves all. Its sums are then added up once overall, and once for each kind of slice."""
    aggregates = {name: sql for number, each in enumerate(measures) for name, sql in _aggregates(number, each).items()}
    parts = ["kind = 0"] + [
        f"(kind = {kind} AND {column} IN ({', '.join(map(literal, names))}))"
        for kind, (column, names) in enumerate(kept.items(), 1)
        if names
    ]
    sql = f"""
        SELECT kind, CASE kind {" ".join(f"WHEN {kind} THEN {name}" for kind, name in enumerate(kept, 1))} END AS part,
            day, user_group, {", ".join(f"sum({name}) AS {name}" for name in aggregates)}
        FROM (
            SELECT {", ".join(kept)}, day, user_group,
                {", ".join(f"{sql} AS {name}" for name, sql in aggregates.items())}
            FROM (
                SELECT {", ".join(kept)}, day, user_group,
                    {", ".join(f"{each.sql} AS x{number}" for number, each in enumerate(measures))}
                FROM verdicts WHERE {history.condition}
            ) AS measured GROUP BY {", ".join(kept)}, day, user_group
        ) AS summed CROSS JOIN (VALUES {", ".join(f"({kind})" for kind in range(len(kept) + 1))}) AS kinds(kind)
        WHERE {" OR ".join(parts)} GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4
    """
    columns = [None, *kept]
    series: dict[tuple[WatchedMeasure, str | None, str | None], dict[date, dict[int, Moments]]] = defaultdict(dict)
    for row in snapshot.stream(Query(sql)):
        for number, measure in enumerate(measures):
            if count := row[f"count{number}"]:
                plain = row[f"plain{number}"]
                sums = Moments(count, row.get(f"total{number}", plain), row.get(f"squares{number}", plain), plain)
                days = series[measure, columns[row["kind"]], row["part"]]
                days.setdefault(row["day"], {})[row["user_group"]] = sums
    return [WatchedSeries(*watched, [SeriesDay(*each) for each in days.items()]) for watched, days in series.items()]


def _aggregates(number: int, measure: WatchedMeasure) -> dict[str, str]:
    x = f"x{number}"
    plain = {f"count{number}": f"count({x})", f"plain{number}": f"sum({x})"}
    if measure.is_rate:
        return plain
    # A logarithm that zero and negative numbers have too. It keeps one wild value from deciding anything.
    logarithm = f"sign({x}) * (ln(abs({x}) + 1e-3) - ln(1e-3))"
    return plain | {f"total{number}": f"sum({logarithm})", f"squares{number}": f"sum(power({logarithm}, 2))"}
