"""The two storage ports. One contract suite runs against every adapter."""

import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol, TypeVar

from assay.records import Record

MAX_ITEM_BYTES = 350_000

Stored = TypeVar("Stored", bound=Record)


class Blobs(Protocol):
    """Write-once documents of any size. A key is `/`-separated parts of `[A-Za-z0-9._-]`: hash users' ids."""

    def put(self, key: str, data: bytes) -> bool:
        """Store `data` unless the key is taken; say whether this call stored it."""

    def get(self, key: str) -> bytes | None: ...

    def keys(self, folder: str) -> Iterator[str]:
        """Every key below `folder` (given without a final slash), in no promised order."""

    def delete(self, key: str) -> None: ...


@dataclass(frozen=True, slots=True)
class Item:
    key: str
    data: str
    """A JSON document of at most 350 KB."""
    revision: int

    def read(self, model: type[Stored]) -> Stored:
        return model.model_validate_json(self.data)


class Items(Protocol):
    """Small records, ordered by key within a partition. Reads are consistent; an expired item is absent."""

    def get(self, partition: str, key: str) -> Item | None: ...

    def put(
        self,
        partition: str,
        key: str,
        record: Record,
        *,
        replacing: Item | None = None,
        expires: datetime | None = None,
    ) -> bool:
        """Put if absent or, given `replacing`, compare-and-swap. False means that another writer came first."""

    def query(self, partition: str, prefix: str = "") -> Iterator[Item]:
        """The items whose key starts with `prefix`, in key order, fetched a page at a time."""

    def delete(self, partition: str, key: str) -> None: ...


def encode(record: Record) -> str:
    """An item's data. The size limit is DynamoDB's, and holds on a laptop too so that both hosts behave alike."""
    data = record.model_dump_json()
    if len(data.encode()) > MAX_ITEM_BYTES:
        raise ValueError(f"a {type(record).__name__} is over {MAX_ITEM_BYTES:,} bytes; it belongs in a blob")
    return data


def new_revision() -> int:
    """Random, not counted, so that an item deleted and put again never matches a revision read earlier."""
    return secrets.randbits(62)


def load(items: Items, partition: str, key: str, model: type[Stored]) -> Stored | None:
    item = items.get(partition, key)
    return item.read(model) if item else None


def update(
    items: Items,
    partition: str,
    key: str,
    model: type[Stored],
    change: Callable[[Stored | None], Stored | None],
    expires: datetime | None = None,
) -> Stored | None:
    """Apply `change` to the current record until the swap holds. Returns what was written.

    `change` may run several times, and returns None to leave the record alone.
    """
    while True:
        item = items.get(partition, key)
        changed = change(item.read(model) if item else None)
        if changed is None or items.put(partition, key, changed, replacing=item, expires=expires):
            return changed


def load_blob(blobs: Blobs, key: str, model: type[Stored]) -> Stored | None:
    data = blobs.get(key)
    return None if data is None else model.model_validate_json(data)


def store_once(blobs: Blobs, key: str, record: Stored) -> Stored:
    """Store a record, or return the one that another writer stored first, so that everybody goes on with the same."""
    if blobs.put(key, record.model_dump_json().encode()):
        return record
    return load_blob(blobs, key, type(record)) or record


def delete_folder(blobs: Blobs, folder: str) -> int:
    keys = list(blobs.keys(folder))
    for key in keys:
        blobs.delete(key)
    return len(keys)
