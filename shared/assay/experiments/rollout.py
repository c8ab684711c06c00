"""A person's decision on a cohort: when it is refused, and what it changes for users."""

from assay.core.assignment import CONTROL
from assay.errors import InputError
from assay.experiments.detail import ExperimentDetail
from assay.experiments.report.build import Report
from assay.experiments.report.decisions import Action, Recommendation
from assay.experiments.store import AuditEntry, Experiment
from assay.files.text import one_line
from assay.registry.models import Evidence, Signed
from assay.registry.splits import Split
from assay.registry.store import LiveVersionChanged, Registry

_MAX_SUMMARY = 480


def decide(
    registry: Registry, detail: ExperimentDetail, report: Report, cohort: str, action: Action, signed: Signed
) -> AuditEntry | None:
    """`revise` and `reject` stop the cohort; `ship`, or the last decision, ends it all. None if nothing changes."""
    experiment, design = detail.experiment, detail.design
    if action == "ship" and (other := experiment.shipped) not in (None, cohort):
        advice = f"Test {cohort} against it in a new experiment"
        raise InputError(f"{cohort} cannot ship: {other} was shipped, and only one can be live. {advice}")
    if experiment.state == "decided":
        _refuse_after_the_end(registry, experiment, cohort, action)
        if experiment.decisions.get(cohort) == action:
            return None
    recommended = next(each for each in report.recommendations if each.variant == cohort)
    if action == "ship" and (recommended.directional or report.sample_ratio_mismatch):
        kind = "a sample-ratio mismatch" if report.sample_ratio_mismatch else "a directional result"
        raise InputError(f"{cohort} cannot ship: {kind} never does. {recommended.evidence}")
    if action != recommended.action and not signed.why:
        raise InputError(
            f"the recommendation for {cohort} is {recommended.action.replace('_', ' ')}: {recommended.evidence}\n"
            "To decide otherwise, give a reason (--reason)."
        )
    if action == "keep_collecting":
        experiment.decisions.pop(cohort, None)
    else:
        experiment.decisions[cohort] = action
    if action == "ship" and experiment.split:
        _make_live(registry, experiment.id, experiment.split, recommended, signed)
    if action in ("revise", "reject"):
        experiment.pause_cohort(design, cohort)
    if experiment.shipped or len(experiment.decisions) == len(design.treatments):
        experiment.state, experiment.winner = "decided", experiment.shipped
    return AuditEntry(by=signed.by, action=action, cohort=cohort, reason=signed.why, recommendation=recommended)


def ended(experiment: Experiment) -> InputError:
    split = experiment.split
    undo = f"registry rollback {split.prompt_id}" if split else f"experiment close {experiment.id}"
    hint = f". `assay {undo}` stops serving its winner" if experiment.winner and not experiment.closed else ""
    return InputError(f"{experiment.id} has ended; create a new experiment{hint}")


def _refuse_after_the_end(registry: Registry, experiment: Experiment, cohort: str, action: Action) -> None:
    """After a ship, a person may still repeat it, and record why the others lost."""
    allowed = ("ship",) if cohort == experiment.winner else ("revise", "reject")
    if experiment.closed or not experiment.winner or action not in allowed:
        raise ended(experiment)
    if action == "ship" and (split := experiment.split):
        live = registry.entry(split.prompt_id).current
        if live != (shipped := split.versions[cohort]):
            raise InputError(
                f"{cohort} was shipped, and the live version of {split.prompt_id} has since changed to {live}; "
                f"to bring it back, run `assay registry promote {split.prompt_id} --version {shipped}`"
            )


def _make_live(registry: Registry, name: str, split: Split, advice: Recommendation, signed: Signed) -> None:
    """Doing so again changes nothing, so a command that was cut short can be repeated."""
    number, control = split.versions[advice.variant], split.versions[CONTROL]
    signed = Signed(by=signed.by, why=signed.why or f"Shipped as {advice.variant} of experiment {name}")
    evidence = Evidence(
        kind="experiment",
        source=name,
        passed=None if advice.action == "keep_collecting" else advice.action == "ship",
        summary=one_line(f"{advice.variant} against version {control}. {advice.evidence}", _MAX_SUMMARY),
    )
    try:
        registry.make_live(split.prompt_id, number, signed, replacing=control, evidence=evidence)
    except LiveVersionChanged:
        raise InputError(
            f"{advice.variant} cannot ship: it was compared with version {control} of {split.prompt_id}, but the live "
            f"version has changed to {registry.entry(split.prompt_id).current}, and shipping would undo that. "
            "Test it against the live version in a new experiment"
        ) from None
