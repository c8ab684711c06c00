"""How each item fared: within one run, and the latest for each id."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import Literal, TypeVar

from pydantic import BaseModel, Field

from assay.errors import AssayError
from assay.evaluation.cases import Case
from assay.factory.identity import content
from assay.factory.results import Body, LiveComparison, Trial
from assay.factory.specs.models import Spec
from assay.factory.user_cases import key_for, lasting_key, store_lasting
from assay.records import Record, digest, now
from assay.registry.models import Kind
from assay.storage.ports import Blobs, Items, Partition, load_blob, store_once

Stage = Literal["generate", "synthesize", "execute", "judge", "promote"]
STAGES: tuple[Stage, ...] = ("generate", "synthesize", "execute", "judge", "promote")
ItemStatus = Literal["promoted", "review", "error", "generated", "synthesized", "executed", "judged"]
Stored = TypeVar("Stored", bound=Record)

_RUN_LIFE = timedelta(days=90)


class StoredSpec(Record):
    spec: Spec = Field(discriminator="kind")


class ItemTrials(Record):
    """All that a person needs to see why an item passed or failed."""

    spec: Spec = Field(discriminator="kind")
    trials: list[Trial]
    """Every round that was judged; the last one decided."""
    suggestion: Body | None = None
    comparison: LiveComparison | None = None
    """The last round beside the version that was live, if that has another prompt or runner."""

    def store(self, blobs: Blobs) -> str:
        """The same results have the same key."""
        trials, comparison = [trial.without_users() for trial in self.trials], self.comparison
        lasting = ItemTrials(
            spec=self.spec.without_users(), trials=trials, comparison=comparison and comparison.without_users()
        )
        cases = [*self.spec.cases, *(comparison.cases if comparison else [])]
        return store_lasting(blobs, key_for(f"factory/evidence/{digest(content(self))}.json", cases), self, lasting)


class Outcome(Record):
    id: str
    kind: Kind
    department: str
    run_id: str
    status: ItemStatus
    at: datetime = Field(default_factory=now)
    overall: float | None = None
    scores: dict[str, float] = {}
    reasons: list[str] = []
    cases: int = 0
    repairs: int = 0
    version: int | None = None
    small_model: bool = False
    evidence: str | None = None
    """The blob of its `ItemTrials`."""


LATEST_OUTCOMES = Partition("outcomes", Outcome)
"""By item id."""
LAST_ERRORS = Partition("outcome-errors", Outcome)
"""For each item that has scores, its last error. It may be older than those."""


class RoundKeys(BaseModel):
    """The blobs of one round's stage results, as far as it got."""

    draft: str | None = None
    cases: str | None = None
    outputs: str | None = None
    trial: str | None = None


class RunItem(Record):
    id: str
    kind: Kind
    department: str
    spec: str
    """The blob of its `StoredSpec`."""
    stage: Stage | None = None
    """The one that started last."""
    rounds: list[RoundKeys] = []
    outcome: Outcome | None = None
    crash: str | None = None
    """The last unexpected error, in case no retry gets past it."""

    def ended(self, run_id: str, status: ItemStatus, reasons: list[str]) -> Outcome:
        return Outcome(
            id=self.id, kind=self.kind, department=self.department, run_id=run_id, status=status, reasons=reasons
        )


_RUN_ITEMS = Partition("run", RunItem)


def store_by_content(blobs: Blobs, folder: str, record: Record, cases: Iterable[Case] = ()) -> str:
    """`cases` are those that it holds."""
    key = key_for(f"factory/{folder}/{digest(record)}.json", cases)
    store_once(blobs, key, record)
    return key


def read(blobs: Blobs, key: str | None, model: type[Stored]) -> Stored:
    stored = (load_blob(blobs, key, model) or load_blob(blobs, lasting_key(key), model)) if key else None
    if stored is None:
        raise AssayError(f"{key} is missing from storage")
    return stored


def load_item(items: Items, run_id: str, number: int) -> RunItem:
    item = _RUN_ITEMS.below(run_id).get(items, f"{number:05}")
    if item is None:
        raise AssayError(f"run {run_id} has no item {number}")
    return item


def save_item(items: Items, run_id: str, number: int, item: RunItem) -> None:
    """Only the item's own task writes it. Once the run is history, the row is of no use."""
    _RUN_ITEMS.below(run_id).put(items, f"{number:05}", item, now() + _RUN_LIFE)


def run_items(items: Items, run_id: str) -> Iterator[RunItem]:
    return _RUN_ITEMS.below(run_id).all(items)


def save_error(items: Items, outcome: Outcome) -> None:
    """An error says nothing about an item, so it is kept beside the scores of an earlier run."""
    earlier = LATEST_OUTCOMES.get(items, outcome.id)
    partition = LAST_ERRORS if earlier and earlier.status != "error" else LATEST_OUTCOMES
    partition.put(items, outcome.id, outcome)
