"""Loads a user's table of outcomes into DuckDB, where the warehouse's queries can count it."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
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


class TableOutcomes(SqlOutcomes):
    def __init__(
        self, reader: TableReader, database: Connection, folder: Path, table: Table, before: Table | None, in_bulk: bool
    ) -> None:
        self.reader, load = reader, load_in_bulk if in_bulk else TableReader.load_by_rows
        load(reader, database, folder, table, earlier=False)
        times = database.sql("SELECT count(*) - count(began), min(began) FROM during")
        [(self.without_time, reader.first_time)] = times.fetchall()
        """How many of the experiment's rows have no timestamp that could be read."""
        if before:
            load(reader, database, folder, before, earlier=True)
        self.returning_users = bool(before and database.sql("FROM earlier_rows LIMIT 1").fetchall())
        """Whether any earlier row is of a user in the experiment."""
        names = {kind: ", ".join(map(literal, reader.codes[kind] or [""])) for kind in SLICES}
        named = ", ".join(f"list_value({names[kind]})[{kind}] AS {kind}" for kind in SLICES)
        super().__init__(
            run=lambda query: list(run(database.cursor(), query, {}).dicts()),
            metrics=reader.primary,
            exploratory=reader.exploratory,
            conversations=f"SELECT * REPLACE ({named}), 0 AS period FROM during",
            variants=list(reader.codes["variant"]),
            without_user=reader.without_user,
            earlier="SELECT * FROM earlier_rows" if before else None,
            weighted=reader.metrics,
        )


@contextmanager
def table_outcomes(reader: TableReader, table: Table, before: Table | None) -> Iterator[TableOutcomes]:
    """In bulk if that works. Whatever stops it, reading by rows then either copes, or names the row and the cause."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        if table.file and (before is None or before.file):
            with connect(folder) as database:
                try:
                    outcomes = TableOutcomes(deepcopy(reader), database, folder, table, before, in_bulk=True)
                except (NotScannable, InputError, duckdb.Error):
                    pass
                else:
                    yield outcomes
                    return
        with connect(folder) as database:
            yield TableOutcomes(reader, database, folder, table, before, in_bulk=False)
