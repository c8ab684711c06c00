"""What one record says about another: a span about the calls below it, and a fork about its parent.

Either may come first, or never come. So a call is stored at once, and filed again when its trace says more.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol

from pydantic import BaseModel, Field

from assay.conversations.logs.transcript import Transcript
from assay.conversations.models import Conversation, ModelCall
from assay.core.messages import Message
from assay.records import Record, digest

TraceIdentity = dict[str, Any]
"""Those of a conversation's `IDENTITY` fields that are set."""
IDENTITY = ("conversation_id", "user_id", "surface", "prompt_version", "assignments", "metrics")
# A trace's state has to fit in one item.
_MOST_SPANS = 2000
_MOST_IDENTITIES = 200
_MOST_CALLS = 400


class FiledCall(BaseModel):
    call: ModelCall
    conversation_id: str
    own: TraceIdentity
    """What the call said of itself."""
    identity: str
    """A digest of the identity that it was filed under."""
    pieces: list[tuple[float, str, int]] = Field(default_factory=list)
    """For a call that arrives in fragments, the time, digest and size of each."""


class TraceState(Record):
    """What has arrived of a trace. It holds no message."""

    parents: dict[str, str] = Field(default_factory=dict)
    tools: list[str] = Field(default_factory=list)
    identities: dict[str, TraceIdentity] = Field(default_factory=dict)
    has_calls: bool = False
    filed: list[FiledCall] = Field(default_factory=list)

    def noting(self, record: Conversation) -> "TraceState":
        update: dict[str, Any] = {"has_calls": self.has_calls or bool(record.call and record.call.kind != "agent")}
        if links := record.trace:
            identities = dict(self.identities)
            if links.span:
                identities[links.span] = layered([identity_of(record), identities.get(links.span, {})])
            update |= {
                "parents": dict(list((self.parents | links.parents).items())[-_MOST_SPANS:]),
                "tools": list(dict.fromkeys(self.tools + links.tools))[-_MOST_SPANS:],
                "identities": dict(list(identities.items())[-_MOST_IDENTITIES:]),
            }
        return self.model_copy(update=update)

    def completed(self, record: Conversation) -> Conversation:
        """A span's record with what others said of that span, as a score and its trace do in separate exports."""
        known = self.identities.get(record.trace.span or "") if record.trace else None
        return record.model_copy(update=layered([identity_of(record), known])) if known else record

    def reason_to_set_aside(self, call: ModelCall) -> str | None:
        if not set(self.tools).isdisjoint(ancestry(self.parents, call.below)):
            return "sub_agent"
        return "not_a_call" if call.kind == "agent" and self.has_calls else None

    def identity(self, call: ModelCall, own: TraceIdentity) -> TraceIdentity:
        """The nearest span's word counts. Once the root is known, so does what all other spans agree on."""
        chain = ancestry(self.parents, call.below)
        layers = [own, *(self.identities.get(span, {}) for span in chain)]
        if chain and chain[-1] in self.parents:
            tools = set(self.tools)
            others = (each for span, each in self.identities.items() if tools.isdisjoint(ancestry(self.parents, span)))
            layers.append(agreed(list(others)))
        return layered(layers)


def ancestry(parents: dict[str, str], span: str | None) -> list[str]:
    """A span and those above it, up to the root or to the first that is not known."""
    chain: dict[str, None] = {}
    while span and span not in chain:
        chain[span] = None
        span = parents.get(span)
    return list(chain)


def identity_of(record: Conversation) -> TraceIdentity:
    return {name: value for name in IDENTITY if (value := getattr(record, name))}


def layered(layers: Sequence[TraceIdentity]) -> TraceIdentity:
    """The first layer that has a value gives it. Each cohort and each metric is a value."""
    identity: TraceIdentity = {}
    for layer in reversed(layers):
        for name, value in layer.items():
            known = identity.get(name)
            identity[name] = known | value if isinstance(known, dict) and isinstance(value, dict) else value
    return identity


def agreed(identities: Sequence[TraceIdentity]) -> TraceIdentity:
    found = layered(identities)
    return {name: value for name, value in found.items() if all(each.get(name, value) == value for each in identities)}


def waits_for_trace(record: Conversation) -> bool:
    call = record.call
    return bool(record.trace or (call and call.trace and call.id and (call.below or call.kind == "agent")))


def shared_opening(fork: Sequence[Message], parent: Sequence[Message]) -> int:
    """How many of a fork's first messages were copied from its parent."""
    theirs = ((each.role, each.content) for each in parent if each.role != "system")
    shared = 0
    for position, message in enumerate(fork, 1):
        if message.role != "system":
            if (message.role, message.content) != next(theirs, None):
                break
            shared = position
    return shared


