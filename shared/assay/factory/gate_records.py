"""The gate's evidence on the registry's versions: the spec, the cases and the scores that each was promoted with."""

from dataclasses import replace
from datetime import datetime

from pydantic import Field

from assay.errors import InputError
from assay.factory.identity import content, task_content
from assay.factory.outcomes import read, store_by_content
from assay.factory.results import Pin, Recipe, Trial, Workflow
from assay.factory.specs import Spec, WorkflowSpec
from assay.factory.user_cases import lasting_key, spec_without_users, trial_without_users
from assay.records import Record, digest, now
from assay.registry.models import Evidence, RegistryEntry, Signed, Version, Wiring
from assay.registry.store import Registry
from assay.runtime import Runtime
from assay.storage.ports import store_once


class GateRecord(Record):
    """Complete in itself, so that it outlives the stage results it came from."""

    spec: Spec = Field(discriminator="kind")
    trial: Trial
    run_id: str
    created: datetime = Field(default_factory=now)
    approval: Signed | None = None
    """Set when a person promoted it although it failed the gate."""

    @property
    def recipe(self) -> Recipe:
        if not isinstance(self.trial.body, Recipe):
            raise InputError(f"{self.spec.id} is a workflow, not a recipe")
        return self.trial.body

    @property
    def runner(self) -> str:
        runs = self.trial.runs
        return f"{runs.runner} at {runs.effort} effort" if runs.effort else runs.runner

    @property
    def version(self) -> Version:
        """The whole prompt that was tested."""
        body, runs = self.trial.body, self.trial.runs
        prompt = replace(body.prompt, model=runs.runner, effort=runs.effort, max_tokens=runs.max_tokens)
        if isinstance(body, Recipe):
            return Version(id=self.spec.id, prompt=prompt, **self.spec.standard())
        steps = [step.model_dump(exclude_none=True) for step in body.steps]
        wiring = Wiring(
            steps=steps, returns=body.returns, recipes={name: pin.version for name, pin in body.pins.items()}
        )
        return Version(id=self.spec.id, prompt=prompt, workflow=wiring)

    @property
    def fingerprint(self) -> str:
        """What was tested, and on what. A second opinion from another judge has the same."""
        cases = [content(run.case) for run in self.trial.runs.runs]
        return digest(content(self.spec), content(self.trial.body), self.runner, cases)

    def behaves_like(self, other: "GateRecord") -> bool:
        """It is the same prompt on the same model, whatever it was tested with."""
        same_body = content(self.trial.body) == content(other.trial.body)
        return same_body and self.runner == other.runner


class GateRecords:
    def __init__(self, runtime: Runtime) -> None:
        self.registry = Registry(runtime)
        self._blobs = runtime.blobs

    def of(self, item_id: str, number: int | None = None) -> GateRecord:
        """By default, the current version's."""
        return self.read(self.registry.entry(item_id), number)

    def read(self, entry: RegistryEntry, number: int | None = None) -> GateRecord:
        return read(self._blobs, entry.evidence[entry.checked(number)]["gate"].source, GateRecord)

    def pin(self, item_id: str) -> Pin | None:
        """The current version of a promoted recipe."""
        entry = self.registry.find(item_id)
        if entry is None or entry.kind != "recipe":
            return None
        version = self.read(entry)
        return Pin(version=entry.current, description=version.spec.description, recipe=version.recipe)

    def pins(self, spec: Spec) -> dict[str, Pin]:
        """Those of a workflow's recipes that are promoted."""
        names = spec.needed_recipes if isinstance(spec, WorkflowSpec) else []
        return {name: pin for name in names if (pin := self.pin(name))}

    def recipe(self, item_id: str) -> Recipe | None:
        pin = self.pin(item_id)
        return pin.recipe if pin else None

    def outdated_pins(self, version: GateRecord) -> list[str]:
        """The recipes that have moved on since this workflow was tested. Any of them marks it for retesting."""
        pins = version.trial.body.pins if isinstance(version.trial.body, Workflow) else {}
        return [name for name, pin in pins.items() if self.registry.entry(name).current != pin.version]

    def rolled_back_twin(self, entry: RegistryEntry, draft: GateRecord) -> int | None:
        """A rolled-back version that the draft would bring back, with other cases or as the author's second try."""
        if not entry.withdrawn:
            return None

        def traits(version: GateRecord) -> list[object]:
            body = content(version.trial.body)
            return [body, [body, version.runner], task_content(version.spec)]

        live = self.read(entry)
        if draft.behaves_like(live):
            return None
        for number in sorted(entry.withdrawn, reverse=True):
            triples = zip(traits(draft), traits(self.read(entry, number)), traits(live), strict=True)
            if any(new == rolled_back != current for new, rolled_back, current in triples):
                return number
        return None

    def repeats_rolled_back(self, entry: RegistryEntry, draft: GateRecord) -> bool:
        """It is the very run whose version was rolled back."""
        number = entry.number_of(draft.version)
        return number in entry.withdrawn and self.read(entry, number).fingerprint == draft.fingerprint

    def _store(self, record: GateRecord) -> str:
        key = store_by_content(self._blobs, "gate", record, record.spec.cases)
        if lasting_key(key) != key:
            lasting = {"spec": spec_without_users(record.spec), "trial": trial_without_users(record.trial)}
            store_once(self._blobs, lasting_key(key), record.model_copy(update=lasting))
        return key

    def promote(self, record: GateRecord, replacing: int | None = None) -> tuple[RegistryEntry, int]:
        """Make its version current, with this as its evidence. An unchanged rerun leaves the earlier record."""
        version, entry = record.version, self.registry.find(record.spec.id)
        evidence = None
        if entry and (number := entry.number_of(version)):
            known = self.read(entry, number)
            if (known.fingerprint, known.approval) == (record.fingerprint, record.approval):
                evidence = entry.evidence[number]["gate"]
        evidence = evidence or Evidence(kind="gate", source=self._store(record), passed=record.approval is None)
        signed = record.approval or Signed(by=record.run_id, why="")
        return self.registry.promote(version, evidence, signed, overrules=bool(record.approval), replacing=replacing)
