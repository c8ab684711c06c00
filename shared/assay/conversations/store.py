"""Stored conversations: a small row that changes by compare-and-swap, pointing at blobs that never change.

The first blob is a whole transcript. Segments follow it, each holding some lines of changes, so that a long
conversation is not written again for every message.
"""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import uuid4

from assay.conversations.judging.verdicts import SHARDS, VerdictStore
from assay.conversations.logs.links import TraceState
from assay.conversations.logs.sources import MAX_RECORD
from assay.conversations.logs.transcript import Transcript
from assay.conversations.models import SLICES, Conversation
from assay.errors import AssayError
from assay.records import FORMAT_VERSION, Record, digest, now
from assay.storage.ports import Blobs, Item, Items, Partition, contended, delete_folder, tries
from assay.storage.users import USERS, ErasedUsers, conversation_key, owner_name

FORGOTTEN = "forgotten"
LABELS, DISPUTES, KEPT_CASES = "labels", "disputes", "insights/kept-cases"
"""The partitions for what people made of a conversation. Each key there starts with the conversation's."""
TRACE_LIFE = timedelta(days=2)
_CACHED, _CACHED_FROM_BYTES = 8, 20_000
_SLACK_BYTES = 10_000


class ConversationTooLarge(AssayError):
    pass


class Head(Record):
    user: str | None = None
    revision: int = 0
    """It rises when the conversation has to be judged again, and not for late metrics or a late user."""
    blob: str = ""
    size: int = 0
    """The bytes in `blob`."""
    segments: list[str] = []
    """The end of each one's name, oldest first."""
    written: datetime | None = None
    """When `blob` was."""
    arrived: datetime
    revised: datetime | None = None
    """When this revision was stored."""
    expires: datetime | None = None
    tombstone: str | None = None
    """Why nothing of this conversation is kept. It tells later records, which need not name their user."""

    def blobs(self) -> list[str]:
        stem = self.blob.removesuffix(".json")
        return [self.blob, *(f"{stem}-{name}.json" for name in self.segments)] if self.blob else []


class SignIn(Record):
    """A conversation that is stored under one id went on under another, so erasing the second erases it."""

    accepted: bool = True
    """Otherwise it had ended, and the second id's records are refused."""


_SIGN_INS, _SPELLINGS = Partition("sign-ins", SignIn), Partition("spellings", Record)


@dataclass(frozen=True)
class StoredConversation:
    """A conversation as it was read; `save` holds only if nobody has changed it since."""

    key: str
    item: Item | None = None
    head: Head | None = None
    transcript: Transcript | None = None
    segments: tuple[bytes, ...] = ()
    damage: str | None = None
    """Why the transcript cannot be read. The next record of the conversation replaces it."""

    @property
    def has_content(self) -> bool:
        return self.transcript is not None and self.transcript.has_content


