"""Loads a user's table of outcomes into DuckDB, where the warehouse's queries can count it."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from assay.errors import InputError
from assay.experiments.sources.bulk import load_in_bulk
from assay.experiments.sources.sql import SqlOutcomes
from assay.experiments.sources.table import TableReader
from assay.experiments.stats.metrics import SLICES
from assay.files.scans import NotScannable
from assay.files.tables import Table
from assay.hosts.analytics.duckdb_engine import Connection, connect, run
from assay.warehouse.sql import literal


@dataclass(kw_only=True)
class TableOutcomes(SqlOutcomes):
    reader: TableReader
    """It has seen the rows."""
    without_time: int
    """The experiment's rows with no timestamp that could be read."""
    returning_users: bool
    """Whether any earlier row is of a user in the experiment."""


@contextmanager
def table_outcomes(reader: TableReader, table: Table, before: Table | None) -> Iterator[TableOutcomes]:
    """In bulk if that works. Whatever stops it, reading by rows then either copes, or names the row and the cause."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        if table.file and (before is None or before.file):
            with connect(folder) as database:
                try:
                    outcomes = _load(deepcopy(reader), database, folder, table, before, in_bulk=True)
                except (NotScannable, InputError, duckdb.Error):
                    pass
                else:
                    yield outcomes
                    return
        with connect(folder) as database:
            yield _load(reader, database, folder, table, before, in_bulk=False)


def _load(
    reader: TableReader, database: Connection, folder: Path, table: Table, before: Table | None, *, in_bulk: bool
) -> TableOutcomes:
    load = load_in_bulk if in_bulk else TableReader.load_by_rows
    load(reader, database, folder, table, earlier=False)
    times = database.sql("SELECT count(*) - count(began), min(began) FROM during")
    [(without_time, reader.first_time)] = times.fetchall()
    if before:
        load(reader, database, folder, before, earlier=True)
    named = ", ".join(
        f"list_value({', '.join(map(literal, reader.codes[kind] or ['']))})[{kind}] AS {kind}" for kind in SLICES
    )
    return TableOutcomes(
        run=lambda query: list(run(database.cursor(), query, {}).dicts()),
        metrics=reader.primary,
        exploratory=reader.exploratory,
        conversations=f"SELECT * REPLACE ({named}), 0 AS period FROM during",
        variants=list(reader.codes["variant"]),
        without_user=reader.without_user,
        earlier="SELECT * FROM earlier_rows" if before else None,
        weighted=reader.metrics,
        reader=reader,
        without_time=without_time,
        returning_users=bool(before and database.sql("FROM earlier_rows LIMIT 1").fetchall()),
    )
