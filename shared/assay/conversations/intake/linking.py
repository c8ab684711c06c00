"""Stores a model call at once, and moves it when its trace says more of it. Links a fork with its parent."""

from functools import partial

from assay.conversations.intake.merging import RecordMerger
from assay.conversations.intake.writer import ConversationWriter
from assay.conversations.logs import links
from assay.conversations.logs.links import MOST_CALLS, FiledCall, TraceState
from assay.conversations.logs.transcript import Transcript
from assay.conversations.models import Conversation, ModelCall
from assay.records import digest


class Linker:
    """Each writer stores its own news before it reads the other's, so two that run at once miss nothing.

    A call is filed in its new place before it is taken from the old, so a crash loses nothing.
    """

    def __init__(self, merger: RecordMerger, writer: ConversationWriter) -> None:
        self._merger, self._writer, self._store = merger, writer, writer.pipeline.store

    def take(self, record: Conversation) -> str | None:
        """Returns the reason, if the record is set aside."""
        if not links.waits_for_trace(record):
            if transcript := self._merger.merge(record):
                self._link_forks(transcript, record)
            return None
        trace = record.trace_id or ""
        state = self._store.edit_trace(trace, lambda state: state.noting(record))
        if not record.call:
            if (record := state.completed(record)).conversation_id:
                self._merger.merge(record)
        elif reason := state.reason_to_set_aside(record.call):
            return reason
        else:
            state = self._file_call(trace, state, record, record.call)
        self._move_stale_calls(trace, state)
        return None

    def _file_call(self, trace: str, state: TraceState, record: Conversation, call: ModelCall) -> TraceState:
        entry = FiledCall(call=call, conversation_id="", own=links.identity_of(record), identity="")
        old = next((each for each in state.filed if each.call.id == call.id), None)
        if call.kind == "fragment":
            known = self._stored(old) if old else None
            record, entry.pieces = links.with_fragment(known, old.pieces if old else [], record)
            if old and known and record.messages[: len(known.messages)] != known.messages:
                # It had a gap, so its earlier form would pass for another conversation that opens alike.
                self._withdraw(old)
        return self._move(trace, state, record, entry, old)

    def _move_stale_calls(self, trace: str, state: TraceState) -> None:
        while stale := next((each for each in state.filed if _is_stale(state, each)), None):
            record = None if state.reason_to_set_aside(stale.call) else self._stored(stale)
            state = self._move(trace, state, record, stale, stale)

    def _move(
        self, trace: str, state: TraceState, record: Conversation | None, entry: FiledCall, old: FiledCall | None
    ) -> TraceState:
        """File a call under what is now known of it, or nowhere if there is no `record`."""
        identity = state.identity(entry.call, entry.own)
        merged = self._merger.merge(record.model_copy(update=identity)) if record else None
        name = merged.conversation_id if merged else None
        new = [entry.model_copy(update={"conversation_id": name, "identity": digest(identity)})] if name else []
        if old and old.conversation_id != name:
            self._withdraw(old)

        def note(state: TraceState) -> TraceState:
            filed = [each for each in state.filed if each != old and each not in new]
            return state.model_copy(update={"filed": (filed + new)[-MOST_CALLS:]})

        return self._store.edit_trace(trace, note)

    def _withdraw(self, entry: FiledCall) -> None:
        self._writer.edit(entry.conversation_id, lambda transcript: transcript.without_call(entry.call.id or ""))

    def _stored(self, entry: FiledCall) -> Conversation | None:
        transcript = self._writer.state(entry.conversation_id).transcript
        return transcript.call_record(entry.call.id or "") if transcript else None

    def _link_forks(self, transcript: Transcript, record: Conversation) -> None:
        """A fork hides what its parent has too. Until the parent arrives, the copy is the only one, and counts."""
        name = transcript.conversation_id
        if record.forked_from and record.forked_from != name:
            parent = self._writer.edit(record.forked_from, lambda it: it.replaced(forks=sorted({*it.forks, name})))
            if parent:
                self._writer.edit(name, partial(links.inheriting, parent))
        if record.messages and not record.call:
            for fork in transcript.forks:
                self._writer.edit(fork, partial(links.inheriting, transcript))


def _is_stale(state: TraceState, entry: FiledCall) -> bool:
    identity = state.identity(entry.call, entry.own)
    return bool(state.reason_to_set_aside(entry.call)) or digest(identity) != entry.identity
