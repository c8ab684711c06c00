"""Finds the conversation that a record belongs to, and merges it in."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from functools import partial
from shlex import quote

from assay.conversations.intake.counts import IntakeResult
from assay.conversations.intake.revisions import Reviser
from assay.conversations.intake.selection import (
    is_filtered,
    is_partial,
)
from assay.conversations.logs.links import TraceState, waits_for_trace
from assay.conversations.logs.naming import derive_id, history_of
from assay.conversations.logs.sources import Unreadable
from assay.conversations.logs.transcript import Transcript
from assay.conversations.models import Conversation, ModelCall
from assay.conversations.privacy.pseudonyms import ALREADY
from assay.conversations.privacy.redaction import Redactor
from assay.conversations.privacy.repeats import as_stored
from assay.conversations.store import FORGOTTEN, ConversationTooLarge, StoredConversation
from assay.records import now
from assay.storage.ports import contended, tries
from assay.storage.users import conversation_key

_STRANGER = "another user has this conversation_id; ids must be unique"
SKIPPED_USER = "skipped:"
"""With a reason, it stands for a user who is left out. A span passes it to its calls as it would a pseudonym."""


class RecordFiling:
    """The store as `Linker` sees it while it takes one record, which may have it file earlier ones again."""

    def __init__(
        self,
        reviser: Reviser,
        redactor: Redactor,
        place: str,
        raw: Conversation,
        record: Conversation,
        refuse: Callable[[Unreadable], IntakeResult],
    ) -> None:
        self.results: list[IntakeResult] = []
        self._just_filed: dict[str, Transcript] = {}
        self._reviser, self._store, self._settings = reviser, reviser.pipeline.store, reviser.pipeline.settings
        self._redactor = redactor
        self._place, self._raw, self._record, self._refuse = place, raw, record, refuse

    def file(self, record: Conversation) -> str | None:
        name, result = self._merge(record)
        self.results.append(result)
        return name

    def transcript(self, conversation_id: str) -> Transcript | None:
        return self._just_filed.get(conversation_id) or self._state(conversation_id).transcript

    def edit(self, conversation_id: str, change: Callable[[Transcript], Transcript]) -> Transcript | None:
        return self._reviser.edit(conversation_id, change)

    def edit_trace(self, trace_id: str, change: Callable[[TraceState], TraceState]) -> TraceState:
        return self._store.edit_trace(trace_id, change)

    def skip(self, record: Conversation, reason: str) -> IntakeResult:
        """Other parts need not name their user, and some may have come first. They go the way of this record."""
        if record.conversation_id:
            state = self._state(record.conversation_id)
            if state.head is None:
                marks = is_partial(record) or not record.ended
            else:
                undecided = reason == FORGOTTEN or bool(record.user_id) or record.is_addendum or _lacks_opening(state)
                marks = undecided and not state.head.tombstone and state.head.user is None
            if marks:
                expires = None if reason == FORGOTTEN else now() + timedelta(days=self._settings.retention_days)
                user = None if (record.user_id or "").startswith(SKIPPED_USER) else record.user_id
                self._store.tombstone(state.key, user, reason, expires)
        return IntakeResult("skipped", reason)

    def _merge(self, record: Conversation) -> tuple[str | None, IntakeResult]:
        if reason := self._late_skip_reason(record):
            return None, self.skip(record, reason)
        for _ in tries():
            name, state, history = self._place_of(record)
            if known := state.head:
                stranger = bool(record.user_id and known.user and record.user_id != known.user)
                if stranger and not known.tombstone:
                    self._reviser.edit(name, partial(Transcript.lacking, record=record))
                    return None, self._refused(record, _STRANGER)
                follows = known.tombstone == FORGOTTEN or (is_partial(record) and not record.user_id)
                if known.tombstone and follows and not stranger:
                    return None, IntakeResult("skipped", known.tombstone)
            before = state.transcript or Transcript(conversation_id=name)
            record = self._as_stored(record, before)
            refusal, transcript = before.refusal(record), before.merged(record, history)
            try:
                head = self._reviser.commit(state, transcript, addendum=record.is_addendum or bool(refusal))
            except ConversationTooLarge as error:
                self._mark_incomplete(state)
                return None, self._refuse(Unreadable(self._place, str(error)))
            if head is None:
                continue
            if head.tombstone:
                return None, IntakeResult("skipped", head.tombstone)
            if not waits_for_trace(record):
                self._just_filed[name] = transcript
            conflict = _conflict(transcript, record)
            if refusal:
                return None, replace(self._refused(record, refusal), conflict=conflict)
            side_calls = transcript.assembly.side_calls - before.assembly.side_calls if record.call else 0
            return name, IntakeResult(
                "repeated" if head is state.head else "stored",
                place=self._place,
                key=state.key,
                has_messages=bool(record.messages),
                conflict=conflict,
                side_calls=max(side_calls, 0),
            )
        raise contended("a conversation")

    def _as_stored(self, record: Conversation, stored: Transcript) -> Conversation:
        """A call that is filed again has no raw form here, and was redacted only just before."""
        if not stored.messages or record.messages != self._record.messages:
            return record
        prompts = [stored.label("system_prompt"), *(each.system_prompt for each in stored.setups)]
        return as_stored(self._redactor, self._raw, record, stored.messages, [each for each in prompts if each])

    def _mark_incomplete(self, state: StoredConversation) -> None:
        """What is stored must not be judged as if it were all."""
        if state.transcript:
            lack = Conversation(call=ModelCall(id="over the limit"), incomplete="unreadable")
            self._reviser.edit(state.transcript.conversation_id, lambda transcript: transcript.merged(lack))

    def _late_skip_reason(self, record: Conversation) -> str | None:
        """What could not be told from the record as it came, since a trace has said more of it."""
        if record.user_id and record.user_id.startswith(SKIPPED_USER):
            return record.user_id.removeprefix(SKIPPED_USER)
        if record.user_id in self._store.erased:
            return FORGOTTEN
        return "filtered" if waits_for_trace(record) and is_filtered(record, self._settings) else None

    def _refused(self, record: Conversation, reason: str) -> IntakeResult:
        marked = record.model_copy(update={"user_id": record.user_id and ALREADY + record.user_id})
        return self._refuse(Unreadable(self._place, reason, marked.model_dump_json()))

    def _place_of(self, record: Conversation) -> tuple[str, StoredConversation, list[str]]:
        """The conversation that a record continues or begins and, if its id is derived, the record's history."""
        if record.conversation_id:
            return record.conversation_id, self._state(record.conversation_id), []
        if not (record.call and record.call.trace):
            return self._derived(self._raw)
        # A call's id must not depend on which export named its user, and only the pseudonym is kept between them.
        # Format 1 derived it from the record as it came, and such a conversation goes on under its id.
        if record.user_id == self._record.user_id and record.call == self._record.call:
            name, state, history = self._derived(self._raw)
            if state.transcript and state.transcript.has_content:
                return name, state, history
        return self._derived(record)

    def _derived(self, record: Conversation) -> tuple[str, StoredConversation, list[str]]:
        states: dict[str, StoredConversation] = {}

        def known(conversation_id: str) -> list[str] | None:
            state = states[conversation_id] = self._state(conversation_id)
            return state.transcript.history if state.transcript else None

        history = history_of(record)
        name = derive_id(record, history, known)
        return name, states[name], history

    def _state(self, conversation_id: str) -> StoredConversation:
        return self._store.state(conversation_key(conversation_id))


def _conflict(transcript: Transcript, record: Conversation) -> str:
    for experiment, variants in transcript.conflicts().items():
        if experiment in record.assignments:
            name = transcript.conversation_id
            return (
                f"conflict: conversation {name} is in {' and in '.join(variants)} of experiment {experiment}, and "
                f"counts in the first. To change that: assay conversations assign {quote(name)} {experiment}=VARIANT"
            )
    return ""


def _lacks_opening(state: StoredConversation) -> bool:
    return state.transcript is not None and 0 not in state.transcript.by_position()
