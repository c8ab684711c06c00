"""A store as a step sees it: plain JSON, and walks that go on where a killed run stopped."""

import json
import logging
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Protocol

from pydantic import ConfigDict

from assay.migrations.progress import Progress
from assay.records import FORMAT_VERSION, Record
from assay.storage.ports import Blobs, Item, Items, contended
from assay.storage.users import USERS, ErasedUsers, UserScopedBlobs, conversation_key, owner_name

Json = dict[str, Any]

SHARDS = "0123456789abcdef"
_EXPIRE_BY_AGE = (f"{USERS}/", "quarantine/")


class StoredBlobs(Blobs, Protocol):
    """What the adapters can do beyond the port."""

    def keys(self, folder: str, after: str = "") -> Iterator[str]:
        """In order."""

    def replace(self, key: str, data: bytes) -> None: ...


class StoredItems(Items, Protocol):
    def query(self, partition: str, prefix: str = "", after: str = "") -> Iterator[Item]: ...


class _Plain(Record):
    model_config = ConfigDict(extra="allow")


@dataclass(frozen=True)
class Row:
    partition: str
    key: str
    data: Json
    item: Item

    @property
    def expires(self) -> datetime | None:
        return None if self.item.expires is None else datetime.fromtimestamp(self.item.expires, UTC)


class Store:
    """A damaged record is skipped, and left for the command that needs it to report."""

    def __init__(self, blobs: StoredBlobs, items: StoredItems, progress: Progress) -> None:
        self._blobs, self._items, self._progress = blobs, items, progress
        self.erased = ErasedUsers(items)

    def row(self, partition: str, key: str) -> Row | None:
        item = self._items.get(partition, key)
        return _row(partition, item) if item else None

    def rows(self, partition: str, prefix: str = "") -> Iterator[Row]:
        """All of them, every time. To work through a partition, use `walk_rows`."""
        return (row for item in self._items.query(partition, prefix) if (row := _row(partition, item)))

    def walk_rows(self, partition: str) -> Iterator[Row]:
        """The rows that this step has not finished with. A step walks a partition once, and nests no walks."""
        walk = self._progress.walk(
            f"rows {partition}", lambda after: ((item.key, item) for item in self._items.query(partition, after=after))
        )
        return (row for item in walk if (row := _row(partition, item)))

    def add_row(self, partition: str, key: str, data: Json, expires: datetime | None = None) -> None:
        """Unless the key is taken, or the record's `user_id` is an erased user's."""
        owner = data.get("user_id")
        if data.get("conversation_id"):
            owner = owner_name(owner, conversation_key(data["conversation_id"]))
        if owner not in self.erased:
            self._items.put(partition, key, _Plain(**_stamped(data)), expires=expires)

    def replace_row(self, row: Row, data: Json) -> None:
        """It keeps its expiry date."""
        record = _Plain(**_stamped(data))
        if not self._items.put(row.partition, row.key, record, replacing=row.item, expires=row.expires):
            raise contended(f"{row.partition}/{row.key}")

    def delete_row(self, row: Row) -> None:
        self._items.delete(row.partition, row.key)

    def blob(self, key: str) -> Json | None:
        data = self._blobs.get(key)
        return None if data is None else _parse(data, key)

    def keys(self, folder: str) -> Iterator[str]:
        """All of them, every time. To work through a folder, use `walk_blobs`."""
        return self._blobs.keys(folder)

    def walk_blobs(self, folder: str) -> Iterator[tuple[str, Json]]:
        """The key and content of each blob that this step has not finished with."""
        walk = self._progress.walk(
            f"blobs {folder}", lambda after: ((key, key) for key in self._blobs.keys(folder, after))
        )
        return ((key, data) for key in walk if (data := self.blob(key)) is not None)

    def add_blob(self, key: str, data: Json) -> None:
        """Unless the key is taken, or is in an erased user's folder."""
        UserScopedBlobs(self._blobs, self.erased).put(key, _encode(data))

    def replace_blob(self, key: str, data: Json) -> None:
        """In one write. Only a step may do this, since nothing else reads the store meanwhile."""
        if key.startswith(_EXPIRE_BY_AGE):
            raise ValueError(f"{key} expires by its age, which a rewrite would reset")
        self._blobs.replace(key, _encode(data))

    def delete_blob(self, key: str) -> None:
        self._blobs.delete(key)


def _row(partition: str, item: Item) -> Row | None:
    data = _parse(item.data, f"{partition}/{item.key}")
    return None if data is None else Row(partition, item.key, data, item)


def _parse(text: str | bytes, name: str) -> Json | None:
    try:
        if isinstance(data := json.loads(text), dict):
            return data
    except ValueError:
        pass
    logging.getLogger(__name__).warning("warning: %s is damaged, and the upgrade leaves it as it is", name)
    return None


def _stamped(data: Json) -> Json:
    """So that an older release refuses the record, rather than misread it."""
    return data | {"format_version": FORMAT_VERSION}


def _encode(data: Json) -> bytes:
    return json.dumps(_stamped(data), separators=(",", ":")).encode()
