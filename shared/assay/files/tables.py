"""Reads a user's CSV, JSON or Parquet table a row at a time, as a spreadsheet or a script saved it.

with open_table(path, required=["conversation_id"]) as table:
    for number, (conversation, label) in table.rows(["conversation_id", "dissatisfied"]):
        flag = table.flag(label, number, "dissatisfied")
"""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from io import BufferedReader, TextIOWrapper
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, BinaryIO

from pydantic_core import from_json

from assay.files.documents import FileError, open_file, skip_bom
from assay.files.parquet import PARQUET, parquet_rows
from assay.files.scans import NotScannable, TableFile
from assay.files.text import did_you_mean, printable, snake_case

MAX_LINE = 1_000_000
MAX_ARRAY = 30_000_000
"""A JSON array is read whole."""
HEAD = 200
"""The header must be within this many lines, and the keys of this many JSON rows are the table's columns."""

_PEEK = 4096
_WHOLE = re.compile(r"[01]([.,]0+)?(e[+-]?0+)?")
_OPENS_ARRAY = re.compile(rb"\s*\[\s*[{\]]")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_SEPARATORS = ",;\t|"
_FLAGS: dict[object, bool | None] = {
    **dict.fromkeys((1, "1", "true", "t", "yes", "y", "wahr", "vrai", "verdadero"), True),
    **dict.fromkeys((0, "0", "false", "f", "no", "n", "falsch", "faux", "falso"), False),
    **dict.fromkeys(("", "-", "na", "n/a", "#n/a", "<na>", "nan", "null", "none")),
}

Row = tuple[int, Any]
"""A line's number, and its cells: a list under a header, or a mapping."""


def cell_text(cell: object) -> str:
    """An id or a name. Empty for a blank cell; 7, 7.0 and "7" are the same."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float):
        return "" if cell != cell else str(cell).removesuffix(".0")
    return "" if cell is None else str(cell)


def spreadsheet_text(text: str) -> str:
    """Text for a CSV cell, which no spreadsheet runs as a formula. `removeprefix("'")` undoes the guard."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\n", "'")) else text


def is_flag(cell: object) -> bool:
    return _flag_text(cell) in _FLAGS


def _flag_text(cell: object) -> str:
    text = cell_text(cell).lower()
    return text[0] if len(text) > 1 and _WHOLE.fullmatch(text) else text


