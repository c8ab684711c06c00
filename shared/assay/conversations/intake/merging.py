"""Finds the conversation that a record belongs to, and merges it in."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from shlex import quote
from typing import Any, NamedTuple

from assay.conversations.intake.counts import IntakeResult
from assay.conversations.intake.selection import SkippedUsers, is_filtered, is_partial
from assay.conversations.intake.writer import ConversationWriter
from assay.conversations.logs.continuation import goes_on, is_same_conversation, says_more
from assay.conversations.logs.gaps import Gap
from assay.conversations.logs.links import waits_for_trace
from assay.conversations.logs.naming import covers, derive_id, history_of
from assay.conversations.logs.transcript import Transcript
from assay.conversations.models import Conversation
from assay.conversations.privacy.redaction import Redactor
from assay.conversations.privacy.repeats import as_stored
from assay.conversations.store import FORGOTTEN, ConversationTooLarge, StoredConversation
from assay.records import now
from assay.storage.ports import contended, tries
from assay.storage.users import conversation_key

_SECOND_USER = "another user has this conversation_id; ids must be unique"
_AFTER_THE_END = ". If this is a sign-in, send `ended` only with the last record"
_MANY_ALIKE = 10
"""Fewer traces that say the same may be retries, or calls whose user has yet to arrive."""


class _Destination(NamedTuple):
    conversation_id: str
    state: StoredConversation
    history: list[str]
    """The record's, if the id is derived."""


@dataclass(frozen=True)
class Refused:
    """A record that was read, redacted, and cannot go into its conversation."""

    place: str
    reason: str
    record: Conversation
    gap: Gap | None = None
    """Set if the conversation is incomplete without it."""
    keep_text: bool = True


