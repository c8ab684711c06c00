"""Counts and lists of one judge version's verdicts, from the warehouse."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, NamedTuple, get_args

from assay.conversations.judging.models import DISSATISFACTION, SIGNALS, Screening, VerdictStatus
from assay.conversations.judging.rates import Rates
from assay.conversations.judging.screening import EVERYONE, SCREENED, ScreenCounts
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query, SqlValue, flag, in_experiment, literal
from assay.warehouse.tables import pair_text, read_pair

_MOST_CHOICES = 500


@dataclass(frozen=True)
class VerdictFilter:
    judge_version: str
    since: datetime | None = None
    until: datetime | None = None
    cohort: Mapping[str, str] = field(default_factory=dict)
    """An experiment's id, and a variant of it."""
    surface: str | None = None
    """In any letter case."""
    model: str | None = None
    prompt_version: str | None = None
    user_id: str | None = None
    outcome: str | None = None
    show: str | None = None
    """A status, a signal, a dimension with a major finding, `flagged` for any major finding, or `minor`."""
    prompt_id: str | None = None
    other_than: tuple[str, ...] = ()
    """Prompt ids to leave out."""
    topic: str | None = None

    def where(self, *, any_judge: bool = False) -> tuple[str, dict[str, SqlValue]]:
        """A SQL condition and its parameters. With `any_judge`, the caller chooses the judges and their prompts."""
        whose = () if any_judge else ("judge_version", "prompt_id")
        exact = (*whose, "model", "prompt_version", "user_id", "outcome", "topic")
        tests = {name: f"{name} = ${name}" for name in exact} | {
            "since": "timestamp >= $since",
            "until": "timestamp < $until",
            "surface": "lower(surface) = lower($surface)",
        }
        values = {name: value for name in tests if (value := getattr(self, name)) is not None}
        conditions = [tests[name] for name in values]
        for number, cohort in enumerate(self.cohort.items()):
            conditions.append(f"strpos(cohorts, $cohort{number}) > 0")
            values[f"cohort{number}"] = f"|{pair_text(*cohort)}|"
        if self.other_than:
            conditions.append(not_of_prompts(self.other_than))
        if self.show:
            conditions.append(_shown(self.show))
        return " AND ".join(conditions) or "true", values


def not_of_prompts(prompt_ids: Sequence[str]) -> str:
    return f"coalesce(prompt_id, '') NOT IN ({', '.join(map(literal, prompt_ids))})"


def _shown(name: str) -> str:
    if name in get_args(VerdictStatus):
        return f"status = {literal(name)}"
    special = {"flagged": "findings > 0", "minor": "minor > 0", DISSATISFACTION: flag("dissatisfied")}
    return special.get(name) or flag(name)


class Totals(NamedTuple):
    rates: Rates
    first: datetime | None
    last: datetime | None


def totals(snapshot: Snapshot, chosen: VerdictFilter, dimensions: Sequence[str]) -> Totals:
    rows = _counted(snapshot, chosen, dimensions)
    times = [row[end] for row in rows for end in ("earliest", "latest")]
    rates = _rates(rows, dimensions, _not_checked(snapshot, chosen, dimensions))
    if rates.screen:
        rates.screen |= _screening_by_cohort(snapshot, chosen)
    return Totals(rates, min(times, default=None), max(times, default=None))


def daily(
    snapshot: Snapshot,
    chosen: VerdictFilter,
    dimensions: Sequence[str],
    experiment: str | None = None,
    *,
    by_version: bool = False,
) -> dict[tuple[date, str | None], Rates]:
    """By day, and by an experiment's cohorts or by prompt version. Conversations that have none are then left out."""
    grouped: dict[tuple[date, str | None], list[dict[str, Any]]] = defaultdict(list)
    split: tuple[str, str] | None
    if experiment:
        pair = pair_text(experiment, "")
        name = f"split_part(split_part(cohorts, {literal(f'|{pair}')}, 2), '|', 1)"
        split = ("cohorts", f"CASE WHEN {in_experiment(experiment)} THEN {name} END")
    else:
        split = ("prompt_version", "prompt_version") if by_version else None
    for row in _counted(snapshot, chosen, dimensions, split):
        if not split:
            grouped[row["day"], None].append(row)
        elif row["part"] is not None:
            grouped[row["day"], read_pair(pair + row["part"])[1] if experiment else row["part"]].append(row)
    not_checked = _not_checked(snapshot, chosen, dimensions)
    return {group: _rates(grouped[group], dimensions, not_checked) for group in sorted(grouped)}


