"""A laptop's changed rows. Triggers log them, in the transaction that changes them."""

import json
from collections.abc import Iterator, Sequence

from assay.hosts.analytics.ports import FOLLOWED, ChangedRows, RowKey, SourceRow
from assay.storage.sqlite import SqliteItems

_PAGE = 5000
_MOST_CHANGES = 500_000
_EVENTS = {"insert": "NEW", "update": "NEW", "delete": "OLD"}


class SqliteSource:
    def __init__(self, database: SqliteItems) -> None:
        self._run = database.execute

    def log_id(self) -> str:
        triggers = self._run("SELECT name FROM sqlite_master WHERE type = 'trigger' AND name GLOB 'log_*'")
        if len(triggers) < len(_EVENTS):
            self._start_log()
        return str(self._run("SELECT id FROM change_log")[0][0])

    def _start_log(self) -> None:
        """The last trigger comes last, so a start that is cut short is made again."""
        self._run("CREATE TABLE IF NOT EXISTS changes (number INTEGER PRIMARY KEY AUTOINCREMENT, part TEXT, key TEXT)")
        self._run("CREATE TABLE IF NOT EXISTS change_log (id TEXT)")
        self._run("REPLACE INTO change_log (rowid, id) VALUES (1, hex(randomblob(8)))")
        for event, row in _EVENTS.items():
            followed = " OR ".join(f"{row}.part GLOB '{prefix}*'" for prefix in FOLLOWED)
            self._run(
                f"CREATE TRIGGER IF NOT EXISTS log_{event} AFTER {event} ON items WHEN {followed} "
                f"BEGIN INSERT INTO changes (part, key) VALUES ({row}.part, {row}.key); END"
            )

    def changes(self, prefix: str) -> ChangedRows:
        sql = f"SELECT number, part, key FROM changes WHERE part GLOB ? ORDER BY number LIMIT {_MOST_CHANGES}"
        logged = self._run(sql, f"{prefix}*")
        last = logged[-1][0] if logged else 0
        return ChangedRows(
            keys=sorted({(partition, key) for _, partition, key in logged}),
            acknowledge=lambda: self._run("DELETE FROM changes WHERE part GLOB ? AND number <= ?", f"{prefix}*", last),
            more=len(logged) == _MOST_CHANGES,
        )

    def read(self, keys: Sequence[RowKey]) -> Iterator[SourceRow]:
        for partition, key in keys:
            found = self._run("SELECT data, expires FROM items WHERE part = ? AND key = ?", partition, key)
            yield SourceRow(partition, key, *found[0]) if found else SourceRow(partition, key, None)

    def scan(self, prefix: str, cursor: str) -> tuple[list[SourceRow], str | None]:
        sql = (
            "SELECT part, key, data, expires FROM items WHERE (part, key) > (?, ?) AND part < ? "
            f"ORDER BY part, key LIMIT {_PAGE}"
        )
        after = json.loads(cursor) if cursor else (prefix, "")
        rows = [SourceRow(*row) for row in self._run(sql, *after, prefix + "\U0010ffff")]
        return rows, json.dumps(rows[-1][:2]) if len(rows) == _PAGE else None
