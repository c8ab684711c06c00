"""From a log in any format to canonical conversations, with each bad record reported beside its good neighbours."""

import json
from base64 import b64decode
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path
from types import ModuleType
from typing import IO, Any

from pydantic import ValidationError

from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.readers import FORMATS, SESSION_FORMATS
from assay.conversations.logs.readers.common import Json, SessionLog
from assay.conversations.logs.sources import MAX_DEPTH, TOO_DEEP, LogRecord, Unreadable, entries, too_deep
from assay.conversations.models import Conversation
from assay.files.documents import problems

Read = tuple[str, Conversation] | Unreadable
"""A conversation with its place, or what went wrong there."""

MAX_BAD_IN_A_ROW = 1000
_REMEMBERED_SESSIONS = 10_000
_ENVELOPE_DEPTH = 2
# What walking JSON of an unexpected shape raises.
_WRONG_SHAPE = (AttributeError, IndexError, KeyError, TypeError, ValueError, OverflowError, RecursionError)


def read_file(path: Path, mapping: FieldMapping) -> Iterator[Read]:
    try:
        with path.open("rb", buffering=1 << 20) as file:
            yield from read(file, str(path), mapping)
    except OSError as error:
        yield Unreadable(str(path), error.strerror or "cannot be read")


def read(stream: IO[bytes], source: str, mapping: FieldMapping, *, streamed: bool = False) -> Iterator[Read]:
    """`streamed` says that this is one record among others, not a whole file."""
    bad = 0
    for each in _Reader(mapping, streamed).read(entries(stream, source)):
        yield each
        bad = bad + 1 if isinstance(each, Unreadable) else 0
        if bad == MAX_BAD_IN_A_ROW:
            yield Unreadable(
                source, f"{bad:,} records in a row are unreadable, so the rest was not read; correct the file"
            )
            return