def _counted(
    snapshot: Snapshot, chosen: VerdictFilter, dimensions: Sequence[str], split: tuple[str, str] | None = None
) -> list[dict[str, Any]]:
    """Always by day, so that totals and trends share a scan. `split` is a column, and SQL on it that gives `part`."""
    keys = "day, status, reason, outcome, screen"
    tests = {f"is_{name}": name for name in SIGNALS}
    tests |= {f"dimension{number}": f"contains(dimensions, {literal(name)})" for number, name in enumerate(dimensions)}
    sums = {"conversations": "count(*)", "without_user": "count(*) - count(user_number)", "discarded": "sum(discarded)"}
    sums |= {column: f"count(*) FILTER (WHERE {test})" for column, test in tests.items()}
    where, values = chosen.where()
    groups = f"{keys}, {split[0]}" if split else keys
    sql = f"""
        SELECT {groups}, {", ".join(f"{each} AS {name}" for name, each in sums.items())},
            min(timestamp) AS earliest, max(timestamp) AS latest
        FROM verdicts WHERE {where} GROUP BY {groups}
    """
    if split:
        sql = f"""
            SELECT {keys}, {split[1]} AS part, {", ".join(f"sum({name}) AS {name}" for name in sums)}
            FROM ({sql}) AS combinations GROUP BY 1, 2, 3, 4, 5, 6
        """
    return snapshot.kept_rows(Query(sql, **values))


def _rates(rows: Sequence[Mapping[str, Any]], dimensions: Sequence[str], not_checked: list[str]) -> Rates:
    def total(column: str) -> int:
        return sum(row[column] for row in rows)

    def by(column: str) -> dict[str, int]:
        names = sorted({row[column] for row in rows if row[column]})
        return {name: sum(row["conversations"] for row in rows if row[column] == name) for name in names}

    statuses = by("status")
    return Rates(
        **{name: total(name) for name in ("conversations", "without_user", "discarded")},
        **{name: statuses.get(name, 0) for name in get_args(VerdictStatus)},
        unjudged_reasons=by("reason"),
        outcomes=by("outcome"),
        not_checked=not_checked,
        screen={EVERYONE: _screening(rows)} if by("screen") else {},
        signals={name: total(f"is_{name}") for name in SIGNALS},
        dimensions={name: total(f"dimension{number}") for number, name in enumerate(dimensions)},
    )


def _not_checked(snapshot: Snapshot, chosen: VerdictFilter, dimensions: Sequence[str]) -> list[str]:
    """One verdict tells, since all of a judge version's are alike in this."""
    names = sorted({*SIGNALS, *dimensions})
    tests = ", ".join(f"contains(not_checked, {literal(name)}) AS unchecked{at}" for at, name in enumerate(names))
    sql = f"SELECT {tests} FROM verdicts WHERE judge_version = $judge AND status = 'judged' LIMIT 1"
    rows = snapshot.kept_rows(Query(sql, judge=chosen.judge_version))
    return [name for row in rows for at, name in enumerate(names) if row[f"unchecked{at}"]]


def _screening(rows: Sequence[Mapping[str, Any]]) -> ScreenCounts:
    def total(screen: str, column: str) -> int:
        return sum(row[column] for row in rows if row["screen"] == screen)

    return ScreenCounts(
        **{screen: total(screen, "conversations") for screen in get_args(Screening)},
        flagged={name: total("passed_on", f"is_{name}") for name in SCREENED},
        missed={name: total("audited", f"is_{name}") for name in SCREENED},
    )


def _screening_by_cohort(snapshot: Snapshot, chosen: VerdictFilter) -> dict[str, ScreenCounts]:
    where, values = chosen.where()
    sql = f"""
        SELECT experiment || '=' || assignments[experiment] AS cohort, screen, sum(alike) AS conversations,
            {", ".join(f"sum(CASE WHEN {name} THEN alike ELSE 0 END) AS is_{name}" for name in SCREENED)}
        FROM (
            SELECT assignments, screen, dissatisfied, quality_issue, count(*) AS alike
            FROM verdicts WHERE {where} AND screen IS NOT NULL GROUP BY 1, 2, 3, 4
        ) AS combinations CROSS JOIN UNNEST(map_keys(assignments)) AS experiments(experiment) GROUP BY 1, 2
    """
    by_cohort = defaultdict(list)
    for row in snapshot.stream(Query(sql, **values)):
        by_cohort[row["cohort"]].append(row)
    return {cohort: _screening(by_cohort[cohort]) for cohort in sorted(by_cohort)}


