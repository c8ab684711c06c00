"""Loads a Parquet or CSV file of outcomes without taking each row through Python.

Rows repeat a few patterns. DuckDB finds those, `TableReader` applies its rules to each once, and DuckDB joins the
results back to the rows. Only ids, plain numbers and ISO times, which hardly repeat, are read in SQL.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from assay.experiments.design.models import MAX_COHORTS
from assay.experiments.sources.table import TableReader, seconds
from assay.files.numbers import LARGEST
from assay.files.scans import NotScannable
from assay.files.tables import MAX_LINE, Table, cell_text
from assay.hosts.analytics.duckdb_engine import Connection

_INTEGERS = {f"{sign}{size}" for sign in ("", "U") for size in ("TINYINT", "SMALLINT", "INTEGER", "BIGINT")}
_NUMBER = r"\d{1,30}(\.\d+)?"
_DAY, _HOUR = r"[12]\d{3}-\d\d-\d\d", r"([01]\d|2[0-3])"
_CLOCK = rf"[ T]{_HOUR}:[0-5]\d:[0-5]\d(\.\d{{1,9}})?"
_UTC_TIME, _ZONED_TIME = f"{_DAY}({_CLOCK}Z?)?", rf"{_DAY}{_CLOCK}[+-]{_HOUR}(:[0-5]\d)?"
_UNTIDY_ID = r"^[\pZ\pC`]|[\pZ\pC]$"
"""Spaces to strip, or the end of a pasted code block."""
_PAGE = 2048


def load_in_bulk(reader: TableReader, database: Connection, folder: Path, table: Table, *, earlier: bool) -> None:
    """As `TableReader.load_by_rows`."""
    _Scan(reader, database, folder, table, "earlier_rows" if earlier else "during").load(earlier=earlier)
    if len(reader.variants.spellings) > MAX_COHORTS:
        raise NotScannable


class _Scan:
    def __init__(self, reader: TableReader, database: Connection, folder: Path, table: Table, name: str) -> None:
        if table.file is None:
            raise NotScannable
        self._database, self._folder, self._reader, self._table, self._name = database, folder, reader, table, name
        self._file = table.file
        self._from = table.file.scan_sql(folder / name, MAX_LINE)
        self._types = {row[0]: row[1] for row in database.sql(f"DESCRIBE FROM {self._from}").fetchall()}
        self._user, self._time, *self._cells = (None if at is None else f"c{at}" for at in table.places(reader.columns))
        first = len(self._cells) - len(reader.metrics)
        self._numbers = {
            f"v{number}": column
            for number, (metric, column) in enumerate(zip(reader.metrics, self._cells[first:], strict=True))
            if column and not metric.judged and self._types[column] != "BOOLEAN" and self._cells.count(column) == 1
        }
        """The columns of the metrics that may hold any number."""
        self._pattern = ["has_user", "other_time", *dict.fromkeys(filter(None, self._cells))]

    def load(self, *, earlier: bool) -> None:
        run, name, pattern = self._database.execute, self._name, ", ".join(self._pattern)
        run(f"CREATE OR REPLACE VIEW scanned AS {self._scanned()}")
        run(f"""
            CREATE TABLE {name}_groups AS
            SELECT id, {pattern}, min(position) AS first, count(*) AS size
            FROM (SELECT *, row_number() OVER () AS position FROM scanned) GROUP BY GROUPING SETS ((id), ({pattern}))
        """)
        self._check_ids()
        types = {"first": "BIGINT", "time": "DOUBLE"} | self._reader.column_types
        self._reader.load_lines(self._database, self._folder, f"{name}_values", self._lines(earlier=earlier), types)
        run(f"CREATE TABLE {name}_patterns AS FROM {name}_groups JOIN {name}_values USING (first) WHERE has_user")
        values = ", ".join(
            f"{each} * coalesce(plain_{each}, 1) + 0 AS {each}" if each in self._numbers else each
            for each in self._reader.column_types
        )
        alike = " AND ".join(f"scanned.{each} IS NOT DISTINCT FROM patterns.{each}" for each in self._pattern)
        run(f"""
            CREATE TABLE {name} AS SELECT users.first AS user_id, coalesce(plain_time, time) AS began, {values}
            FROM scanned JOIN {name}_patterns AS patterns ON {alike}
            LEFT JOIN (SELECT id, first FROM during_groups WHERE id IS NOT NULL) AS users ON users.id = scanned.id
        """)
        if earlier:
            if run(f"FROM {name} WHERE began > ? LIMIT 1", [self._reader.first_time]).fetchall():
                raise NotScannable
            run(f"DELETE FROM {name} WHERE user_id IS NULL OR user_id NOT IN (SELECT user_id FROM during)")

    def _scanned(self) -> str:
        """A plain number stands as 1 in its pattern, and later multiplies what the rules make of that 1."""
        if not self._user or self._types[self._user] not in {"VARCHAR", "UUID", *_INTEGERS}:
            raise NotScannable
        plain = [f"{self._plain_number(column)} AS plain_{name}" for name, column in self._numbers.items()]
        plain.append(f"{self._plain_time()} AS plain_time")
        cells = {column: column for column in self._cells if column}
        cells |= {column: f"if(plain_{name} IS NULL, {column}, '1')" for name, column in self._numbers.items()}
        return f"""
            SELECT nullif({self._user}::VARCHAR, '') AS id, id IS NOT NULL AS has_user, COLUMNS('^plain_'),
                if(plain_time IS NULL, {self._time or "NULL"}, NULL) AS other_time
                {"".join(f", {sql} AS {column}" for column, sql in cells.items())}
            FROM (SELECT *, {", ".join(plain)} FROM {self._from})
        """

    def _plain_number(self, column: str) -> str:
        if self._types[column] in {"DOUBLE", "FLOAT", *_INTEGERS}:
            return f"if(abs({column}::DOUBLE) < {LARGEST}, {column}::DOUBLE, NULL)"
        if self._types[column] == "VARCHAR" or self._types[column].startswith("DECIMAL"):
            return f"if(regexp_full_match({column}::VARCHAR, '-?{_NUMBER}'), {column}::VARCHAR::DOUBLE, NULL)"
        raise NotScannable

    def _plain_time(self) -> str:
        time, kind = self._time, self._types.get(self._time, "")
        if kind in _INTEGERS:
            return f"if({time} >= 0, {time}::DOUBLE, NULL)"
        if kind.startswith(("TIMESTAMP", "DATE")) and kind != "TIMESTAMP_NS":
            return f"if(isfinite({time}), if(epoch_us({time}) BETWEEN 0 AND 1e17, epoch_us({time}) / 1e6, NULL), NULL)"
        if kind not in ("VARCHAR", "TIMESTAMP_NS", "DOUBLE"):
            return "NULL::DOUBLE"
        text = f"{time}::VARCHAR"
        return f"""CASE
            WHEN regexp_full_match({text}, '{_UTC_TIME}') THEN epoch_us(TRY_CAST({text} AS TIMESTAMP)) / 1e6
            WHEN regexp_full_match({text}, '{_ZONED_TIME}') THEN epoch_us(TRY_CAST({text} AS TIMESTAMPTZ)) / 1e6
            WHEN regexp_full_match({text}, '{_NUMBER}') THEN CAST({text} AS DOUBLE)
        END"""

    def _check_ids(self) -> None:
        """The header's own word for an id means that two files were joined."""
        header = self._file.columns[list(self._types).index(self._user)]
        untidy = f"FROM {self._name}_groups WHERE id = ? OR regexp_matches(id, ?) LIMIT 1"
        if self._database.execute(untidy, [header, _UNTIDY_ID]).fetchall():
            raise NotScannable

    def _lines(self, *, earlier: bool) -> Iterator[str]:
        encode = self._reader.encoder(self._table, earlier=earlier)
        cells = ", ".join(each or "NULL" for each in self._cells)
        found = self._database.execute(f"""
            SELECT first, size, has_user, json_array(other_time, {cells}) FROM {self._name}_groups
            WHERE has_user IS NOT NULL ORDER BY first
        """)
        while page := found.fetchmany(_PAGE):
            for first, size, has_user, text in page:
                time, *pattern = from_json(text)
                self._check_pattern(pattern, has_user=has_user)
                if values := encode(first, has_user, tuple(pattern), size):
                    began = seconds(time)
                    yield f"{first},{'' if began is None else began},{values}\n"

    def _check_pattern(self, pattern: Sequence[Any], *, has_user: bool) -> None:
        """A row of a CSV may be empty, and so no row; and a comma can change what the column's plain numbers mean."""
        may_be_empty = not has_user and self._file.separator and not "".join(map(cell_text, pattern)).strip("`")
        metrics = pattern[len(pattern) - len(self._reader.metrics) :]
        if may_be_empty or (self._numbers and any(isinstance(cell, str) and "," in cell for cell in metrics)):
            raise NotScannable
