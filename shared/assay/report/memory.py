"""Results that the app keeps from one request to the next."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Generic, TypeVar

from assay.records import now

FRESH_FOR = timedelta(minutes=5)

Value = TypeVar("Value")


@dataclass(frozen=True)
class Counted(Generic[Value]):
    value: Value
    at: datetime
    version: object


@dataclass
class _Slot:
    last: Counted[Any] | None = None
    running: Future[Counted[Any]] | None = None


class Memory:
    def __init__(self) -> None:
        self._exact: dict[str, tuple[object, Any]] = {}
        self._slots: dict[str, _Slot] = {}
        self._lock = threading.Lock()

    def exact(self, name: str, version: object, read: Callable[[], Value]) -> Value:
        """What `read` gave last time, unless `version` has changed since."""
        kept: tuple[object, Value] | None = self._exact.get(name)
        if kept is None or kept[0] != version:
            kept = self._exact[name] = (version, read())
        return kept[1]

    def recent(self, name: str, version: object, read: Callable[[], Value]) -> Counted[Value] | None:
        """The last result for this version, at once. If there is none or it is old, `read` runs in the background.

        An error there is raised by the next call.
        """
        with self._lock:
            slot = self._slots.setdefault(name, _Slot())
            if slot.running and slot.running.done():
                finished, slot.running = slot.running, None
                slot.last = finished.result()
            last = slot.last if slot.last and slot.last.version == version else None
            if slot.running is None and (last is None or now() - last.at > FRESH_FOR):
                slot.running = Future()
                threading.Thread(target=_count, args=(slot.running, version, read), daemon=True).start()
            return last


def _count(result: Future[Counted[Value]], version: object, read: Callable[[], Value]) -> None:
    started = now()
    try:
        result.set_result(Counted(read(), started, version))
    except Exception as error:  # noqa: BLE001 It is handed to the request that asks next.
        result.set_exception(error)
