"""Who has which conversation open for labelling, so that two people are not handed the same one by chance."""

from collections.abc import Mapping
from datetime import timedelta

from assay.records import Record, digest, now
from assay.storage.ports import Items, Partition
from assay.storage.users import conversation_key

HELD_FOR = timedelta(minutes=30)


class Hold(Record):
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
