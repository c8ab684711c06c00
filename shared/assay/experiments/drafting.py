"""From an experiment's design to a stored draft, and from the draft to what is frozen when it starts."""

from pathlib import Path

from assay.conversations.judging.current import standard_version
from assay.conversations.judging.rubric import Rubric, load_rubric
from assay.conversations.judging.standard import save_shared_policy
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.pipeline import Pipeline
from assay.conversations.questions.saved import SavedQuestions
from assay.core.assignment import CONTROL
from assay.core.prompts import PromptRef
from assay.errors import InputError
from assay.experiments.design.goals import goals_of
from assay.experiments.design.models import Design
from assay.experiments.design.planning import plan
from assay.experiments.design.variants import Definition, define
from assay.experiments.results import PRIMARY
from assay.experiments.store import AuditEntry, Experiment, ExperimentStore
from assay.registry.models import Signed
from assay.registry.splits import Split, experiment_on, open_experiments
from assay.registry.store import Registry
from assay.runtime import Runtime


def store_draft(runtime: Runtime, design: Design, folder: Path, *, by: str, may_replace: bool) -> Experiment:
    """Cohorts that are versions are added to the registry, and none becomes live. A `prompt_file` is in `folder`."""
    store, registry, name = ExperimentStore(runtime), Registry(runtime), design.id
    definition = define(design, folder, lambda wanted: registry.recipe(wanted.id, wanted.version))
    dimensions = _dimensions(runtime, design)
    goals = goals_of(design, dimensions)
    SavedQuestions(runtime.items).current_metrics(goals)
    planned = plan(design, list(goals.values()))

    def replace(current: Experiment | None) -> Experiment | None:
        if current and not may_replace:
            raise InputError(f"there is already an experiment named {name}; choose another name")
        if current and current.state != "draft":
            if store.definition(current).has_same_file(definition):
                return None
            raise InputError(
                f"{name} has started, so its cohorts, weights, metrics and judge are frozen; "
                "give the changed experiment a new id. `assay experiment ramp` raises the coverage"
            )
        for variant in definition.variants:
            if version := variant.version:
                signed = Signed(by=by, why=f"Cohort {variant.name} of experiment {name}")
                variant.ref = PromptRef(version.id, registry.add(version, signed))
        stored = store.put_definition(definition)
        if current and (current.definition == stored or store.definition(current).identity() == stored):
            return None
        audit = [*(current.audit if current else ()), AuditEntry(by=by, action="create")]
        return Experiment(id=name, definition=stored, plan=planned, dimensions=dimensions, audit=audit)

    return store.update(name, replace)


def freeze(runtime: Runtime, experiment: Experiment, definition: Definition) -> None:
    """Fix its coverage, its versions, its judge and the wording of its questions."""
    design = definition.design
    if fault := definition.identical_cohorts() or "; ".join(design.unstated):
        raise InputError(f"{design.id} cannot start: {fault}. Edit its file, and run `experiment create` again")
    experiment.coverage = design.coverage
    if refs := {each.name: each.ref for each in definition.variants if each.ref}:
        experiment.split = _split(runtime, design, refs)
    judge = Pipeline(runtime).freeze(design.judge_version, _prompt_id(design))
    goals = goals_of(design, judge.dimensions)
    for name in goals:
        if name in judge.not_checked and (design.metrics or name not in PRIMARY):
            raise InputError(f"{design.id} cannot start: its judge ({judge.model}) does not check {name}")
    experiment.judge_version, experiment.dimensions = judge.version, judge.dimensions
    experiment.questions = SavedQuestions(runtime.items).current_metrics(goals)
    save_shared_policy(runtime.items, experiment.id, [each.prompt or "" for each in definition.variants])


def _split(runtime: Runtime, design: Design, refs: dict[str, PromptRef]) -> Split:
    name, control = design.id, refs[CONTROL]
    entry = Registry(runtime).entry(control.id)
    if entry.current != control.version:
        live = f"version {entry.current} is live" if entry.current else "no version is live"
        raise InputError(
            f"{name} cannot start: its control is {control}, and {live}. Promote the control, or name the live "
            "version in the file and run `experiment create` again"
        )
    if other := experiment_on(entry, [each for each in open_experiments(runtime.items) if each.id != name]):
        raise InputError(
            f"{name} cannot start: {other.id} already divides the users of {entry.id}, and each can get only one "
            f"version. Decide it first, or run `assay experiment close {other.id}`"
        )
    versions = {cohort: ref.version for cohort, ref in refs.items()}
    return Split(prompt_id=entry.id, versions=versions, weights=design.weights, history_at_start=len(entry.history))


def _prompt_id(design: Design) -> str | None:
    return design.control.registry.id.lower() if design.control.registry else None


def _dimensions(runtime: Runtime, design: Design) -> list[str]:
    """Those of the judge that would be frozen now. No model need be set up for a draft."""
    for judge in VerdictStore(runtime.items).versions():
        if judge.version == design.judge_version:
            return judge.dimensions
    version = standard_version(runtime, _prompt_id(design))
    own = version.rubric if version else None
    return list((Rubric.model_validate(own) if own else load_rubric(runtime.settings.conversations.rubric)).dimensions)
