"""An experiment's stored state, and the document that applications read."""

from collections.abc import Callable, Collection
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from assay.core.assignment import CONTROL
from assay.errors import AssayError, InputError
from assay.experiments.client import DOCUMENT
from assay.experiments.design.models import Design
from assay.experiments.design.planning import Plan
from assay.experiments.design.variants import Definition
from assay.experiments.report.decisions import Action, Recommendation
from assay.files.text import did_you_mean
from assay.records import now
from assay.registry import publishing
from assay.registry.splits import EXPERIMENTS, Pause, Serving, open_experiments
from assay.registry.store import Registry
from assay.runtime import Runtime
from assay.storage.ports import Partition, load_blob, store_once

ExperimentState = Literal["draft", "running", "paused", "decided"]
ShipDecision = Literal["ship", "revise", "reject"]


class AuditEntry(BaseModel):
    at: datetime = Field(default_factory=now)
    by: str
    action: Literal["create", "start", "pause", "resume", "ramp", "close", "change_judge"] | Action
    cohort: str | None = None
    reason: str = ""
    recommendation: Recommendation | None = None
    """For a decision: what the evidence said at that moment."""

    @property
    def advice_then(self) -> list[str]:
        if (then := self.recommendation) is None:
            return []
        said = f"The recommendation then: {then.action.replace('_', ' ')}. {then.evidence}"
        return [said, *(f"Warning then: {warning}" for warning in then.warnings)]


class Experiment(Serving):
    state: ExperimentState = "draft"
    definition: str
    """The hash of its `Definition`, which is too large for this record."""
    plan: Plan
    retired_judge: str | None = None
    """The judge version that it started with, if a release of Assay has retired that."""
    dimensions: list[str] = []
    decisions: dict[str, ShipDecision] = {}
    winner: str | None = None
    closed: bool = False
    """Until then, a winner that is not in the registry is served to everybody."""
    audit: list[AuditEntry] = []

    @property
    def started(self) -> datetime:
        return next(entry.at for entry in self.audit if entry.action == "start")

    @property
    def shipped(self) -> str | None:
        """Unlike `winner`, it is also set in an experiment that goes on after a ship."""
        return next((cohort for cohort, decision in self.decisions.items() if decision == "ship"), None)

    def pause_cohort(self, design: Design, cohort: str) -> None:
        """With the combined cohorts that include it."""
        names, since = [cohort, *design.combined_with(cohort)], now()
        self.pauses += [Pause(cohort=name, since=since) for name in names if name not in self.paused_cohorts]

    def coverage_of(self, design: Design) -> float:
        return self.coverage or design.coverage


_EXPERIMENTS = Partition(EXPERIMENTS, Experiment)


class ExperimentStore:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def all(self) -> list[Experiment]:
        return list(_EXPERIMENTS.all(self._runtime.items))

    def get(self, name: str) -> Experiment:
        if experiment := _EXPERIMENTS.get(self._runtime.items, name):
            return experiment
        known = [each.id for each in self.all()]
        raise InputError(
            f"there is no experiment {name!r}{did_you_mean(name, known)}; "
            + (f"there are: {', '.join(known)}" if known else "`assay experiment create FILE` makes one")
        )

    def definition(self, experiment: Experiment) -> Definition:
        definition = load_blob(self._runtime.blobs, _definition_key(experiment.definition), Definition)
        if definition is None:
            raise AssayError(f"the stored definition of {experiment.id} is missing; restore it from a backup")
        return definition

    def put_definition(self, definition: Definition) -> str:
        name = definition.identity()
        store_once(self._runtime.blobs, _definition_key(name), definition)
        return name

    def update(self, name: str, change: Callable[[Experiment | None], Experiment | None]) -> Experiment:
        return _EXPERIMENTS.update(self._runtime.items, name, change) or self.get(name)

    def why_not_served(self, experiment: Experiment) -> str | None:
        """Why an experiment that has not ended no longer divides its prompt's users."""
        split = experiment.split if experiment.is_open else None
        return split.why_not_served(Registry(self._runtime).entry(split.prompt_id)) if split else None

    def publish(self) -> None:
        """Write both documents. That of prompts is last, since it shows whether a rollback was cut short."""
        try:
            publishing.write_until_current(self._runtime, DOCUMENT, self._document)
        finally:
            publishing.publish(self._runtime)

    def publish_live_versions(self, prompt_ids: Collection[str]) -> None:
        """After these prompts may have changed. That also stalls an experiment on one of them, or lets it go on."""
        if any(each.split and each.split.prompt_id in prompt_ids for each in open_experiments(self._runtime.items)):
            self.publish()
        else:
            publishing.publish(self._runtime)

    def _document(self) -> dict[str, Any]:
        experiments = {
            each.id: _in_document(each, self.definition(each))
            for each in self.all()
            if (each.is_open and not self.why_not_served(each)) or (each.winner and not each.split and not each.closed)
        }
        return {"experiments": experiments}


def _in_document(experiment: Experiment, definition: Definition) -> dict[str, Any]:
    """A client serves control to a paused cohort and records no assignment, so a winner takes control's place."""
    # A client of this document would record a cohort that it had not really served.
    needs_prompts = any(each.needs_version for each in definition.variants)
    served = {each.name: each.as_served | ({"paused": True} if needs_prompts else {}) for each in definition.variants}
    served[CONTROL] = served[experiment.winner or CONTROL]
    own = {"coverage": experiment.coverage_of(definition.design), "winner": experiment.winner}
    return experiment.published(definition.design.weights, served) | own | {"needs_prompts": needs_prompts}


def _definition_key(name: str) -> str:
    return f"experiments/{name}.json"
