"""Finds the conversation that a record belongs to, and merges it in."""

from dataclasses import replace
from shlex import quote

from assay.conversations.intake.counts import IntakeResult
from assay.conversations.intake.incoming import Incoming
from assay.conversations.intake.losses import Losses, place_key
from assay.conversations.intake.selection import is_filtered, is_partial, note_skipped_user, noted_skip_reason
from assay.conversations.intake.writer import ConversationWriter, Destination
from assay.conversations.logs.continuation import goes_on, is_same_conversation, says_more
from assay.conversations.logs.gaps import Gap
from assay.conversations.logs.links import waits_for_trace
from assay.conversations.logs.naming import History, covers
from assay.conversations.logs.transcript import Transcript
from assay.conversations.models import Conversation
from assay.conversations.privacy.redaction import Redactor
from assay.conversations.privacy.repeats import as_stored
from assay.conversations.store import FORGOTTEN, ConversationTooLarge, StoredConversation
from assay.storage.ports import contended, tries

_SECOND_USER = "another user has this conversation_id; ids must be unique"
_AFTER_THE_END = ". If this is a sign-in, send `ended` only with the last record"
_MANY_ALIKE = 10
"""Fewer traces that say the same may be retries, or calls whose user has yet to arrive."""


class RecordMerger:
    """Merges one record into the store, and any earlier calls that its trace moves."""

    def __init__(self, writer: ConversationWriter, redactor: Redactor, incoming: Incoming, losses: Losses) -> None:
        self._writer, self._store, self._settings = writer, writer.pipeline.store, writer.pipeline.settings
        self._redactor, self._incoming, self._losses = redactor, incoming, losses
        self._results: list[IntakeResult] = []
        if incoming.left_out and incoming.record.user_id and waits_for_trace(incoming.record):
            note_skipped_user(self._store.items, self._settings, incoming.record.user_id, incoming.left_out)

    @property
    def result(self) -> IntakeResult:
        """A refusal, or else what became of the first record that was merged."""
        refusals = (each for each in self._results if each.outcome == "quarantined")
        return next(refusals, self._results[0] if self._results else IntakeResult("stored"))

    def merge(self, record: Conversation) -> Transcript | None:
        """The conversation that took the record, if any did."""
        transcript, result = self._merge(record)
        self._results.append(result)
        return transcript

    def merge_in_memory(self, state: StoredConversation, before: Transcript) -> Transcript | None:
        """For a record whose conversation, user and cohort an earlier one has settled. None if it needs `merge`."""
        record = self._as_stored(self._incoming.record, before)
        if self._incoming.left_out or before.refusal(record):
            return None
        transcript = self._merged(before, record, Destination(before.conversation_id, state, []), is_plain_copy=False)
        self._results.append(self._taken(record, state.key, transcript, changed=bool(transcript.changes(before))))
        return transcript

    def _merge(self, record: Conversation) -> tuple[Transcript | None, IntakeResult]:
        if reason := self._skip_reason(record):
            return None, self._skip(record, reason)
        for _ in tries():
            destination = self._destination(record)
            if copy := self._plain_copy(record):
                destination = self._one_of(destination, copy, record)
            name, state, _ = destination
            if kept_out := self._kept_out(record, state):
                return None, kept_out
            before = state.transcript or Transcript(conversation_id=name)
            record = self._as_stored(record, before)
            refusal = before.refusal(record)
            transcript = self._merged(before, record, destination, is_plain_copy=destination is copy)
            try:
                head = self._writer.commit(state, transcript, addendum=record.is_addendum or bool(refusal))
            except ConversationTooLarge as error:
                record = record.model_copy(update={"conversation_id": name})
                return None, self._refuse(str(error), record, Gap.of(record, "unreadable"), keep_text=False)
            if head is None:
                continue
            if head.tombstone:
                return None, IntakeResult("skipped", head.tombstone)
            if refusal:
                return None, replace(self._refuse(refusal, record, None), conflict=_conflict(transcript, record))
            result = self._taken(record, state.key, transcript, changed=head is not state.head)
            return transcript, with_side_calls(result, before, transcript) if record.call else result
        raise contended("a conversation")

    def _taken(self, record: Conversation, key: str, transcript: Transcript, *, changed: bool) -> IntakeResult:
        return IntakeResult(
            "stored" if changed else "repeated",
            place=self._incoming.place,
            key=key,
            has_messages=bool(record.messages),
            conflict=_conflict(transcript, record),
            warning=_many_alike(transcript, record),
        )

    def _merged(self, before: Transcript, record: Conversation, to: Destination, *, is_plain_copy: bool) -> Transcript:
        head, transcript = to.state.head, before
        if head and not head.tombstone and _names_another_user(record, to.state):
            record = record.model_copy(update={"user_id": head.user})  # After a sign-in, the first id stands.
        if is_plain_copy and not record.call:
            # The two readings spell the messages differently, so the longer replaces the other.
            if not covers(to.history, before.history):
                return before.merged(record.model_copy(update={"messages": []}), to.history)
            transcript = before.replaced(views=[], messages=[])
        transcript = transcript.merged(record, to.history)
        # In a file that is read again, a repeat mends nothing: it has moved up to the line of one that was deleted.
        mends = self._incoming.redriven or (self._writer.retry and transcript.views != before.views)
        if mends and record.messages and transcript.gaps:
            return transcript.without_gaps_at(place_key(self._incoming.place), record.offset)
        return transcript

    def _as_stored(self, record: Conversation, stored: Transcript) -> Conversation:
        """A call that is filed again has no raw form here, and was redacted only just before."""
        if not stored.messages or record.messages != self._incoming.record.messages:
            return record
        return as_stored(self._redactor, self._incoming.raw, record, stored.pool, stored.system_prompts())

    def _refuse(self, reason: str, record: Conversation, gap: Gap | None, *, keep_text: bool = True) -> IntakeResult:
        if self._incoming.redriven:  # It is in quarantine already.
            return IntakeResult("quarantined", reason)
        return self._losses.refused(self._incoming.place, reason, record, gap, keep_text=keep_text)

    # Whether it is kept

    def _skip_reason(self, record: Conversation) -> str | None:
        if record.user_id in self._store.erased:
            return FORGOTTEN
        reason = self._incoming.left_out
        if waits_for_trace(record):  # Its trace may have said more of it than was known when it came.
            reason = noted_skip_reason(self._store.items, self._settings, record.user_id)
            reason = reason or ("filtered" if is_filtered(record, self._settings) else None)
        # After a sign-in, the conversation's first id has decided whether it is in the sample.
        if reason == "sampled_out" and record.conversation_id:
            return None if self._is_sign_in(self._writer.state(record.conversation_id), record) else reason
        return reason

    def _skip(self, record: Conversation, reason: str) -> IntakeResult:
        """Leave out the record's whole conversation, whose other parts may have come first or may name no user."""
        erased = reason == FORGOTTEN
        if erased and (copy := self._plain_copy(record)):
            self._store.remove(copy.state.key, reason)
        if record.conversation_id:
            state = self._writer.state(record.conversation_id)
            expires = None if erased else self._writer.expiry()
            if self._is_sign_in(state, record, even_after_the_end=erased):
                self._store.remove(state.key, reason, expires)
            elif _decides_for_the_rest(record, state, erased=erased):
                self._store.tombstone(state.key, record.user_id, reason, expires)
        return IntakeResult("skipped", reason)

    def _kept_out(self, record: Conversation, state: StoredConversation) -> IntakeResult | None:
        """If the conversation is another user's, or nothing of it is kept."""
        second_user = record.user_id if _names_another_user(record, state) else None
        if tombstone := state.head and state.head.tombstone:
            follows = tombstone == FORGOTTEN or (is_partial(record) and not record.user_id)
            is_theirs = not second_user or self._store.has_signed_in(second_user, state.key)
            return IntakeResult("skipped", tombstone) if follows and is_theirs else None
        if not second_user:
            return None
        signed_in = self._is_sign_in(state, record)
        if signed_in or self._is_sign_in(state, record, even_after_the_end=True):
            self._store.add_sign_in(second_user, state.key, accepted=signed_in)
            # The user may have been erased since the first check, and before the sign-in was noted.
            if second_user in self._store.erased:
                return self._skip(record, FORGOTTEN)
        if signed_in:
            return None
        reason = _SECOND_USER + (_AFTER_THE_END if state.transcript and state.transcript.ended else "")
        return self._refuse(reason, record, _second_user_gap(state, record))

    def _is_sign_in(self, state: StoredConversation, record: Conversation, *, even_after_the_end: bool = False) -> bool:
        """A sign-in after `ended` is too doubtful to join, and likely enough that erasing must reach the opening."""
        if not (record.user_id and state.transcript and _names_another_user(record, state)):
            return False
        if self._store.has_signed_in(record.user_id, state.key):
            return True
        # A call may have been filed here before its trace named its user, and is no evidence for itself.
        others = state.transcript.without_call(record.call.id or "") if record.call else state.transcript
        if even_after_the_end:
            record, others = record.model_copy(update={"ended": False}), others.replaced(ended=False)
        return is_same_conversation(record, others.assembly.by_position, ended=others.ended)

    # Where it goes

    def _destination(self, record: Conversation) -> Destination:
        """Without an id, a record joins the conversation that it names as it came, or else as it is stored.

        A new conversation takes the first of those ids. But only the stored form is kept in quarantine and between a
        trace's exports, so a conversation from those takes the second, whichever export named its user.
        """
        if record.conversation_id:
            return Destination(record.conversation_id, self._writer.state(record.conversation_id), [])
        own, history = self._incoming.record, self._incoming.history
        if history is None or (record.user_id, record.call) != (own.user_id, own.call):
            return self._writer.derived(History.of(record))
        if (as_it_came := self._writer.derived(history)).state.has_content:
            return as_it_came
        as_it_is_stored = self._writer.derived(History.of(record))
        return as_it_is_stored if as_it_is_stored.state.has_content or record.trace_id else as_it_came

    def _plain_copy(self, record: Conversation) -> Destination | None:
        """Where this log is stored as plain chat, from a time when no reader knew its tool."""
        if not (history := self._incoming.plain_history):
            return None
        _, state, _ = destination = self._writer.derived(history)
        if not (state.head and state.transcript and state.has_content):
            return None
        if self._incoming.plain_names_user or not record.user_id or state.head.user == record.user_id:
            return destination
        # Such a reader saw no model calls. With one, this is the conversation of a visitor who said the same.
        return None if state.head.user or any(view.call for view in state.transcript.views) else destination

    def _one_of(self, own: Destination, copy: Destination, record: Conversation) -> Destination:
        """A plain copy goes on under its id, with its verdicts and labels, unless the log is stored both ways."""
        _, state, history = copy
        stored_twice = own.state.has_content and own.conversation_id != copy.conversation_id
        if record.user_id and (stored_twice or _names_another_user(record, state)):
            self._store.add_sign_in(record.user_id, state.key)
        if stored_twice and state.head and state.transcript and covers(history, state.transcript.history):
            self._store.remove(state.key, "replaced", state.head.expires)
        return own if stored_twice else copy


