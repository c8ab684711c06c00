"""How far a store's upgrade has come. It is one item in the store itself."""

import math
import time
from collections.abc import Callable, Iterator
from typing import TypeVar

from assay.records import FORMAT_VERSION, Record
from assay.storage.ports import Items, Partition

_PARTITION, _KEY = "store", "format"
_SAVE_EVERY = 5.0
"""Seconds. A kill repeats at most this much work."""

Found = TypeVar("Found")
Listing = Callable[[str], Iterator[tuple[str, Found]]]
"""Lists what follows a key, in key order and each with its key."""


class OutOfTime(Exception):
    """The place is saved, and the next run goes on from it."""


class State(Record):
    steps_done: list[str] = []
    walks_done: list[str] = []
    """Of the step under way."""
    last_keys: dict[str, str] = {}
    """For its walk under way, the last key that is finished."""


class Progress:
    def __init__(self, items: Items, seconds: float = math.inf) -> None:
        self._items = items
        self._deadline = time.monotonic() + seconds
        self._saved = time.monotonic()
        self.state = Partition(_PARTITION, State).get(items, _KEY) or State()

    def finish(self, *steps: str) -> None:
        self.state = State(steps_done=[*self.state.steps_done, *steps])
        self._save()

    def walk(self, name: str, after: Listing[Found]) -> Iterator[Found]:
        """An entry is finished once the caller asks for the next."""
        if name in self.state.walks_done:
            return
        for key, found in after(self.state.last_keys.get(name, "")):
            yield found
            self.state.last_keys[name] = key
            if time.monotonic() >= min(self._deadline, self._saved + _SAVE_EVERY):
                self._save()
                if self._saved >= self._deadline:
                    raise OutOfTime
        self.state.last_keys.pop(name, None)
        self.state.walks_done.append(name)

    def _save(self) -> None:
        self.state.format_version = FORMAT_VERSION
        Partition(_PARTITION, State).put(self._items, _KEY, self.state)
        self._saved = time.monotonic()
