"""A stage with more cases than one Lambda should take: the state machine does its parts side by side."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel

from assay.records import Record
from assay.storage.ports import Blobs, load_blob, store_once

CASES_IN_A_PART = 250

Value = TypeVar("Value")
Made = TypeVar("Made", bound=BaseModel)


class StoredPart(Record):
    results: list[dict[str, Any]]


class PartsToDo(Exception):
    """The stage is to be started again once these parts have had their turn."""

    def __init__(self, numbers: list[int]) -> None:
        self.numbers = numbers


class PartDone(Exception):
    """This task had only one part to do."""


@dataclass(frozen=True)
class Parts:
    blobs: Blobs
    folder: str
    own: int | None
    """The one part that this task does; None for the stage's own task."""
    handed_out: bool

    def collect(
        self, model: type[Made], make: Callable[[Sequence[Value]], list[Made]], values: Sequence[Value]
    ) -> list[Made]:
        """`make(values)`. A part that another task left undone is done here, which also reports what stopped it."""
        if len(values) <= CASES_IN_A_PART and self.own is None:
            return make(values)
        parts = [values[start : start + CASES_IN_A_PART] for start in range(0, len(values), CASES_IN_A_PART)]

        def results(number: int) -> list[Made]:
            if stored := load_blob(self.blobs, self._key(number), StoredPart):
                return [model.model_validate(each) for each in stored.results]
            made = make(parts[number])
            store_once(self.blobs, self._key(number), StoredPart(results=[m.model_dump(mode="json") for m in made]))
            return made

        if self.own is not None:
            if self.own < len(parts):  # The live version, and with it the cases, may have changed meanwhile.
                results(self.own)
            raise PartDone
        if not self.handed_out:
            stored_keys = set(self.blobs.keys(self.folder))
            if missing := [number for number in range(len(parts)) if self._key(number) not in stored_keys]:
                raise PartsToDo(missing)
        return [each for number in range(len(parts)) for each in results(number)]

    def _key(self, number: int) -> str:
        return f"{self.folder}/{CASES_IN_A_PART}-{number}.json"
