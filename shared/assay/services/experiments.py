"""An experiment's life, from its file to a decision.

`seen` is the length of the audit trail that the person looked at. If it has grown since, the step is refused.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import cast, get_args

from pydantic import BaseModel, Field

from assay.core.assignment import assign
from assay.errors import InputError
from assay.experiments import lifecycle
from assay.experiments.design.goals import Goal, goals_of
from assay.experiments.design.models import Share
from assay.experiments.design.variants import Definition, why_not_versions
from assay.experiments.report.build import Report, build_report
from assay.experiments.report.decisions import Action
from assay.experiments.serving_state import resume_warning, serving_state
from assay.experiments.store import Experiment, ExperimentStore
from assay.files.documents import validate
from assay.registry.store import Registry
from assay.runtime import Runtime
from assay.services.people import acting


class ExperimentDetail(BaseModel):
    experiment: Experiment
    definition: Definition
    goals: list[Goal]
    unstated: list[str]
    """What the candidates must still say before it can start."""
    address: str
    """Where applications read it."""
    why_not_versions: str | None
    """Why `Prompts` does not serve it, although its control is in the registry."""


class _Ramp(BaseModel):
    coverage: Share


class UserCohort(BaseModel):
    user_id: str
    variant: str | None
    served: bool
    why_not: str = Field("", exclude=True)


def list_experiments(runtime: Runtime) -> list[Experiment]:
    return ExperimentStore(runtime).all()


def show_experiment(runtime: Runtime, name: str) -> ExperimentDetail:
    store = ExperimentStore(runtime)
    experiment = store.get(name)
    definition = store.definition(experiment)
    design = definition.design
    named = None if definition.variants[0].ref else design.control.registry
    control = Registry(runtime).version(named.id, named.version) if named else None
    return ExperimentDetail(
        experiment=experiment,
        definition=definition,
        goals=list(goals_of(design, experiment.dimensions).values()),
        unstated=lifecycle.unstated(design),
        address=store.address(definition),
        why_not_versions=why_not_versions(design, control) if control else None,
    )


def create_experiment(runtime: Runtime, file: Path, *, by: str | None = None) -> ExperimentDetail:
    return show_experiment(runtime, lifecycle.create(runtime, file, by=acting(runtime, "owner", by)).id)


def start_experiment(
    runtime: Runtime,
    name: str,
    *,
    cohort: str | None = None,
    by: str | None = None,
    seen: int | None = None,
    anyway: bool = False,
) -> ExperimentDetail:
    """Start a draft, or resume what was paused. `anyway` resumes a combined cohort although a part is stopped."""
    by, store = acting(runtime, "owner", by), ExperimentStore(runtime)
    experiment = store.get(name)
    warning = resume_warning(experiment, store.definition(experiment).design, cohort) if cohort else None
    if warning and cohort in experiment.paused_cohorts and experiment.is_open and not anyway:
        raise InputError(f"{warning}; confirm that you mean that (--anyway)")
    return show_experiment(runtime, lifecycle.start(runtime, name, by=by, cohort=cohort, seen=seen).id)


def state_in_words(runtime: Runtime, name: str, cohort: str | None) -> str:
    store = ExperimentStore(runtime)
    experiment = store.get(name)
    return serving_state(experiment, store.definition(experiment).design, cohort, store.why_not_served(experiment))


def ramp_experiment(
    runtime: Runtime, name: str, coverage: str | float, *, by: str | None = None, seen: int | None = None
) -> Experiment:
    """`coverage` is a share, such as `50%` or 0.5."""
    share = validate(_Ramp, {"coverage": coverage}, "ramp").coverage
    return lifecycle.ramp(runtime, name, share, by=acting(runtime, "owner", by), seen=seen)


def close_experiment(
    runtime: Runtime, name: str, *, reason: str = "", by: str | None = None, seen: int | None = None
) -> Experiment:
    return lifecycle.close(runtime, name, by=acting(runtime, "owner", by), reason=reason, seen=seen)


def pause_experiment(
    runtime: Runtime,
    name: str,
    *,
    cohort: str | None = None,
    reason: str = "",
    by: str | None = None,
    seen: int | None = None,
) -> Experiment:
    return lifecycle.pause(runtime, name, by=acting(runtime, "owner", by), cohort=cohort, reason=reason, seen=seen)


def why_not_served(runtime: Runtime, name: str) -> str | None:
    """Set while a change of the live version keeps an open experiment from its users."""
    store = ExperimentStore(runtime)
    return store.why_not_served(store.get(name))


def report_experiment(runtime: Runtime, name: str) -> Report:
    return build_report(runtime, name)


def decide_experiment(
    runtime: Runtime,
    name: str,
    candidate: str,
    decision: str,
    *,
    reason: str = "",
    by: str | None = None,
    seen: int | None = None,
) -> Experiment:
    action = decision.strip().lower().replace("-", "_").replace(" ", "_")
    if action not in get_args(Action):
        raise InputError(f"{decision!r} is not a decision; choose ship, revise, reject or keep-collecting")
    return lifecycle.decide(
        runtime, name, candidate, cast(Action, action), by=acting(runtime, "owner", by), reason=reason, seen=seen
    )


def assign_users(runtime: Runtime, name: str, users: Iterable[str]) -> list[UserCohort]:
    detail = show_experiment(runtime, name)
    experiment, design = detail.experiment, detail.definition.design
    found, stopped = [], ExperimentStore(runtime).why_not_served(experiment)
    for user in users:
        variant = assign(user, seed=name, weights=design.weights, coverage=experiment.coverage_of(design))
        if experiment.state == "decided" or stopped:
            why_not = stopped or experiment.state
        elif variant is None:
            why_not = "outside the coverage"
        elif experiment.state != "running":
            why_not = experiment.state
        else:
            why_not = "paused" if variant in experiment.paused_cohorts else ""
        found.append(UserCohort(user_id=user, variant=variant, served=not why_not, why_not=why_not))
    return found