def newest(snapshot: Snapshot, chosen: VerdictFilter, limit: int, offset: int = 0) -> list[str]:
    """Conversation ids."""
    where, values = chosen.where()
    order = f"ORDER BY timestamp DESC, conversation_id DESC OFFSET {offset:d} LIMIT {limit:d}"
    query = Query(f"SELECT conversation_id FROM verdicts WHERE {where} {order}", **values)
    return [row["conversation_id"] for row in snapshot.stream(query)]


def sample(snapshot: Snapshot, chosen: VerdictFilter, limit: int) -> list[str]:
    """Conversation ids in a fixed pseudo-random order, so that a larger sample holds a smaller."""
    where, values = chosen.where()
    query = Query(f"SELECT conversation_id FROM verdicts WHERE {where} ORDER BY key LIMIT {limit:d}", **values)
    return [row["conversation_id"] for row in snapshot.stream(query)]


class VerdictStratum(NamedTuple):
    size: int
    conversation_ids: list[str]


def strata(snapshot: Snapshot, chosen: VerdictFilter, limit: int) -> dict[tuple[bool, bool], VerdictStratum]:
    """The judged verdicts by `dissatisfied` and `quality_issue`, each with up to `limit` ids as in `sample`."""
    where, values = chosen.where()
    signals = "coalesce(dissatisfied, false), coalesce(quality_issue, false)"
    judged = f"FROM verdicts WHERE {where} AND status = 'judged'"
    sizes = snapshot.run(Query(f"SELECT {signals}, count(*) {judged} GROUP BY 1, 2 ORDER BY 1, 2", **values)).rows
    found = {}
    for dissatisfied, issue, size in list(sizes):
        alike = "coalesce(dissatisfied, false) = $dissatisfied AND coalesce(quality_issue, false) = $issue"
        sql = f"SELECT conversation_id {judged} AND {alike} ORDER BY key LIMIT {limit:d}"
        rows = snapshot.stream(Query(sql, **values, dissatisfied=dissatisfied, issue=issue))
        found[dissatisfied, issue] = VerdictStratum(size, [row["conversation_id"] for row in rows])
    return found


class FilterChoices(NamedTuple):
    """The values in use, with how many conversations have each. The commonest come first, and at most 500 of a kind."""

    cohorts: dict[tuple[str, str], int]
    surfaces: dict[str, int]
    models: dict[str, int]
    prompt_versions: dict[str, int]
    topics: dict[str, int]


def choices(snapshot: Snapshot, chosen: VerdictFilter) -> FilterChoices:
    where, values = chosen.where()
    columns = ("surface", "model", "prompt_version", "topic")
    listed = " ".join(f"WHEN {kind} THEN ARRAY[{column}]" for kind, column in enumerate(columns, 1))
    sql = f"""
        SELECT kind, choice, conversations FROM (
            SELECT kind, choice, sum(alike) AS conversations,
                row_number() OVER (PARTITION BY kind ORDER BY sum(alike) DESC, choice) AS place
            FROM (
                SELECT cohorts, {", ".join(columns)}, count(*) AS alike
                FROM verdicts WHERE {where} GROUP BY 1, 2, 3, 4, 5
            ) AS combinations
            CROSS JOIN (VALUES (0), (1), (2), (3), (4)) AS kinds(kind)
            CROSS JOIN UNNEST(CASE kind {listed} ELSE split(cohorts, '|') END) AS parts(choice)
            WHERE choice <> '' GROUP BY 1, 2
        ) AS ranked WHERE place <= {_MOST_CHOICES} ORDER BY kind, place
    """
    cohorts, *others = found = [dict[str, int]() for _ in FilterChoices._fields]
    for row in snapshot.stream(Query(sql, **values)):
        found[row["kind"]][row["choice"]] = row["conversations"]
    return FilterChoices({read_pair(cohort): count for cohort, count in cohorts.items()}, *others)
