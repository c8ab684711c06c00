"""An experiment's life, from its file to a decision. Each step is audited, and publishes what applications serve.

`seen` is the length of the audit trail that the person looked at. If it has grown since, the step is refused.
"""

from collections.abc import Callable
from pathlib import Path
from typing import cast, get_args

from pydantic import BaseModel

from assay.errors import InputError
from assay.experiments import rollout
from assay.experiments.design.models import Share
from assay.experiments.design.variants import read_design
from assay.experiments.detail import ExperimentDetail
from assay.experiments.drafting import freeze, store_draft
from assay.experiments.report.build import build_report
from assay.experiments.report.decisions import Action
from assay.experiments.store import AuditEntry, Experiment, ExperimentStore
from assay.files.documents import validate
from assay.files.text import did_you_mean
from assay.records import now
from assay.registry.store import Registry
from assay.runtime import Runtime
from assay.services.people import acting, sign


class _Ramp(BaseModel):
    coverage: Share


def show_experiment(runtime: Runtime, name: str) -> ExperimentDetail:
    return ExperimentDetail(runtime, ExperimentStore(runtime).get(name))


def create_experiment(runtime: Runtime, file: Path) -> ExperimentDetail:
    """Store a draft, or replace one."""
    person, design = acting(runtime, "owner"), read_design(file)
    try:
        return ExperimentDetail(runtime, store_draft(runtime, design, file.parent, by=person, may_replace=True))
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def start_experiment(
    runtime: Runtime, name: str, *, cohort: str | None = None, seen: int | None = None, anyway: bool = False
) -> ExperimentDetail:
    """Start a draft, or resume what was paused. `anyway` resumes a combined cohort although a part is stopped."""
    person = acting(runtime, "owner")

    def start(experiment: Experiment, detail: ExperimentDetail) -> AuditEntry | None:
        was, experiment.state = experiment.state, "running"
        if was == "draft":
            freeze(runtime, experiment, detail.definition)
        return None if was == "running" else AuditEntry(by=person, action="start" if was == "draft" else "resume")

    def resume_cohort(experiment: Experiment, detail: ExperimentDetail) -> AuditEntry | None:
        if cohort is None or cohort not in experiment.paused_cohorts:
            return None
        if not anyway and (warning := detail.resume_warning(cohort)):
            raise InputError(f"{warning}; confirm that you mean that (--anyway)")
        if (decision := experiment.decisions.get(cohort)) in ("revise", "reject"):
            raise InputError(f"the decision on {cohort} is {decision}; test it in a new experiment")
        next(pause for pause in experiment.pauses if pause.cohort == cohort and not pause.until).until = now()
        return AuditEntry(by=person, action="resume", cohort=cohort)

    return _step(runtime, name, cohort, seen, resume_cohort if cohort else start, from_draft=not cohort)


def ramp_experiment(runtime: Runtime, name: str, coverage: str | float, *, seen: int | None = None) -> ExperimentDetail:
    """`coverage` is a share, such as `50%` or 0.5.

    Every cohort's range of buckets grows in proportion, so the cohorts stay comparable whatever drifts over time.
    """
    share, person = validate(_Ramp, {"coverage": coverage}, "ramp").coverage, acting(runtime, "owner")

    def ramp(experiment: Experiment, detail: ExperimentDetail) -> AuditEntry | None:
        if cause := detail.why_not_served:
            raise InputError(f"{name} is not being served: {cause}")
        before, experiment.coverage = detail.coverage, share
        if share < before:
            raise InputError(
                f"{name} covers {before * 100:g}% of users, and lowering that would take some out of their cohort; "
                f"to stop serving it, run `assay experiment pause {name}`"
            )
        reason = f"From {before * 100:g}% to {share * 100:g}% of users."
        return AuditEntry(by=person, action="ramp", reason=reason) if share > before else None

    return _step(runtime, name, None, seen, ramp)


def pause_experiment(
    runtime: Runtime, name: str, *, cohort: str | None = None, reason: str = "", seen: int | None = None
) -> ExperimentDetail:
    """Serve control to everybody, or to one cohort and to the combined cohorts that include it."""
    signed = sign(runtime, reason)

    def pause(experiment: Experiment, detail: ExperimentDetail) -> AuditEntry | None:
        if cohort in experiment.paused_cohorts or (not cohort and experiment.state == "paused"):
            return None
        if cohort:
            experiment.pause_cohort(detail.design, cohort)
        else:
            experiment.state = "paused"
        return AuditEntry(by=signed.by, action="pause", cohort=cohort, reason=signed.why)

    return _step(runtime, name, cohort, seen, pause)


def decide_experiment(
    runtime: Runtime, name: str, candidate: str, decision: str, *, reason: str = "", seen: int | None = None
) -> ExperimentDetail:
    action = cast(Action, decision.strip().lower().replace("-", "_").replace(" ", "_"))
    if action not in get_args(Action):
        raise InputError(f"{decision!r} is not a decision; choose ship, revise, reject or keep-collecting")
    signed, report = sign(runtime, reason), build_report(runtime, name)

    def decide(_: Experiment, detail: ExperimentDetail) -> AuditEntry | None:
        return rollout.decide(Registry(runtime), detail, report, candidate, action, signed)

    return _step(runtime, name, candidate, seen, decide, from_decided=True)


def close_experiment(runtime: Runtime, name: str, *, reason: str = "", seen: int | None = None) -> ExperimentDetail:
    """Stop serving it, whether or not it has a winner. No live version changes."""
    signed = sign(runtime, reason)

    def close(experiment: Experiment, _: ExperimentDetail) -> AuditEntry | None:
        if experiment.closed:
            return None
        experiment.state, experiment.closed = "decided", True
        return AuditEntry(by=signed.by, action="close", reason=signed.why)

    return _step(runtime, name, None, seen, close, from_decided=True)


def _step(
    runtime: Runtime,
    name: str,
    cohort: str | None,
    seen: int | None,
    change: Callable[[Experiment, ExperimentDetail], AuditEntry | None],
    *,
    from_draft: bool = False,
    from_decided: bool = False,
) -> ExperimentDetail:
    """Even one that is refused or changes nothing publishes, so repeating a command finishes what a crash cut short."""
    store = ExperimentStore(runtime)

    def apply(current: Experiment | None) -> Experiment | None:
        experiment = current or store.get(name)
        detail = ExperimentDetail(runtime, experiment)
        if seen not in (None, len(experiment.audit)):
            raise InputError(f"{name} has changed since you looked at it; look again, then repeat this")
        if experiment.state == "decided" and not from_decided:
            raise rollout.ended(experiment)
        if experiment.state == "draft" and not from_draft:
            raise InputError(f"{name} has not started; run `assay experiment start {name}`")
        if cohort is not None and cohort not in (known := detail.design.treatments):
            hint = did_you_mean(cohort, known)
            raise InputError(f"{name} has no candidate {cohort!r}{hint}; it has: {', '.join(known)}")
        if entry := change(experiment, detail):
            experiment.audit.append(entry)
            return experiment
        return None

    stored = store.get(name)
    try:
        return ExperimentDetail(runtime, store.update(stored.id, apply))
    finally:
        store.publish()