class _Reader:
    def __init__(self, mapping: FieldMapping, streamed: bool, depth: int = 0) -> None:
        self._mapping = mapping
        self._streamed = streamed
        self._depth = depth
        self._format: ModuleType | None = None
        """The session format whose lines are being gathered."""
        self._session = SessionLog()
        self._found: Json = {}
        self._first: LogRecord | None = None
        self._lines = 0
        self._lengths: dict[str, int] = {}
        """Messages so far by session, for a file in which sessions take turns."""

    def read(self, records: Iterable[LogRecord | Unreadable]) -> Iterator[Read]:
        # A session log may open with kinds of line that are newer than its reader.
        undecided: list[LogRecord] = []
        for entry in records:
            if isinstance(entry, Unreadable):
                yield entry
                continue
            try:
                if (payloads := self._unwrap(entry)) is not None:
                    for place, data in payloads:
                        yield from _Reader(self._mapping, True, self._depth + 1).read(entries(BytesIO(data), place))
                    continue
                record = self._mapping.with_messages(entry.value) if isinstance(entry.value, dict) else None
                reader = None if record is None else self._recognise(record)
                if record is None or reader is None:
                    if record and "type" in record and len(undecided) < 100:
                        undecided.append(entry)
                    else:
                        yield _unknown(entry)
                elif reader in SESSION_FORMATS:
                    undecided.clear()
                    yield from self._add_line(reader, entry)
                else:
                    for context, fields in reader.read(record):
                        yield self._finish(entry, fields, self._mapping.found_in(context))
            except _WRONG_SHAPE as error:
                yield _bad(entry, self._misshapen(error))
        yield from map(_unknown, undecided)
        yield from self._end_session()

    def _recognise(self, record: Json) -> ModuleType | None:
        if self._mapping.format:
            return FORMATS[self._mapping.format]
        if self._format and self._format.recognises(record):
            return self._format
        for reader in FORMATS.values():
            if reader.recognises(record):
                return reader
        return self._format if "type" in record else None

    def _unwrap(self, entry: LogRecord) -> list[tuple[str, bytes]] | None:
        """The records inside a CloudWatch Logs envelope, or inside a batch from the stream's failure destination."""
        record = entry.value
        if not isinstance(record, dict) or self._depth >= _ENVELOPE_DEPTH:
            return None
        if "logEvents" in record:
            events = [] if record.get("messageType") == "CONTROL_MESSAGE" else record["logEvents"]
            payloads = [event["message"].encode() for event in events]
        elif "KinesisBatchInfo" in record:
            payloads = [b64decode(each["kinesis"]["data"]) for each in json.loads(record["payload"])["Records"]]
        else:
            return None
        return [(f"{entry.place}, event {number}", data) for number, data in enumerate(payloads, 1)]

    def _add_line(self, reader: ModuleType, entry: LogRecord) -> Iterator[Read]:
        name, current = reader.session_of(entry.value), self._session.fields.get("conversation_id")
        if reader is not self._format or (name and current and name != current):
            yield from self._end_session()
        self._format, self._first, self._lines = reader, self._first or entry, self._lines + 1
        self._session.note(conversation_id=name and str(name))
        self._found = self._mapping.found_in(entry.value) | self._found
        reader.add(self._session, entry.value)

    def _end_session(self) -> Iterator[Read]:
        session, found, first, lines = self._session, self._found, self._first, self._lines
        self._session, self._found, self._first, self._lines = SessionLog(), {}, None, 0
        if first is None or not session.messages:
            return
        if self._streamed and lines == 1:
            yield _bad(first, "one line of a session log has no position; send the whole log, or drop it in the bucket")
            return
        offset = 0
        if name := session.fields.get("conversation_id"):
            offset = self._lengths.pop(name, 0)
            self._lengths[name] = offset + len(session.messages)
            if len(self._lengths) > _REMEMBERED_SESSIONS:
                del self._lengths[next(iter(self._lengths))]
        yield self._finish(first, session.fields | {"messages": session.messages, "offset": offset}, found)

    def _finish(self, entry: LogRecord, fields: Json, found: Json) -> Read:
        try:
            conversation = Conversation.model_validate(self._mapping.apply(fields, found))
        except ValidationError as error:
            # The names of a record's experiments are its own text.
            faults = [each.partition(".")[0] + ": should map experiment names to variants"
                      if each.startswith("assignments.") else each for each in problems(error)[:3]]  # fmt: skip
            hint = ". Write times as 2026-12-01T10:00:00Z" if faults[0].startswith("timestamp") else ""
            return _bad(entry, "; ".join(faults) + hint)
        arguments = [call.arguments for message in conversation.messages for call in message.tool_calls]
        if too_deep([*arguments, *conversation.tools]):
            return Unreadable(entry.place, TOO_DEEP)
        if conversation.offset and not conversation.conversation_id:
            return _bad(entry, "a record with an offset needs a conversation_id")
        return entry.place, conversation

    def _misshapen(self, error: Exception) -> str:
        cause = "a value has the wrong type"
        if isinstance(error, KeyError) and isinstance(error.args[0], str):
            cause = f"`{error.args[0]}` is missing"  # Readers index only with names of their own.
        elif isinstance(error, RecursionError):
            cause = f"it is nested more than {MAX_DEPTH} deep"
        shape = f"the {self._mapping.format} format" if self._mapping.format else "its format"
        return f"does not fit {shape}: {cause}. If its keys are your own, map them with --field NAME=PATH"


def _unknown(entry: LogRecord) -> Unreadable:
    record = entry.value if isinstance(entry.value, dict) else {}
    path = next((key for key, value in record.items() if _looks_like_messages(key, value)), "PATH")
    return _bad(entry, f"unknown format. Say where its list of messages is with --field messages={path}")


def _looks_like_messages(key: str, value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return key.isidentifier() and len(key) < 40 and isinstance(first, dict) and "role" in first


def _bad(entry: LogRecord, reason: str) -> Unreadable:
    return Unreadable(entry.place, reason, "" if too_deep(entry.value) else json.dumps(entry.value, ensure_ascii=False))