def with_fragment(
    known: Conversation | None, pieces: list[tuple[float, str, int]], fragment: Conversation
) -> tuple[Conversation, list[tuple[float, str, int]]]:
    """A call with more of its messages put in their place, and its pieces."""
    piece = (fragment.timestamp.timestamp() if fragment.timestamp else 0, digest(fragment.messages))
    if known is None:
        return fragment, [(*piece, len(fragment.messages))]
    if any(each[:2] == piece for each in pieces):
        return known, pieces
    before = [each for each in pieces if each[0] <= piece[0]]
    at = sum(size for _, _, size in before)
    update = {name: getattr(known, name) or getattr(fragment, name) for name in ("model", "system_prompt", "tools")}
    update["messages"] = [*known.messages[:at], *fragment.messages, *known.messages[at:]]
    update["timestamp"] = min(filter(None, (known.timestamp, fragment.timestamp)), default=None)
    return fragment.model_copy(update=update), [*before, (*piece, len(fragment.messages)), *pieces[len(before) :]]


class Filing(Protocol):
    """A store of conversations. The records that it is given are redacted, and have pseudonyms."""

    def file(self, record: Conversation) -> str | None:
        """Merge a record into its conversation, and return that one's id. None if it was not taken."""

    def transcript(self, conversation_id: str) -> Transcript | None: ...

    def edit(self, conversation_id: str, change: Callable[[Transcript], Transcript]) -> Transcript | None: ...

    def edit_trace(self, trace_id: str, change: Callable[[TraceState], TraceState]) -> TraceState: ...


class Linker:
    """Each writer stores its own news before it reads the other's, so two that run at once miss nothing.

    A call is filed in its new place before it is taken from the old, so a crash loses nothing.
    """

    def __init__(self, filing: Filing) -> None:
        self._filing = filing

    def take(self, record: Conversation) -> str | None:
        """Returns the reason, if the record is set aside."""
        if not waits_for_trace(record):
            if name := self._filing.file(record):
                self._link_forks(name, record)
            return None
        trace = record.trace.id if record.trace else (record.call and record.call.trace) or ""
        state = self._filing.edit_trace(trace, lambda state: state.noting(record))
        if not record.call:
            if (record := state.completed(record)).conversation_id:
                self._filing.file(record)
        elif reason := state.reason_to_set_aside(record.call):
            return reason
        else:
            state = self._file_call(trace, state, record, record.call)
        self._settle(trace, state)
        return None

    def _file_call(self, trace: str, state: TraceState, record: Conversation, call: ModelCall) -> TraceState:
        own = identity_of(record)
        pieces: list[tuple[float, str, int]] = []
        old = next((each for each in state.filed if each.call.id == call.id), None)
        if call.kind == "fragment":
            known = self._stored(old) if old else None
            record, pieces = with_fragment(known, old.pieces if old else [], record)
            if old and known and record.messages[: len(known.messages)] != known.messages:
                # It had a gap, so its earlier form would pass for another conversation that opens alike.
                self._withdraw(old)
        entry = FiledCall(call=call, conversation_id="", own=own, identity="", pieces=pieces)
        return self._move(trace, state, record, entry, old)

    def _settle(self, trace: str, state: TraceState) -> None:
        while stale := next((each for each in state.filed if _is_stale(state, each)), None):
            record = None if state.reason_to_set_aside(stale.call) else self._stored(stale)
            state = self._move(trace, state, record, stale, stale)

    def _move(
        self, trace: str, state: TraceState, record: Conversation | None, entry: FiledCall, old: FiledCall | None
    ) -> TraceState:
        """File a call under what is now known of it, or nowhere if there is no `record`."""
        identity = state.identity(entry.call, entry.own)
        name = self._filing.file(record.model_copy(update=identity)) if record else None
        new = [entry.model_copy(update={"conversation_id": name, "identity": digest(identity)})] if name else []
        if old and old.conversation_id != name:
            self._withdraw(old)

        def note(state: TraceState) -> TraceState:
            filed = [each for each in state.filed if each != old and each not in new]
            return state.model_copy(update={"filed": (filed + new)[-_MOST_CALLS:]})

        return self._filing.edit_trace(trace, note)

    def _withdraw(self, entry: FiledCall) -> None:
        self._filing.edit(entry.conversation_id, lambda transcript: transcript.without_call(entry.call.id or ""))

    def _stored(self, entry: FiledCall) -> Conversation | None:
        transcript = self._filing.transcript(entry.conversation_id)
        return transcript.call_record(entry.call.id or "") if transcript else None

    def _link_forks(self, name: str, record: Conversation) -> None:
        """A fork hides what its parent has too. Until the parent arrives, the copy is the only one, and counts."""
        if record.forked_from and record.forked_from != name:
            parent = self._filing.edit(record.forked_from, lambda it: it.replaced(forks=sorted({*it.forks, name})))
            if parent:
                self._filing.edit(name, partial(inheriting, parent))
        if record.messages and not record.call and (transcript := self._filing.transcript(name)):
            for fork in transcript.forks:
                self._filing.edit(fork, partial(inheriting, transcript))


def inheriting(parent: Transcript, fork: Transcript) -> Transcript:
    own, theirs = (list(each.assembly.by_position.values()) for each in (fork, parent))
    return fork.replaced(inherited=shared_opening(own, theirs))


def _is_stale(state: TraceState, entry: FiledCall) -> bool:
    return (
        bool(state.reason_to_set_aside(entry.call)) or digest(state.identity(entry.call, entry.own)) != entry.identity
    )
