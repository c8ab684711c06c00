"""From bytes to JSON values: JSON Lines or JSON, gzipped or not. What cannot be read is reported, not raised."""

import gzip
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BufferedReader
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, cast

from pydantic_core import from_json

from assay.conversations.logs.outcomes import Unreadable
from assay.conversations.logs.readers.messages import is_turn
from assay.conversations.logs.readers.values import WRONG_SHAPE
from assay.conversations.logs.tabular import PEEK, holds_messages, is_table, rows_of
from assay.errors import InputError
from assay.files.documents import FileError, skip_bom

MAX_RECORD = 64_000_000
MAX_DOCUMENT = 256_000_000
MAX_DECOMPRESSED = 1_000_000_000
MAX_DEPTH = 100
KEPT_CHARS = 64_000
"""Of a record that is past a limit, enough to tell whose it is."""
_MAX_BLANK_LINES = 100_000
_LOG_NAME = re.compile(r"\.(json|jsonl|ndjson|gz)$", re.IGNORECASE)
_OPENS_ARRAY = re.compile(rb"\[\s*($|[\[\]{])")
_BETWEEN_VALUES = re.compile(r"[\s,]*")
# Logs cut text in the middle of an emoji. Matching `\\` and whole pairs first leaves only the lone halves.
_SURROGATE = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f][0-9a-f]{2}", re.IGNORECASE)
TOO_DEEP = f"nested more than {MAX_DEPTH} deep"
STANDARD_INPUT = Path("-")
GZIP = b"\x1f\x8b"


@dataclass(frozen=True, slots=True)
class LogRecord:
    place: str
    value: Any
    is_row: bool = False


def log_files(paths: Iterable[Path]) -> list[Path]:
    """The files that were named, and the logs below the folders that were."""
    files = []
    for path in paths:
        if path.is_dir():
            below = (each for each in path.rglob("*") if each.is_file())
            if not (found := sorted(each for each in below if _LOG_NAME.search(each.name) or holds_messages(each))):
                cause = "holds no .json, .jsonl, .ndjson or .gz file, and no table of messages; name a file"
                raise FileError(str(path), cause)
            files += found
        elif path == STANDARD_INPUT or path.exists():
            files.append(path)
        else:
            raise InputError(f"{path}: no such file or folder")
    return files


def entries(stream: IO[bytes], source: str) -> Iterator[LogRecord | Unreadable]:
    """The records of a file. JSON Lines and tables are read a line at a time; any other JSON is read whole."""
    file: Any = stream if isinstance(stream, BufferedReader) else BufferedReader(cast(Any, stream))
    if zipped := file.peek(2).startswith(GZIP):
        file = gzip.GzipFile(fileobj=file)
    try:
        skip_bom(file)
        if is_table(file.peek(PEEK), source):
            for number, row in rows_of(file, source):
                _check_expansion(file.tell() if zipped and not file.closed else 0, source)
                yield LogRecord(f"{source}, row {number}", row, is_row=True)
            return
        lines = _lines(file, source, zipped)
        if not (head := list(islice(lines, 4))):
            return
        if head[0][1].startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in head[0][1][:8]:
            raise FileError(source, "not UTF-8 text; save it as UTF-8 JSON or JSON Lines")
        if _is_json_lines([line for _, line in head]):
            yield from _json_lines(chain(head, lines), source)
        else:
            yield from _document(_joined(head, file, source), source, whole_file=True)
    except FileError as error:
        yield Unreadable(error.place, error.cause, ends_file=True)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        yield Unreadable(source, "the gzip data is cut short or damaged; copy the file again", ends_file=True)


def _check_expansion(size: int, source: str) -> None:
    if size > MAX_DECOMPRESSED:
        raise FileError(source, f"expands to more than {MAX_DECOMPRESSED // 1_000_000:,} MB; split it")


def _lines(file: IO[bytes], source: str, zipped: bool) -> Iterator[tuple[int, bytes]]:
    number = size = blank = 0
    while line := file.readline(MAX_DOCUMENT + 1 if number == 0 and not zipped else MAX_RECORD + 1):
        number, size = number + 1, size + len(line)
        if zipped:
            _check_expansion(size, source)
        if len(line) > MAX_RECORD and not line.endswith(b"\n"):
            if zipped:
                raise FileError(source, f"line {number} expands to more than {MAX_RECORD // 1_000_000} MB; split it")
            while (rest := file.readline(1 << 20)) and not rest.endswith(b"\n"):
                pass
        blank = blank + 1 if line.isspace() else 0
        if blank > _MAX_BLANK_LINES:
            raise FileError(source, f"more than {_MAX_BLANK_LINES:,} empty lines in a row; remove them")
        if not blank:
            yield number, line


