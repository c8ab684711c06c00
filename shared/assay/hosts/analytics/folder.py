"""The warehouse in a folder, queried by DuckDB."""

import shutil
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from assay.errors import StorageError
from assay.hosts.analytics.ports import Query, QueryRows, RowSource, SegmentUnreadable, UserQuery, literal
from assay.storage.ports import Items

if TYPE_CHECKING:
    from assay.hosts.analytics.duckdb_engine import Connection


class FolderAnalytics:
    scheduled = False

    def __init__(self, folder: Path, source: RowSource, manifests: Items) -> None:
        self.source = source
        self.manifests = manifests
        self._folder = folder.absolute()
        self._database: Connection | None = None
        self._lock = threading.Lock()

    @contextmanager
    def workspace(self) -> Iterator[Path]:
        """One thread or process at a time, so that none does another's work again. A killed one leaves no lock."""
        from filelock import FileLock

        folder = self._folder / "workspace"
        try:
            self._folder.mkdir(exist_ok=True)
            with FileLock(self._folder / "lock"):
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                try:
                    yield folder
                finally:
                    shutil.rmtree(folder, ignore_errors=True)
        except OSError as error:
            raise StorageError(f"{self._folder}: {error.strerror}; check its free space and permissions") from None

    def segments(self, table: str) -> set[str]:
        return {path.stem for path in (self._folder / table).glob("*.parquet")}

    def fetch(self, table: str, segment: str, workspace: Path) -> Path:
        return self._path(table, segment)

    def store(self, table: str, segment: str, file: Path) -> None:
        (self._folder / table).mkdir(exist_ok=True)
        file.replace(self._path(table, segment))

    def delete(self, table: str, segment: str) -> None:
        self._path(table, segment).unlink(missing_ok=True)

    def relation(self, table: str, segments: Sequence[str]) -> str:
        return parquet_files([self._path(table, segment) for segment in segments])

    def lookup(self, column: str, values: Mapping[str, str]) -> str:
        """A long CASE would double the time of a count by topic."""
        keys, found = (", ".join(map(literal, each)) for each in (values, values.values()))
        return f"list_extract([{found}], list_position([{keys}], {column}))"

    def run(self, query: Query, views: Mapping[str, str]) -> QueryRows:
        from assay.hosts.analytics import duckdb_engine as engine

        if isinstance(query, UserQuery):
            return self._run_on_copies(query, views)
        with self._lock:
            self._database = self._database or engine.connect(self._folder)
            connection = self._database.cursor()
        return engine.run(connection, query, views)

    def _run_on_copies(self, query: Query, views: Mapping[str, str]) -> QueryRows:
        """DuckDB may write any file that it may read, so a person's query is never given the warehouse's own."""
        from assay.hosts.analytics import duckdb_engine as engine

        with ExitStack() as stack:
            scratch, copies = Path(stack.enter_context(TemporaryDirectory(prefix="assay-"))), []
            for path in self._folder.glob("*/*.parquet"):
                if any(literal(str(path)) in sql for sql in views.values()):
                    copies.append(_copy(path, scratch))
                    moved = literal(str(path)), literal(str(copies[-1]))
                    views = {name: sql.replace(*moved) for name, sql in views.items()}
            connection = stack.enter_context(engine.connect(scratch))
            columns, rows = engine.run_confined(connection, query.sql, views, copies)
            cleanup = stack.pop_all()

        def each_row() -> Iterator[Sequence[object]]:
            with cleanup:
                yield from rows

        return QueryRows(columns, each_row())

    def close(self) -> None:
        # DuckDB refuses to close under another thread's query, and closes by itself once that has ended.
        self._database = None

    def _path(self, table: str, segment: str) -> Path:
        return self._folder / table / f"{segment}.parquet"


def _copy(segment: Path, folder: Path) -> Path:
    try:
        return Path(shutil.copyfile(segment, folder / segment.name))
    except FileNotFoundError:
        raise SegmentUnreadable(f"{segment} was replaced during the query; try again") from None
    except OSError as error:
        raise StorageError(f"{folder}: {error.strerror}; a query needs room for a copy of the warehouse") from None


def parquet_files(paths: Sequence[Path]) -> str:
    return f"read_parquet([{', '.join(literal(str(path)) for path in paths)}], hive_partitioning = false)"
