"""From a log in any format to canonical records. Whatever is not one is reported or counted, beside its neighbours."""

import json
import sys
from base64 import b64decode
from collections import Counter
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from io import BufferedReader, BytesIO
from pathlib import Path
from typing import IO, Any, cast

from cachetools import FIFOCache

from assay.conversations.logs.formats import FORMATS, READERS, Reader
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.outcomes import Parsed, Read, Reads, SetAside, Unreadable
from assay.conversations.logs.protobuf import KPL, deaggregate
from assay.conversations.logs.readers import flat_spans, rows
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.sessions import Session, SoFar
from assay.conversations.logs.readers.values import WRONG_SHAPE, Json
from assay.conversations.logs.side_calls import is_side_call, reconcile_calls
from assay.conversations.logs.sources import MAX_RECORD, STANDARD_INPUT, LogRecord, entries

MAX_BAD_IN_A_ROW = 1000
_ENVELOPE_DEPTH = 3
_MOST_HELD = 10_000
_MOST_UNDECIDED = 100
_REMEMBERED_SESSIONS = 10_000
_SPANS_AT_ONCE = 1000
_UNKNOWN_COLUMNS = "unknown columns. Name them with --field role=NAME --field content=NAME"


def read_file(path: Path, mapping: FieldMapping) -> Reads:
    try:
        is_piped = path == STANDARD_INPUT
        with nullcontext(sys.stdin.buffer) if is_piped else path.open("rb", buffering=1 << 20) as file:
            yield from read(file, "standard input" if is_piped else str(path), mapping)
    except OSError as error:
        yield Unreadable(str(path), error.strerror or "cannot be read")


def read(stream: IO[bytes], source: str, mapping: FieldMapping, *, streamed: bool = False) -> Reads:
    """`streamed` says that this is one record among others, not a whole file."""
    in_a_row = 0
    for each in _Reader(ReadContext(mapping), streamed).read_stream(stream, source):
        yield each
        in_a_row = in_a_row + 1 if isinstance(each, Unreadable) else 0
        if in_a_row == MAX_BAD_IN_A_ROW:
            cause = f"{in_a_row:,} records in a row are unreadable, so the rest was not read; correct the file"
            yield Unreadable(source, cause)
            return


def read_value(value: Any, place: str, mapping: FieldMapping) -> Reads:
    """As `read`, for one record of a stream that is parsed already."""
    return _Reader(ReadContext(mapping), streamed=True).read([LogRecord(place, value)])


