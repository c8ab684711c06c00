"""The tickets that wait for this process's judge. A pending verdict is the lasting record of that work."""

import math
import sqlite3
import threading
import time
import weakref
from collections.abc import Iterator
from typing import Any

from assay.conversations.intake.tickets import Ticket

_PAGE = 500
_GIVE_WAY_FOR, _SLOW_PACE = 0.1, 0.1
"""For the first after senders have had to queue, judgings start the second apart, in seconds.

Storing and judging share one processor, and only storing has somebody waiting for it.
"""
_LONGEST_NAP = 1
"""Seconds. The clock is read again this often, since a wait does not count the time that a laptop sleeps."""


class LocalQueue:
    """One ticket for each conversation, in a temporary file, so that memory stays flat when the judge falls behind."""

    def __init__(self, *, retry: bool = False) -> None:
        """With `retry`, the judge has another try at what it failed on."""
        self._retry = retry
        self._changed = threading.Condition()
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.executescript(
            """
            CREATE TABLE tickets (key TEXT UNIQUE, revision INTEGER, due REAL, taken INTEGER DEFAULT 0);
            CREATE INDEX by_due ON tickets (taken, due);
            CREATE TABLE included (key TEXT UNIQUE);
            """
        )
        weakref.finalize(self, self._db.close)
        self._held_until = 0.0
        self._senders_queued = self._last_taken = -math.inf
        self._closed = False

    def send(self, ticket: Ticket, delay: float = 0) -> None:
        self.add(ticket.key, ticket.revision, max(ticket.not_before, time.time() + delay))

    def add(self, key: str, revision: int, due: float = 0) -> None:
        """A newer revision starts its own quiet period. For the same one, the earlier time stands."""
        with self._changed:
            self._db.execute(
                "INSERT INTO tickets (key, revision, due) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE "
                "SET due = iif(?2 > revision, ?3, min(due, ?3)), revision = ?2 WHERE ?2 >= revision",
                (key, revision, due),
            )
            if not self._giving_way():
                self._changed.notify()

    def take(self, give_up_at: float | None = None) -> Ticket | None:
        """Wait for a ticket that is due and that no other thread has. None once the queue is closed, or if too late."""
        with self._changed:
            while not self._closed:
                sql = "SELECT key, revision, due FROM tickets WHERE taken = 0 ORDER BY due LIMIT 1"
                key, revision, due = self._db.execute(sql).fetchone() or ("", 0, math.inf)
                due = max(due, self._held_until)
                if give_up_at is not None and due >= give_up_at:
                    break
                wait = due - time.time()
                if self._giving_way():
                    wait = max(wait, self._last_taken + _SLOW_PACE - time.monotonic())
                if wait <= 0:
                    self._last_taken = time.monotonic()
                    self._run("UPDATE tickets SET taken = 1 WHERE key = ?", key)
                    self._changed.notify()
                    return Ticket(key=key, revision=revision, retry=self._retry)
                self._changed.wait(min(wait, _LONGEST_NAP))
            return None

    def finish(self, ticket: Ticket) -> None:
        self._run("DELETE FROM tickets WHERE key = ? AND revision = ?", ticket.key, ticket.revision)
        self.put_off(ticket, 0)  # A newer revision may have come meanwhile.

    def put_off(self, ticket: Ticket, seconds: float, *, everything: bool = False) -> None:
        until = time.time() + seconds
        with self._changed:
            self._run("UPDATE tickets SET taken = 0, due = max(due, ?) WHERE key = ?", until, ticket.key)
            if everything:
                self._held_until = max(self._held_until, until)

    def give_way(self) -> None:
        """Slow down for a moment, since requests are waiting to be stored."""
        self._senders_queued = time.monotonic()

    def close(self) -> None:
        """No ticket is taken from now on."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def waiting(self) -> int:
        return int(self._run("SELECT count(*) FROM tickets")[0][0])

    def tickets(self) -> Iterator[Ticket]:
        return (Ticket(key=key, revision=revision, retry=self._retry) for key, revision, *_ in self._rows("tickets"))

    def include(self, key: str) -> None:
        """Count a conversation as part of a run, whether or not it needs judging."""
        self._run("INSERT OR IGNORE INTO included VALUES (?)", key)

    def included(self) -> Iterator[str]:
        return (key for [key] in self._rows("included"))

    def _giving_way(self) -> bool:
        return time.monotonic() - self._senders_queued < _GIVE_WAY_FOR

    def _rows(self, table: str) -> Iterator[tuple[Any, ...]]:
        last = 0
        while page := self._run(f"SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT {_PAGE}", last):
            yield from (row[1:] for row in page)
            last = page[-1][0]

    def _run(self, sql: str, *values: object) -> list[tuple[Any, ...]]:
        with self._changed:
            return self._db.execute(sql, values).fetchall()
