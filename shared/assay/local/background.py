"""The judge of `assay serve`: threads that take each conversation once it has ended or gone quiet.

Its schedule is not stored. A pending verdict is the record of work to do, and a restart goes by those.
"""

import math
import sqlite3
import threading
import time
from collections.abc import Callable

from assay.conversations.intake.pending import pending_keys
from assay.conversations.intake.tickets import Ticket, quiet_until
from assay.conversations.judging.worker import work
from assay.conversations.pipeline import Pipeline
from assay.errors import AssayError, InputError
from assay.files.text import plural
from assay.llm.errors import BudgetSpent, CapReached, RetryLater
from assay.local.stream import OUTAGE_AFTER
from assay.records import new_run_id

STOP_SECONDS = 30
_AFTER_A_FAULT = 60
_GIVE_WAY_FOR, _SLOW_PACE = 0.1, 0.1
"""For the first after senders have had to queue, judgings start the second apart, in seconds.

Storing and judging share one processor, and only storing has somebody waiting for it.
"""
_LONGEST_NAP = 1
"""Seconds. The clock is read again this often, since a wait does not count the time that a laptop sleeps."""


class Schedule:
    """One ticket for each conversation, in a temporary file, so that memory stays flat when the judge falls behind."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.executescript(
            """
            CREATE TABLE tickets (key TEXT PRIMARY KEY, revision INTEGER, due REAL, taken INTEGER DEFAULT 0);
            CREATE INDEX by_due ON tickets (taken, due);
            """
        )
        self._held_until = 0.0
        self._senders_queued = self._last_taken = -math.inf
        self._closed = False

    def add(self, key: str, revision: int, due: float) -> None:
        """A newer revision starts its own quiet period. For the same one, the earlier time stands."""
        with self._changed:
            self._db.execute(
                "INSERT INTO tickets (key, revision, due) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE "
                "SET due = iif(?2 > revision, ?3, min(due, ?3)), revision = ?2 WHERE ?2 >= revision",
                (key, revision, due),
            )
            if not self._giving_way():
                self._changed.notify()

    def take(self) -> Ticket | None:
        """Wait for a ticket that is due and that no other thread has. None once the schedule is closed."""
        with self._changed:
            while not self._closed:
                sql = "SELECT key, revision, due FROM tickets WHERE taken = 0 ORDER BY due LIMIT 1"
                key, revision, due = self._db.execute(sql).fetchone() or ("", 0, math.inf)
                wait = max(due, self._held_until) - time.time()
                if self._giving_way():
                    wait = max(wait, self._last_taken + _SLOW_PACE - time.monotonic())
                if wait <= 0:
                    self._last_taken = time.monotonic()
                    self._db.execute("UPDATE tickets SET taken = 1 WHERE key = ?", (key,))
                    self._changed.notify()
                    return Ticket(key=key, revision=revision)
                self._changed.wait(min(wait, _LONGEST_NAP))
            return None

    def give_way(self) -> None:
        self._senders_queued = time.monotonic()

    def _giving_way(self) -> bool:
        return time.monotonic() - self._senders_queued < _GIVE_WAY_FOR

    def finish(self, ticket: Ticket) -> None:
        with self._changed:
            self._db.execute("DELETE FROM tickets WHERE key = ? AND revision = ?", (ticket.key, ticket.revision))
            self.put_off(ticket, 0)  # A newer revision may have come meanwhile.

    def put_off(self, ticket: Ticket, seconds: float, *, everything: bool = False) -> None:
        until = time.time() + seconds
        with self._changed:
            self._db.execute("UPDATE tickets SET taken = 0, due = max(due, ?) WHERE key = ?", (until, ticket.key))
            if everything:
                self._held_until = max(self._held_until, until)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()


class BackgroundJudge:
    """A queue for `Ingest`. It works for the length of a `with` block; unless `enabled`, it drops its tickets."""

    def __init__(self, pipeline: Pipeline, note: Callable[[str], None], *, enabled: bool = True) -> None:
        self._pipeline = pipeline
        self._note = note
        self._enabled = enabled
        self._schedule = Schedule()
        self._stopped = threading.Event()
        self._resuming = threading.Thread(target=self._resume, daemon=True)
        self._last_cause = ""
        runtime = pipeline.runtime
        self.session = runtime.gateway.session(new_run_id("serve"), max_cost=runtime.settings.max_cost)

    def send(self, ticket: Ticket, delay: float = 0) -> None:
        if self._enabled:
            self._schedule.add(ticket.key, ticket.revision, max(ticket.not_before, time.time() + delay))

    def give_way(self) -> None:
        """Slow down for a moment, since requests are waiting to be stored."""
        self._schedule.give_way()

    def __enter__(self) -> "BackgroundJudge":
        if self._enabled:
            self._resuming.start()
            for _ in range(self._pipeline.runtime.settings.concurrency):
                threading.Thread(target=self._judge, daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        """It waits for a query, since the store is about to close, but not for a model call, which stays pending."""
        self._stopped.set()
        self._schedule.close()
        if self._enabled:
            self._resuming.join(STOP_SECONDS)

    def _resume(self) -> None:
        """Only what is pending. Judging old conversations with a new judge costs money, so it waits for `rejudge`."""
        pipeline, resumed = self._pipeline, 0
        try:
            for state in map(pipeline.store.state, pending_keys(pipeline)):
                if self._stopped.is_set():
                    return
                if state.head and state.transcript and not pipeline.settled(state.key, state.head, retry=False):
                    due = quiet_until(state.head, state.transcript, pipeline.settings.quiet_seconds)
                    self._schedule.add(state.key, state.head.revision, due)
                    resumed += 1
        except AssayError as error:
            self._warn(f"pending conversations could not be read: {error}")
        if resumed:
            self._note(f"Resuming {plural(resumed, 'pending conversation')}.")

    def _judge(self) -> None:
        schedule = self._schedule
        while ticket := schedule.take():
            try:
                work(self._pipeline, self.session, ticket)
            except BudgetSpent:
                schedule.put_off(ticket, math.inf, everything=True)
                self._warn("--max-cost is spent. Conversations are still stored, and stay pending until a restart")
            except RetryLater as error:
                # One conversation that hangs must not hold up the others, but a cap or an outage concerns them all.
                outage = self.session.gateway.failed_in_a_row >= OUTAGE_AFTER
                schedule.put_off(ticket, max(error.seconds, 1), everything=outage or isinstance(error, CapReached))
                self._warn(f"judging is put off: {error}")
            except Exception as error:  # noqa: BLE001
                schedule.put_off(ticket, _AFTER_A_FAULT, everything=isinstance(error, InputError))
                # The message of any other exception may quote a conversation.
                self._warn(f"judging is put off: {error if isinstance(error, AssayError) else type(error).__name__}")
            else:
                schedule.finish(ticket)
                self._last_cause = ""

    def _warn(self, cause: str) -> None:
        """Once, although every thread and every try meets it."""
        if cause != self._last_cause and not self._stopped.is_set():
            self._last_cause = cause
            self._note(f"warning: {cause}")
