"""Writes Parquet segments. This is DuckDB's work on both hosts."""

import logging
from collections.abc import Iterable
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from pydantic import ValidationError
from pydantic_core import to_json

from assay.hosts.analytics.folder import parquet_files
from assay.hosts.analytics.ports import Analytics, SourceRow, literal
from assay.warehouse.manifest import Segment
from assay.warehouse.tables import FactTable, identity

if TYPE_CHECKING:
    from assay.hosts.analytics.duckdb_engine import Connection

DELETED, NEVER = 0, 2**53
"""Values of `expires`."""
DISTANT = "0000-distant"
_DAYS_APART = timedelta(days=400)


def day_name(today: date) -> str:
    """SQL for the segment that a row belongs in. Distant days share one, which bounds the number of files."""
    near = f"day BETWEEN {literal(today - _DAYS_APART)} AND {literal(today + timedelta(days=1))}"
    return f"CASE WHEN {near} THEN CAST(day AS VARCHAR) ELSE '{DISTANT}' END"


def belongs_in(day: str, today: date) -> str:
    """A SQL condition. The plain comparison lets DuckDB skip most of the file."""
    named = f"{day_name(today)} = '{day}'"
    return named if day == DISTANT else f"day = DATE '{day}' AND {named}"


class SegmentWriter:
    def __init__(self, analytics: Analytics, table: FactTable, workspace: Path) -> None:
        self._analytics = analytics
        self._table = table
        self._workspace = workspace
        self._database: Connection | None = None

    def stage(self, rows: Iterable[SourceRow]) -> str:
        """SQL for the facts of these rows. It holds until the next call."""
        path = self._workspace / "staged.jsonl"
        with path.open("wb") as file:
            file.writelines(to_json(self._fact(row)) + b"\n" for row in rows)
        columns = ", ".join(f"'{name}': '{kind}'" for name, kind in self._table.stored_columns.items())
        options = f"format = 'newline_delimited', hive_partitioning = false, columns = {{{columns}}}"
        return f"read_json({literal(str(path))}, {options})"

    def _fact(self, row: SourceRow) -> dict[str, Any]:
        item = identity(row.partition, row.key)
        if row.document is not None:
            try:
                return self._table.fact(row.document) | item | {"expires": int(row.expires or NEVER)}
            except ValidationError:
                logging.getLogger("assay").warning("%s/%s is damaged, and is left out of every count", *row[:2])
        return item | {"expires": DELETED}

    def open(self, segment: Segment) -> str:
        """SQL for a stored segment's rows."""
        return parquet_files([self._analytics.fetch(self._table.name, segment.name, self._workspace)])

    def discard(self, segment: Segment) -> None:
        """Free the room that `open` took."""
        (self._workspace / f"{segment.name}.parquet").unlink(missing_ok=True)

    def write(self, label: str, select: str) -> Segment:
        name = f"{label}-{uuid4().hex[:10]}"
        path = self._workspace / f"{name}.parquet"
        self.execute(f"COPY ({select}) TO {literal(str(path))} (FORMAT parquet, PARQUET_VERSION v1)")
        [(rows, first_expiry)] = self.execute(f"SELECT count(*), min(expires) FROM {parquet_files([path])}")
        self._analytics.store(self._table.name, name, path)
        return Segment(name, rows, NEVER if first_expiry is None else first_expiry)

    def execute(self, sql: str) -> list[Any]:
        from assay.hosts.analytics.duckdb_engine import connect, plain_errors

        self._database = self._database or connect(self._workspace)
        with plain_errors():
            return self._database.execute(sql).fetchall()

    def close(self) -> None:
        if self._database:
            self._database.close()
