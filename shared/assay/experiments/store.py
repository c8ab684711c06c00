"""An experiment's stored state, and the document that applications read."""

import json
from collections.abc import Callable
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from assay.errors import AssayError, InputError
from assay.experiments.client import DOCUMENT, DOCUMENT_FORMAT
from assay.experiments.design.planning import Plan
from assay.experiments.design.variants import Definition
from assay.experiments.report.decisions import Action, Recommendation
from assay.files.text import did_you_mean
from assay.records import Record, now
from assay.runtime import Runtime
from assay.storage.ports import load, load_blob, store_once, update

_PARTITION = "experiments"

ExperimentState = Literal["draft", "running", "paused", "decided"]
ShipDecision = Literal["ship", "revise", "reject"]


class AuditEntry(BaseModel):
    at: datetime = Field(default_factory=now)
    by: str
    action: Literal["create", "start", "pause", "resume", "change_judge"] | Action
    cohort: str | None = None
    reason: str = ""
    recommendation: Recommendation | None = None
    """For a decision: what the evidence said at that moment."""


class Pause(BaseModel):
    cohort: str
    since: datetime
    until: datetime | None = None


class Experiment(Record):
    id: str
    state: ExperimentState = "draft"
    definition: str
    """The hash of its `Definition`, which is too large for this record."""
    plan: Plan
    judge_version: str | None = None
    retired_judge: str | None = None
    """The judge version that it started with, if a release of Assay has retired that."""
    dimensions: list[str] = []
    pauses: list[Pause] = []
    decisions: dict[str, ShipDecision] = {}
    audit: list[AuditEntry] = []

    @property
    def started(self) -> datetime:
        return next(entry.at for entry in self.audit if entry.action == "start")

    @property
    def paused_cohorts(self) -> list[str]:
        return [pause.cohort for pause in self.pauses if pause.until is None]


class ExperimentStore:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def all(self) -> list[Experiment]:
        return [item.read(Experiment) for item in self._runtime.items.query(_PARTITION)]

    def get(self, name: str) -> Experiment:
        if experiment := name and load(self._runtime.items, _PARTITION, name[:200], Experiment):
            return experiment
        known = [each.id for each in self.all()]
        raise InputError(
            f"there is no experiment {name!r}{did_you_mean(name, known)}; "
            + (f"there are: {', '.join(known)}" if known else "`assay experiment create FILE` makes one")
        )

    def definition(self, experiment: Experiment) -> Definition:
        definition = load_blob(self._runtime.blobs, _definition_key(experiment.definition), Definition)
        if definition is None:
            raise AssayError(
                f"the stored definition of {experiment.id} is missing; run `experiment create` on its file"
            )
        return definition

    def put_definition(self, definition: Definition) -> str:
        name = definition.identity()
        store_once(self._runtime.blobs, _definition_key(name), definition)
        return name

    def update(self, name: str, change: Callable[[Experiment | None], Experiment | None]) -> Experiment:
        return update(self._runtime.items, _PARTITION, name, Experiment, change) or self.get(name)

    @property
    def address(self) -> str:
        """Where the published document is, as `ExperimentClient` takes it."""
        return self._runtime.host.published_address(DOCUMENT)

    def publish(self) -> None:
        """Write until the state stands still, so that the slower of two publishers cannot undo a pause."""
        written = None
        while (document := self._document()) != written:
            self._runtime.host.publish(DOCUMENT, document)
            written = document

    def _document(self) -> bytes:
        experiments = {}
        for experiment in self.all():
            if experiment.state in ("running", "paused"):
                definition = self.definition(experiment)
                weights = definition.design.weights
                # A paused cohort keeps its weight and its place, so nobody else's bucket moves.
                paused = weights if experiment.state == "paused" else experiment.paused_cohorts
                experiments[experiment.id] = {
                    "seed": experiment.id,
                    "hash_version": 2,
                    "coverage": definition.design.coverage,
                    "variants": [
                        {**each.model_dump(mode="json"), "weight": weights[each.name], "paused": each.name in paused}
                        for each in definition.variants
                    ],
                }
        return json.dumps({"format_version": DOCUMENT_FORMAT, "experiments": experiments}, indent=1).encode()


def _definition_key(name: str) -> str:
    return f"experiments/{name}.json"