class Table:
    """Can be read once. Columns go by their `snake_case`."""

    def __init__(
        self, source: str, rows: Iterable[Row], header: Sequence[str] | None = None, file: TableFile | None = None
    ) -> None:
        self.source, self._header = source, header
        self.file = file
        """Set if DuckDB can read the same rows by itself."""
        rest = iter(rows)
        self._head = list(islice(rest, HEAD))
        self._rows = chain(self._head, rest)
        if header is None:
            header = [key for number, row in self._head for key in self._keys(number, row)]
        self.columns = [name for name in dict.fromkeys(map(snake_case, header)) if name]

    def require(self, names: Iterable[str]) -> None:
        for name in names:
            if not self.has(name):
                hint, known = did_you_mean(name, self.columns), ", ".join(self.columns[:50])
                raise FileError(self.source, f"there is no column {name!r}{hint}; the columns are: {known}")

    def has(self, name: str) -> bool:
        return snake_case(name) in self.columns or any(cell is not None for cell in self.sample(name))

    def sample(self, name: str) -> list[Any]:
        """A column's first cells."""
        return [cells[0] for _, cells in self._select(self._head, [name])]

    def rows(self, names: Sequence[str]) -> Iterator[tuple[int, tuple[Any, ...]]]:
        """Each row's number and its cells in these columns; None where there is no such column.

        In JSON, `a.b` reaches into an object.
        """
        return self._select(self._rows, names)

    def places(self, names: Sequence[str]) -> list[int | None]:
        """Where these columns are among those of `file`; None where there is no such column."""
        paths = [self._path(self.file.columns if self.file else (), name) for name in names]
        if any(inner for _, inner in paths):
            raise NotScannable
        return [None if place < 0 else place for place, _ in paths]

    def records(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each row whole, under the names as they were typed."""
        names = [name.strip() for name in self._header or []]
        if twice := next((name for name in names if name and names.count(name) > 1), None):
            raise FileError(self.source, f"two columns are named {twice}; rename or remove one")
        for number, row in self._rows:
            if self._header is None:
                yield number, {key: row[key] for key in self._keys(number, row)}
            else:
                yield number, {name: cell for name, cell in zip(names, row, strict=False) if name}

    def flag(self, cell: object, number: int, name: str) -> bool | None:
        try:
            if type(cell) in (str, int, bool) and cell in _FLAGS:
                return _FLAGS[cell]
            return _FLAGS[_flag_text(cell)]
        except KeyError:
            cause = f"{name} is {str(cell)[:40]!r}; write 1 or 0 (or true, false, yes, no), or leave it blank"
            raise self.error(number, cause) from None

    def error(self, number: int, cause: str) -> FileError:
        return FileError(f"{self.source}, row {number}", cause)

    def _select(self, rows: Iterable[Row], names: Sequence[str]) -> Iterator[tuple[int, tuple[Any, ...]]]:
        if self._header is not None:
            pick = self._picker(self._header, names)
            for number, row in rows:
                yield number, pick(row)
            return
        picker = lru_cache(maxsize=256)(partial(self._picker, names=names))
        keys = None
        for number, row in rows:
            if type(row) is not dict or tuple(row) != keys:
                keys = self._keys(number, row)
                pick = picker(keys)
            yield number, pick((*row.values(), None))

    def _picker(self, keys: Sequence[Any], names: Sequence[str]) -> Callable[[Sequence[Any]], tuple[Any, ...]]:
        """Takes a row's values followed by a None, which stands in for every column that is not there."""
        paths = [self._path(keys, name) for name in names]
        if len(paths) > 1 and not any(inner for _, inner in paths):
            return itemgetter(*(place for place, _ in paths))
        return lambda values: tuple(_reach(values[place], inner) for place, inner in paths)

    def _keys(self, number: int, row: object) -> tuple[Any, ...]:
        if type(row) is not dict and not isinstance(row, Mapping):
            raise self.error(number, 'should be one object, as in {"user_id": "u1", ...}, with one on each line')
        return tuple(row)

    def _path(self, keys: Sequence[Any], name: str) -> tuple[int, str]:
        outer, _, inner = name.partition(".")
        for wanted, rest in ((name, ""), (outer, inner)):
            column = snake_case(wanted)
            places = [at for at, key in enumerate(keys) if snake_case(key) == column]
            if len(places) > 1:
                raise FileError(self.source, f"two columns are named {column}; rename or remove one")
            if places:
                return places[0], rest
        return -1, ""


def _reach(cell: Any, key: str) -> Any:
    if not key:
        return cell
    return cell.get(key) if isinstance(cell, Mapping) else None


@contextmanager
def open_table(path: Path, required: Sequence[str], likely: Sequence[str] = ()) -> Iterator[Table]:
    """The `required` and `likely` columns tell the header from a title above it, and which separator is in use."""
    with open_file(path) as file:
        table = read_table(file, str(path), required, likely, path if path.is_file() else None)
        table.require(required)
        yield table


def read_table(
    file: BufferedReader, source: str, required: Sequence[str], likely: Sequence[str] = (), path: Path | None = None
) -> Table:
    """As `open_table`, for a stream. It does not check the columns."""
    skip_bom(file)
    if (opening := file.peek(_PEEK)).startswith(PARQUET):
        first = list(islice(rows := parquet_rows(file, source), 1))
        return Table(source, chain(first, rows), file=TableFile(path, tuple(first[0][1])) if path and first else None)
    if _OPENS_ARRAY.match(opening):
        return Table(source, enumerate(_array(file, source), 1))
    head = list(islice(lines := _text_lines(file, source), HEAD))
    if not (text := next(filter(None, map(str.strip, head)), "")):
        needs = f"the columns {', '.join(required)}" if required else "a header and rows"
        raise FileError(source, f"is empty; it needs {needs}")
    if text.startswith("{") or source.lower().endswith((".json", ".jsonl", ".ndjson")):
        return Table(source, _json_rows(chain(head, lines), source))
    csv.field_size_limit(MAX_LINE)  # A cell may hold a tool's whole output.
    at, separator, header = _find_header(head, [*required, *likely])
    scannable = TableFile(path, tuple(header), separator) if path and at == 0 and head[0].count('"') % 2 == 0 else None
    return Table(source, _csv_rows(chain(head[at + 1 :], lines), source, separator, header, at), header, scannable)


def _array(file: BinaryIO, source: str) -> Any:
    if len(data := file.read(MAX_ARRAY + 1)) > MAX_ARRAY:
        advice = "put one object on each line (jq -c '.[]')"
        raise FileError(source, f"a JSON array may be {MAX_ARRAY // 1_000_000} MB at most; {advice}")
    try:
        return from_json(data, cache_strings="keys")
    except ValueError as error:
        raise FileError(source, f"not valid JSON: {error}") from None


def _text_lines(file: BufferedReader, source: str) -> Iterator[str]:
    text = TextIOWrapper(file, encoding="utf-8", newline="")
    try:
        while line := text.readline(MAX_LINE + 1):
            if "\0" in line:
                raise UnicodeError
            if len(line) > MAX_LINE:
                raise FileError(source, f"a line is longer than {MAX_LINE:,} characters; put one row on each line")
            yield line
    except UnicodeError:
        raise FileError(source, "is not UTF-8 text; in a spreadsheet, save it as 'CSV UTF-8'") from None
    finally:
        text.close()


def _json_rows(lines: Iterable[str], source: str) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        try:
            yield number, from_json(line, cache_strings="keys")
        except ValueError as error:
            if not line.isspace():
                cause = f"not valid JSON ({str(error).partition(' at line')[0]}); put one object on each line"
                raise FileError(f"{source}, row {number}", cause) from None


def _find_header(head: Sequence[str], required: Sequence[str]) -> tuple[int, str, list[str]]:
    """The first line that names the most required columns. If none names any, the first line."""
    wanted = set(map(snake_case, required))
    readings, quotes = [], 0
    for at, line in enumerate(head):
        if line.strip() and quotes % 2 == 0:  # A line inside a quoted cell may look like a header, but is none.
            for separator in _SEPARATORS:
                readings.append((at, separator, next(csv.reader([line], delimiter=separator, skipinitialspace=True))))
        quotes += line.count('"')

    def rank(reading: tuple[int, str, list[str]]) -> tuple[int, int, int]:
        at, _, cells = reading
        named = len(wanted & set(map(snake_case, cells)))
        return named, 0 if named else -at, len(cells)

    return max(readings, key=rank)


def _csv_rows(lines: Iterator[str], source: str, separator: str, header: list[str], above: int) -> Iterator[Row]:
    """Rows are numbered as a spreadsheet shows them."""
    width, number = len(header), above + 1
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            number += 1
            if len(row) != width:
                if any(cell.strip() for cell in row[width:]):
                    place, advice = f"{source}, row {number}", f"put quotes around a cell that holds {separator!r}"
                    raise FileError(place, f"has {len(row)} cells, and the header {width}; {advice}")
                row = (row + [""] * width)[:width]
            # Empty rows, the end of a pasted code block, and the header again where two files were joined.
            if "".join(row).strip() not in ("", "```") and row != header:
                yield number, [*row, None]
    except csv.Error as error:
        raise FileError(f"{source}, row {number + 1}", f"not valid CSV ({error}); check its quotes") from None
