"""Reads Parquet through DuckDB, which is imported only when such a file turns up."""

import shutil
from collections.abc import Iterator
from tempfile import NamedTemporaryFile
from typing import Any, BinaryIO

from pydantic_core import from_json

from assay.files.documents import FileError

PARQUET = b"PAR1"
_BATCH = 2048


def parquet_rows(file: BinaryIO, source: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each row's number, and the row as the same table would give it in JSON."""
    try:
        import duckdb
    except ImportError:
        raise FileError(source, "reading Parquet needs the duckdb package; save the table as JSON Lines") from None

    # DuckDB needs to seek, and would take a name such as `day[1].parquet` for a pattern.
    config = {"autoinstall_known_extensions": False, "threads": 1}
    with NamedTemporaryFile(suffix=".parquet") as copy, duckdb.connect(config=config) as db:  # type: ignore[arg-type]
        shutil.copyfileobj(file, copy)
        copy.flush()
        number = 0
        try:
            db.execute("SELECT to_json(_row) FROM read_parquet(?) AS _row", [copy.name])
            while batch := db.fetchmany(_BATCH):
                for (row,) in batch:
                    number += 1
                    yield number, from_json(row, cache_strings="keys")
        except (duckdb.Error, ValueError):
            raise FileError(source, "the Parquet file is cut short or damaged; export it again") from None
