"""Items as rows of one SQLite table."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from assay.errors import StorageError
from assay.records import Record
from assay.storage.ports import Item, encode, new_revision

_PAGE = 1000
_LIVE = "(expires IS NULL OR expires > ?)"


class SqliteItems:
    def __init__(self, path: Path) -> None:
        self._lock = threading.Lock()
        self._path = path
        with self._access():
            self._db = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
            # secure_delete overwrites what is deleted, so an erased user's quotes do not stay in free pages.
            self._db.executescript(
                """
                PRAGMA journal_mode = WAL;
                PRAGMA synchronous = NORMAL;
                PRAGMA secure_delete = ON;
                CREATE TABLE IF NOT EXISTS items (
                    part TEXT, key TEXT, data TEXT NOT NULL, revision INTEGER NOT NULL, expires REAL,
                    PRIMARY KEY (part, key)
                );
                CREATE INDEX IF NOT EXISTS expiring ON items (expires) WHERE expires IS NOT NULL;
                """
            )
            self._db.execute("DELETE FROM items WHERE expires <= ?", (time.time(),))

    def get(self, partition: str, key: str) -> Item | None:
        sql = f"SELECT key, data, revision FROM items WHERE part = ? AND key = ? AND {_LIVE}"
        with self._access():
            rows = self._db.execute(sql, (partition, key, time.time())).fetchall()
        return Item(*rows[0]) if rows else None

    def put(
        self,
        partition: str,
        key: str,
        record: Record,
        *,
        replacing: Item | None = None,
        expires: datetime | None = None,
    ) -> bool:
        row = (encode(record), new_revision(), expires.timestamp() if expires else None, partition, key)
        if replacing:
            sql = "UPDATE items SET data = ?, revision = ?, expires = ? WHERE part = ? AND key = ? AND revision = ?"
        else:
            sql = (
                "INSERT INTO items (data, revision, expires, part, key) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE "
                "SET data = excluded.data, revision = excluded.revision, expires = excluded.expires WHERE expires <= ?"
            )
        with self._access():
            return self._db.execute(sql, (*row, replacing.revision if replacing else time.time())).rowcount == 1

    def query(self, partition: str, prefix: str = "") -> Iterator[Item]:
        start, comparison = prefix, ">="
        while True:
            sql = (
                f"SELECT key, data, revision FROM items WHERE part = ? AND key {comparison} ? AND key < ? AND {_LIVE} "
                f"ORDER BY key LIMIT {_PAGE}"
            )
            with self._access():
                rows = self._db.execute(sql, (partition, start, prefix + "\U0010ffff", time.time())).fetchall()
            yield from (Item(*row) for row in rows)
            if len(rows) < _PAGE:
                return
            start, comparison = rows[-1][0], ">"

    def delete(self, partition: str, key: str) -> None:
        with self._access():
            self._db.execute("DELETE FROM items WHERE part = ? AND key = ?", (partition, key))

    def close(self) -> None:
        """Fold the write-ahead log, which still holds deleted rows, into the database."""
        with self._access():
            self._db.close()

    @contextmanager
    def _access(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except sqlite3.OperationalError as error:
                advice = "check its free space and permissions, then try again"
                raise StorageError(f"{self._path}: {error}; {advice}") from None
            except sqlite3.DatabaseError as error:
                raise StorageError(f"{self._path}: {error}; restore it from a backup") from None
