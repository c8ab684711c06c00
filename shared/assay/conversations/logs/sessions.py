"""Gathers the lines of a session log, such as Claude Code's, into one conversation for each session."""

import re
from collections import Counter
from collections.abc import Iterator
from types import ModuleType

from cachetools import FIFOCache

from assay.conversations.logs.readers.common import Aside, Json, SessionLog
from assay.conversations.logs.sources import LogRecord

_REMEMBERED = 10_000
_TYPE = re.compile(r'"type":\s*"([\w-]+)"')
_MAY_SPEAK = {"user", "assistant", "tool_result", "queue-operation", "attachment", "response_item"}
_MAY_SPEAK |= {"user.message", "assistant.message", "tool.execution_complete", "abort", "gemini", "turn_ended"}


class OpenSession:
    def __init__(self, reader: ModuleType, first: LogRecord) -> None:
        self.reader = reader
        self.first = first
        self.found: Json = {}
        """What `--field` paths found."""
        self.lines = 0
        self.log = SessionLog(first.place)
        self._aside: Counter[str] = Counter()

    def goes_on_with(self, reader: ModuleType, line: Json) -> bool:
        current = self.log.fields.get("conversation_id")
        return reader is self.reader and (not current or str(reader.session_of(line, self.log) or current) == current)

    def add(self, line: Json, found: Json) -> None:
        name = self.reader.session_of(line, self.log)
        self.log.note(conversation_id=name and str(name))
        self.lines += 1
        self.found = found | self.found
        if reason := self.reader.add(self.log, line):
            self._aside[reason] += 1

    def lost_a_line(self, text: str) -> None:
        """The line may have held a message, unless what is left of it shows another type."""
        types = set(_TYPE.findall(text))
        if not types or types & _MAY_SPEAK or '"role"' in text or '"requests"' in text:
            self.log.note(incomplete="unreadable")

    def set_aside(self) -> Iterator[Aside]:
        counts = {self.log.aside: self.lines} if self.log.aside else self._aside
        return (Aside(reason, number) for reason, number in counts.items())

    def fields(self, earlier: "EarlierSessions") -> Json | None:
        self.reader.finish(self.log)
        if self.log.aside or not self.log.messages:
            return None
        totals: Counter[str] = Counter()
        for used in self.log.usage.values():
            totals.update(used)
        offset, metrics = earlier.extended(self.log.fields.get("conversation_id"), len(self.log.messages), totals)
        return self.log.fields | {"messages": self.log.messages, "offset": offset, "metrics": metrics}


class EarlierSessions:
    """For a file in which sessions take turns."""

    def __init__(self) -> None:
        self._so_far: FIFOCache[str, tuple[int, Counter[str]]] = FIFOCache(_REMEMBERED)

    def extended(self, name: str | None, messages: int, tokens: Counter[str]) -> tuple[int, Json]:
        """Where these messages begin, and the session's tokens with them."""
        offset, before = self._so_far.pop(name or "", (0, Counter()))
        if name:
            self._so_far[name] = (offset + messages, before + tokens)
        return offset, dict(before + tokens)
