"""A random sample of a selection. It is the same every time, and a larger one holds a smaller."""

from datetime import datetime
from typing import NamedTuple

from assay.conversations.judging import counts
from assay.conversations.judging.scopes import Scope
from assay.errors import InputError
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query
from assay.warehouse.tables import read_pair

MOST_CONVERSATIONS = 50_000
"""A task that is started again looks up what it has stored, and must get past that within its time."""


class Sampled(NamedTuple):
    key: str
    user: str
    groups: list[tuple[str, str]]
    """What it is split by, as in ("cohort", "winter=control"). A topic goes by its id, since its name may be erased."""


class Sample(NamedTuple):
    population: int
    conversations: list[Sampled]
    as_of: datetime | None


def draw(snapshot: Snapshot, scope: Scope, size: int | None) -> Sample:
    """A size of None takes them all. The order is that of the keys, which are hashes."""
    where, population = scope.condition, counts.size(snapshot, scope)
    size = min(size or population, population)
    if size > MOST_CONVERSATIONS:
        raise InputError(
            f"one run reads at most {MOST_CONVERSATIONS:,} conversations, and this would read {size:,}; "
            "take a --sample, or narrow the selection"
        )
    sql = f"SELECT key, user_id, prompt_version, cohorts, topic FROM verdicts WHERE {where} ORDER BY key LIMIT {size:d}"
    conversations, topic_ids = [], {each.name: each.id for each in snapshot.topics.topics}
    for row in snapshot.stream(Query(sql)):
        values_of = {"prompt_version": row["prompt_version"], "topic": topic_ids.get(row["topic"], row["topic"])}
        groups = [(kind, value) for kind, value in values_of.items() if value]
        groups += [("cohort", "=".join(read_pair(pair))) for pair in row["cohorts"].split("|") if pair]
        conversations.append(Sampled(row["key"], row["user_id"] or row["key"], groups))
    return Sample(population, conversations, snapshot.as_of)
