"""What each kind of job has stored: references and counts. Users' words stay in each user's own folder."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Generic, TypeVar, get_args

from pydantic import Field

from assay.llm.ledger import run_spend
from assay.records import Record, digest, now
from assay.runtime import Runtime
from assay.settings import Role
from assay.storage.ports import Partition, load_blob, store_once

SHARED = "insights"
"""The folder of the inputs and results that are no one user's."""
FROM_SMALL_MODEL = "from a small local model. That shows that the pipeline works, and is too little to decide by."
SMALL_MODEL = f"These results come {FROM_SMALL_MODEL}"


class JobResult(Record):
    run_id: str
    created: datetime = Field(default_factory=now)
    small_model: bool = False
    cost_usd: float | None = 0.0
    """What this run paid. A stored reply is free."""
    notes: list[str] = []
    """What a reader should know before trusting it, each a sentence."""


class _Entry(Record):
    created: datetime
    blob: str
    replaced: list[str] = []
    """Earlier blobs, named here so that a crash before their deletion does not strand them."""

    @property
    def folder(self) -> str:
        return self.blob.rsplit("/", 2)[0]


Kept = TypeVar("Kept", bound=JobResult)


@dataclass(frozen=True)
class History(Generic[Kept]):
    job: str
    model: type[Kept]

    def all(self, runtime: Runtime) -> Iterator[Kept]:
        """The newest first, each loaded when it is reached."""
        return filter(None, (read() for read in self.loaders(runtime).values()))

    def loaders(self, runtime: Runtime) -> dict[str, Callable[[], Kept | None]]:
        """By run id, the newest first. One gives None if its result has been erased."""
        entries = sorted(self._partition.by_key(runtime.items).items(), key=lambda pair: pair[1].created, reverse=True)
        return {run_id: partial(load_blob, runtime.blobs, entry.blob, self.model) for run_id, entry in entries}

    def latest(self, runtime: Runtime) -> Kept | None:
        return next(self.all(runtime), None)

    def get(self, runtime: Runtime, run_id: str) -> Kept | None:
        entry = self._partition.get(runtime.items, run_id)
        return load_blob(runtime.blobs, entry.blob, self.model) if entry else None

    def save(self, runtime: Runtime, result: Kept, folder: str = SHARED) -> Kept:
        """A result that holds one user's own system prompt is given that user's `folder`, and goes with it."""
        if "small_model" not in result.model_fields_set:
            result.small_model = "local" in map(runtime.settings.provider_for, get_args(Role))
        result.cost_usd = run_spend(runtime.items, result.run_id).cost_usd
        blob = f"{folder}/{self.job}/{result.run_id}.json"
        result = store_once(runtime.blobs, blob, result)
        self._partition.add(runtime.items, result.run_id, _Entry(created=result.created, blob=blob))
        return result

    def folders(self, runtime: Runtime) -> set[str]:
        return {entry.folder for entry in self._partition.by_key(runtime.items).values()}

    def revise(self, runtime: Runtime, change: Callable[[Kept], Kept | None]) -> None:
        """Replace each result for which `change` gives another, and delete what it held before."""

        def swap(entry: _Entry | None) -> _Entry | None:
            result = load_blob(runtime.blobs, entry.blob, self.model) if entry else None
            if not (entry and result and (result := change(result))):
                return None
            blob = f"{entry.folder}/{self.job}/{result.run_id}.{digest(result)}.json"
            store_once(runtime.blobs, blob, result)
            return _Entry(created=entry.created, blob=blob, replaced=[*entry.replaced, entry.blob])

        for run_id, entry in self._partition.by_key(runtime.items).items():
            for blob in (self._partition.update(runtime.items, run_id, swap) or entry).replaced:
                runtime.blobs.delete(blob)

    @property
    def _partition(self) -> Partition[_Entry]:
        return Partition(f"insights/{self.job}", _Entry)
