"""Where a prompt is on the way from a complaint to a shipped fix, and so what to do next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from assay.experiments.store import Experiment
from assay.insights.diagnosis.results import Diagnosis
from assay.registry.models import RegistryEntry
from assay.report.addresses import experiment_page


@dataclass(frozen=True)
class Step:
    title: str
    why: str
    link: str
    """A place on the prompt's page, or an address from the site's root."""


def next_step(
    entry: RegistryEntry,
    dividing: Experiment | None,
    drafts: Sequence[int],
    tried: Mapping[int, Sequence[Experiment]],
    diagnosis: Diagnosis | None,
    flagged: int,
) -> Step | None:
    """`tried` has each draft's experiments. `flagged` counts the prompt's complaints and quality issues."""
    if not entry.current:
        return Step("Make a version live", "Applications get this prompt only once a version is live.", "#drafts")
    if dividing:
        why = "It is paused, so everybody gets the live version." if dividing.state == "paused" else ""
        why = why or "Its page has the results so far. Ramp it to more users there, or decide."
        return Step(f"Follow the experiment {dividing.id}", why, experiment_page(dividing.id))
    changed = entry.history[-1].at
    # A draft from before the live version last changed was made for another prompt than today's.
    for number in (each for each in drafts if each in entry.added and entry.added[each].at > changed):
        if step := _for_draft(entry, number, tried.get(number, [])):
            return step
    if not flagged:
        return None
    if diagnosis is None or diagnosis.created < changed:
        return Step(
            "Find out what goes wrong", "Group the judge's findings, and trace them to the prompt.", "#complaints"
        )
    if not any(each.candidate for each in diagnosis.categories):
        return None
    return Step("Fix the top complaint", "Edit the prompt, or let Assay search for a better one.", "#complaints")


def _for_draft(entry: RegistryEntry, number: int, experiments: Sequence[Experiment]) -> Step | None:
    """None for a draft that failed a test, or has had its experiment."""
    evidence, place = entry.evidence.get(number, {}).values(), f"#version-{number}"
    if waiting := next((each for each in experiments if each.state == "draft"), None):
        return Step(
            f"Start the experiment {waiting.id}", "It is ready, and serves nobody yet.", experiment_page(waiting.id)
        )
    if experiments or any(each.passed is False for each in evidence):
        return None
    if not evidence:
        return Step(f"Test version {number}", f"Nothing yet says that it beats version {entry.current}.", place)
    said = "It did well in a test" if any(each.passed for each in evidence) else "Its test was not conclusive"
    return Step(f"Try version {number} on users", f"{said}. An experiment shows how it does in real use.", place)