class ConversationStore:
    def __init__(self, blobs: Blobs, items: Items) -> None:
        self.blobs = blobs
        self.items = items
        self.erased = ErasedUsers(items)
        self._recent: dict[str, tuple[list[str], Transcript, tuple[bytes, ...]]] = {}
        """The long transcripts last written here, so that one which grows is not read again for each message."""

    def load(self, conversation_id: str) -> Conversation | None:
        """The redacted conversation that a verdict is about. If messages are missing, its first unbroken stretch."""
        transcript = self.state(conversation_key(conversation_id)).transcript
        return transcript.runs()[0] if transcript else None

    def head(self, key: str) -> Head | None:
        return _heads(key).get(self.items, key)

    def heads(self) -> Iterator[tuple[str, Head]]:
        for shard in SHARDS:
            for item in self.items.query(_heads(shard).name):
                if not (head := item.read(Head)).tombstone:
                    yield item.key, head

    def state(self, key: str) -> StoredConversation:
        item = self.items.get(_heads(key).name, key)
        while item:
            head = item.read(Head)
            names = head.blobs()
            if (recent := self._recent.get(key)) and recent[0] == names:
                return StoredConversation(key, item, head, *recent[1:])
            found = [data for name in names if (data := self.blobs.get(name)) is not None]
            if names and len(found) == len(names):
                return _replayed(key, item, head, found)
            # A blob that is gone was either replaced just now, or has expired.
            if (again := self.items.get(_heads(key).name, key)) == item:
                return StoredConversation(key, item, head)
            item = again
        return StoredConversation(key)

    def write(
        self, state: StoredConversation, transcript: Transcript, change: bytes, expires: datetime, *, revised: bool
    ) -> Head | None:
        """Store a transcript, given the `change` from the one that was read. It returns what `save` does."""
        segments: tuple[bytes, ...] = ()
        if state.head and _can_append(state, state.head, transcript, change):
            segments = _appended(state.segments, change)
            names = [*state.head.segments[: len(segments) - 1], uuid4().hex[:12]]
            saved = self._swap(state, _next_head(state, expires, revised, segments=names), segments[-1])
        else:
            data = transcript.model_dump_json().encode()
            # The slack leaves room to note that a conversation at the limit lacks the rest.
            if len(data) > MAX_RECORD and len(change) > _SLACK_BYTES:
                raise ConversationTooLarge(f"the conversation is larger than the limit of {MAX_RECORD // 1_000_000} MB")
            saved = self.save(state, _user_of(state, transcript), data, expires, revised=revised)
        if saved and saved.size >= _CACHED_FROM_BYTES:
            others = [(key, entry) for key, entry in self._recent.items() if key != state.key][1 - _CACHED :]
            self._recent = dict([*others, (state.key, (saved.blobs(), transcript, segments))])
        return saved

    def save(
        self, state: StoredConversation, user: str | None, data: bytes, expires: datetime, *, revised: bool = True
    ) -> Head | None:
        """The new head, which is a tombstone if the user has been erased. None means that another writer came first."""
        blob = f"{_folder(user, state.key)}/conversation-{state.key}-{uuid4().hex[:12]}.json"
        head = _next_head(state, expires, revised, user=user, blob=blob, size=len(data), segments=[], written=now())
        return self._swap(state, head, data)

    def _swap(self, state: StoredConversation, head: Head, data: bytes) -> Head | None:
        """Write the head's last blob, then the head, then delete what neither the old head nor the new one needs."""
        blob = head.blobs()[-1]
        if not self.blobs.put(blob, data) and self.erased.own(blob):
            return self.tombstone(state.key, head.user, FORGOTTEN)
        saved = self.items.put(_heads(state.key).name, state.key, head, replacing=state.item, expires=head.expires)
        # A retried write can report failure although its first attempt held, and others may have built on it since.
        if not saved and blob not in (self.head(state.key) or Head(arrived=now())).blobs():
            self.blobs.delete(blob)
            return None
        for unused in set(state.head.blobs() if state.head else []).difference(head.blobs()):
            self.blobs.delete(unused)
        return head

    def align_verdicts(self, key: str, since: Head | None = None) -> None:
        """Give a conversation's verdicts its user, cohort and metrics as they now stand, or delete them if it is empty.

        Whoever has just stored a verdict calls this with the head that they went by. Each writer looks again after
        writing, so the last to finish leaves the verdicts right.
        """
        verdicts = VerdictStore(self.items)
        for _ in tries():
            if since and self.head(key) == since:
                return
            state = self.state(key)
            if state.head is None:
                return
            if state.transcript and state.has_content:
                verdicts.relabel(key, verdict_labels(state.transcript.runs()[0]), state.head.expires)
            elif state.transcript or state.head.tombstone:
                verdicts.delete(key)
                # Its calls may now be a named user's, whose erasure would not find the judge's replies here.
                anonymous = list(self.blobs.keys(_folder(None, key)))
                for reply in set(anonymous).difference(keys_among(owner_name(None, key), anonymous)):
                    self.blobs.delete(reply)
            if since and since.revision != state.head.revision:
                return  # A newer revision gets a verdict of its own, and a busy conversation would never hold still.
            since = state.head
        raise contended("a conversation")

    def edit_trace(self, trace_id: str, change: Callable[[TraceState], TraceState]) -> TraceState:
        key, result = digest("trace", trace_id), TraceState()

        def changed(stored: TraceState | None) -> TraceState | None:
            nonlocal result
            result = change(stored or TraceState())
            return None if result == stored else result

        Partition(f"traces/{key[0]}", TraceState).update(self.items, key, changed, now() + TRACE_LIFE)
        return result

    def tombstone(self, key: str, user: str | None, reason: str, expires: datetime | None = None) -> Head:
        """Keep nothing of a conversation but the reason."""

        def mark(head: Head | None) -> Head:
            revision = head.revision if head else 0
            return Head(user=user, revision=revision, arrived=now(), expires=expires, tombstone=reason)

        marked = _heads(key).update(self.items, key, mark, expires)
        assert marked
        if reason == FORGOTTEN:
            # For what names no user: a verdict on an early revision, or a later part that is quarantined.
            self.erased.add(owner_name(None, key))
            for partition in (LABELS, DISPUTES, KEPT_CASES):
                for item in list(self.items.query(partition, key)):
                    self.items.delete(partition, item.key)
        if marked.revision:
            VerdictStore(self.items).delete(key)
            delete_folder(self.blobs, _folder(None, key))
        return marked

    def keys_of(self, user: str | None) -> set[str]:
        """Of a user's conversations, or of all that name no user."""
        if user is None:
            return {key for key, head in self.heads() if head.user is None}
        return set(keys_among(user, self.blobs.keys(f"{USERS}/{user}")).values())

    def knows(self, user: str) -> bool:
        return any(self.blobs.keys(f"{USERS}/{user}")) or user in self.erased

    def add_spelling(self, caseless: str | None, user: str | None) -> None:
        """If `user` is the pseudonym of an address with capitals, see that erasing the address erases it too."""
        if caseless and user and user != caseless:
            _SPELLINGS.below(caseless).add(self.items, user, Record())
            if caseless in self.erased:
                self.erased.add(user)

    def spellings(self, caseless: str) -> list[str]:
        return _SPELLINGS.below(caseless).keys(self.items)

    def add_sign_in(self, user: str, key: str, *, accepted: bool = True) -> None:
        _SIGN_INS.below(user).put(self.items, key, SignIn(accepted=accepted))

    def has_signed_in(self, user: str, key: str) -> bool:
        return bool((sign_in := _SIGN_INS.below(user).get(self.items, key)) and sign_in.accepted)

    def earlier_ids(self, user: str) -> set[str]:
        """The users under whom the conversations are stored in which this one signed in."""
        return {head.user for head in map(self.head, _SIGN_INS.below(user).keys(self.items)) if head and head.user}

    def remove(self, key: str, reason: str, expires: datetime | None = None) -> None:
        """Delete one conversation of a user who stays, with all that was derived from it."""
        user = head.user if (head := self.head(key)) else None
        self.tombstone(key, user, reason, expires)
        blobs = list(self.blobs.keys(_folder(user, key)))
        others = {blob for blob, of in keys_among(owner_name(user, key), blobs).items() if of != key}
        # A derived blob does not say which conversation it came from, so all go. Verdicts are not among them.
        for blob in set(blobs) - others:
            self.blobs.delete(blob)

    def forget(self, user: str) -> int:
        """Erase a user, by pseudonym, and count their conversations. If it is interrupted, run it again."""
        self.erased.add(user)
        # A writer that crashed may have left a transcript whose id another user then took.
        keys = {key for key in self.keys_of(user) if (head := self.head(key)) is None or head.user in (user, None)}
        for key in keys:
            self.tombstone(key, user, FORGOTTEN)
        delete_folder(self.blobs, f"{USERS}/{user}")
        signed_in = _SIGN_INS.below(user).keys(self.items)
        for key in signed_in:
            self.remove(key, FORGOTTEN)
            _SIGN_INS.below(user).delete(self.items, key)
        return len(keys.union(signed_in))


