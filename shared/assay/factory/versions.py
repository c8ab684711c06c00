"""The registry's versions with their specs, whether they came through the gate, from a file or from an edit."""

from dataclasses import dataclass, replace
from typing import Self

from pydantic import BaseModel

from assay.core.fields import SpecField
from assay.core.prompts import Prompt
from assay.errors import InputError
from assay.evaluation.cases import Case
from assay.factory.access import runner_of
from assay.factory.authoring.generate import supplied_recipe
from assay.factory.gate.records import GateRecord, GateRecords, version_with
from assay.factory.identity import content, task_content
from assay.factory.outcomes import StoredSpec, read
from assay.factory.results import Body, Pin, Recipe
from assay.factory.specs.models import RecipeSpec, Spec, WorkflowSpec
from assay.files.documents import validate
from assay.records import digest
from assay.registry.models import RegistryEntry, Signed, Version
from assay.runtime import Runtime
from assay.settings import Settings
from assay.storage.ports import store_once


class Scorecard(BaseModel):
    """What a list shows of a version or a draft."""

    title: str = ""
    department: str = ""
    cases: int = 0
    models: dict[str, str | None] = {}
    pins: dict[str, int] = {}
    """For a workflow, the version of each recipe that it calls."""
    overall: float | None = None
    scores: dict[str, float] = {}
    small_model: bool = False
    approval: Signed | None = None
    """These four are the gate's."""


@dataclass(frozen=True)
class StoredVersion:
    number: int
    version: Version
    spec: Spec
    """If the author wrote the prompt, only `body` has it."""
    body: Body
    gate: GateRecord | None

    @classmethod
    def of_draft(cls, record: GateRecord) -> Self:
        """To be set beside a stored one. Its number is 0."""
        return cls(0, record.version, record.spec, record.trial.body, record)

    @property
    def cases(self) -> list[Case]:
        """Without the checks that the spec has for all of them."""
        return [case for case, _ in self.gate.trial.graded] if self.gate else self.spec.cases

    @property
    def fingerprint(self) -> str:
        """Of the version and its cases."""
        return self.gate.fingerprint if self.gate else digest(content(self.spec))

    @property
    def scorecard(self) -> Scorecard:
        card = Scorecard(title=self.spec.title, department=self.spec.department, cases=len(self.cases))
        card.pins = self.version.workflow.recipes if self.version.workflow else {}
        card.models = self.gate.trial.models if self.gate else {"runner": self.version.prompt.model}
        if gate := self.gate:
            card.overall, card.scores = gate.trial.decision.overall, gate.trial.decision.scores
            card.small_model, card.approval = gate.trial.small_model, gate.approval
        return card

    def behaves_like(self, draft: GateRecord) -> bool:
        if self.gate:
            return draft.behaves_like(self.gate)
        return draft.version.prompt.identity() == self.version.prompt.identity()

    def spec_for(self, prompt: Prompt) -> RecipeSpec:
        """A spec for this recipe's prompt, or for an edit of it, with its fields, cases, checks and standard."""
        kept = self.spec.model_dump(exclude={"cases", "checks", "policy", "rubric", "complaint"})
        fields = {"inputs": self.body.inputs, "outputs": self.body.outputs}
        tests = {"cases": self.cases, "checks": self.spec.checks}
        return _spec_of(self.version.model_copy(update={"prompt": prompt}), kept | fields | tests)


def version_of(settings: Settings, spec: Spec, body: Body, model: str | None = None) -> Version:
    """The recipe or workflow as it is sent under these settings, so that what is served is what was tested."""
    prompt = replace(
        runner_of(settings).asking(body.prompt).prompt,
        model=model or spec.model or settings.model_for("runner"),
        effort=spec.effort or settings.effort_for("runner"),
    )
    return version_with(spec, body, prompt)


