"""Views in a form that is quick to compare."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from assay.conversations.logs.views import View
from assay.core.messages import Message

_SYSTEM = "\0"
QUICKER_THAN_A_PERSON_SECONDS = 2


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
        # Arguments are left out: a reply and its copy in the next request may spell them differently.
        calls = tuple((call.id, call.name) for call in message.tool_calls) if message.tool_calls else ()
        said = (message.role, message.content.strip(), message.tool_call_id, calls)
        return codes.setdefault(said, chr(1 + len(codes) % sys.maxunicode))

    keys = "".join(_SYSTEM if each.role == "system" else key(each) for each in pool)
    roles = "".join(_SYSTEM if each.role == "system" else each.role[0] for each in pool)

    def spell(text: str, view: View) -> str:
        return "".join([text[start:end] for start, end in view.ranges]).replace(_SYSTEM, "")

    found, latest = [], 0.0
    for view in views:
        seconds = view.seconds
        latest = max(latest, seconds)
        if view.ranges:
            found.append(KeyedView(view, pool, spell(keys, view), spell(roles, view), seconds or latest))
    return sorted(found, key=lambda each: each.seconds)
