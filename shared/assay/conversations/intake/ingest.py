"""Redacts, stores and queues what the readers found. Every step can be repeated, so a crash loses nothing."""

import time
from collections.abc import Iterable, Iterator
from datetime import timedelta
from io import BytesIO

from assay.conversations.intake.counts import IntakeResult
from assay.conversations.intake.quarantine import Quarantine
from assay.conversations.intake.selection import skip_reason
from assay.conversations.intake.tickets import Queue, Ticket
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.reading import Read, read
from assay.conversations.logs.sources import MAX_RECORD, Unreadable
from assay.conversations.logs.transcript import Transcript, derive_id, history_of
from assay.conversations.models import Conversation
from assay.conversations.pipeline import Pipeline
from assay.conversations.privacy.redaction import EMAIL, redacted
from assay.conversations.store import FORGOTTEN, Head, StoredConversation
from assay.parallel import as_finished
from assay.records import now
from assay.storage.users import conversation_key


class Ingest:
    def __init__(self, pipeline: Pipeline, queue: Queue, mapping: FieldMapping, *, retry: bool = False) -> None:
        """With `retry`, a repeated record gives the judge another try at what it failed on."""
        self.mapping = mapping
        self._pipeline = pipeline
        self._store = pipeline.store
        self._settings = pipeline.settings
        self._quarantine = Quarantine(pipeline.store, pipeline.pseudonyms)
        self._queue = queue
        self._retry = retry

    def take(self, found: Read) -> IntakeResult:
        outcome = found if isinstance(found, Unreadable) else self._accept(*found)
        if isinstance(outcome, IntakeResult):
            return outcome
        if outcome.half_written:
            return IntakeResult("skipped", "half_written")
        expires = now() + timedelta(days=self._settings.quarantine_days)
        kept = self._quarantine.put(outcome, expires, self.mapping.fields.get("user_id", ""))
        return IntakeResult("quarantined", kept.reason, kept.place) if kept else IntakeResult("skipped", FORGOTTEN)

    def take_all(self, records: Iterable[Read]) -> Iterator[IntakeResult]:
        return as_finished(self.take, records, self._pipeline.runtime.host.io_workers)

    def redrive(self) -> Iterator[IntakeResult]:
        """Read each quarantined record again, with today's readers and mapping. What is still bad stays."""
        for record in self._quarantine.records():
            fault = None if record.text else record.reason
            for found in read(BytesIO(record.text.encode()), record.place, self.mapping, streamed=True):
                outcome = (
                    found if isinstance(found, Unreadable) else self._accept(found[0], _without_redacted_ids(found[1]))
                )
                if isinstance(outcome, Unreadable):
                    fault = outcome.reason
                else:
                    yield outcome
            if fault:
                yield IntakeResult("quarantined", fault, record.place)
            else:
                self._quarantine.delete(record)

    def _accept(self, place: str, raw: Conversation) -> IntakeResult | Unreadable:
        pseudonyms, expires = self._pipeline.pseudonyms, now() + timedelta(days=self._settings.retention_days)
        user = self._user(raw.user_id) if raw.user_id else None
        name = raw.conversation_id and pseudonyms.conversation(raw.conversation_id)
        history = [] if name else history_of(raw)
        if reason := FORGOTTEN if user in self._store.erased else self._skip_reason(raw, history):
            if name and reason != "own_call" and (raw.offset or not raw.ended):
                self._leave_tombstone(name, user, reason)
            return IntakeResult("skipped", reason)
        record = redacted(raw).model_copy(update={"user_id": user})
        head: Head | None = None
        while head is None:
            conversation_id, state = (name, self._state(name)) if name else self._find(raw, history)
            if known := state.head:
                stranger = bool(user and known.user and user != known.user)
                if stranger and not known.tombstone:
                    return Unreadable(
                        place, "another user has this conversation_id; ids must be unique", raw.model_dump_json()
                    )
                if known.tombstone and not stranger and (known.tombstone == FORGOTTEN or (raw.offset and not user)):
                    return IntakeResult("skipped", known.tombstone)
            transcript = (state.transcript or Transcript(conversation_id=conversation_id)).merged(record, history)
            data = transcript.model_dump_json().encode()
            if len(data) > MAX_RECORD:
                return Unreadable(place, f"the conversation is larger than the limit of {MAX_RECORD // 1_000_000} MB")
            repeated = state.transcript is not None and data == state.transcript.model_dump_json().encode()
            head = state.head if repeated else self._store.save(state, transcript.label("user_id"), data, expires)
        if head.tombstone:
            return IntakeResult("skipped", head.tombstone)
        if not repeated or not self._pipeline.settled(state.key, head, retry=self._retry):
            self._enqueue(state.key, head, transcript, repeated=repeated)
        return IntakeResult("repeated" if repeated else "stored", key=state.key)

    def _user(self, user_id: str) -> str:
        """The pseudonym. Each spelling of a mail address has its own, and is erased with the others."""
        user, caseless = self._pipeline.pseudonyms.user(user_id), self._pipeline.pseudonyms.caseless(user_id)
        if user != caseless:
            self._store.add_spelling(caseless, user)
            if caseless in self._store.erased:
                self._store.erased.add(user)
        return user

    def _skip_reason(self, raw: Conversation, history: list[str]) -> str | None:
        return skip_reason(raw, raw.conversation_id or derive_id(raw, history, lambda _: None), self._settings)

    def _leave_tombstone(self, name: str, user: str | None, reason: str) -> None:
        """Later parts need not name their user, and some may have come first. They go the way of this record."""
        state = self._state(name)
        if state.head is None or (not state.head.tombstone and state.head.user is None and _lacks_opening(state)):
            expires = None if reason == FORGOTTEN else now() + timedelta(days=self._settings.retention_days)
            self._store.tombstone(state.key, user, reason, expires)

    def _state(self, conversation_id: str) -> StoredConversation:
        return self._store.state(conversation_key(conversation_id))

    def _find(self, raw: Conversation, history: list[str]) -> tuple[str, StoredConversation]:
        """The conversation that a record without an id continues or begins."""
        states: dict[str, StoredConversation] = {}

        def known(conversation_id: str) -> list[str] | None:
            state = states[conversation_id] = self._state(conversation_id)
            return state.transcript.history if state.transcript else None

        conversation_id = derive_id(raw, history, known)
        return conversation_id, states[conversation_id]

    def _enqueue(self, key: str, head: Head, transcript: Transcript, *, repeated: bool) -> None:
        self._pipeline.record(transcript.runs()[0], head, "pending")
        quiet = self._settings.quiet_seconds
        wait = 0 if transcript.ended and transcript.first_missing() is None else quiet
        ticket = Ticket(key=key, revision=head.revision, not_before=time.time() + wait, retry=self._retry)
        # A repeat's ticket only guards against a crash. Held back, it finds the verdict there and costs no call.
        self._queue.send(ticket, quiet if repeated else wait)


def _lacks_opening(state: StoredConversation) -> bool:
    return state.transcript is not None and state.transcript.first_missing() == 0


def _without_redacted_ids(record: Conversation) -> Conversation:
    """Where quarantine could not tell that an address was an id, that id is lost. It must not become everybody's."""
    lost = [name for name in ("user_id", "conversation_id") if EMAIL in (getattr(record, name) or "")]
    return record.model_copy(update=dict.fromkeys(lost))
