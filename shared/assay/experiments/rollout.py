"""An experiment whose cohorts are versions: storing them, dividing a prompt's users, and making the winner live."""

from assay.core.assignment import CONTROL
from assay.core.prompts import PromptRef
from assay.errors import InputError
from assay.experiments.design.variants import Definition
from assay.experiments.report.decisions import Recommendation
from assay.files.text import one_line
from assay.registry.models import Evidence, Signed
from assay.registry.splits import Split, experiment_on, open_experiments
from assay.registry.store import LiveVersionChanged, Registry
from assay.runtime import Runtime

_MAX_SUMMARY = 480


def store_versions(runtime: Runtime, definition: Definition, by: str) -> None:
    """Give each cohort its `ref`. Nothing becomes live."""
    for variant in definition.variants:
        if version := variant.version:
            signed = Signed(by=by, why=f"Cohort {variant.name} of experiment {definition.design.id}")
            variant.ref = PromptRef(version.id, Registry(runtime).add(version, signed))


def split_at_start(runtime: Runtime, definition: Definition) -> Split | None:
    refs = {each.name: each.ref for each in definition.variants if each.ref}
    if not refs:
        return None
    name, control = definition.design.id, refs[CONTROL]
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
    return Split(
        prompt_id=entry.id,
        versions={cohort: ref.version for cohort, ref in refs.items()},
        weights=definition.design.weights,
        history_at_start=len(entry.history),
    )


def make_winner_live(runtime: Runtime, name: str, split: Split, advice: Recommendation, signed: Signed) -> None:
    """Doing so again changes nothing, so a command that was cut short can be repeated."""
    registry, number, control = Registry(runtime), split.versions[advice.variant], split.versions[CONTROL]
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
    registry.attach(split.prompt_id, number, evidence)  # Somebody may have promoted it by hand before.
