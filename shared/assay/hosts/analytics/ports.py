"""The warehouse's ports, and the little SQL that both engines share."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, date, datetime
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from assay.errors import InputError, StorageError
from assay.storage.ports import Items

FOLLOWED = ("verdicts/", "spend/")
"""The partitions of items whose changes are logged."""

RowKey = tuple[str, str]
"""An item's partition and key."""


def literal(value: str | bool | int | float | date | None) -> str:
    """A value as SQL that DuckDB and Athena read alike. Text stays text."""
    match value:
        case None:
            return "NULL"
        case str():
            quoted = ("'" + part.replace("'", "''") + "'" for part in value.split("\0"))
            return f"({' || chr(0) || '.join(quoted)})" if "\0" in value else next(quoted)
        case bool() | int():
            return str(value).lower()
        case float() if isfinite(value):
            return f"{value:.17e}"
        case datetime():
            return f"CAST('{utc_without_zone(value).isoformat(' ')}' AS TIMESTAMP)"
        case date():
            return f"CAST('{value.isoformat()}' AS DATE)"
    raise InputError(f"{value!r} cannot be part of a query")


def utc_without_zone(time: datetime) -> datetime:
    """Athena's tables have no type for a time with a zone."""
    return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time


@dataclass
class Query:
    """A SELECT on the views `verdicts` and `spend`. Every value in it comes from `literal`."""

    sql: str


class UserQuery(Query):
    """SQL that a person typed. It may read the views, and do nothing else."""


class QueryRows(NamedTuple):
    columns: list[str]
    rows: Iterator[Sequence[Any]]

    def dicts(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows)


class SegmentUnreadable(StorageError):
    """A Parquet file is gone or damaged. It may only have been replaced since the query began."""


class SourceRow(NamedTuple):
    partition: str
    key: str
    document: str | None
    """None if the item has been deleted."""
    expires: float | None = None


class ChangedRows(NamedTuple):
    keys: list[RowKey]
    acknowledge: Callable[[], object]
    """Drops these from the log. Call it once the warehouse holds them."""
    more: bool


class RowSource(Protocol):
    """The items, and a log of which of them changed. The database writes the log, so no crash can skip it."""

    def log_id(self) -> str:
        """Starts the log if need be. It is another id whenever changes may have gone unlogged."""

    def changes(self, prefix: str) -> ChangedRows:
        """The oldest changes to the partitions that start with `prefix`."""

    def read(self, keys: Sequence[RowKey]) -> Iterable[SourceRow]:
        """Each as it is now."""

    def scan(self, prefix: str, cursor: str) -> tuple[list[SourceRow], str | None]:
        """A page of all rows, and the cursor of the next. The first page's cursor is empty."""


class Analytics(Protocol):
    """A table's rows are kept in segments: Parquet files that never change."""

    source: RowSource
    manifests: Items
    scheduled: bool
    """Whether a schedule brings the warehouse up to date. If not, each reader does."""

    def workspace(self) -> AbstractContextManager[Path]:
        """An empty folder for one compaction."""

    def segments(self, table: str) -> set[str]: ...

    def fetch(self, table: str, segment: str, workspace: Path) -> Path: ...

    def store(self, table: str, segment: str, file: Path) -> None:
        """The file is moved."""

    def delete(self, table: str, segment: str) -> None: ...

    def relation(self, table: str, segments: Sequence[str]) -> str:
        """SQL for the rows of one or more segments, to follow FROM."""

    def lookup(self, column: str, values: Mapping[str, str]) -> str:
        """SQL for the value that a column's text has in `values`, or else NULL. `values` is not empty."""

    def run(self, query: Query, views: Mapping[str, str]) -> QueryRows: ...

    def close(self) -> None: ...