class RecordMerger:
    """Merges one record into the store, and any earlier calls that its trace moves."""

    def __init__(
        self,
        writer: ConversationWriter,
        redactor: Redactor,
        place: str,
        raw: Conversation,
        record: Conversation,
        refuse: Callable[[Refused], IntakeResult],
        reread_place: str | None = None,
    ) -> None:
        """With `reread_place`, the record stands in for any that was lost at that place."""
        self._reread_place = reread_place
        self.results: list[IntakeResult] = []
        self._just_merged: dict[str, Transcript] = {}
        self._writer, self._store, self._settings = writer, writer.pipeline.store, writer.pipeline.settings
        self._redactor = redactor
        self._skipped_users = SkippedUsers(self._store.items, self._settings)
        self._place, self._raw, self._record, self._refuse = place, raw, record, refuse

    def merge(self, record: Conversation) -> str | None:
        """The id of the conversation that took the record, if any did."""
        name, result = self._merge(record)
        self.results.append(result)
        return name

    def transcript(self, conversation_id: str) -> Transcript | None:
        return self._just_merged.get(conversation_id) or self._state(conversation_id).transcript

    def skip(self, record: Conversation, reason: str) -> IntakeResult:
        """Leave out the record's whole conversation, whose other parts may have come first or may name no user."""
        if reason == FORGOTTEN and (copy := self._plain_copy(record)):
            self._store.remove(copy.state.key, reason)
        if record.conversation_id:
            state = self._state(record.conversation_id)
            expires = None if reason == FORGOTTEN else now() + timedelta(days=self._settings.retention_days)
            if self._is_sign_in(state, record):
                self._store.remove(state.key, reason, expires)
                return IntakeResult("skipped", reason)
            if state.head is None:
                marks = is_partial(record) or not record.ended
            else:
                undecided = reason == FORGOTTEN or bool(record.user_id) or record.is_addendum or _lacks_opening(state)
                marks = undecided and not state.head.tombstone and state.head.user is None
            if marks:
                self._store.tombstone(state.key, record.user_id, reason, expires)
        return IntakeResult("skipped", reason)

    def is_left_out(self, record: Conversation, reason: str) -> bool:
        """After a sign-in, the conversation's first id has decided whether it is in the sample."""
        if reason != "sampled_out" or not record.conversation_id:
            return True
        return not self._is_sign_in(self._state(record.conversation_id), record)

    def _is_sign_in(self, state: StoredConversation, record: Conversation) -> bool:
        if not (record.user_id and state.transcript and _names_another_user(record, state)):
            return False
        # A call may have been filed here before its trace named its user, and is no evidence for itself.
        others = state.transcript.without_call(record.call.id or "") if record.call else state.transcript
        held, ended = others.assembly.by_position, others.ended
        return self._store.has_signed_in(record.user_id, state.key) or is_same_conversation(record, held, ended=ended)

    def _merge(self, record: Conversation) -> tuple[str | None, IntakeResult]:
        if (reason := self._late_skip_reason(record)) and self.is_left_out(record, reason):
            return None, self.skip(record, reason)
        for _ in tries():
            name, state, history = destination = self._destination(record)
            if copy := self._plain_copy(record):
                name, state, history = destination = self._one_of(destination, copy, record)
            if known := state.head:
                second_user = _names_another_user(record, state)
                if second_user and not known.tombstone:
                    if not (record.user_id and self._is_sign_in(state, record)):
                        reason = _SECOND_USER + (_AFTER_THE_END if state.transcript and state.transcript.ended else "")
                        return None, self._refuse(Refused(self._place, reason, record, _second_user_gap(state, record)))
                    self._store.add_sign_in(record.user_id, state.key)
                    # The user may have been erased since the first check, and before the sign-in was noted.
                    if record.user_id in self._store.erased:
                        return None, self.skip(record, FORGOTTEN)
                follows = known.tombstone == FORGOTTEN or (is_partial(record) and not record.user_id)
                signed_in = second_user and self._store.has_signed_in(record.user_id or "", state.key)
                if known.tombstone and follows and (signed_in or not second_user):
                    return None, IntakeResult("skipped", known.tombstone)
            before = state.transcript or Transcript(conversation_id=name)
            record = self._as_stored(record, before)
            first_user = {"user_id": known.user} if known and known.user and not known.tombstone else {}
            refusal = before.refusal(record)
            update: dict[str, Any] = dict(first_user) if record.user_id else {}
            transcript = before
            if destination is copy and not record.call:
                # The two readings spell the messages differently, so the longer replaces the other.
                if covers(history, before.history):
                    transcript = before.replaced(views=[], messages=[])
                else:
                    update["messages"] = []
            transcript = transcript.merged(record.model_copy(update=update) if update else record, history)
            if self._reread_place and record.messages and transcript.views != before.views:
                transcript = transcript.without_gaps_at(self._reread_place, record.offset)
            try:
                head = self._writer.commit(state, transcript, addendum=record.is_addendum or bool(refusal))
            except ConversationTooLarge as error:
                record = record.model_copy(update={"conversation_id": name})
                gap = Gap.of(record, "unreadable")
                return None, self._refuse(Refused(self._place, str(error), record, gap, keep_text=False))
            if head is None:
                continue
            if head.tombstone:
                return None, IntakeResult("skipped", head.tombstone)
            if not waits_for_trace(record):
                self._just_merged[name] = transcript
            conflict = _conflict(transcript, record)
            if refusal:
                return None, replace(self._refuse(Refused(self._place, refusal, record)), conflict=conflict)
            return name, IntakeResult(
                "repeated" if head is state.head else "stored",
                place=self._place,
                key=state.key,
                has_messages=bool(record.messages),
                conflict=conflict,
                warning=_many_alike(transcript, record),
                side_calls=self._writer.new_side_calls(before, transcript) if record.call else 0,
            )
        raise contended("a conversation")

    def _as_stored(self, record: Conversation, stored: Transcript) -> Conversation:
        """A call that is filed again has no raw form here, and was redacted only just before."""
        if not stored.messages or record.messages != self._record.messages:
            return record
        return as_stored(self._redactor, self._raw, record, stored.pool, stored.system_prompts())

    def _late_skip_reason(self, record: Conversation) -> str | None:
        """What could not be told from the record as it came, since a trace has said more of it."""
        if record.user_id in self._store.erased:
            return FORGOTTEN
        if waits_for_trace(record) and record.user_id and (reason := self._skipped_users.reason(record.user_id)):
            return reason
        return "filtered" if waits_for_trace(record) and is_filtered(record, self._settings) else None

    def _plain_copy(self, record: Conversation) -> _Destination | None:
        """Where this log is stored as plain chat, from a time when no reader knew its tool."""
        if not (plain := self._raw.plain_reading):
            return None
        _, state, _ = destination = self._derived(plain)
        if not (state.head and state.transcript and state.transcript.has_content):
            return None
        if plain.user_id or not record.user_id or state.head.user == record.user_id:
            return destination
        # Such a reader saw no model calls. With one, this is the conversation of a visitor who said the same.
        return None if state.head.user or any(view.call for view in state.transcript.views) else destination

    def _one_of(self, own: _Destination, copy: _Destination, record: Conversation) -> _Destination:
        """A plain copy goes on under its id, with its verdicts and labels, unless the log is stored both ways."""
        _, state, history = copy
        stored_twice = own.state.has_content and own.conversation_id != copy.conversation_id
        if record.user_id and (stored_twice or _names_another_user(record, state)):
            self._store.add_sign_in(record.user_id, state.key)
        if stored_twice and state.head and state.transcript and covers(history, state.transcript.history):
            self._store.remove(state.key, "replaced", state.head.expires)
        return own if stored_twice else copy

    def _destination(self, record: Conversation) -> _Destination:
        """The conversation that a record continues or begins and, if its id is derived, the record's history."""
        if record.conversation_id:
            return _Destination(record.conversation_id, self._state(record.conversation_id), [])
        if not (record.call and record.call.trace):
            return self._derived(self._raw)
        # A call's id must not depend on which export named its user, and only the pseudonym is kept between them.
        # Format 1 derived it from the record as it came, and such a conversation goes on under its id.
        is_as_it_came = record.user_id == self._record.user_id and record.call == self._record.call
        if is_as_it_came and (first := self._derived(self._raw)).state.has_content:
            return first
        return self._derived(record)

    def _derived(self, record: Conversation) -> _Destination:
        states: dict[str, StoredConversation] = {}

        def known(conversation_id: str) -> list[str] | None:
            state = states[conversation_id] = self._state(conversation_id)
            return state.transcript.history if state.transcript else None

        history = history_of(record)
        name = derive_id(record, history, known)
        return _Destination(name, states[name], history)

    def _state(self, conversation_id: str) -> StoredConversation:
        return self._writer.state(conversation_key(conversation_id))