def with_side_calls(result: IntakeResult, before: Transcript, after: Transcript) -> IntakeResult:
    return replace(result, side_calls=max(after.assembly.side_calls - before.assembly.side_calls, 0))


def _names_another_user(record: Conversation, state: StoredConversation) -> bool:
    return bool(record.user_id and state.head and state.head.user and record.user_id != state.head.user)


def _decides_for_the_rest(record: Conversation, state: StoredConversation, *, erased: bool) -> bool:
    """Whether a record that is skipped takes with it the other parts of its conversation, which name no user."""
    if state.head is None:
        return is_partial(record) or not record.ended
    if state.head.tombstone or state.head.user:
        return False
    lacks_opening = state.transcript is not None and 0 not in state.transcript.by_position()
    return erased or bool(record.user_id) or record.is_addendum or lacks_opening


def _second_user_gap(state: StoredConversation, record: Conversation) -> Gap | None:
    """Another user's record may be the rest of the conversation, though it shares too little with it to be sure."""
    if state.transcript is None or state.transcript.ended or not record.messages:
        return None
    held = state.transcript.assembly.by_position
    may_continue = record.call or (says_more(record, held) and goes_on(record, held, ended=False))
    return Gap.of(record, "second_user") if may_continue else None


def _conflict(transcript: Transcript, record: Conversation) -> str:
    name = transcript.conversation_id
    for experiment, variants in transcript.conflicts().items():
        if experiment in record.assignments:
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