class Versions:
    def __init__(self, runtime: Runtime) -> None:
        self.gate_records = GateRecords(runtime)
        self.registry = self.gate_records.registry
        self._runtime = runtime

    def add(self, spec: Spec, signed: Signed) -> int:
        """Cases that hold users' words are left out, since a version outlives them."""
        if not isinstance(spec, RecipeSpec):
            raise InputError(f"{spec.id} is a workflow, which only `assay factory run` can store")
        if not (spec.system or spec.template) or (body := supplied_recipe(spec)) is None:
            raise InputError(f"{spec.id} has no `system` or `template`; `assay factory run` can write a prompt for it")
        version = version_of(self._runtime.settings, spec, body)
        pinned = StoredVersion(0, version, spec.without_users(), body, None).spec_for(version.prompt)
        key = f"registry/specs/{digest(pinned)}.json"
        store_once(self._runtime.blobs, key, StoredSpec(spec=pinned))
        return self.registry.add(version, signed, key)

    def of(self, item_id: str, number: int | None = None) -> StoredVersion:
        """By default, the live one."""
        return self.read(self.registry.entry(item_id), number)

    def read(self, entry: RegistryEntry, number: int | None = None) -> StoredVersion:
        number = entry.checked(number)
        version = self.registry.read(entry, number)
        if gate := self.gate_records.find(entry, number):
            return StoredVersion(number, version, gate.spec, gate.trial.body, gate)
        if number in entry.specs:
            spec = read(self._runtime.blobs, entry.specs[number], StoredSpec).spec
            assert isinstance(spec, RecipeSpec)
        else:
            spec = self._borrowed_spec(entry, number, version)
        body = supplied_recipe(spec)
        assert body is not None
        return StoredVersion(number, version, spec, body, None)

    def _borrowed_spec(self, entry: RegistryEntry, number: int, version: Version) -> RecipeSpec:
        """An edit, such as an experiment's candidate, has the spec of what was live when it was made."""
        prompt, made = version.prompt, entry.added[number].at
        were_live = [change.version for change in reversed(entry.history) if change.at <= made]
        for other in dict.fromkeys([*were_live, *range(number - 1, 0, -1)]):
            if other < number and (other in entry.specs or "gate" in entry.evidence.get(other, {})):
                base = self.read(entry, other)
                has = base.version.prompt
                if (
                    not base.version.workflow
                    and has.inputs == prompt.inputs
                    and has.output_schema == prompt.output_schema
                ):
                    return replace(base, version=version).spec_for(prompt)
        inputs = [SpecField(name=name, required=required) for name, required in prompt.inputs.items()]
        return _spec_of(version, {"inputs": inputs})

    def pin(self, item_id: str) -> Pin | None:
        """The live version of a recipe."""
        entry = self.registry.find_live(item_id)
        live = self.read(entry) if entry else None
        if live is None or not isinstance(live.body, Recipe):
            return None
        return Pin(version=live.number, description=live.spec.description, recipe=live.body)

    def pins(self, spec: Spec) -> dict[str, Pin]:
        """Those of a workflow's recipes that are live."""
        names = spec.needed_recipes if isinstance(spec, WorkflowSpec) else []
        return {name: pin for name in names if (pin := self.pin(name))}

    def recipe(self, item_id: str) -> Recipe | None:
        pin = self.pin(item_id)
        return pin.recipe if pin else None

    def outdated_pins(self, version: Version) -> list[str]:
        """The recipes that have moved on since this workflow was tested. Any of them marks it for retesting."""
        pins = version.workflow.recipes if version.workflow else {}
        return [name for name, number in pins.items() if self.registry.entry(name).current != number]

    def rolled_back_twin(self, entry: RegistryEntry, draft: GateRecord) -> int | None:
        """A rolled-back version that the draft would bring back, with other cases or as the author's second try."""
        if not entry.withdrawn or (live := self.read(entry)).behaves_like(draft):
            return None

        def traits(version: Version, spec: Spec) -> list[object]:
            words = [replace(version.prompt, model=None, effort=None, max_tokens=None), version.workflow]
            return [words, [words, version.prompt.model, version.prompt.effort], task_content(spec)]

        drafts, lives = traits(draft.version, draft.spec), traits(live.version, live.spec)
        for number in sorted(entry.withdrawn, reverse=True):
            other = self.read(entry, number)
            triples = zip(drafts, traits(other.version, other.spec), lives, strict=True)
            if any(new == rolled_back != current for new, rolled_back, current in triples):
                return number
        return None


def _spec_of(version: Version, rest: dict[str, object]) -> RecipeSpec:
    prompt = version.prompt
    own = {
        **version.model_dump(include={"id", "policy", "rubric"}),
        **{name: getattr(prompt, name) or None for name in ("system", "template", "model", "effort", "max_tokens")},
        "messages": prompt.messages,
        "tools": [tool.identity() for tool in prompt.tools],
    }
    return validate(RecipeSpec, rest | own, version.id)
