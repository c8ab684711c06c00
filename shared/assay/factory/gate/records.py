"""The gate's evidence on the registry's versions: the spec, the cases and the scores that each was promoted with."""

from dataclasses import replace
from datetime import datetime

from pydantic import Field

from assay.core.prompts import Prompt
from assay.errors import InputError
from assay.factory.gate.rules import shown
from assay.factory.identity import content
from assay.factory.outcomes import read
from assay.factory.results import Body, Recipe, Trial
from assay.factory.specs.models import Spec
from assay.factory.user_cases import key_for, store_lasting
from assay.files.text import plural
from assay.records import Record, digest, now
from assay.registry.models import Evidence, RegistryEntry, Signed, Version, Wiring
from assay.registry.store import Registry
from assay.runtime import Runtime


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
        runner = self.trial.runner
        return f"{runner.model} at {runner.effort} effort" if runner.effort else runner.model

    @property
    def version(self) -> Version:
        """The whole prompt that was tested."""
        body, runner = self.trial.body, self.trial.runner
        prompt = replace(body.prompt, model=runner.model, effort=runner.effort, max_tokens=runner.max_tokens)
        return version_with(self.spec, body, prompt)

    @property
    def fingerprint(self) -> str:
        """What was tested, and on what. A second opinion from another judge has the same."""
        return digest(content(self.spec), content(self.trial.body), self.runner, content(self.trial.cases))

    def behaves_like(self, other: "GateRecord") -> bool:
        """It is the same prompt on the same model, whatever it was tested with."""
        same_body = content(self.trial.body) == content(other.trial.body)
        return same_body and self.runner == other.runner


def version_with(spec: Spec, body: Body, prompt: Prompt) -> Version:
    """`prompt` is the body's, with the runner's settings."""
    if isinstance(body, Recipe):
        return Version(id=spec.id, prompt=prompt, **spec.standard())
    steps = [step.model_dump(exclude_none=True) for step in body.steps]
    recipes = {name: pin.version for name, pin in body.pins.items()}
    return Version(id=spec.id, prompt=prompt, workflow=Wiring(steps=steps, returns=body.returns, recipes=recipes))


class GateRecords:
    def __init__(self, runtime: Runtime) -> None:
        self.registry = Registry(runtime)
        self._blobs = runtime.blobs

    def of(self, item_id: str, number: int | None = None) -> GateRecord:
        """By default, the current version's."""
        return self.read(self.registry.entry(item_id), number)

    def read(self, entry: RegistryEntry, number: int | None = None) -> GateRecord:
        if record := self.find(entry, number):
            return record
        raise InputError(f"version {entry.checked(number)} of {entry.id} did not come through the gate")

    def find(self, entry: RegistryEntry, number: int | None = None) -> GateRecord | None:
        evidence = entry.evidence.get(entry.checked(number), {}).get("gate")
        return read(self._blobs, evidence.source, GateRecord) if evidence else None

    def live(self) -> list[tuple[int, GateRecord]]:
        """With their numbers, the live versions that came through the gate."""
        entries = self.registry.live_entries()
        return [(entry.checked(None), record) for entry in entries if (record := self.find(entry))]

    def repeats_rolled_back(self, entry: RegistryEntry, draft: GateRecord) -> bool:
        """It is the very run whose version was rolled back."""
        number = entry.number_of(draft.version)
        known = self.find(entry, number) if number in entry.withdrawn else None
        return known is not None and known.fingerprint == draft.fingerprint

    def _store(self, record: GateRecord) -> str:
        lasting = record.model_copy(update={"spec": record.spec.without_users(), "trial": record.trial.without_users()})
        return store_lasting(
            self._blobs, key_for(f"factory/gate/{digest(record)}.json", record.spec.cases), record, lasting
        )

    def promote(self, record: GateRecord, replacing: int | None = None) -> tuple[RegistryEntry, int]:
        """Make its version current, with this as its evidence. An unchanged rerun leaves the earlier record."""
        version, entry = record.version, self.registry.find(record.spec.id)
        number = entry and entry.number_of(version)
        known = self.find(entry, number) if entry and number else None
        evidence = None
        if entry and number and known and (known.fingerprint, known.approval) == (record.fingerprint, record.approval):
            evidence = entry.evidence[number]["gate"]
        summary = f"overall {shown(record.trial.decision.overall)} on {plural(len(record.trial.cases), 'case')}"
        passed = record.approval is None
        evidence = evidence or Evidence(kind="gate", source=self._store(record), passed=passed, summary=summary)
        signed = record.approval or Signed(by=record.run_id, why="")
        return self.registry.promote(version, evidence, signed, overrules=bool(record.approval), replacing=replacing)
