"""Create, start, ramp, pause, decide and close. Each step is audited, and publishes what applications should serve."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from assay.conversations.judging.current import standard_version
from assay.conversations.judging.rubric import Rubric, load_rubric
from assay.conversations.judging.shared_policy import save_shared_policy
from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.pipeline import Pipeline
from assay.conversations.questions.saved import SavedQuestions
from assay.errors import InputError
from assay.experiments.design.goals import goals_of
from assay.experiments.design.models import Design, RegistryVersion
from assay.experiments.design.planning import plan
from assay.experiments.design.variants import Definition, define, read_definition
from assay.experiments.report.build import build_report
from assay.experiments.report.decisions import Action
from assay.experiments.results import PRIMARY
from assay.experiments.rollout import make_winner_live, split_at_start, store_versions
from assay.experiments.store import AuditEntry, Experiment, ExperimentStore
from assay.files.text import did_you_mean
from assay.records import now
from assay.registry.models import Signed, Version
from assay.registry.splits import Pause
from assay.registry.store import Registry
from assay.runtime import Runtime

MAX_REASON = 1000


def create(runtime: Runtime, path: Path, *, by: str) -> Experiment:
    """Store a draft, or replace one."""
    definition = read_definition(path, partial(_recipe, runtime))
    try:
        return _store_draft(runtime, definition, by, may_replace=True)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def create_from_versions(runtime: Runtime, design: Design, *, by: str) -> Experiment:
    """Store a new draft whose control is in the registry, so that it needs no file."""
    assert design.control.registry
    return _store_draft(runtime, define(design, Path(), partial(_recipe, runtime)), by, may_replace=False)


def _recipe(runtime: Runtime, wanted: RegistryVersion) -> Version:
    found = Registry(runtime).version(wanted.id, wanted.version)
    if found.workflow:
        raise InputError(f"{found.id} is a workflow, not a recipe")
    return found


def _store_draft(runtime: Runtime, definition: Definition, by: str, *, may_replace: bool) -> Experiment:
    store, design, name = ExperimentStore(runtime), definition.design, definition.design.id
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
        store_versions(runtime, definition, by)
        stored = store.put_definition(definition)
        if current and (current.definition == stored or store.definition(current).identity() == stored):
            return None
        audit = [*(current.audit if current else ()), AuditEntry(by=by, action="create")]
        return Experiment(id=name, definition=stored, plan=planned, dimensions=dimensions, audit=audit)

    return store.update(name, replace)


def start(runtime: Runtime, name: str, *, by: str, cohort: str | None = None, seen: int | None = None) -> Experiment:
    """Start a draft, or resume a paused experiment or one paused cohort."""

    def change(experiment: Experiment, design: Design) -> AuditEntry | None:
        if cohort:
            if cohort not in experiment.paused_cohorts:
                return None
            if experiment.decisions.get(cohort) in ("revise", "reject"):
                raise InputError(
                    f"the decision on {cohort} is {experiment.decisions[cohort]}; test it in a new experiment"
                )
            next(pause for pause in experiment.pauses if pause.cohort == cohort and not pause.until).until = now()
            return AuditEntry(by=by, action="resume", cohort=cohort)
        was, experiment.state = experiment.state, "running"
        if was == "draft":
            experiment.coverage = design.coverage
            experiment.split = split_at_start(runtime, ExperimentStore(runtime).definition(experiment))
            _freeze(runtime, experiment, design)
        return None if was == "running" else AuditEntry(by=by, action="start" if was == "draft" else "resume")

    return _transition(runtime, name, cohort, seen, change, from_draft=not cohort)


def ramp(runtime: Runtime, name: str, coverage: float, *, by: str, seen: int | None = None) -> Experiment:
    """Every cohort's range of buckets grows in proportion, so the cohorts stay comparable whatever drifts over time."""

    def change(experiment: Experiment, design: Design) -> AuditEntry | None:
        if cause := ExperimentStore(runtime).why_not_served(experiment):
            raise InputError(f"{name} is not being served: {cause}")
        before, experiment.coverage = experiment.coverage_of(design), coverage
        if coverage < before:
            raise InputError(
                f"{name} covers {before * 100:g}% of users, and lowering that would take some out of their cohort; "
                f"to stop serving it, run `assay experiment pause {name}`"
            )
        reason = f"From {before * 100:g}% to {coverage * 100:g}% of users."
        return AuditEntry(by=by, action="ramp", reason=reason) if coverage > before else None

    return _transition(runtime, name, None, seen, change)


