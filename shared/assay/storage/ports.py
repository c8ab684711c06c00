"""The two storage ports. One contract suite runs against every adapter."""

import random
import secrets
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, Protocol, TypeVar

from pydantic import ValidationError

from assay.errors import DamagedRecord, StorageError
from assay.records import Record

MAX_ITEM_BYTES = 350_000
_MAX_KEY_BYTES = 1024
_TRIES = 60
_LONGEST_PAUSE = 0.5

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
    expires: float | None = None
    """In seconds since 1970."""

    def read(self, model: type[Stored]) -> Stored:
        return _parse(self.data, model, f"the stored item {self.key}")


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


def _parse(data: str | bytes, model: type[Stored], name: str) -> Stored:
    try:
        return model.model_validate_json(data)
    except ValidationError:  # Its message would quote the record, which may hold a user's words.
        raise DamagedRecord(f"{name} is damaged; restore it from a backup, or delete it") from None


def tries() -> Iterator[int]:
    """The tries of a write that others contend for, with a random pause that grows between them."""
    yield 0
    for number in range(1, _TRIES):
        time.sleep(random.uniform(0, min(0.001 * 2**number, _LONGEST_PAUSE)))
        yield number


def contended(name: str) -> StorageError:
    return StorageError(f"too many writers are changing {name} at once; try again")


def encode(record: Record) -> str:
    """An item's data. The size limit is DynamoDB's, and holds on a laptop too so that both hosts behave alike."""
    data = record.model_dump_json()
    if len(data.encode()) > MAX_ITEM_BYTES:
        raise ValueError(f"a {type(record).__name__} is over {MAX_ITEM_BYTES:,} bytes; it belongs in a blob")
    return data


def new_revision() -> int:
    """Random, not counted, so that an item deleted and put again never matches a revision read earlier."""
    return secrets.randbits(62)


@dataclass(frozen=True)
class Partition(Generic[Stored]):
    """The items of one partition, read and written as one kind of record."""

    name: str
    model: type[Stored]

    def below(self, part: object) -> "Partition[Stored]":
        """One of a family of partitions, such as that of a run or a shard."""
        return Partition(f"{self.name}/{part}", self.model)

    def get(self, items: Items, key: str) -> Stored | None:
        """`key` may be anything that a person typed: nothing is stored under one that DynamoDB would refuse."""
        item = items.get(self.name, key) if 0 < len(key.encode(errors="replace")) <= _MAX_KEY_BYTES else None
        return item.read(self.model) if item else None

    def all(self, items: Items, prefix: str = "") -> Iterator[Stored]:
        """In key order, fetched a page at a time."""
        return (item.read(self.model) for item in items.query(self.name, prefix))

    def keys(self, items: Items) -> list[str]:
        return [item.key for item in items.query(self.name)]

    def by_key(self, items: Items) -> dict[str, Stored]:
        return {item.key: item.read(self.model) for item in items.query(self.name)}

    def add(self, items: Items, key: str, record: Stored, expires: datetime | None = None) -> bool:
        """Store `record` unless the key is taken; say whether this call stored it."""
        return items.put(self.name, key, record, expires=expires)

    def put(self, items: Items, key: str, record: Stored, expires: datetime | None = None) -> None:
        """Store `record` in place of whatever the key holds."""
        self.update(items, key, lambda _: record, expires)

    def update(
        self, items: Items, key: str, change: Callable[[Stored | None], Stored | None], expires: datetime | None = None
    ) -> Stored | None:
        """Apply `change` to the current record until the swap holds. Returns what was written.

        `change` may run several times, and returns None to leave the record alone.
        """
        for _ in tries():
            item = items.get(self.name, key)
            changed = change(item.read(self.model) if item else None)
            if changed is None or items.put(self.name, key, changed, replacing=item, expires=expires):
                return changed
        raise contended(f"{self.name}/{key}")

    def delete(self, items: Items, key: str) -> None:
        items.delete(self.name, key)


def load_blob(blobs: Blobs, key: str, model: type[Stored]) -> Stored | None:
    data = blobs.get(key)
    return None if data is None else _parse(data, model, f"the stored file {key}")


def store_once(blobs: Blobs, key: str, record: Stored) -> Stored:
    """Store a record, or return the one that another writer stored first, so that everybody goes on with the same."""
    if blobs.put(key, record.model_dump_json().encode()):
        return record
    return load_blob(blobs, key, type(record)) or record


def delete_folder(blobs: Blobs, folder: str) -> None:
    for key in list(blobs.keys(folder)):
        blobs.delete(key)
