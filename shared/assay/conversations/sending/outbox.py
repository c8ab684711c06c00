"""What a `Producer` has yet to send, and the thread that sends it. Nothing here raises into the application."""

import atexit
import logging
import os
import threading
import time
from collections import deque
from itertools import islice

from assay.conversations.sending.transport import Rejection, Send
from assay.errors import AssayError, InputError

MAX_BYTES = 64_000_000
_BATCH = 200
_AT_EXIT_SECONDS = 5
_LONGEST_PAUSE = 30
_WARN_EVERY = 60
logger = logging.getLogger("assay")


class Outbox:
    def __init__(self, send: Send) -> None:
        self._send = send
        self._start_empty()

    def _start_empty(self) -> None:
        self.lost = 0
        self._waiting: deque[bytes] = deque()
        self._bytes = 0
        self._sending = False
        self._warned_at = float("-inf")
        self._changed = threading.Condition()
        self._process = os.getpid()

    def add(self, conversation: bytes) -> None:
        self._notice_fork()
        with self._changed:
            if self._bytes + len(conversation) > MAX_BYTES:
                self.lose(1, AssayError(f"over {MAX_BYTES // 1_000_000} MB would be waiting to be sent"))
                return
            self._waiting.append(conversation)
            self._bytes += len(conversation)
            if not self._sending:
                try:
                    threading.Thread(target=self._send_all, name="assay-producer", daemon=True).start()
                except RuntimeError as error:  # No thread is to be had. The next conversation tries again.
                    self._warn("Cannot send conversations yet: %s", error)
                    return
                self._sending = True
                atexit.register(self._at_exit)

    def flush(self, timeout: float) -> bool:
        self._notice_fork()
        with self._changed:
            return self._changed.wait_for(lambda: not self._waiting, timeout)

    def lose(self, number: int, error: Exception) -> None:
        with self._changed:
            self.lost += number
        self._warn("Conversations were not sent, %d so far: %s", self.lost, error)

    def _notice_fork(self) -> None:
        """A forked worker has no thread, and what was waiting is its parent's to send."""
        if self._process != os.getpid():
            self._start_empty()

    def _send_all(self) -> None:
        while batch := self._next_batch():
            self._deliver(batch)
            with self._changed:
                for _ in batch:
                    self._bytes -= len(self._waiting.popleft())
                self._changed.notify_all()

    def _next_batch(self) -> list[bytes]:
        """When nothing is waiting the thread ends, so that a `Producer` which is dropped leaves nothing behind."""
        with self._changed:
            if not self._waiting:
                self._sending = False
                atexit.unregister(self._at_exit)
            return list(islice(self._waiting, _BATCH))

    def _deliver(self, batch: list[bytes]) -> None:
        pause = 1
        while True:
            try:
                return self._send(batch)
            except InputError as error:
                return self.lose(error.count if isinstance(error, Rejection) else len(batch), error)
            except Exception as error:  # noqa: BLE001
                self._warn("Cannot send conversations yet, and will keep trying: %s", error)
                time.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE)

    def _at_exit(self) -> None:
        if not self.flush(_AT_EXIT_SECONDS):
            logger.warning("%d conversations were still not sent when the process ended", len(self._waiting))

    def _warn(self, message: str, *values: object) -> None:
        if time.monotonic() - self._warned_at >= _WARN_EVERY:
            self._warned_at = time.monotonic()
            logger.warning(message, *values)
