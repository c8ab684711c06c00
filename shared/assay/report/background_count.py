"""A result that takes too long for a request."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from datetime import datetime, timedelta
from typing import Generic, TypeVar

from assay.records import now

FRESH_FOR = timedelta(minutes=5)

Value = TypeVar("Value")


class BackgroundCount(Generic[Value]):
    def __init__(self, count: Callable[[], Value]) -> None:
        self._count, self._lock = count, threading.Lock()
        self._last: tuple[Value, datetime] | None = None
        self._running: Future[tuple[Value, datetime]] | None = None

    def latest(self) -> tuple[Value, datetime] | None:
        """The last result, with its time. If it is missing or old, a count starts; a later call raises its error."""
        with self._lock:
            if self._running and self._running.done():
                finished, self._running = self._running, None
                self._last = finished.result()
            if self._running is None and (self._last is None or now() - self._last[1] > FRESH_FOR):
                self._running = Future()
                threading.Thread(target=self._run, args=(self._running, now()), daemon=True).start()
            return self._last

    def _run(self, result: Future[tuple[Value, datetime]], started: datetime) -> None:
        try:
            result.set_result((self._count(), started))
        except Exception as error:  # noqa: BLE001 It is handed to the request that asks next.
            result.set_exception(error)
