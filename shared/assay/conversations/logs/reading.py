"""From a log in any format to canonical records. Whatever is not one is reported or counted, beside its neighbours."""

import json
import sys
from base64 import b64decode
from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import BufferedReader, BytesIO
from pathlib import Path
from types import ModuleType
from typing import IO, Any, cast

from assay.conversations.logs.calls_without_id import reconcile_calls
from assay.conversations.logs.checking import bad, checked, misshapen, unknown
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.protobuf import KPL, deaggregate
from assay.conversations.logs.readers import FORMATS, READERS, SESSION_FORMATS, flat_spans, rows
from assay.conversations.logs.readers.common import (
    WRONG_SHAPE,
    Aside,
    Broken,
    FetchBody,
    Json,
    ReadContext,
    ReadFields,
    unusable_metrics,
)
from assay.conversations.logs.readers.speakers import is_side_call
from assay.conversations.logs.sessions import EarlierSessions, OpenSession
from assay.conversations.logs.sources import (
    MAX_RECORD,
    STANDARD_INPUT,
    LogRecord,
    Parsed,
    SetAside,
    Unreadable,
    entries,
)

Read = Parsed | Unreadable | SetAside
"""A record with its place, or why there is none."""

MAX_BAD_IN_A_ROW = 1000
_ENVELOPE_DEPTH = 3
_MOST_HELD = 10_000
_SPANS_AT_ONCE = 1000


def read_file(path: Path, mapping: FieldMapping, *, fetch: FetchBody | None = None) -> Iterator[Read]:
    try:
        if path == STANDARD_INPUT:
            yield from read(sys.stdin.buffer, "standard input", mapping, fetch=fetch)
            return
        with path.open("rb", buffering=1 << 20) as file:
            yield from read(file, str(path), mapping, fetch=fetch)
    except OSError as error:
        yield Unreadable(str(path), error.strerror or "cannot be read")


def read(
    stream: IO[bytes], source: str, mapping: FieldMapping, *, streamed: bool = False, fetch: FetchBody | None = None
) -> Iterator[Read]:
    """`streamed` says that this is one record among others, not a whole file."""
    in_a_row = 0
    for each in _Reader(mapping, ReadContext(mapping.found_in, fetch), streamed).read_stream(stream, source):
        yield each
        in_a_row = in_a_row + 1 if isinstance(each, Unreadable) else 0
        if in_a_row == MAX_BAD_IN_A_ROW:
            yield Unreadable(
                source, f"{in_a_row:,} records in a row are unreadable, so the rest was not read; correct the file"
            )
            return


def read_value(
    value: Any, place: str, mapping: FieldMapping, *, streamed: bool = True, fetch: FetchBody | None = None
) -> Iterator[Read]:
    """As `read`, for one record that is parsed already."""
    return _Reader(mapping, ReadContext(mapping.found_in, fetch), streamed).read([LogRecord(place, value)])