def _is_json_lines(head: list[bytes]) -> bool:
    """Indented JSON opens with a bracket that its line does not close. A damaged first line must not pass for that."""
    first = head[0].strip()
    if _OPENS_ARRAY.match(first):
        return len(head) > 1 and first.endswith(b"]")
    if not first.startswith(b"{") or len(head) == 1:
        return True
    whole = [line.startswith(b"{") and line.rstrip().endswith(b"}") for line in head]
    return first != b"{" and any(whole)


def _json_lines(lines: Iterable[tuple[int, bytes]], source: str) -> Iterator[LogRecord | Unreadable]:
    for count, (number, line) in enumerate(lines):
        place = f"{source}, line {number}"
        if len(line) > MAX_RECORD:
            cause = f"longer than the limit of {MAX_RECORD // 1_000_000} MB; split it with `offset`"
            yield Unreadable(place, cause, _start(line))
            continue
        try:
            value = from_json(line, cache_strings="keys")
        except ValueError as error:
            if count and not line.endswith(b"\n") and str(error).startswith("EOF"):
                yield Unreadable(place, "half written", _start(line), half_written=True)
            elif str(error).startswith("recursion limit"):
                yield Unreadable(place, TOO_DEEP, _start(line))
            else:
                yield from _without_stray_numbers(list(_document(line, source, number)))
        else:
            if isinstance(value, list) and not _is_message(next(iter(value), None)):
                yield from (LogRecord(f"{place}, item {at}", each) for at, each in enumerate(value, 1))
            else:
                yield LogRecord(place, {"messages": value} if isinstance(value, list) else value)


def _without_stray_numbers(found: list[LogRecord | Unreadable]) -> list[LogRecord | Unreadable]:
    """A date that opens a line parses as several numbers, and none of them is a record."""
    rest = [each for each in found if isinstance(each, Unreadable) or not isinstance(each.value, int | float)]
    return rest or found[:1]


def _start(line: bytes) -> str:
    return line[:KEPT_CHARS].decode(errors="replace")


def _joined(head: list[tuple[int, bytes]], file: IO[bytes], source: str) -> bytes:
    parts, last = [], 0
    for number, line in head:
        parts += [b"\n" * (number - last - 1), line]
        last = number
    data = b"".join([*parts, file.read(MAX_DOCUMENT + 1)])
    if len(data) > MAX_DOCUMENT:
        raise FileError(source, f"a JSON file may be {MAX_DOCUMENT // 1_000_000} MB at most; write it as JSON Lines")
    return data


def _document(data: bytes, source: str, line: int = 1, *, whole_file: bool = False) -> Iterator[LogRecord | Unreadable]:
    """Values one after another, or the items of an array. What comes before a fault is kept."""
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        line += data.count(b"\n", 0, error.start)
        yield Unreadable(f"{source}, line {line}", "not UTF-8; save the file as UTF-8", data.decode(errors="replace"))
        return
    if "\\ud" in text or "\\uD" in text:
        text = _SURROGATE.sub(lambda match: match[1] or "\ufffd", text)
    decoder, at, counted, in_array = json.JSONDecoder(), 0, 0, False
    messages: list[Any] = []
    while (at := _BETWEEN_VALUES.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, at), at
        place = f"{source}, line {line}"
        if text[at] == ("]" if in_array else "["):
            at, in_array = at + 1, not in_array
            if messages:
                yield LogRecord(place, {"messages": messages})
                messages = []
            continue
        try:
            value, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            end = len(text.rstrip())
            line += text.count("\n", at, min(error.pos, end))
            is_cut = error.pos >= end or error.msg.startswith("Unterminated")
            cause = "it is cut short" if is_cut else error.msg.removesuffix(" at")
            place = f"{source}, line {line}"
            yield Unreadable(place, f"not valid JSON: {cause}", text[at:], ends_file=whole_file and is_cut)
            return
        except (RecursionError, ValueError):
            cause = f"{TOO_DEEP}, or holds a number thousands of digits long"
            yield Unreadable(place, cause, text[at : at + KEPT_CHARS])
            return
        if in_array and _is_message(value):
            messages.append(value)
        else:
            yield LogRecord(place, {"messages": value} if isinstance(value, list) else value)
    if in_array:
        cause = "not valid JSON: the array is never closed"
        yield Unreadable(f"{source}, line {line}", cause, json.dumps(messages), ends_file=whole_file)


def _is_message(value: object) -> bool:
    try:
        return isinstance(value, dict) and "messages" not in value and is_turn(value)
    except WRONG_SHAPE:
        return False


def too_deep(value: object) -> bool:
    level, containers = [value], dict | list
    for _ in range(MAX_DEPTH):
        held = [each for each in level if isinstance(each, containers)]
        level = [child for each in held for child in (each.values() if isinstance(each, dict) else each)]
        if not level:
            return False
    return True
