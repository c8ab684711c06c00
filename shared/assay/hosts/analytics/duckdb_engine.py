"""DuckDB, in this process. Import this module only to run something: DuckDB is slow to load."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any
from uuid import uuid4

import duckdb

from assay.errors import AssayError, InputError, StorageError
from assay.hosts.analytics.ports import Query, QueryRows, SegmentUnreadable, literal

Connection = duckdb.DuckDBPyConnection

_PAGE = 2048
_CONVERTED = ("TIMESTAMP", "DECIMAL", "UNION", "VARIANT")


def connect(folder: Path) -> Connection:
    """A database in memory that never loads an extension. What does not fit is spilled below `folder`."""
    settings: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "allow_community_extensions": False,
        "python_enable_replacements": False,
        "enable_external_file_cache": False,
        "preserve_insertion_order": True,
        "memory_limit": "700MB",
        "temp_directory": str(folder / f"spill-{uuid4().hex}"),
    }
    connection = duckdb.connect(config=settings)
    connection.execute("SET GLOBAL TimeZone = 'UTC'")
    return connection


def run(connection: Connection, query: Query, views: Mapping[str, str]) -> QueryRows:
    """The connection is this query's own, and is closed after the last row."""
    with plain_errors():
        _prepare(connection, views)
        return _rows(connection.execute(query.sql))


def run_confined(connection: Connection, sql: str, views: Mapping[str, str], files: Sequence[Path]) -> QueryRows:
    """One SELECT, with DuckDB cut off from all but `files`. It has no read-only grant, so those must be copies."""
    with plain_errors():
        _prepare(connection, views)
        connection.execute("SET allowed_paths = ?", [list(map(str, files))])
        connection.execute("SET enable_external_access = false")
        connection.execute("SET lock_configuration = true")
        try:
            # As a subquery, where DuckDB itself refuses every statement that writes, even inside a WITH.
            return _rows(connection.execute(f"FROM query({literal(sql)})"))
        except (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException) as error:
            cause = str(error).partition("\n\nLINE ")[0]  # The rest quotes the wrapper.
            rule = "A query is one SELECT on the views verdicts, answers and spend, and can change nothing."
            raise InputError(f"the query failed: {cause}\n{rule}") from None


def _prepare(connection: Connection, views: Mapping[str, str]) -> None:
    connection.execute("SET enable_progress_bar = false")
    for name, sql in views.items():
        connection.execute(f"CREATE TEMPORARY VIEW {name} AS {sql}")


def _rows(result: Connection) -> QueryRows:
    first = result.fetchmany(_PAGE)
    is_plain = not any(str(column[1]).startswith(_CONVERTED) for column in result.description)

    def each_row() -> Iterator[list[Any]]:
        page = first
        with result, plain_errors():
            while page:
                yield from (list(row if is_plain else map(_plain, row)) for row in page)
                page = result.fetchmany(_PAGE)

    return QueryRows([column[0] for column in result.description], each_row())


def _plain(value: Any) -> Any:
    if isinstance(value, datetime) and not value.tzinfo:
        return value.replace(tzinfo=UTC)
    return float(value) if isinstance(value, Decimal) else value


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.PermissionException:
        raise InputError(
            "a query can read only the views verdicts, answers and spend, and no file or address"
        ) from None
    except duckdb.OutOfMemoryException:
        raise AssayError("the query needs too much memory; select fewer rows or columns") from None
    except duckdb.Error as error:
        if "No space left" in str(error):
            raise StorageError(f"the warehouse could not be written: {error}") from None
        if isinstance(error, duckdb.IOException) or ".parquet" in str(error) or "TProtocol" in str(error):
            cause = str(error).partition("\n")[0]  # The rest quotes Assay's own SQL.
            raise SegmentUnreadable(f"{cause}. `assay warehouse rebuild` makes the warehouse again") from None
        raise InputError(f"the query failed: {error}") from None
