"""A laptop's stand-in for the triggers and the queue.

It makes the calls that the two Lambdas make, `Ingest.take` and `work`. Files count as finished, so nothing waits.
"""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator

from assay.conversations.intake.tickets import Ticket
from assay.conversations.judging.models import Verdict
from assay.conversations.judging.worker import work
from assay.conversations.pipeline import Pipeline
from assay.errors import AssayError
from assay.llm.errors import BudgetSpent, RetryLater, Unavailable
from assay.llm.gateway import Session
from assay.parallel import as_finished

_PAGE = 500
OUTAGE_AFTER = 3


class Backlog:
    """The conversations of one run and their tickets, in a temporary file, so that memory stays flat."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute("CREATE TABLE backlog (key TEXT UNIQUE, revision INTEGER NOT NULL)")

    def send(self, ticket: Ticket, delay: float = 0) -> None:
        sql = "INSERT INTO backlog VALUES (?1, ?2) ON CONFLICT DO UPDATE SET revision = max(revision, ?2)"
        self._run(sql, ticket.key, ticket.revision)

    def include(self, key: str) -> None:
        """Count a conversation as part of the run, whether or not it needs judging."""
        self._run("INSERT OR IGNORE INTO backlog VALUES (?, 0)", key)

    def done(self, ticket: Ticket) -> None:
        self._run("UPDATE backlog SET revision = 0 WHERE key = ?", ticket.key)

    def waiting(self) -> int:
        return self._run("SELECT count(*), '', 0 FROM backlog WHERE revision > 0")[0][0]

    def tickets(self) -> Iterator[Ticket]:
        return (Ticket(key=key, revision=revision, retry=True) for key, revision in self._rows() if revision)

    def verdicts(self, pipeline: Pipeline) -> Iterator[Verdict]:
        return filter(None, (pipeline.current_row(key) for key, _ in self._rows()))

    def close(self) -> None:
        self._db.close()

    def _rows(self) -> Iterator[tuple[str, int]]:
        last = 0
        while page := self._run(f"SELECT rowid, * FROM backlog WHERE rowid > ? ORDER BY rowid LIMIT {_PAGE}", last):
            yield from ((key, revision) for _, key, revision in page)
            last = page[-1][0]

    def _run(self, sql: str, *values: object) -> list[tuple[int, str, int]]:
        with self._lock:
            return self._db.execute(sql, values).fetchall()


def drain(
    pipeline: Pipeline, session: Session, backlog: Backlog, advance: Callable[[], None], *, patient: bool = True
) -> AssayError | None:
    """Judge the backlog. Returns what stopped it early, in which case the rest stays pending."""
    give_up_at = time.monotonic() + (pipeline.runtime.settings.patience if patient else 0)
    while True:
        stopped = _one_pass(pipeline, session, backlog, advance)
        if not isinstance(stopped, RetryLater) or time.monotonic() + stopped.seconds >= give_up_at:
            return stopped
        time.sleep(stopped.seconds)


def _one_pass(pipeline: Pipeline, session: Session, backlog: Backlog, advance: Callable[[], None]) -> AssayError | None:
    def attempt(ticket: Ticket) -> Unavailable | None:
        try:
            work(pipeline, session, ticket)
        except Unavailable as error:
            # One conversation that hangs must not hold up the others.
            if session.gateway.failed_in_a_row >= OUTAGE_AFTER:
                raise
            return error
        backlog.done(ticket)
        advance()
        return None

    failure = None
    try:
        for error in as_finished(attempt, backlog.tickets(), pipeline.runtime.settings.concurrency):
            failure = error or failure
    except (RetryLater, BudgetSpent) as error:
        return error
    return failure
