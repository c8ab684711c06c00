"""Stored conversations: a small row that changes by compare-and-swap, pointing at a transcript that never changes."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from uuid import uuid4

from pydantic import AliasChoices, Field

from assay.conversations.judging.verdicts import SHARDS, VerdictStore
from assay.conversations.logs.transcript import Transcript
from assay.conversations.models import Conversation
from assay.errors import DamagedRecord
from assay.records import Record, now
from assay.storage.ports import Blobs, Item, Items, delete_folder, load, load_blob, update
from assay.storage.users import USERS as USERS
from assay.storage.users import ErasedUsers, conversation_key, owner_name
from assay.storage.users import user_folder as user_folder

FORGOTTEN = "forgotten"
LABELS, DISPUTES = "labels", "disputes"
"""The partitions for what people said of a conversation. Each key there starts with the conversation's."""


class Head(Record):
    user: str | None = None
    revision: int = 0
    blob: str = ""
    arrived: datetime
    revised: datetime | None = None
    """When this revision was stored."""
    expires: datetime | None = None
    tombstone: str | None = Field(default=None, validation_alias=AliasChoices("tombstone", "shut"))
    """Why nothing of this conversation is kept. It tells later records, which need not name their user.

    Format 1 calls it `shut`.
    """


@dataclass(frozen=True)
class StoredConversation:
    """A conversation as it was read; `save` holds only if nobody has changed it since."""

    key: str
    item: Item | None = None
    head: Head | None = None
    transcript: Transcript | None = None
    damage: str | None = None
    """Why the transcript cannot be read. The next record of the conversation replaces it."""


class ConversationStore:
    def __init__(self, blobs: Blobs, items: Items) -> None:
        self.blobs = blobs
        self._items = items
        self.erased = ErasedUsers(items)

    def load(self, conversation_id: str) -> Conversation | None:
        """The redacted conversation that a verdict is about. If messages are missing, its first unbroken stretch."""
        transcript = self.state(conversation_key(conversation_id)).transcript
        return transcript.runs()[0] if transcript else None

    def head(self, key: str) -> Head | None:
        return load(self._items, _partition(key), key, Head)

    def heads(self, shards: str = SHARDS) -> Iterator[tuple[str, Head]]:
        for shard in shards:
            for item in self._items.query(_partition(shard)):
                if not (head := item.read(Head)).tombstone:
                    yield item.key, head

    def state(self, key: str) -> StoredConversation:
        item = self._items.get(_partition(key), key)
        while item:
            head = item.read(Head)
            try:
                transcript = load_blob(self.blobs, head.blob, Transcript) if head.blob else None
            except DamagedRecord:
                damage = f"the transcript {head.blob} is damaged; ingest its log again to replace it"
                logging.getLogger(__name__).warning("warning: %s", damage)
                return StoredConversation(key, item, head, damage=damage)
            # A transcript that is gone was either replaced just now, or has expired.
            if transcript or (again := self._items.get(_partition(key), key)) == item:
                return StoredConversation(key, item, head, transcript)
            item = again
        return StoredConversation(key)

    def save(self, state: StoredConversation, user: str | None, transcript: bytes, expires: datetime) -> Head | None:
        """The new head, which is a tombstone if the user has been erased. None means that another writer came first."""
        before = state.head or Head(arrived=now())
        blob = f"{_folder(user, state.key)}/conversation-{state.key}-{uuid4().hex[:12]}.json"
        head = Head(
            user=user, revision=before.revision + 1, blob=blob, arrived=before.arrived, revised=now(), expires=expires
        )
        if not self.blobs.put(blob, transcript) and self.erased.own(blob):
            return self.tombstone(state.key, user, FORGOTTEN)
        saved = self._items.put(_partition(state.key), state.key, head, replacing=state.item, expires=expires)
        # A retried write can report failure although its first attempt held.
        saved = saved or self.head(state.key) == head
        if unused := before.blob if saved else blob:
            self.blobs.delete(unused)
        return head if saved else None

    def tombstone(self, key: str, user: str | None, reason: str, expires: datetime | None = None) -> Head:
        """Keep nothing of a conversation but the reason."""

        def mark(head: Head | None) -> Head:
            revision = head.revision if head else 0
            return Head(user=user, revision=revision, arrived=now(), expires=expires, tombstone=reason)

        marked = update(self._items, _partition(key), key, Head, mark, expires)
        assert marked
        if reason == FORGOTTEN:
            # For what names no user: a verdict on an early revision, or a later part that is quarantined.
            self.erased.add(owner_name(None, key))
            for partition in (LABELS, DISPUTES):
                for item in list(self._items.query(partition, f"{key}/")):
                    self._items.delete(partition, item.key)
        if marked.revision:
            VerdictStore(self._items).delete(key)
            delete_folder(self.blobs, _folder(None, key))
        return marked

    def knows(self, user: str) -> bool:
        return any(self.blobs.keys(f"{USERS}/{user}")) or user in self.erased

    def add_spelling(self, caseless: str, user: str) -> None:
        """Note that `user` is the pseudonym of an address with capitals, so that erasing the address finds it."""
        self._items.put(f"spellings/{caseless}", user, Record())

    def spellings(self, caseless: str) -> list[str]:
        return [item.key for item in self._items.query(f"spellings/{caseless}")]

    def forget(self, user: str) -> int:
        """Erase a user, by pseudonym, and count their conversations. If it is interrupted, run it again."""
        self.erased.add(user)
        keys = set(keys_among(user, self.blobs.keys(f"{USERS}/{user}")).values())
        # A writer that crashed may have left a transcript whose id another user then took.
        keys = {key for key in keys if (head := self.head(key)) is None or head.user in (user, None)}
        for key in keys:
            self.tombstone(key, user, FORGOTTEN)
        delete_folder(self.blobs, f"{USERS}/{user}")
        return len(keys)


def keys_among(owner: str, blobs: Iterable[str]) -> dict[str, str]:
    """For those of an owner's blobs that are transcripts, the key of the conversation."""
    prefix = f"{USERS}/{owner}/conversation-"
    return {blob: blob.removeprefix(prefix)[:32] for blob in blobs if blob.startswith(prefix)}


def _folder(user: str | None, key: str) -> str:
    return f"{USERS}/{owner_name(user, key)}"


def _partition(key: str) -> str:
    return f"conversations/{key[0]}"
