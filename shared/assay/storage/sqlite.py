"""Items as rows of one SQLite table."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from assay.errors import StorageError
from assay.records import Record
from assay.storage.ports import Item, contended, encode, new_revision, tries

_PAGE = 1000
_REWRITE_AFTER = 86_400
"""Seconds from an expiry to the rewrite that it calls for, which takes too long to follow each one."""
_LIVE = "(expires IS NULL OR expires > ?)"


class SqliteItems:
    def __init__(self, path: Path) -> None:
        self._lock = threading.Lock()
        self._path = path
        self._rewrite_due = path.with_name(f".{path.name}.rewrite")
        with self._access():
            self._db = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
            self._use_write_ahead_log()
            # secure_delete overwrites what is deleted, so an erased user's quotes do not stay in free pages.
            self._db.executescript(
                """
                PRAGMA synchronous = NORMAL;
                PRAGMA secure_delete = ON;
                CREATE TABLE IF NOT EXISTS items (
                    part TEXT, key TEXT, data TEXT NOT NULL, revision INTEGER NOT NULL, expires REAL,
                    PRIMARY KEY (part, key)
                );
                CREATE INDEX IF NOT EXISTS expiring ON items (expires) WHERE expires IS NOT NULL;
                """
            )
            self._delete_expired()

    def _use_write_ahead_log(self) -> None:
        """When two processes switch a database at once, SQLite fails one of them and does not wait."""
        for _ in tries():
            try:
                self._db.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
        raise contended(str(self._path))

    def get(self, partition: str, key: str) -> Item | None:
        sql = f"SELECT key, data, revision, expires FROM items WHERE part = ? AND key = ? AND {_LIVE}"
        rows = self.execute(sql, partition, key, time.time())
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

    def query(self, partition: str, prefix: str = "", after: str = "") -> Iterator[Item]:
        start, comparison = (after, ">") if after else (prefix, ">=")
        while True:
            sql = (
                f"SELECT key, data, revision, expires FROM items WHERE part = ? AND key {comparison} ? AND key < ? "
                f"AND {_LIVE} ORDER BY key LIMIT {_PAGE}"
            )
            rows = self.execute(sql, partition, start, prefix + "\U0010ffff", time.time())
            yield from (Item(*row) for row in rows)
            if len(rows) < _PAGE:
                return
            start, comparison = rows[-1][0], ">"

    def delete(self, partition: str, key: str) -> None:
        self.execute("DELETE FROM items WHERE part = ? AND key = ?", partition, key)

    def execute(self, sql: str, *values: object) -> list[Any]:
        with self._access():
            return self._db.execute(sql, values).fetchall()

    def purge_expired(self) -> None:
        """Delete expired rows, and empty the write-ahead log unless another connection is busy with it."""
        with self._access():
            self._delete_expired()
            self._empty_log()
        with suppress(FileNotFoundError):
            if self._rewrite_due.stat().st_mtime < time.time() - _REWRITE_AFTER:
                self.purge_deleted()

    def purge_deleted(self) -> None:
        """Leave no byte of a deleted row on disk, even while another process has the database open.

        The file is written anew, since `secure_delete` misses the copies that a row leaves when it moves between pages.
        """
        with self._access():
            self._db.execute("VACUUM")
            if not self._empty_log():
                raise StorageError(f"{self._path}: another program is reading it; close that, then try again")
        self._rewrite_due.unlink(missing_ok=True)

    def _delete_expired(self) -> None:
        if self._db.execute("DELETE FROM items WHERE expires <= ?", (time.time(),)).rowcount:
            with suppress(FileExistsError):
                self._rewrite_due.touch(exist_ok=False)

    def _empty_log(self) -> bool:
        busy, _, _ = self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        return not busy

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