def pause(
    runtime: Runtime, name: str, *, by: str, cohort: str | None = None, reason: str = "", seen: int | None = None
) -> Experiment:
    """Serve control to everybody, or to one cohort and to the combined cohorts that include it."""

    def change(experiment: Experiment, design: Design) -> AuditEntry | None:
        if cohort in experiment.paused_cohorts or (not cohort and experiment.state == "paused"):
            return None
        if cohort:
            _pause_cohort(experiment, design, cohort)
        else:
            experiment.state = "paused"
        return AuditEntry(by=by, action="pause", cohort=cohort, reason=_checked_reason(reason))

    return _transition(runtime, name, cohort, seen, change)


def decide(
    runtime: Runtime, name: str, cohort: str, action: Action, *, by: str, reason: str = "", seen: int | None = None
) -> Experiment:
    """Record a person's decision. `revise` and `reject` stop the cohort; `ship`, or the last decision, ends it all."""
    report = build_report(runtime, name)

    def change(experiment: Experiment, design: Design) -> AuditEntry | None:
        if experiment.state == "decided":
            _refuse_after_the_end(runtime, experiment, cohort, action)
            if experiment.decisions.get(cohort) == action:
                return None
        advice = next(each for each in report.recommendations if each.variant == cohort)
        if action == "ship" and (advice.directional or report.sample_ratio_mismatch):
            kind = "a sample-ratio mismatch" if report.sample_ratio_mismatch else "a directional result"
            raise InputError(f"{cohort} cannot ship: {kind} never does. {advice.evidence}")
        if action != advice.action and not reason.strip():
            raise InputError(
                f"the recommendation for {cohort} is {advice.action.replace('_', ' ')}: {advice.evidence}\n"
                "To decide otherwise, give a reason (--reason)."
            )
        entry = AuditEntry(by=by, action=action, cohort=cohort, reason=_checked_reason(reason), recommendation=advice)
        if action == "ship":
            _refuse_second_winner(experiment, cohort)
            if experiment.split:
                signed = Signed(by=by, why=entry.reason or f"Shipped as {cohort} of experiment {name}")
                make_winner_live(runtime, name, experiment.split, advice, signed)
        if action == "keep_collecting":
            experiment.decisions.pop(cohort, None)
        else:
            experiment.decisions[cohort] = action
        if action in ("revise", "reject"):
            _pause_cohort(experiment, design, cohort)
        winner = next((each for each, decision in experiment.decisions.items() if decision == "ship"), None)
        if winner or len(experiment.decisions) == len(report.recommendations):
            experiment.state, experiment.winner = "decided", winner
        return entry

    return _transition(runtime, name, cohort, seen, change, from_decided=True)


def close(runtime: Runtime, name: str, *, by: str, reason: str = "", seen: int | None = None) -> Experiment:
    """Stop serving it, whether or not it has a winner. No live version changes."""

    def change(experiment: Experiment, design: Design) -> AuditEntry | None:
        if experiment.closed:
            return None
        experiment.state, experiment.closed = "decided", True
        return AuditEntry(by=by, action="close", reason=_checked_reason(reason))

    return _transition(runtime, name, None, seen, change, from_decided=True)


def _refuse_after_the_end(runtime: Runtime, experiment: Experiment, cohort: str, action: Action) -> None:
    """After a ship, a person may still repeat it, and record why the others lost."""
    if action == "ship":
        _refuse_second_winner(experiment, cohort)
    allowed = ("ship",) if cohort == experiment.winner else ("revise", "reject")
    if experiment.closed or not experiment.winner or action not in allowed:
        raise _ended(experiment)
    if action == "ship" and (split := experiment.split):
        live = Registry(runtime).entry(split.prompt_id).current
        if live != (shipped := split.versions[cohort]):
            raise InputError(
                f"{cohort} was shipped, and the live version of {split.prompt_id} has since changed to {live}; "
                f"to bring it back, run `assay registry promote {split.prompt_id} --version {shipped}`"
            )


