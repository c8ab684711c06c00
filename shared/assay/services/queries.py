"""A person's own SQL on the warehouse."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from assay.conversations.judging.scopes import scopes
from assay.errors import InputError
from assay.runtime import Runtime
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query, UserQuery, literal
from assay.warehouse.tables import TABLES
from assay.warehouse.upkeep import rebuild

_LONGEST_QUERY = 100_000


@dataclass(frozen=True)
class QueryAnswer:
    columns: list[str]
    """No two are alike."""
    rows: Iterator[Sequence[Any]]
    """Read them before the runtime closes."""
    as_of: datetime | None
    standards: int = 1
    """How many judges' verdicts the query was given together, without asking for them."""


def run_query(runtime: Runtime, sql: str, prompt_id: str | None = None) -> QueryAnswer:
    if not sql.strip():
        raise InputError('the query is empty; try "SELECT status, count(*) FROM verdicts GROUP BY 1"')
    if len(sql) > _LONGEST_QUERY:
        raise InputError(f"the query is over {_LONGEST_QUERY:,} characters; shorten it")
    # Versions are never pooled unasked: a conversation that was judged twice would count twice.
    by_judge = "judge_version" in sql.lower()
    chosen = scopes(runtime, prompt_id) if prompt_id or not by_judge else []
    tests = [f"prompt_id = {literal(each.prompt_id)}" if by_judge else f"({each.condition})" for each in chosen]
    snapshot = Snapshot(runtime, where=" OR ".join(tests))
    columns, rows = snapshot.run(UserQuery(sql.encode(errors="replace").decode()))
    names: list[str] = []
    for name in columns:
        while name in names:
            name += "_"
        names.append(name)
    pools_prompts = not by_judge and "verdicts" in sql.lower() and "prompt_id" not in sql.lower()
    return QueryAnswer(names, rows, snapshot.as_of, len(chosen) if pools_prompts else 1)


def rebuild_warehouse(runtime: Runtime) -> dict[str, int]:
    """Returns the rows of each view."""
    rebuild(runtime)
    snapshot = Snapshot(runtime)
    return {each.name: snapshot.rows(Query(f"SELECT count(*) AS n FROM {each.name}"))[0]["n"] for each in TABLES}
