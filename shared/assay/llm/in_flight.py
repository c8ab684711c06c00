"""Lets one caller buy a reply while those with the same request wait, and then find it stored.

Threads take turns by an event. On a laptop, processes do so by locking one byte of an empty file, which the system
unlocks if the holder is killed. Waiting only saves money, so whoever has waited too long, or cannot lock, goes ahead.
"""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

_POLL_SECONDS = 0.05


class InFlight:
    def __init__(self, lock_file: Path | None = None) -> None:
        self._finished: dict[str, threading.Event] = {}
        self._file = None
        if lock_file:
            with suppress(OSError):
                self._file = lock_file.open("ab", buffering=0)

    @contextmanager
    def turn(self, key: str, give_up_at: float) -> Iterator[None]:
        """`give_up_at` is on the monotonic clock."""
        mine = threading.Event()
        while (other := self._finished.setdefault(key, mine)) is not mine:
            if not other.wait(give_up_at - time.monotonic()):
                yield
                return
        with ExitStack() as afterwards:
            afterwards.callback(mine.set)
            afterwards.callback(self._finished.pop, key)
            byte = int.from_bytes(sha256(key.encode()).digest()[:6])
            while not self._set_lock(byte, locked=True) and time.monotonic() < give_up_at:
                time.sleep(_POLL_SECONDS)
            afterwards.callback(self._set_lock, byte, locked=False)
            yield

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _set_lock(self, byte: int, *, locked: bool) -> bool:
        """False if another process holds it."""
        if sys.platform == "win32" or self._file is None:
            return True
        import fcntl

        try:
            fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB if locked else fcntl.LOCK_UN, 1, byte)
        except (BlockingIOError, PermissionError):
            return False
        except (OSError, ValueError):
            pass  # The file system has no locks, or the runtime has closed.
        return True