def _refuse_second_winner(experiment: Experiment, cohort: str) -> None:
    for other, decision in experiment.decisions.items():
        if decision == "ship" and other != cohort:
            raise InputError(
                f"{cohort} cannot ship: {other} was shipped, and only one can be live. Test {cohort} against it in a "
                "new experiment"
            )


def _ended(experiment: Experiment) -> InputError:
    undo = (
        f"registry rollback {experiment.split.prompt_id}" if experiment.split else f"experiment close {experiment.id}"
    )
    hint = f". `assay {undo}` stops serving its winner" if experiment.winner and not experiment.closed else ""
    return InputError(f"{experiment.id} has ended; create a new experiment{hint}")


def _transition(
    runtime: Runtime,
    name: str,
    cohort: str | None,
    seen: int | None,
    change: Callable[[Experiment, Design], AuditEntry | None],
    *,
    from_draft: bool = False,
    from_decided: bool = False,
) -> Experiment:
    """Even one that is refused or changes nothing publishes, so repeating a command finishes what a crash cut short."""
    store = ExperimentStore(runtime)

    def apply(current: Experiment | None) -> Experiment | None:
        experiment = current or store.get(name)
        design = store.definition(experiment).design
        if seen not in (None, len(experiment.audit)):
            raise InputError(f"{name} has changed since you looked at it; look again, then repeat this")
        if experiment.state == "decided" and not from_decided:
            raise _ended(experiment)
        if experiment.state == "draft" and not from_draft:
            raise InputError(f"{name} has not started; run `assay experiment start {name}`")
        if cohort is not None and cohort not in (known := design.treatments):
            raise InputError(
                f"{name} has no candidate {cohort!r}{did_you_mean(cohort, known)}; it has: {', '.join(known)}"
            )
        if entry := change(experiment, design):
            experiment.audit.append(entry)
            return experiment
        return None

    stored = store.get(name)
    try:
        return store.update(stored.id, apply)
    finally:
        store.publish()


def _freeze(runtime: Runtime, experiment: Experiment, design: Design) -> None:
    if gaps := unstated(design):
        raise InputError(
            f"{design.id} cannot start: {'; '.join(gaps)}. Fill that in, and run `experiment create` again"
        )
    registry = design.control.registry
    judge = Pipeline(runtime).freeze(design.judge_version, registry.id.lower() if registry else None)
    for name in goals_of(design, judge.dimensions):
        if name in judge.not_checked and (design.metrics or name not in PRIMARY):
            raise InputError(f"{design.id} cannot start: its judge ({judge.model}) does not check {name}")
    experiment.judge_version, experiment.dimensions = judge.version, judge.dimensions
    experiment.questions = SavedQuestions(runtime.items).current_metrics(goals_of(design, judge.dimensions))
    variants = ExperimentStore(runtime).definition(experiment).variants
    save_shared_policy(runtime.items, experiment.id, [each.prompt or "" for each in variants])


def _dimensions(runtime: Runtime, design: Design) -> list[str]:
    """Those of the judge that would be frozen now. No model need be set up for a draft."""
    judges = VerdictStore(runtime.items).versions()
    named = next((each for each in judges if each.version == design.judge_version), None)
    if named:
        return named.dimensions
    control = design.control.registry
    version = standard_version(runtime, control.id.lower() if control else None)
    own = version.rubric if version else None
    return list((Rubric.model_validate(own) if own else load_rubric(runtime.settings.conversations.rubric)).dimensions)


def unstated(design: Design) -> list[str]:
    """What the candidates must still say before the experiment can start."""
    return [
        f"{candidate.name} has no {field}"
        for candidate in design.candidates
        for field in ("intended_behaviour", "regression_risk")
        if not getattr(candidate, field).strip()
    ]


def _pause_cohort(experiment: Experiment, design: Design, cohort: str) -> None:
    names = [cohort, *(each.name for each in design.combined if cohort in each.candidates)]
    since = now()
    experiment.pauses += [Pause(cohort=name, since=since) for name in names if name not in experiment.paused_cohorts]


def _checked_reason(reason: str) -> str:
    if len(reason) > MAX_REASON:
        raise InputError(f"the reason is longer than {MAX_REASON:,} characters; link to the details")
    return reason.strip()
