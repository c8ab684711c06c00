"""What each record showed of a conversation, as ranges of a list that holds each distinct message once.

Most logs repeat the history in every record, so this is what keeps a long conversation small.
"""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from difflib import SequenceMatcher
from typing import Any

from pydantic import BaseModel, Field

from assay.conversations.models import Incompleteness, ModelCall
from assay.conversations.privacy.spans import PLACEHOLDER
from assay.core.messages import Message

_HELPER = re.compile(r"\b(title|classif|moderat|guardrail|summari[sz]|rewrite|follow-?up questions)", re.IGNORECASE)
_OPENING_CHARS = 120


class CallSetup(BaseModel):
    """How an application called the model. Calls with another setup may not be part of the conversation."""

    model: str | None = None
    system_prompt: str | None = None
    tools: list[dict[str, Any]] = Field(default_factory=list)

    @property
    def opening(self) -> str:
        """Prompts hold dates and retrieved text, so only how they open is compared."""
        return re.sub(r"\d+", "", (self.system_prompt or "")[:_OPENING_CHARS])

    @property
    def sounds_like_a_helper(self) -> bool:
        return bool(_HELPER.search(self.opening))

    def resembles(self, other: "CallSetup") -> bool:
        if self.opening == other.opening:
            return True
        alike = SequenceMatcher(None, self.opening.split(), other.opening.split()).ratio() >= 0.6
        return alike and self.sounds_like_a_helper == other.sounds_like_a_helper


class View(BaseModel):
    ranges: list[tuple[int, int]]
    offset: int = Field(default=0, exclude_if=lambda offset: not offset)
    prompt_messages: int = Field(default=0, exclude_if=lambda count: not count)
    timestamp: datetime | None = Field(default=None, exclude_if=lambda time: time is None)
    call: ModelCall | None = Field(default=None, exclude_if=lambda call: call is None)
    setup: int | None = Field(default=None, exclude_if=lambda setup: setup is None)
    """For a call, its place among the transcript's setups."""
    incomplete: Incompleteness | None = Field(default=None, exclude_if=lambda reason: reason is None)

    @property
    def size(self) -> int:
        return sum(end - start for start, end in self.ranges)

    @property
    def seconds(self) -> float:
        return self.timestamp.timestamp() if self.timestamp else 0

    def shows(self, call_id: str) -> bool:
        """A note that the call was refused does not, and stays when the call is taken away."""
        return self.call is not None and self.call.id == call_id and self.incomplete != "second_user"

    def among(self, pool: Sequence[Message]) -> list[Message]:
        messages: list[Message] = []
        for start, end in self.ranges:
            messages += pool[start:end]
        return messages


class MessagePool:
    """The list that views point into, indexed so that finding a message takes no longer in a long conversation."""

    def __init__(self, messages: Iterable[Message] = ()) -> None:
        self.messages: list[Message] = []
        self.redacted: list[Message] = []
        """Those whose text has a placeholder."""
        self._places: dict[object, tuple[int, ...]] = {}
        for message in messages:
            self._append(message)

    def copy(self) -> "MessagePool":
        pool = MessagePool()
        pool.messages, pool.redacted, pool._places = self.messages.copy(), self.redacted.copy(), self._places.copy()
        return pool

    def __contains__(self, message: Message) -> bool:
        return message in self.alike(message)

    def alike(self, message: Message) -> list[Message]:
        """Those with its role, text and call ids."""
        return [self.messages[at] for at in self.places(message)]

    def places(self, message: Message) -> tuple[int, ...]:
        """Where those are."""
        return self._places.get(_likeness(message), ())

    def add(self, messages: Sequence[Message]) -> list[tuple[int, int]]:
        """Append the messages that it lacks, and return the ranges in which they all are."""
        pool = self.messages
        ranges: list[tuple[int, int]] = []
        for message in messages:
            start, end = ranges[-1] if ranges else (-1, -1)
            # Going on with a range comes first, or every repeated "yes" would break it.
            if end == len(pool) or (ranges and pool[end] == message):
                at = end
            else:
                at = next((at for at in self.places(message) if pool[at] == message), len(pool))
            if at == len(pool):
                self._append(message)
            if at == end:
                ranges[-1] = (start, at + 1)
            else:
                ranges.append((at, at + 1))
        return ranges

    def _append(self, message: Message) -> None:
        likeness = _likeness(message)
        self._places[likeness] = (*self._places.get(likeness, ()), len(self.messages))
        self.messages.append(message)
        if "[" in message.content and PLACEHOLDER.search(message.content):
            self.redacted.append(message)


def _likeness(message: Message) -> object:
    return message.role, message.content, message.tool_call_id, *(call.id for call in message.tool_calls)
