"""Puts a conversation together from records that may be repeated, reordered, whole or incremental.

Merging is commutative, associative and idempotent, so any schedule of the same records ends in the same transcript.
"""

from collections.abc import Callable
from datetime import datetime
from hashlib import blake2b
from typing import Any

from pydantic import BaseModel, Field
from pydantic_core import to_json

from assay.conversations.models import Conversation, Message
from assay.records import Record, digest

_LABELS = ("user_id", "surface", "model", "prompt_version", "system_prompt", "tools")
_COHORT = "assignments."


class Part(BaseModel):
    offset: int
    timestamp: datetime | None
    messages: list[Message]

    @property
    def end(self) -> int:
        return self.offset + len(self.messages)

    def outranks(self, other: "Part") -> bool:
        """Where records disagree, the one that reaches furthest is right; then the latest; then the fullest."""
        if self.end != other.end:
            return self.end > other.end
        return self._tie_break() > other._tie_break()

    def _tie_break(self) -> tuple[float, int, bytes]:
        text = to_json(self.messages)
        return self.timestamp.timestamp() if self.timestamp else 0, len(text), text

    def __lt__(self, other: "Part") -> bool:
        return other.outranks(self)


class Transcript(Record):
    conversation_id: str
    timestamp: datetime | None = None
    ended: bool = False
    labels: dict[str, tuple[int, int, Any]] = Field(default_factory=dict)
    """Each value with the offset and end of its record. The earliest record's stands, so a cohort cannot drift."""
    parts: list[Part] = Field(default_factory=list)
    """Lowest rank first, without those that another hides entirely."""
    history: list[str] = Field(default_factory=list)
    """For a derived id: `history_of` the longest record."""

    def merged(self, record: Conversation, history: list[str] | None = None) -> "Transcript":
        part = Part(offset=record.offset, timestamp=record.timestamp, messages=record.messages)
        parts = self.parts
        if part.messages and not any(each.offset <= part.offset and not part.outranks(each) for each in parts):
            parts = sorted([part, *(each for each in parts if each.offset < part.offset or each.outranks(part))])
        labels = dict(self.labels)
        stated = {name: getattr(record, name) for name in _LABELS}
        for name, value in (stated | {_COHORT + name: variant for name, variant in record.assignments.items()}).items():
            claim = (part.offset, part.end, value)
            if value and (name not in labels or _earlier(claim, labels[name])):
                labels[name] = claim
        return Transcript(
            conversation_id=self.conversation_id,
            timestamp=min(filter(None, (self.timestamp, record.timestamp)), default=None),
            ended=self.ended or record.ended,
            labels=labels,
            parts=parts,
            history=max(self.history, history or [], key=len),
        )

    def label(self, name: str) -> Any:
        return self.labels[name][2] if name in self.labels else None

    def by_position(self) -> dict[int, Message]:
        """The messages that have arrived, in order."""
        messages: dict[int, Message] = {}
        for part in self.parts:
            messages.update(enumerate(part.messages, part.offset))
        return {position: messages[position] for position in sorted(messages)}

    def runs(self) -> list[Conversation]:
        """The unbroken stretches of messages. A complete conversation is one, at offset 0."""
        by_position = self.by_position()
        stretches: list[tuple[int, list[Message]]] = []
        for position in by_position:
            if position - 1 not in by_position:
                stretches.append((position, []))
            stretches[-1][1].append(by_position[position])
        fields = {name: claim[2] for name, claim in sorted(self.labels.items())}
        cohorts = {name.removeprefix(_COHORT): fields.pop(name) for name in list(fields) if name.startswith(_COHORT)}
        fields |= {"conversation_id": self.conversation_id, "timestamp": self.timestamp, "assignments": cohorts}
        return [
            Conversation(**fields, ended=self.ended, offset=offset, messages=messages)
            for offset, messages in stretches or [(0, [])]
        ]

    def first_missing(self) -> int | None:
        """The position of the first message that has not arrived, though a later one has."""
        reached = 0
        for part in sorted(self.parts, key=lambda part: part.offset):
            if part.offset > reached:
                return reached
            reached = max(reached, part.end)
        return None


def _earlier(claim: tuple[int, int, Any], other: tuple[int, int, Any]) -> bool:
    if claim[:2] != other[:2]:
        return claim[:2] < other[:2]
    return bool(claim[2] != other[2]) and digest(claim[2]) < digest(other[2])


def history_of(record: Conversation) -> list[str]:
    """For each message, a hash of whose conversation it is and of everything said up to there."""
    state = blake2b(to_json([record.user_id, record.surface, sorted(record.assignments.items())]), digest_size=10)
    hashes = []
    for message in record.messages:
        # Arguments are left out: a reply and its copy in the next request may spell them differently.
        calls = [(call.id, call.name) for call in message.tool_calls]
        said = message.content.strip().encode()
        state.update(to_json([message.role, len(said), calls]) + said)
        hashes.append(state.hexdigest())
    return hashes or [state.hexdigest()]


def derive_id(record: Conversation, history: list[str], known: Callable[[str], list[str] | None]) -> str:
    """An id that stays as the conversation grows, and that differs for conversations which merely open alike.

    It is the hash up to the agent's first reply. If `known` has another conversation there, it is the hash up to the
    first message where the two differ, and so on.
    """
    at = next((n for n, message in enumerate(record.messages) if message.role == "assistant"), len(history) - 1)
    while True:
        other = known(history[at]) or []
        fork = next((n for n in range(at + 1, min(len(history), len(other))) if history[n] != other[n]), None)
        if fork is None:
            return history[at]
        at = fork