class _Reader:
    def __init__(self, context: ReadContext, streamed: bool, depth: int = 0) -> None:
        self._context, self._mapping = context, context.mapping
        self._streamed, self._depth = streamed, depth
        self._session: Session | None = None
        self._sessions_so_far: SoFar = FIFOCache(_REMEMBERED_SESSIONS)
        self._rows: rows.Rows | None = None
        self._undecided: list[Unreadable] = []
        """A session log may open with kinds of line that are newer than its reader."""
        self._bodiless: list[Parsed] = []
        """Calls without messages or an id. Beside calls that have messages, they are an SDK's own second spans."""
        self._saw_messages = False
        self._lost_a_message = False
        """Since the last record. If a session log begins here, that was its first message."""
        self._spans: list[ReadContext] = []
        """Spans that each came as a record. They are read together, since a span's meaning depends on its trace."""

    def read_stream(self, stream: IO[bytes], source: str) -> Reads:
        file = stream if isinstance(stream, BufferedReader) else BufferedReader(cast(Any, stream))
        if not file.peek(len(KPL)).startswith(KPL):
            yield from self.read(entries(file, source))
        elif self._depth < _ENVELOPE_DEPTH and (payloads := deaggregate(file.read(MAX_RECORD))) is not None:
            yield from self._read_inside(source, payloads)
        else:
            yield Unreadable(source, "a KPL aggregate that is cut short or damaged; send its records again")

    def read(self, records: Iterable[LogRecord | Unreadable]) -> Reads:
        try:
            for entry in records:
                for each in [entry] if isinstance(entry, Unreadable) else self._read_entry(entry):
                    yield self._noted(each) if isinstance(each, Unreadable) else each
            yield from self._read_spans()
            yield from self._undecided
            yield from self._end_session()
            yield from self._rows.conversations(self._context) if self._rows else ()
            yield from self._release_bodiless()
        finally:
            self._close_rows()

    def _noted(self, bad_input: Unreadable) -> Unreadable:
        """Tell the open table or session log that it has lost this."""
        if bad_input.ends_file:
            self._close_rows()
        if not self._session:
            self._lost_a_message |= '"role"' in bad_input.text and '"message"' in bad_input.text
            return bad_input
        self._session.lost_a_line(bad_input.text)
        return replace(bad_input, accounted_for=True)

    def _read_entry(self, entry: LogRecord) -> Reads:
        here = self._context.at(entry.place, entry.value)
        try:
            if not isinstance(entry.value, dict):
                yield here.unknown()
            elif (payloads := self._unwrap(entry.value)) is not None:
                yield from self._read_inside(entry.place, payloads)
            elif listed := self._rows_in(entry.value):
                for number, row in enumerate(listed, 1):
                    yield from self._read_entry(LogRecord(f"{entry.place}, item {number}", row))
            else:
                yield from self._read_record(self._mapping.with_messages(entry.value), here, is_row=entry.is_row)
        except WRONG_SHAPE as error:
            yield here.misshapen(error)

    def _read_record(self, record: Json, here: ReadContext, *, is_row: bool) -> Reads:
        reader = self._recognise(record)
        follows_a_loss, self._lost_a_message = self._lost_a_message, False
        if reader is None:
            unknown = here.unreadable(_UNKNOWN_COLUMNS) if is_row else here.unknown()
            if "type" in record and len(self._undecided) < _MOST_UNDECIDED:
                self._undecided.append(unknown)
            else:
                yield unknown
        elif isinstance(reader, type):
            if self._undecided:
                yield SetAside("bookkeeping", len(self._undecided))
                self._undecided.clear()
            if not (isinstance(self._session, reader) and self._session.goes_on_with(record)):
                yield from self._end_session()
                self._session = reader(here)
            if follows_a_loss:
                self._session.note(incomplete="unreadable")
            self._session.take(record)
        elif reader is rows:
            self._rows = self._rows or rows.Rows()
            yield from self._rows.add(record, here)
        elif reader is flat_spans and flat_spans.is_span(record):
            self._spans.append(here)
            if len(self._spans) == _SPANS_AT_ONCE:
                yield from self._read_spans()
        else:
            yield from self._without_side_calls(list(reader.read(record, here)))

    def _read_spans(self) -> Reads:
        held, self._spans = self._spans, []
        if not held:
            return
        record = {"spans": [each.record for each in held]}
        try:
            yield from self._without_side_calls(list(flat_spans.read(record, self._context.at(held[0].place, record))))
        except WRONG_SHAPE as error:
            yield from (each.misshapen(error) for each in held)

    def _without_side_calls(self, outcomes: list[Read]) -> Reads:
        """`outcomes` are those of one record. What it sets aside comes last, so that the rest is stored together."""
        records = [each.record for each in outcomes if isinstance(each, Parsed)]
        side_calls = reconcile_calls(records) if len(records) > 1 else set()
        aside: Counter[str] = Counter()
        for each in outcomes:
            if isinstance(each, SetAside):
                aside[each.reason] += each.count
            elif isinstance(each, Unreadable):
                yield each
            elif (record := each.record).call and record.call.id in side_calls:
                yield SetAside("side_call")
            elif record.call and record.incomplete == "no_bodies" and not record.conversation_id:
                self._bodiless.append(each)
                if len(self._bodiless) == _MOST_HELD:
                    yield from self._release_bodiless()
            else:
                self._saw_messages |= bool(record.messages)
                yield SetAside("side_call") if not record.offset and is_side_call(record) else each
        yield from (SetAside(reason, count) for reason, count in aside.items() if count)

    def _recognise(self, record: Json) -> Reader | None:
        if self._mapping.format:
            return FORMATS[self._mapping.format]
        if self._session and self._session.recognises(record):
            return type(self._session)
        if self._mapping.reads_rows:
            return rows
        for reader in READERS:
            if reader.recognises(record):
                return reader
        return type(self._session) if self._session and "type" in record else None

    def _rows_in(self, record: Json) -> list[Any] | None:
        """A JSON array of messages is one conversation, unless each names its own."""
        listed = record.get("messages") if len(record) == 1 else None
        if isinstance(listed, list) and listed and isinstance(row := listed[0], dict) and len(row) > 2:
            return listed if self._mapping.finds_an_id(row) or rows.names_its_conversation(row) else None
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

    def _read_inside(self, place: str, payloads: list[bytes]) -> Reads:
        for number, data in enumerate(payloads, 1):
            inner = _Reader(self._context, True, self._depth + 1)
            yield from inner.read_stream(BytesIO(data), f"{place}, event {number}")

    def _release_bodiless(self) -> Reads:
        held, self._bodiless = self._bodiless, []
        if held and (self._saw_messages or self._streamed):
            yield SetAside("no_bodies", len(held))
        else:
            yield from (Parsed(at, each.model_copy(update={"conversation_id": each.trace_id})) for at, each in held)

    def _end_session(self) -> Reads:
        session, self._session = self._session, None
        return session.end(self._sessions_so_far, streamed=self._streamed) if session else iter(())

    def _close_rows(self) -> None:
        if self._rows:
            self._rows.close()
        self._rows = None
