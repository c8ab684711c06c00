"""Each topic's volume, trend, outcomes and faults, from the warehouse."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta
from typing import Any, get_args

from pydantic import BaseModel

from assay.conversations.judging.models import JudgeVersion, TaskOutcome
from assay.conversations.judging.scopes import Scope
from assay.insights.selection import Selection
from assay.records import now
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query, literal
from assay.warehouse.topics import OTHER

TREND_DAYS = 7
_SIGNALS = ("quality_issue", "dissatisfied")
_WEIGHT = "CASE screen WHEN 'audited' THEN 1e0 / audit_share ELSE 1e0 END"
"""What a screen cleared has no goal, so each audited conversation stands for some of those."""


class TopicCounts(BaseModel):
    name: str
    description: str
    conversations: int
    """The denominator of each rate."""
    users: int
    """A conversation that names no user counts as one."""
    users_harmed: int
    """Those who met a quality issue or were dissatisfied."""
    quality_issue: float | None
    dissatisfied: float | None
    outcomes: dict[str, float]
    dimensions: dict[str, float]
    share_now: float | None
    """Of the sorted conversations of the last seven days. None if there were none."""
    share_before: float | None
    """Of those of the seven days before."""


class TopicsReport(BaseModel):
    """Of one judge's verdicts, since rates by different standards are never pooled."""

    judge: JudgeVersion
    selection: Selection
    topics: list[TopicCounts]
    """Those that harmed the most users first."""
    other: TopicCounts | None
    not_sorted: int
    without_goal: int
    """Not judged, cleared by a screen, or judged by the narrow method."""
    through: date | None
    """The last day of the trend."""
    as_of: datetime | None


def count_topics(snapshot: Snapshot, scope: Scope) -> TopicsReport:
    where, tomorrow = scope.condition, literal(now().date() + timedelta(days=1))
    sql = f"""
        SELECT max(day) FILTER (WHERE day <= {tomorrow}) AS latest, count(*) AS conversations,
            count(*) FILTER (WHERE NOT has_goal) AS without_goal
        FROM verdicts WHERE {where}
    """
    [whole] = snapshot.rows(Query(sql))
    dimensions = [name for name in scope.judge.dimensions if name not in scope.judge.not_checked]
    rows = snapshot.rows(Query(_by_topic(where, dimensions, whole["latest"] or now().date())))
    descriptions = {each.name: each.description for each in snapshot.topics.topics}
    weeks = {week: sum(row[week] for row in rows) for week in ("this_week", "week_before")}

    def counts(row: Mapping[str, Any]) -> TopicCounts:
        share_now, share_before = (row[week] / total if total else None for week, total in weeks.items())
        rates = {name: row[f"is_{name}"] / row["weight"] for name in (*_SIGNALS, *get_args(TaskOutcome))}
        return TopicCounts(
            **row,
            **{name: None if name in scope.judge.not_checked else rates[name] for name in _SIGNALS},
            description=descriptions.get(row["name"], ""),
            outcomes={name: rates[name] for name in get_args(TaskOutcome)},
            dimensions={name: row[f"dimension{at}"] / row["weight"] for at, name in enumerate(dimensions)},
            share_now=share_now,
            share_before=share_before,
        )

    counted = sorted(map(counts, rows), key=lambda each: (-each.users_harmed, -each.conversations, each.name))
    return TopicsReport(
        judge=scope.judge,
        selection=Selection.model_validate(scope, from_attributes=True),
        topics=[each for each in counted if each.name != OTHER],
        other=next((each for each in counted if each.name == OTHER), None),
        not_sorted=whole["conversations"] - whole["without_goal"] - sum(each.conversations for each in counted),
        without_goal=whole["without_goal"],
        through=whole["latest"],
        as_of=snapshot.as_of,
    )


def _by_topic(where: str, dimensions: Sequence[str], last: date) -> str:
    week, harmed = timedelta(days=TREND_DAYS), "(quality_issue OR dissatisfied)"
    tests = {f"is_{name}": name for name in _SIGNALS}
    tests |= {f"is_{name}": f"outcome = {literal(name)}" for name in get_args(TaskOutcome)}
    tests |= {f"dimension{at}": f"contains(dimensions, {literal(name)})" for at, name in enumerate(dimensions)}
    tests["this_week"] = f"day > {literal(last - week)} AND day <= {literal(last)}"
    tests["week_before"] = f"day > {literal(last - 2 * week)} AND day <= {literal(last - week)}"
    sums = ", ".join(f"sum(CASE WHEN {test} THEN weight ELSE 0e0 END) AS {name}" for name, test in tests.items())
    return f"""
        SELECT topic AS name, count(*) AS conversations, sum(weight) AS weight, {sums},
            count(DISTINCT user_number) + count(*) - count(user_number) AS users,
            count(DISTINCT CASE WHEN {harmed} THEN user_number END)
                + count(*) FILTER (WHERE {harmed} AND user_number IS NULL) AS users_harmed
        FROM (SELECT *, {_WEIGHT} AS weight FROM verdicts WHERE {where} AND has_goal) AS weighted
        WHERE topic IS NOT NULL GROUP BY 1
    """
