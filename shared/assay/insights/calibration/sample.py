"""A sample of conversations to label, and the queue that hands them out in the app."""

import random
from collections.abc import Mapping, Set
from datetime import datetime, timedelta

from pydantic import Field

from assay.conversations.judging import counts
from assay.errors import InputError
from assay.insights.selection import Selection
from assay.records import Record, digest, now
from assay.runtime import Runtime
from assay.storage.ports import Items, Partition
from assay.storage.users import conversation_key
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query, literal

HELD_FOR = timedelta(minutes=30)
_STRATUM = """CASE WHEN dissatisfied AND quality_issue THEN 'dissatisfied+quality_issue'
    WHEN dissatisfied THEN 'dissatisfied' WHEN quality_issue THEN 'quality_issue' ELSE 'neither' END"""


class Sample(Record):
    sizes: dict[str, int]
    """How many conversations each stratum had."""
    drawn: dict[str, str]
    """By key, the stratum of each conversation drawn, in the order of the file."""

    def stratum(self, conversation_id: str) -> str | None:
        return self.drawn.get(conversation_key(conversation_id))


class LabelQueue(Record):
    """The sample that the app shows for labelling."""

    sample: str
    judge_version: str
    drawn: datetime = Field(default_factory=now)


_QUEUES = Partition("label-queue", LabelQueue)


def current_queue(items: Items) -> LabelQueue | None:
    return _QUEUES.get(items, "current")


def replace_queue(items: Items, queue: LabelQueue, replacing: str | None) -> bool:
    """False if the current queue's sample is not `replacing`: somebody else has drawn one."""

    def swap(stored: LabelQueue | None) -> LabelQueue | None:
        return queue if (stored.sample if stored else None) == replacing else None

    return _QUEUES.update(items, "current", swap) is not None


class Hold(Record):
    """Somebody has a conversation open, so that two people are not handed the same one by chance."""

    reviewer: str


def take_first_free(items: Items, sample: str, reviewer: str, opinions: Mapping[str, int]) -> str | None:
    """The conversation that the reviewer holds already, or else the first that nobody does.

    `opinions` has the conversations in order of preference, each with its number of labels. A hold is on the next
    label, so it ends when that is given.
    """
    partition, mine = Partition(f"label-holds/{sample}", Hold), Hold(reviewer=digest(reviewer.casefold()))
    held = partition.by_key(items)
    keys = {name: f"{conversation_key(name)}/{count}" for name, count in opinions.items()}
    if own := next((name for name, key in keys.items() if held.get(key) == mine), None):
        return own
    free = (name for name, key in keys.items() if key not in held)
    return next((name for name in free if partition.add(items, keys[name], mine, expires=now() + HELD_FOR)), None)


def draw(runtime: Runtime, selection: Selection, size: int, avoiding: Set[str] = frozenset()) -> Sample:
    """As many of each kind of verdict as there are to be had. Those in `avoiding` come after all others."""
    snapshot, judged = Snapshot(runtime), f"{selection.scope(runtime).condition} AND status = 'judged'"
    sql = f"SELECT {_STRATUM} AS stratum, count(*) AS size FROM verdicts WHERE {judged} GROUP BY 1 ORDER BY 2, 1"
    sizes = {row["stratum"]: row["size"] for row in snapshot.stream(Query(sql))}
    if not sizes:
        raise InputError(f"no conversation{selection.describe()} is judged; ingest some, or widen the selection")
    drawn = list[tuple[str, str]]()
    # The smallest first, so that what they cannot fill goes to the others.
    for done, stratum in enumerate(sizes):
        share = (size - len(drawn)) // (len(sizes) - done)
        members = counts.sample(snapshot, f"{judged} AND {_STRATUM} = {literal(stratum)}", share + len(avoiding))
        chosen = set(sorted(members, key=avoiding.__contains__)[:share])
        drawn += [(conversation_key(name), stratum) for name in members if name in chosen]
    random.Random(0).shuffle(drawn)
    return Sample(sizes=sizes, drawn=dict(drawn))