class _Reader:
    def __init__(self, mapping: FieldMapping, context: ReadContext, streamed: bool, depth: int = 0) -> None:
        self._mapping = mapping
        self._context = context
        self._streamed = streamed
        self._depth = depth
        self._session: OpenSession | None = None
        self._earlier = EarlierSessions()
        self._rows: rows.Rows | None = None
        self._undecided: list[LogRecord] = []
        """A session log may open with kinds of line that are newer than its reader."""
        self._bodiless: list[Parsed] = []
        """Calls without messages or an id. Beside calls that have messages, they are an SDK's own second spans."""
        self._saw_messages = False
        self._lost_a_message = False
        """Since the last record. If a session log begins here, that was its first message."""
        self._spans: list[LogRecord] = []
        """Spans that each came as a record. They are read together, since a span's meaning depends on its trace."""

    def read_stream(self, stream: IO[bytes], source: str) -> Iterator[Read]:
        file = stream if isinstance(stream, BufferedReader) else BufferedReader(cast(Any, stream))
        if not file.peek(len(KPL)).startswith(KPL):
            yield from self.read(entries(file, source))
        elif self._depth < _ENVELOPE_DEPTH and (payloads := deaggregate(file.read(MAX_RECORD))) is not None:
            yield from self._read_inside(source, payloads)
        else:
            yield Unreadable(source, "a KPL aggregate that is cut short or damaged; send its records again")

    def read(self, records: Iterable[LogRecord | Unreadable]) -> Iterator[Read]:
        try:
            for entry in records:
                for each in [entry] if isinstance(entry, Unreadable) else self._read_entry(entry):
                    yield self._noted(each) if isinstance(each, Unreadable) else each
            yield from self._read_spans()
            yield from map(unknown, self._undecided)
            yield from self._end_session()
            for place, fields in self._rows.conversations() if self._rows else ():
                yield checked(self._mapping, LogRecord(place, fields), fields, _dotted(fields))
            yield from self._release_bodiless()
        finally:
            self._close_rows()

    def _noted(self, bad_input: Unreadable) -> Unreadable:
        """Tell the open table or session log that it has lost this."""
        if bad_input.spoils_table:
            self._close_rows()
        if not self._session:
            self._lost_a_message = self._lost_a_message or (
                '"role"' in bad_input.text and '"message"' in bad_input.text
            )
            return bad_input
        self._session.lost_a_line(bad_input.text)
        return replace(bad_input, accounted_for=True)

    def _read_entry(self, entry: LogRecord) -> Iterator[Read]:
        try:
            if not isinstance(entry.value, dict):
                yield unknown(entry)
            elif (payloads := self._unwrap(entry.value)) is not None:
                yield from self._read_inside(entry.place, payloads)
            elif listed := self._rows_in(entry.value):
                for number, row in enumerate(listed, 1):
                    yield from self._read_entry(LogRecord(f"{entry.place}, item {number}", row))
            else:
                yield from self._read_record(entry, self._mapping.with_messages(entry.value))
        except WRONG_SHAPE as error:
            yield bad(entry, misshapen(self._mapping, error))

    def _read_record(self, entry: LogRecord, record: Json) -> Iterator[Read]:
        reader = self._recognise(record)
        follows_a_loss, self._lost_a_message = self._lost_a_message, False
        if reader is None:
            if "type" in record and len(self._undecided) < 100:
                self._undecided.append(entry)
            else:
                yield unknown(entry)
        elif reader is rows:
            self._rows = self._rows or rows.Rows()
            self._rows.add(entry.place, record, self._mapping.found_in(record) | self._mapping.values)
            yield from (SetAside(entry.place, *each) for each in unusable_metrics(rows.respelt(record)))
        elif reader in SESSION_FORMATS:
            if self._undecided:
                yield SetAside(self._undecided[0].place, "bookkeeping", len(self._undecided))
                self._undecided.clear()
            if self._session and not self._session.goes_on_with(reader, record):
                yield from self._end_session()
            self._session = self._session or OpenSession(reader, entry)
            if follows_a_loss:
                self._session.log.note(incomplete="unreadable")
            self._session.add(record, self._mapping.found_in(record))
        elif reader is flat_spans and flat_spans.is_span(record):
            self._spans.append(entry)
            if len(self._spans) == _SPANS_AT_ONCE:
                yield from self._read_spans()
        else:
            yield from self._read_whole(entry, reader.read(record, self._context))

    def _read_spans(self) -> Iterator[Read]:
        held, self._spans = self._spans, []
        if not held:
            return
        entry = LogRecord(held[0].place, {"spans": [each.value for each in held]})
        try:
            yield from self._read_whole(entry, flat_spans.read(entry.value, self._context))
        except WRONG_SHAPE as error:
            yield from (bad(each, misshapen(self._mapping, error)) for each in held)

    def _read_whole(self, entry: LogRecord, parts: ReadFields) -> Iterator[Read]:
        found: list[Read] = []
        for each in parts:
            if isinstance(each, Aside):
                found.append(SetAside(entry.place, *each))
            elif isinstance(each, Broken):
                part = LogRecord(f"{entry.place}, {each.place}", each.record)
                found.append(replace(bad(part, misshapen(self._mapping, each.error)), accounted_for=each.marked))
            else:
                part = LogRecord(f"{entry.place}, {each.part[0]}", each.part[1]) if each.part else entry
                found.append(checked(self._mapping, part, each.fields, self._mapping.found_in(each.source)))
        side_calls = (
            reconcile_calls([each.record for each in found if isinstance(each, Parsed)]) if len(found) > 1 else set()
        )
        for outcome in found:
            if isinstance(outcome, Parsed) and (call := outcome.record.call) and call.id in side_calls:
                yield SetAside(outcome.place, "side_call")
            else:
                yield from self._without_side_call(outcome)

    def _recognise(self, record: Json) -> ModuleType | None:
        if self._mapping.format:
            return FORMATS[self._mapping.format]
        if self._session and self._session.reader.recognises(record):
            return self._session.reader
        if self._mapping.reads_rows:
            return rows
        for reader in READERS:
            if reader.recognises(record):
                return reader
        return self._session.reader if self._session and "type" in record else None

    def _rows_in(self, record: Json) -> list[Any] | None:
        """A JSON array of messages is one conversation, unless each names its own."""
        listed = record.get("messages") if len(record) == 1 else None
        if isinstance(listed, list) and listed and isinstance(row := listed[0], dict):
            found = self._mapping.found_in(row) if "conversation_id" in self._mapping.fields else {}
            return listed if len(row) > 2 and rows.names_its_conversation(row, found) else None
        return None

    def _unwrap(self, record: Json) -> list[bytes] | None:
        """The records inside a CloudWatch Logs envelope, or inside a batch from the stream's failure destination."""
        if self._depth >= _ENVELOPE_DEPTH:
            return None
        if "logEvents" in record:
            events = [] if record.get("messageType") == "CONTROL_MESSAGE" else record["logEvents"]
            return [event["message"].encode() for event in events]
        if "KinesisBatchInfo" in record:
            return [b64decode(each["kinesis"]["data"]) for each in json.loads(record["payload"])["Records"]]
        return None

    def _read_inside(self, place: str, payloads: list[bytes]) -> Iterator[Read]:
        for number, data in enumerate(payloads, 1):
            inner = _Reader(self._mapping, self._context, True, self._depth + 1)
            yield from inner.read_stream(BytesIO(data), f"{place}, event {number}")

    def _without_side_call(self, found: Read) -> Iterator[Read]:
        if not isinstance(found, Parsed):
            yield found
            return
        place, record = found
        self._saw_messages = self._saw_messages or bool(record.messages)
        if record.call and record.incomplete == "no_bodies" and not record.conversation_id:
            self._bodiless.append(found)
            if len(self._bodiless) == _MOST_HELD:
                yield from self._release_bodiless()
        else:
            yield SetAside(place, "side_call") if not record.offset and is_side_call(record) else found

    def _release_bodiless(self) -> Iterator[Read]:
        held, self._bodiless = self._bodiless, []
        if held and (self._saw_messages or self._streamed):
            yield SetAside(held[0].place, "no_bodies", len(held))
            return
        for place, record in held:
            yield Parsed(place, record.model_copy(update={"conversation_id": record.call and record.call.trace}))

    def _end_session(self) -> Iterator[Read]:
        session, self._session = self._session, None
        if session is None:
            return
        try:
            fields = session.fields(self._earlier)
        except WRONG_SHAPE as error:
            yield bad(session.first, misshapen(self._mapping, error))
            return
        if fields and self._streamed and session.lines == 1:
            cause = "one line of a session log has no position; send the whole log, or drop it in the bucket"
            yield bad(session.first, cause)
        elif fields:
            yield checked(self._mapping, session.first, fields, session.found)
        yield from (SetAside(session.first.place, *each) for each in session.set_aside())

    def _close_rows(self) -> None:
        if self._rows:
            self._rows.close()
        self._rows = None


def _dotted(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if "." in name}
