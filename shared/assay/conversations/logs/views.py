"""What each record showed of a conversation, as ranges of a list that holds each distinct message once.

Most logs repeat the history in every record, so this is what keeps a long conversation small.
"""

import re
from collections.abc import Sequence
from datetime import datetime
from difflib import SequenceMatcher
from typing import Any

from pydantic import BaseModel, Field

from assay.conversations.models import Incompleteness, ModelCall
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


def add_to_pool(pool: list[Message], messages: Sequence[Message]) -> list[tuple[int, int]]:
    """Append the messages that `pool` lacks, and return the ranges in which they all are."""
    ranges: list[tuple[int, int]] = []
    known = {(each.role, each.content, each.tool_call_id): at for at, each in reversed(list(enumerate(pool)))}
    for message in messages:
        start, end = ranges[-1] if ranges else (-1, -1)
        at = known.get((message.role, message.content, message.tool_call_id))
        # Going on with a range comes first, or every repeated "yes" would break it.
        if end == len(pool) or (ranges and pool[end] == message):
            at = end
        elif at is None or pool[at] != message:
            at = pool.index(message) if at is not None and message in pool else len(pool)
        if at == len(pool):
            pool.append(message)
        if at == end:
            ranges[-1] = (start, at + 1)
        else:
            ranges.append((at, at + 1))
    return ranges