def verdict_labels(conversation: Conversation) -> dict[str, Any]:
    """What a verdict repeats of its conversation."""
    return {name: getattr(conversation, name) for name in ("user_id", "assignments", *SLICES, "metrics")}


def _replayed(key: str, item: Item, head: Head, found: list[bytes]) -> StoredConversation:
    whole, *segments = found
    try:
        if segments:
            transcript = Transcript.replay([whole, *(line for data in segments for line in data.strip().split(b"\n"))])
        else:
            transcript = Transcript.model_validate_json(whole)
    except (ValueError, LookupError, AttributeError, TypeError):
        damage = f"the transcript {head.blob} is damaged; ingest its log again to replace it"
        logging.getLogger(__name__).warning("warning: %s", damage)
        return StoredConversation(key, item, head, damage=damage)
    return StoredConversation(key, item, head, transcript, tuple(segments))


def _next_head(state: StoredConversation, expires: datetime, revised: bool, **changes: object) -> Head:
    before = state.head or Head(arrived=now())
    changes |= {"expires": expires, "tombstone": None, "format_version": FORMAT_VERSION}
    if revised:
        changes |= {"revision": before.revision + 1, "revised": now()}
    return before.model_copy(update=changes)


def _user_of(state: StoredConversation, transcript: Transcript) -> str | None:
    """A transcript that replaces a damaged one stays its user's, though its records may not name them."""
    known = state.head.user if state.head and not state.head.tombstone else None
    return transcript.label("user_id") or known


def _can_append(state: StoredConversation, head: Head, transcript: Transcript, change: bytes) -> bool:
    """Otherwise the whole is written again. Since that waits until the changes are as large, it happens seldom."""
    before, appended = state.transcript, sum(map(len, state.segments)) + len(change)
    if before is None or appended >= head.size or head.size + appended > MAX_RECORD:
        return False
    # S3 expires together the objects that were written on one UTC day, so a transcript never loses only its start.
    same_day = head.written is not None and head.written.date() == now().date()
    nothing_removed = transcript.messages[: len(before.messages)] == before.messages
    return same_day and nothing_removed and _user_of(state, transcript) == head.user


def _appended(segments: tuple[bytes, ...], change: bytes) -> tuple[bytes, ...]:
    """A new segment takes in those before it that have no more lines. So n lines make at most log n segments."""
    kept = list(segments)
    while kept and kept[-1].count(b"\n") <= change.count(b"\n"):
        change = kept.pop() + change
    return (*kept, change)


def keys_among(owner: str, blobs: Iterable[str]) -> dict[str, str]:
    """For those of an owner's blobs that are transcripts, the key of the conversation."""
    prefix = f"{USERS}/{owner}/conversation-"
    return {blob: blob.removeprefix(prefix)[:32] for blob in blobs if blob.startswith(prefix)}


def _folder(user: str | None, key: str) -> str:
    return f"{USERS}/{owner_name(user, key)}"


def _heads(key: str) -> Partition[Head]:
    return Partition(f"conversations/{key[0]}", Head)
