"""Loads a user's table of outcomes into DuckDB, where the warehouse's queries can count it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from assay.errors import InputError
from assay.experiments.sources.sql import OutcomeSource
from assay.experiments.sources.table import TableReader, load_lines
from assay.files.scans import NotScannable
from assay.files.tables import Table
from assay.warehouse.sql import literal

if TYPE_CHECKING:
    from assay.hosts.analytics.duckdb_engine import Connection


@contextmanager
def table_source(
    reader: TableReader, table: Table, before: Table | None, with_history: Collection[str]
) -> Iterator[tuple[TableReader, OutcomeSource]]:
    """With the source comes the reader that has seen its rows."""
    from assay.hosts.analytics.duckdb_engine import run

    with TemporaryDirectory() as folder, _loaded(Path(folder), reader, table, before) as (used, database):
        named = ", ".join(
            f"list_value({', '.join(map(literal, codes or ['']))})[{kind}] AS {kind}"
            for kind, codes in used.codes.items()
        )
        source = OutcomeSource(
            lambda query: list(run(database.cursor(), query, {}).dicts()),
            used.metrics,
            f"SELECT * REPLACE ({named}), 0 AS period FROM during",
            earlier="SELECT * FROM earlier_rows" if before else None,
            with_history=with_history,
            weighted=[each.name for each in used.metrics],
        )
        yield used, source


@contextmanager
def _loaded(
    folder: Path, reader: TableReader, table: Table, before: Table | None
) -> Iterator[tuple[TableReader, "Connection"]]:
    """In bulk if that works. Whatever stops it, reading by rows then either copes, or names the row and the cause."""
    import duckdb

    from assay.experiments.sources.bulk import load_in_bulk
    from assay.hosts.analytics.duckdb_engine import connect

    if table.file and (before is None or before.file):
        with connect(folder) as database:
            try:
                load_in_bulk(database, folder, used := deepcopy(reader), table, before)
            except (NotScannable, InputError, duckdb.Error):
                pass
            else:
                yield used, database
                return
    with connect(folder) as database:
        types = {"user_id": "DOUBLE", "began": "DOUBLE"} | reader.column_types
        for name, given in (("during", table), ("earlier_rows", before)):
            if given:
                load_lines(database, folder, name, reader.lines(given, earlier=given is before), types, reader)
        yield reader, database
