"""DuckDB, in this process. Import this module only to run something: DuckDB is slow to load."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any
from uuid import uuid4

import duckdb

from assay.errors import AssayError, InputError, StorageError
from assay.hosts.analytics.ports import Query, QueryRows, SegmentUnreadable, utc_without_zone

Connection = duckdb.DuckDBPyConnection

_PAGE = 2048
_HARMLESS_TABLE_FUNCTIONS = {"unnest", "range", "generate_series"}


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
    parameters = {
        name: utc_without_zone(value) if isinstance(value, datetime) else value
        for name, value in query.parameters.items()
        if f"${name}" in query.sql
    }
    with plain_errors():
        connection.execute("SET enable_progress_bar = false")
        _create(connection, views)
        return _rows(connection.execute(query.sql, parameters))


def run_confined(connection: Connection, sql: str, views: Mapping[str, str], files: Sequence[Path]) -> QueryRows:
    """One SELECT on the views. It is checked first, and DuckDB is then cut off from all but the views' files."""
    with plain_errors():
        _check_reads_only(connection, sql)
        connection.execute("SET enable_progress_bar = false")
        _create(connection, views)
        connection.execute("SET allowed_paths = ?", [list(map(str, files))])
        connection.execute("SET enable_external_access = false")
        connection.execute("SET lock_configuration = true")
        return _rows(connection.execute(sql))


def _check_reads_only(connection: Connection, sql: str) -> None:
    [(serialized,)] = connection.execute("SELECT json_serialize_sql(?)", [sql]).fetchall()
    functions: set[str] = set()

    def note_function(node: dict[str, Any]) -> dict[str, Any]:
        if node.get("type") == "TABLE_FUNCTION":
            functions.add(node["function"].get("function_name", "").lower())
        return node

    parsed = json.loads(serialized, object_hook=note_function)
    if parsed.get("error_type") == "parser":
        raise InputError(f"the query is not valid SQL: {parsed['error_message']}")
    if parsed["error"] or len(parsed["statements"]) != 1:
        raise InputError("a query is one SELECT, on the views verdicts and spend; it can change nothing")
    if refused := sorted(functions - _HARMLESS_TABLE_FUNCTIONS):
        raise InputError(f"a query cannot call {refused[0]}; it can read only the views verdicts and spend")


def _create(connection: Connection, views: Mapping[str, str]) -> None:
    for name, sql in views.items():
        connection.execute(f"CREATE TEMPORARY VIEW {name} AS {sql}")


def _rows(result: Connection) -> QueryRows:
    first = result.fetchmany(_PAGE)

    def each_row() -> Iterator[list[Any]]:
        page = first
        with result, plain_errors():
            while page:
                yield from ([_plain(value) for value in row] for row in page)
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
        raise InputError("a query can read only the views verdicts and spend, and no file or address") from None
    except duckdb.OutOfMemoryException:
        raise AssayError("the query needs too much memory; select fewer rows or columns") from None
    except duckdb.Error as error:
        if "No space left" in str(error):
            raise StorageError(f"the warehouse could not be written: {error}") from None
        if isinstance(error, duckdb.IOException) or ".parquet" in str(error) or "TProtocol" in str(error):
            cause = str(error).partition("\n")[0]  # The rest quotes Assay's own SQL.
            raise SegmentUnreadable(f"{cause}. `assay warehouse rebuild` makes the warehouse again") from None
        raise InputError(f"the query failed: {error}") from None
