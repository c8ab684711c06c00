"""Gathers the lines of a session log, such as Claude Code's, into one conversation for each session."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import MutableMapping
from dataclasses import dataclass, field
from typing import Any

from assay.conversations.logs.outcomes import Reads, SetAside
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.values import WRONG_SHAPE, Json

SoFar = MutableMapping[str, tuple[int, Counter[str]]]
"""How many messages and tokens each session has had, in a file in which sessions take turns."""

_TYPE = re.compile(r'"type":\s*"([\w-]+)"')
_MAY_SPEAK = {"user", "assistant", "tool_result", "queue-operation", "attachment", "response_item"}
_MAY_SPEAK |= {"user.message", "assistant.message", "tool.execution_complete", "abort", "gemini", "turn_ended"}


@dataclass
class Session(ABC):
    """Each producer's reader is a subclass."""

    context: ReadContext
    """At its first line."""
    fields: Json = field(default_factory=dict)
    messages: list[Json] = field(default_factory=list)
    usage: dict[str, Json] = field(default_factory=dict)
    """Tokens, by the reply that used them."""
    is_sub_agent: bool = False
    _lines: int = 0
    _mapped: Json = field(default_factory=dict)
    _aside: Counter[str] = field(default_factory=Counter)

    @staticmethod
    @abstractmethod
    def recognises(line: Json) -> bool: ...

    @abstractmethod
    def id_in(self, line: Json) -> Any:
        """The session that a line names, if it does."""

    @abstractmethod
    def add(self, line: Json) -> str | None:
        """Returns the reason, if the line is set aside."""

    def all_messages(self) -> list[Json]:
        """Once the last line has been added."""
        return self.messages

    def note(self, **fields: Any) -> None:
        """The first value of each field is kept, so that none changes as the log grows."""
        for name, value in fields.items():
            if value:
                self.fields.setdefault(name, value)

    def goes_on_with(self, line: Json) -> bool:
        current = self.fields.get("conversation_id")
        return not current or str(self.id_in(line) or current) == current

    def take(self, line: Json) -> None:
        self._mapped = self.context.mapping.found_in(line) | self._mapped
        self.note(conversation_id=str(self.id_in(line) or ""))
        self._lines += 1
        if reason := self.add(line):
            self._aside[reason] += 1

    def lost_a_line(self, text: str) -> None:
        """The line may have held a message, unless what is left of it shows another type."""
        types = set(_TYPE.findall(text))
        if not types or types & _MAY_SPEAK or '"role"' in text or '"requests"' in text:
            self.note(incomplete="unreadable")

    def end(self, so_far: SoFar, *, streamed: bool) -> Reads:
        try:
            messages = self.all_messages()
        except WRONG_SHAPE as error:
            yield self.context.misshapen(error)
            return
        if self.is_sub_agent:
            yield SetAside("sub_agent", self._lines)
            return
        if messages and streamed and self._lines == 1:
            cause = "one line of a session log has no position; send the whole log, or drop it in the bucket"
            yield self.context.unreadable(cause)
        elif messages:
            name = self.fields.get("conversation_id", "")
            offset, before = so_far.pop(name, (0, Counter()))
            totals = sum(map(Counter, self.usage.values()), before)
            if name:
                so_far[name] = (offset + len(messages), totals)
            own = {"messages": messages, "offset": offset, "metrics": dict(totals)}
            yield self.context.checked(self.fields | own, self._mapped)
        yield from (SetAside(reason, count) for reason, count in self._aside.items())
