"""What one record says about another: a span about the calls below it, and a fork about its parent."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from assay.conversations.logs.readers.values import ancestry
from assay.conversations.logs.transcript import Transcript
from assay.conversations.models import Conversation, ModelCall
from assay.records import Record, digest

TraceIdentity = dict[str, Any]
"""Those of a conversation's `IDENTITY` fields that are set."""
IDENTITY = ("conversation_id", "user_id", "surface", "prompt_version", "assignments", "metrics")
# A trace's state has to fit in one item.
_MOST_SPANS = 2000
_MOST_IDENTITIES = 200
MOST_CALLS = 400


class Fragment(NamedTuple):
    seconds: float
    digest: str
    size: int


class FiledCall(BaseModel):
    call: ModelCall
    conversation_id: str
    own: TraceIdentity
    """What the call said of itself."""
    identity: str
    """A digest of the identity that it was filed under."""
    pieces: list[Fragment] = Field(default_factory=list)
    """For a call that arrives in fragments, each of them."""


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


def with_fragment(
    known: Conversation | None, pieces: list[Fragment], fragment: Conversation
) -> tuple[Conversation, list[Fragment]]:
    """A call with more of its messages put in their place, and its pieces."""
    seconds = fragment.timestamp.timestamp() if fragment.timestamp else 0
    piece = Fragment(seconds, digest(fragment.messages), len(fragment.messages))
    if known is None:
        return fragment, [piece]
    if piece in pieces:
        return known, pieces
    before = [each for each in pieces if each.seconds <= seconds]
    at = sum(each.size for each in before)
    update = {name: getattr(known, name) or getattr(fragment, name) for name in ("model", "system_prompt", "tools")}
    update["messages"] = [*known.messages[:at], *fragment.messages, *known.messages[at:]]
    update["timestamp"] = min(filter(None, (known.timestamp, fragment.timestamp)), default=None)
    return fragment.model_copy(update=update), [*before, piece, *pieces[len(before) :]]


def inheriting(parent: Transcript, fork: Transcript) -> Transcript:
    """The fork, knowing how many of its first messages were copied from its parent."""
    theirs = ((each.role, each.content) for each in parent.assembly.by_position.values() if each.role != "system")
    shared = 0
    for position, message in enumerate(fork.assembly.by_position.values(), 1):
        if message.role != "system":
            if (message.role, message.content) != next(theirs, None):
                break
            shared = position
    return fork.replaced(inherited=shared)
