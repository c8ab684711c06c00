"""A store as a step sees it: plain JSON, and walks that go on where a killed run stopped."""

import json
import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from typing import Any, Protocol

from assay.migrations import rewritten
from assay.migrations.progress import Found, Listing, Progress
from assay.parallel import in_order
from assay.records import FORMAT_VERSION, Record
from assay.settings.conversations import ConversationSettings
from assay.storage.ports import Blobs, Item, Items, contended
from assay.storage.users import ErasedUsers, UserScopedBlobs, conversation_key, owner_name, user_folder

Json = dict[str, Any]

SHARDS = "0123456789abcdef"
_BATCH = 200


class StoredBlobs(Blobs, Protocol):
    """What the adapters can do beyond the port."""

    def keys(self, folder: str, after: str = "") -> Iterator[str]:
        """In order."""

    def replace(self, key: str, data: bytes, age_of: str) -> None: ...

    def age_that_replace_resets(self, key: str) -> datetime | None:
        """When the blob was written, or None if `replace` keeps that."""


class StoredItems(Items, Protocol):
    def query(self, partition: str, prefix: str = "", after: str = "") -> Iterator[Item]: ...


class _Plain(Record, extra="allow"):
    """A record with any fields."""


@dataclass(frozen=True)
class Row:
    partition: str
    key: str
    data: Json
    item: Item


class Store:
    """A damaged record is skipped, and left for the command that needs it to report."""

    def __init__(
        self, blobs: StoredBlobs, items: StoredItems, progress: Progress, settings: ConversationSettings, workers: int
    ) -> None:
        self._blobs, self._items, self._progress, self._workers = blobs, items, progress, workers
        self.settings = settings
        """For a date that an older record lacks."""
        self.erased = ErasedUsers(items)

    def row(self, partition: str, key: str) -> Row | None:
        item = self._items.get(partition, key)
        return _row(partition, item) if item else None

    def head(self, conversation_id: str) -> Json:
        """Empty if the conversation is gone."""
        key = conversation_key(conversation_id)
        return row.data if (row := self.row(f"conversations/{key[0]}", key)) else {}

    def case_folder(self, ref: Json) -> str:
        """That of a regression case."""
        return f"{user_folder(self.head(ref['conversation_id']).get('user'), ref['conversation_id'])}/cases/{ref['id']}"

    def rows(self, partition: str) -> Iterator[Row]:
        """All of them, every time. To work through a partition, use `walk_rows`."""
        return (row for _, row in self._rows_after(partition, ""))

    def walk_rows(self, partition: str) -> Iterator[Row]:
        """The rows that this step has not finished with. A step walks a partition once, and nests no walks."""
        return self._progress.walk(f"rows {partition}", partial(self._rows_after, partition))

    def each_row(self, partition: str, work: Callable[[Row], None]) -> None:
        """`walk_rows` in several threads, for a partition that may hold millions."""
        self._in_threads(f"rows {partition}", partial(self._rows_after, partition), work)

    def _rows_after(self, partition: str, after: str) -> Iterator[tuple[str, Row]]:
        return ((item.key, row) for item in self._items.query(partition, after=after) if (row := _row(partition, item)))

    def _in_threads(self, name: str, listing: Listing[Found], work: Callable[[Found], None]) -> None:
        def batches(after: str) -> Iterator[tuple[str, list[Found]]]:
            found = listing(after)
            while batch := list(islice(found, _BATCH)):
                yield batch[-1][0], [each for _, each in batch]

        for batch in self._progress.walk(name, batches):
            in_order(work, batch, self._workers)

    def add_row(self, partition: str, key: str, data: Json, expires: datetime | None = None) -> None:
        """Unless the key is taken, or the record's `user_id` is an erased user's."""
        owner = data.get("user_id")
        if data.get("conversation_id"):
            owner = owner_name(owner, conversation_key(data["conversation_id"]))
        if owner not in self.erased:
            self._items.put(partition, key, _Plain(**_stamped(data)), expires=expires)

    def replace_row(self, row: Row, data: Json) -> None:
        """It keeps its expiry date."""
        expires = None if row.item.expires is None else datetime.fromtimestamp(row.item.expires, UTC)
        if not self._items.put(row.partition, row.key, _Plain(**_stamped(data)), replacing=row.item, expires=expires):
            raise contended(f"{row.partition}/{row.key}")

    def delete_row(self, row: Row) -> None:
        self._items.delete(row.partition, row.key)

    def blob(self, key: str) -> Json | None:
        data = self._blobs.get(key)
        return None if data is None else _parse(data, key)

    def keys(self, folder: str) -> Iterator[str]:
        """All of them, every time. To work through a folder, use `each_blob`."""
        return self._blobs.keys(folder)

    def each_blob(self, folder: str, work: Callable[[str, Json], None], ending: str = "") -> None:
        """Work, in several threads, on the key and content of each blob that this step has not finished with."""

        def one(key: str) -> None:
            if key.endswith(ending) and (data := self.blob(key)) is not None:
                work(key, data)

        self._in_threads(f"blobs {folder}", lambda after: ((key, key) for key in self._blobs.keys(folder, after)), one)

    def add_blob(self, key: str, data: Json) -> None:
        """Unless the key is taken, or is in an erased user's folder."""
        UserScopedBlobs(self._blobs, self.erased).put(key, _encode(data))

    def replace_blob(self, key: str, data: Json) -> None:
        """In one write, and it keeps its expiry date. Only a step may, since nothing else uses the store meanwhile."""
        self._write(key, data, age_of=key)

    def move_blob(self, old: str, key: str, data: Json) -> None:
        """Put `data` under `key` in place of the blob `old`, whose expiry date it keeps."""
        if not self.erased.own(key):
            self._write(key, data, age_of=old)
        self._blobs.delete(old)

    def _write(self, key: str, data: Json, age_of: str) -> None:
        if rewritten.expires_by_age(key) and (written := self._blobs.age_that_replace_resets(age_of)):
            rewritten.note_written(self._items, key, written)
        self._blobs.replace(key, _encode(data), age_of)

    def delete_blob(self, key: str) -> None:
        self._blobs.delete(key)


def _row(partition: str, item: Item) -> Row | None:
    data = _parse(item.data, f"{partition}/{item.key}")
    return None if data is None else Row(partition, item.key, data, item)


def _parse(text: str | bytes, name: str) -> Json | None:
    with suppress(ValueError):
        if isinstance(data := json.loads(text), dict):
            return data
    logging.getLogger(__name__).warning("warning: %s is damaged, and the upgrade leaves it as it is", name)
    return None


def _stamped(data: Json) -> Json:
    """So that an older release refuses the record, rather than misread it."""
    return data | {"format_version": FORMAT_VERSION}


def _encode(data: Json) -> bytes:
    return json.dumps(_stamped(data), separators=(",", ":")).encode()