def _names_another_user(record: Conversation, state: StoredConversation) -> bool:
    return bool(record.user_id and state.head and state.head.user and record.user_id != state.head.user)


def _second_user_gap(state: StoredConversation, record: Conversation) -> Gap | None:
    """Another user's record may be the rest of the conversation, though it shares too little with it to be sure."""
    if state.transcript is None or state.transcript.ended or not record.messages:
        return None
    held = state.transcript.assembly.by_position
    may_continue = record.call or (says_more(record, held) and goes_on(record, held, ended=False))
    return Gap.of(record, "second_user") if may_continue else None


def _conflict(transcript: Transcript, record: Conversation) -> str:
    for experiment, variants in transcript.conflicts().items():
        if experiment in record.assignments:
            name = transcript.conversation_id
            return (
                f"conflict: conversation {name} is in {' and in '.join(variants)} of experiment {experiment}, and "
                f"counts in the first. To change that: assay conversations assign {quote(name)} {experiment}=VARIANT"
            )
    return ""


def _many_alike(transcript: Transcript, record: Conversation) -> str:
    """Said once for a conversation, as the number is reached."""
    if record.conversation_id or record.user_id or not record.call:
        return ""
    own = next((view.ranges for view in transcript.views if view.call == record.call), None)
    if len({view.call.trace for view in transcript.views if view.call and view.ranges == own}) != _MANY_ALIKE:
        return ""
    return (
        f"{_MANY_ALIKE} or more traces say the same and name no user or conversation, so they count as one "
        f"conversation, {transcript.conversation_id}. To keep them apart, set user.id or gen_ai.conversation.id"
    )


def _lacks_opening(state: StoredConversation) -> bool:
    return state.transcript is not None and 0 not in state.transcript.by_position()
