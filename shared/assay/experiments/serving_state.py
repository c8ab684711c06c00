"""Whether a cohort's users really get it, in words, and what to know before they get it again."""

from assay.experiments.design.models import Design
from assay.experiments.store import Experiment


def serving_state(experiment: Experiment, design: Design, cohort: str | None, why_not_served: str | None) -> str:
    """Of one cohort, or of the whole experiment."""
    name, paused = cohort or experiment.id, experiment.paused_cohorts
    combined = [each for each in design.combined_with(cohort) if each in paused]
    if why_not_served:
        return f"{name} is not being served: {why_not_served}."
    if cohort in paused:
        also = f" Also paused, since it is a part of them: {', '.join(combined)}." if combined else ""
        return f"{name} is paused. Its users get the control.{also}"
    if experiment.state == "paused":
        until = f"{cohort} will be served once the experiment is resumed. " if cohort else ""
        return f"{until}{experiment.id} is paused, so every user gets the control."
    paused = combined if cohort else paused
    return f"{name} is being served." + (f" Still paused: {', '.join(paused)}." if paused else "")


def resume_warning(experiment: Experiment, design: Design, cohort: str) -> str | None:
    """A combined cohort serves the changes of all its parts, whatever became of those."""
    fates = {"reject": "was rejected", "revise": "is to be revised"}
    stopped = [
        f"{part}, which {fates.get(experiment.decisions.get(part, ''), 'is paused')}"
        for part in design.parts[cohort]
        if part != cohort and part in experiment.paused_cohorts
    ]
    return f"{cohort} would serve the change of {' and of '.join(stopped)}" if stopped else None
