"""Threads that judge a local queue: until it is empty for a command, and for as long as `assay serve` runs."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from assay.conversations.intake.pending import pending_keys
from assay.conversations.intake.tickets import Ticket, quiet_until
from assay.conversations.judging.worker import work
from assay.conversations.pipeline import Pipeline
from assay.errors import AssayError, InputError, cause_of
from assay.files.text import plural
from assay.llm.errors import BudgetSpent, CapReached, RetryLater
from assay.llm.gateway import Session
from assay.local.queue import LocalQueue
from assay.parallel import in_order

STOP_SECONDS = 30
_OUTAGE_AFTER = 3
_AFTER_A_FAULT = 60


class LocalJudge:
    def __init__(self, pipeline: Pipeline, queue: LocalQueue, session: Session) -> None:
        self._pipeline, self._queue, self._session = pipeline, queue, session
        self._threads = pipeline.runtime.settings.concurrency
        self._stopped = threading.Event()

    def drain(self, patience: float, advance: Callable[[], object]) -> AssayError | None:
        """Returns what stopped it early, in which case the rest stays pending."""
        give_up_at, stopped_by = time.time() + patience, None

        def judge(_: int) -> None:
            nonlocal stopped_by
            try:
                while ticket := self._queue.take(give_up_at):
                    if not (error := self._attempt(ticket)):
                        advance()
                    elif not isinstance(stopped_by, BudgetSpent):
                        stopped_by = error
            except Exception:
                self._queue.close()  # The other threads stop too.
                raise

        with closing(self._queue):
            in_order(judge, range(self._threads), self._threads)
        return stopped_by if self._queue.waiting() else None

    @contextmanager
    def in_background(self, note: Callable[[str], None]) -> Iterator[None]:
        """Its end waits for a query, since the store is about to close, but not for a model call."""
        last_cause = None

        def warn(cause: str | None) -> None:
            """Once, although every thread and every try meets it."""
            nonlocal last_cause
            if cause and cause != last_cause and not self._stopped.is_set():
                note(f"warning: {cause}")
            last_cause = cause

        resuming = threading.Thread(target=self._resume, args=[note], daemon=True)
        resuming.start()
        for _ in range(self._threads):
            threading.Thread(target=self._keep_judging, args=[warn], daemon=True).start()
        try:
            yield
        finally:
            self._stopped.set()
            self._queue.close()
            resuming.join(STOP_SECONDS)

    def _attempt(self, ticket: Ticket) -> AssayError | None:
        """Why the ticket has to wait, if it does."""
        try:
            work(self._pipeline, self._session, ticket)
        except BudgetSpent as error:
            self._queue.put_off(ticket, math.inf, everything=True)
            return error
        except RetryLater as error:
            # One conversation that hangs must not hold up the others, but a cap or an outage concerns them all.
            outage = self._session.gateway.failed_in_a_row >= _OUTAGE_AFTER
            self._queue.put_off(ticket, max(error.seconds, 1), everything=outage or isinstance(error, CapReached))
            return error
        self._queue.finish(ticket)
        return None

    def _keep_judging(self, warn: Callable[[str | None], None]) -> None:
        while ticket := self._queue.take():
            try:
                error: Exception | None = self._attempt(ticket)
            except Exception as fault:  # noqa: BLE001
                self._queue.put_off(ticket, _AFTER_A_FAULT, everything=isinstance(fault, InputError))
                error = fault
            if isinstance(error, BudgetSpent):
                warn("--max-cost is spent. Conversations are still stored, and stay pending until a restart")
            else:
                warn(f"judging is put off: {cause_of(error)}" if error else None)

    def _resume(self, note: Callable[[str], None]) -> None:
        """Only what is pending. Judging old conversations with a new judge costs money, so it waits for `rejudge`."""
        pipeline, resumed = self._pipeline, 0
        try:
            for state in map(pipeline.store.state, pending_keys(pipeline)):
                if self._stopped.is_set():
                    return
                if state.head and state.transcript and not pipeline.settled(state.key, state.head, retry=False):
                    due = quiet_until(state.head, state.transcript, pipeline.settings.quiet_seconds)
                    self._queue.add(state.key, state.head.revision, due)
                    resumed += 1
        except AssayError as error:
            note(f"warning: pending conversations could not be read: {error}")
        if resumed:
            note(f"Resuming {plural(resumed, 'pending conversation')}.")
