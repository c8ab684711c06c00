"""A stage with more cases than one Lambda should take: the state machine does its parts side by side."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel

from assay.jobs.kinds import Part
from assay.records import Record
from assay.storage.ports import Blobs, load_blob, store_once

CASES_IN_A_PART = 250

Value = TypeVar("Value")
Made = TypeVar("Made", bound=BaseModel)


class StoredPart(Record):
    results: list[dict[str, Any]]


class PartsToDo(Exception):
    """The stage is to be started again once as many as `count` parts have had their turn."""

    def __init__(self, count: int) -> None:
        self.count = count


class PartDone(Exception):
    """This task had only one part to do."""


@dataclass(frozen=True)
class Parts:
    blobs: Blobs
    folder: str
    own: Part | None
    """The one part that this task does; None for the stage's own task."""
    handed_out: bool

    def collect(
        self, model: type[Made], make: Callable[[Sequence[Value]], list[Made]], values: Sequence[Value]
    ) -> list[Made]:
        """`make(values)`, stored a batch at a time. What a part left undone is done here, which reports the cause."""
        if len(values) <= CASES_IN_A_PART and self.own is None:
            return make(values)
        batches = [values[start : start + CASES_IN_A_PART] for start in range(0, len(values), CASES_IN_A_PART)]

        def results(number: int) -> list[Made]:
            key = f"{self.folder}/{CASES_IN_A_PART}-{number}.json"
            if stored := load_blob(self.blobs, key, StoredPart):
                return [model.model_validate(each) for each in stored.results]
            made = make(batches[number])
            store_once(self.blobs, key, StoredPart(results=[each.model_dump(mode="json") for each in made]))
            return made

        if self.own:
            for number in self.own.share(len(batches)):
                results(number)
            raise PartDone
        if not self.handed_out:
            raise PartsToDo(len(batches))
        return [each for number in range(len(batches)) for each in results(number)]
