"""What each record showed of a conversation, as ranges of a list that holds each distinct message once.

Most logs repeat the history in every record, so this is what keeps a long conversation small.
"""

import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any

from pydantic import BaseModel, Field

from assay.conversations.models import Conversation, Incompleteness, ModelCall
from assay.conversations.privacy.spans import PLACEHOLDER
from assay.core.messages import Message

_HELPER = re.compile(r"\b(title|classif|moderat|guardrail|summari[sz]|rewrite|follow-?up questions)", re.IGNORECASE)
_OPENING_CHARS = 120
_SYSTEM = "\0"
HUMAN_SECONDS = 2
"""A person takes longer than this to read a reply and answer it."""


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


def with_setup(setups: list[CallSetup], call: Conversation) -> tuple[list[CallSetup], int]:
    """The setups with this call's among them, and its place there."""
    setup = CallSetup(model=call.model, system_prompt=call.system_prompt, tools=call.tools)
    for at, known in enumerate(setups):
        if known.resembles(setup):
            # A call's first recording need not name its model or its tools.
            fuller = CallSetup(**{name: value or getattr(setup, name) for name, value in known})
            return [*setups[:at], fuller, *setups[at + 1 :]], at
    return [*setups, setup], len(setups)


class View(BaseModel):
    ranges: list[tuple[int, int]]
    offset: int = Field(default=0, exclude_if=lambda offset: not offset)
    prompt_messages: int = Field(default=0, exclude_if=lambda count: not count)
    timestamp: datetime | None = Field(default=None, exclude_if=lambda time: time is None)
    call: ModelCall | None = Field(default=None, exclude_if=lambda call: call is None)
    setup: int | None = Field(default=None, exclude_if=lambda setup: setup is None)
    """For a call, its place among the transcript's setups."""
    incomplete: Incompleteness | None = Field(default=None, exclude_if=lambda reason: reason is None)

    @staticmethod
    def of(record: Conversation, pool: "MessagePool", setup: int | None) -> "View":
        """The pool gets the messages that it lacks."""
        own = {name: getattr(record, name) for name in ("offset", "prompt_messages", "timestamp", "call", "incomplete")}
        return View(ranges=pool.add(record.messages), setup=setup, **own)

    def is_of(self, record: Conversation, pool: Sequence[Message]) -> bool:
        return (
            (self.offset, self.timestamp) == (record.offset, record.timestamp)
            and (self.size, self.call, self.incomplete) == (len(record.messages), record.call, record.incomplete)
            and self.among(pool) == record.messages
        )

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
        """Those with its role, text and calls, whatever their arguments."""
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


@dataclass(eq=False)
class KeyedView:
    """A view with one character for each message, so that prefixes and overlaps are string operations.

    System messages have none, since applications add and remove them from call to call.
    """

    view: View
    pool: Sequence[Message]
    keys: str
    """Equal characters stand for messages that say the same."""
    roles: str
    """`u`, `a` or `t`."""
    seconds: float

    @property
    def call(self) -> ModelCall | None:
        return self.view.call

    @cached_property
    def messages(self) -> list[Message]:
        return self.view.among(self.pool)

    @cached_property
    def history(self) -> int:
        """How many messages come before the last question or tool result. It is 0 for a single exchange."""
        return self.roles.rstrip("a").rfind("a") + 1

    @property
    def has_earlier_turns(self) -> bool:
        return "u" in self.roles[self.roles.find("a") :] if "a" in self.roles else False

    @cached_property
    def call_ids(self) -> set[str]:
        return {call.id for message in self.messages for call in message.tool_calls if call.id}

    def keys_of(self, role: str) -> str:
        return "".join(key for key, own in zip(self.keys, self.roles, strict=True) if own == role)


def with_keys(pool: Sequence[Message], views: Sequence[View]) -> list[KeyedView]:
    """In order of time. A view without a time follows those that arrived before it."""
    codes: dict[object, str] = {}

    def key(message: Message) -> str:
        return codes.setdefault(_likeness(message), chr(1 + len(codes) % sys.maxunicode))

    keys = "".join(_SYSTEM if each.role == "system" else key(each) for each in pool)
    roles = "".join(_SYSTEM if each.role == "system" else each.role[0] for each in pool)

    def spell(text: str, view: View) -> str:
        return "".join([text[start:end] for start, end in view.ranges]).replace(_SYSTEM, "")

    found, latest = [], 0.0
    for view in views:
        latest = max(latest, seconds := view.seconds)
        if view.ranges:
            found.append(KeyedView(view, pool, spell(keys, view), spell(roles, view), seconds or latest))
    return sorted(found, key=lambda each: each.seconds)


def _likeness(message: Message) -> object:
    """Arguments are left out: a reply and its copy in the next request may spell them differently."""
    calls = tuple((call.id, call.name) for call in message.tool_calls) if message.tool_calls else ()
    return message.role, message.content.strip(), message.tool_call_id, calls
