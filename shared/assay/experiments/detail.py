"""An experiment together with its definition, and who really gets which of its cohorts."""

from pydantic import BaseModel, Field

from assay import prompts
from assay.core.assignment import assign
from assay.experiments import client
from assay.experiments.design.goals import Goal, goals_of
from assay.experiments.store import Experiment, ExperimentStore
from assay.runtime import Runtime


class UserCohort(BaseModel):
    user_id: str
    variant: str | None
    served: bool
    why_not: str = Field("", exclude=True)


class ExperimentDetail:
    def __init__(self, runtime: Runtime, experiment: Experiment) -> None:
        store = ExperimentStore(runtime)
        self.experiment, self.definition = experiment, store.definition(experiment)
        self.design = self.definition.design
        self.coverage = experiment.coverage_of(self.design)
        self.why_not_served = store.why_not_served(experiment)
        self.address = runtime.host.published_address((prompts if self.definition.variants[0].ref else client).DOCUMENT)
        """Where applications read it."""

    @property
    def goals(self) -> dict[str, Goal]:
        return goals_of(self.design, self.experiment.dimensions)

    def cohort_of(self, user: str) -> UserCohort:
        experiment = self.experiment
        variant = assign(user, seed=experiment.id, weights=self.design.weights, coverage=self.coverage)
        if experiment.state == "decided" or self.why_not_served:
            why_not = self.why_not_served or experiment.state
        elif variant is None:
            why_not = "outside the coverage"
        elif experiment.state != "running":
            why_not = experiment.state
        else:
            why_not = "paused" if variant in experiment.paused_cohorts else ""
        return UserCohort(user_id=user, variant=variant, served=not why_not, why_not=why_not)

    def state_in_words(self, cohort: str | None) -> str:
        """Of one cohort, or of the whole experiment."""
        name, paused = cohort or self.experiment.id, self.experiment.paused_cohorts
        combined = [each for each in self.design.combined_with(cohort) if each in paused]
        if self.why_not_served:
            return f"{name} is not being served: {self.why_not_served}."
        if cohort in paused:
            also = f" Also paused, since it is a part of them: {', '.join(combined)}." if combined else ""
            return f"{name} is paused. Its users get the control.{also}"
        if self.experiment.state == "paused":
            until = f"{cohort} will be served once the experiment is resumed. " if cohort else ""
            return f"{until}{self.experiment.id} is paused, so every user gets the control."
        paused = combined if cohort else paused
        return f"{name} is being served." + (f" Still paused: {', '.join(paused)}." if paused else "")

    def resume_warning(self, cohort: str) -> str | None:
        """A combined cohort serves the changes of all its parts, whatever became of those."""
        fates = {"reject": "was rejected", "revise": "is to be revised"}
        stopped = [
            f"{part}, which {fates.get(self.experiment.decisions.get(part, ''), 'is paused')}"
            for part in self.design.parts[cohort]
            if part != cohort and part in self.experiment.paused_cohorts
        ]
        return f"{cohort} would serve the change of {' and of '.join(stopped)}" if stopped else None
