"""Counts and lists of one judge version's verdicts, from the warehouse."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from assay.conversations.judging.models import SIGNALS
from assay.conversations.judging.rates import Rates, Tally, add_up
from assay.conversations.judging.scopes import Scope
from assay.conversations.judging.screening import SCREENED, ScreenCounts
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query, in_experiment, literal
from assay.warehouse.tables import pair_text, read_pair

_MOST_CHOICES = 500


def size(snapshot: Snapshot, scope: Scope) -> int:
    [row] = snapshot.rows(Query(f"SELECT count(*) AS found FROM verdicts WHERE {scope.condition}"))
    return int(row["found"])


def totals(snapshot: Snapshot, scope: Scope) -> Rates:
    rates = add_up((tally for _, _, tally in _tallies(snapshot, scope)), scope.judge)
    if rates.screen:
        rates.screen |= _screening_by_cohort(snapshot, scope)
    return rates


def daily(
    snapshot: Snapshot, scope: Scope, experiment: str | None = None, *, by_version: bool = False
) -> dict[tuple[date, str | None], Rates]:
    """By day, and by an experiment's cohorts or by prompt version. Conversations that have none are then left out."""
    grouped: dict[tuple[date, str | None], list[Tally]] = defaultdict(list)
    split = ("prompt_version", "prompt_version") if by_version else None
    if experiment:
        pair = pair_text(experiment, "")
        name = f"split_part(split_part(cohorts, {literal(f'|{pair}')}, 2), '|', 1)"
        split = ("cohorts", f"CASE WHEN {in_experiment(experiment)} THEN {name} END")
    for day, part, tally in _tallies(snapshot, scope, split):
        if part is not None or not split:
            grouped[day, read_pair(f"{pair}{part}")[1] if experiment else part].append(tally)
    return {group: add_up(grouped[group], scope.judge) for group in sorted(grouped)}


def _tallies(
    snapshot: Snapshot, scope: Scope, split: tuple[str, str] | None = None
) -> Iterator[tuple[date, str | None, Tally]]:
    """Always by day, so that totals and trends share a scan. `split` is a column, and SQL on it that gives the part."""
    keys = "day, status, reason, outcome, screen"
    tests = {name: name for name in SIGNALS}
    tests |= {name: f"contains(dimensions, {literal(name)})" for name in scope.judge.dimensions}
    sums = {"conversations": "count(*)", "without_user": "count(*) - count(user_number)", "discarded": "sum(discarded)"}
    sums |= {f"flag{number}": f"count(*) FILTER (WHERE {test})" for number, test in enumerate(tests.values())}
    groups = f"{keys}, {split[0]}" if split else keys
    sql = f"""
        SELECT {groups}, {", ".join(f"{each} AS {name}" for name, each in sums.items())}
        FROM verdicts WHERE {scope.condition} GROUP BY {groups}
    """
    if split:
        sql = f"""
            SELECT {keys}, {split[1]} AS part, {", ".join(f"sum({name}) AS {name}" for name in sums)}
            FROM ({sql}) AS combinations GROUP BY 1, 2, 3, 4, 5, 6
        """
    for row in snapshot.kept_rows(Query(sql)):
        flagged = {name: row[f"flag{number}"] for number, name in enumerate(tests)}
        alike = {name: row[name] for name in Tally._fields if name in row}
        yield row["day"], row.get("part"), Tally(**alike, flagged=flagged)


def _screening_by_cohort(snapshot: Snapshot, scope: Scope) -> dict[str, ScreenCounts]:
    sql = f"""
        SELECT experiment || '=' || assignments[experiment] AS cohort, screen, sum(alike) AS conversations,
            {", ".join(f"sum(CASE WHEN {name} THEN alike ELSE 0 END) AS {name}" for name in SCREENED)}
        FROM (
            SELECT assignments, screen, dissatisfied, quality_issue, count(*) AS alike
            FROM verdicts WHERE {scope.condition} AND screen IS NOT NULL GROUP BY 1, 2, 3, 4
        ) AS combinations CROSS JOIN UNNEST(map_keys(assignments)) AS experiments(experiment) GROUP BY 1, 2 ORDER BY 1
    """
    by_cohort: dict[str, ScreenCounts] = defaultdict(ScreenCounts)
    for row in snapshot.stream(Query(sql)):
        by_cohort[row["cohort"]].add(row["screen"], row["conversations"], row)
    return by_cohort


def newest(snapshot: Snapshot, scope: Scope, limit: int, offset: int = 0) -> list[str]:
    """Conversation ids."""
    return _ids(snapshot, scope.condition, f"timestamp DESC, conversation_id DESC OFFSET {offset:d} LIMIT {limit:d}")


def sample(snapshot: Snapshot, condition: str, limit: int) -> list[str]:
    """Conversation ids in a fixed pseudo-random order, so that a larger sample holds a smaller."""
    return _ids(snapshot, condition, f"key LIMIT {limit:d}")


def _ids(snapshot: Snapshot, condition: str, order: str) -> list[str]:
    query = Query(f"SELECT conversation_id FROM verdicts WHERE {condition} ORDER BY {order}")
    return [row["conversation_id"] for row in snapshot.stream(query)]


class FilterChoices(NamedTuple):
    """The values in use, with how many conversations have each. The commonest come first, and at most 500 of a kind."""

    cohorts: dict[tuple[str, str], int]
    surfaces: dict[str, int]
    models: dict[str, int]
    prompt_versions: dict[str, int]
    topics: dict[str, int]


def choices(snapshot: Snapshot, scope: Scope) -> FilterChoices:
    columns = ("surface", "model", "prompt_version", "topic")
    listed = " ".join(f"WHEN {kind} THEN ARRAY[{column}]" for kind, column in enumerate(columns, 1))
    sql = f"""
        SELECT kind, choice, conversations FROM (
            SELECT kind, choice, sum(alike) AS conversations,
                row_number() OVER (PARTITION BY kind ORDER BY sum(alike) DESC, choice) AS place
            FROM (
                SELECT cohorts, {", ".join(columns)}, count(*) AS alike
                FROM verdicts WHERE {scope.condition} GROUP BY 1, 2, 3, 4, 5
            ) AS combinations
            CROSS JOIN (VALUES (0), (1), (2), (3), (4)) AS kinds(kind)
            CROSS JOIN UNNEST(CASE kind {listed} ELSE split(cohorts, '|') END) AS parts(choice)
            WHERE choice <> '' GROUP BY 1, 2
        ) AS ranked WHERE place <= {_MOST_CHOICES} ORDER BY kind, place
    """
    cohorts, *others = found = [dict[str, int]() for _ in FilterChoices._fields]
    for row in snapshot.stream(Query(sql)):
        found[row["kind"]][row["choice"]] = row["conversations"]
    return FilterChoices({read_pair(cohort): count for cohort, count in cohorts.items()}, *others)
