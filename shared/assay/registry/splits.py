"""What serving and judging need to know of an experiment, such as how it divides a prompt's users."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from assay.core.assignment import CONTROL
from assay.records import Record
from assay.registry.models import RegistryEntry
from assay.storage.ports import Items, Partition

EXPERIMENTS = "experiments"
"""The partition of experiments. `assay.experiments` writes it, and is above this package."""


class Split(BaseModel):
    prompt_id: str
    versions: dict[str, int]
    weights: dict[str, float]
    """Both are by cohort, in the order of the bucket ranges."""
    history_at_start: int
    """How many changes of the live version there had been."""

    def why_not_served(self, entry: RegistryEntry) -> str | None:
        """Only the registry's entry decides this, so one write both ships a winner and ends its split.

        A promotion or a rollback reaches every user, and no rollback hands a cohort the version that it withdrew.
        """
        control = self.versions[CONTROL]
        if entry.current != control:
            return f"the live version of {entry.id} is now {entry.current}, and its control is version {control}"
        for change in entry.history[self.history_at_start :]:
            if change.version != control and change.version in self.versions.values():
                return f"version {change.version} of {entry.id}, one of its candidates, was made live and then replaced"
        return None


class Pause(BaseModel):
    cohort: str
    since: datetime
    until: datetime | None = None


class Serving(Record):
    """The fields of a stored experiment that say who is served what, and how their conversations are judged."""

    id: str
    state: str
    coverage: float | None = None
    """Set by `start` and `ramp`. Without it, that of the experiment's file holds."""
    pauses: list[Pause] = []
    split: Split | None = None
    """Set by `start`, if the cohorts are versions in the registry."""
    judge_version: str | None = None
    questions: dict[str, str] = {}
    """For each metric `answers.NAME`, the version that it started with, as `answers.NAME@VERSION`."""

    @property
    def is_open(self) -> bool:
        return self.state in ("running", "paused")

    @property
    def paused_cohorts(self) -> list[str]:
        return [pause.cohort for pause in self.pauses if pause.until is None]

    def is_paused(self, cohort: str) -> bool:
        return self.state != "running" or cohort in self.paused_cohorts

    def published(self, weights: Mapping[str, float], served: Mapping[str, dict[str, Any]]) -> dict[str, Any]:
        """As `PublishedSplit` reads it. A paused cohort keeps its weight and place, so nobody else's bucket moves."""
        variants = [
            {"name": name, "weight": weight, "paused": self.is_paused(name), **served[name]}
            for name, weight in weights.items()
        ]
        return {"seed": self.id, "hash_version": 2, "coverage": self.coverage, "variants": variants}


def open_experiments(items: Items, among: Iterable[str] | None = None) -> list[Serving]:
    """Those that have started and not ended."""
    stored = Partition(EXPERIMENTS, Serving)
    found = stored.all(items) if among is None else (stored.get(items, name) for name in among)
    return [each for each in found if each and each.is_open]


def experiment_on(entry: RegistryEntry, experiments: list[Serving]) -> Serving | None:
    """The one that divides this prompt's users now."""
    for each in experiments:
        if each.split and each.split.prompt_id == entry.id and not each.split.why_not_served(entry):
            return each
    return None
