"""A started experiment with its verdicts: what its figures, and the lists behind them, are taken from."""

from typing import Literal

from pydantic import BaseModel

from assay.conversations.judging.verdicts import VerdictStore
from assay.core.assignment import CONTROL
from assay.errors import InputError
from assay.experiments.detail import ExperimentDetail
from assay.experiments.report.judge_changes import with_usable_judge
from assay.experiments.sources.sql import STATES, Listed
from assay.experiments.sources.verdicts import verdict_outcomes
from assay.experiments.stats.cohorts import WHOLE, Cohorts
from assay.experiments.stats.metrics import Measure, Metric, Reading
from assay.experiments.store import ExperimentStore
from assay.runtime import Runtime
from assay.warehouse.snapshot import Snapshot


class Figure(BaseModel):
    variant: str
    name: str
    """A metric or, with the reading `share`, a state such as `pending`."""
    reading: Reading = "capped"
    candidate: str | None = None
    """The one whose comparison it is part of, which counts only the time when that was served."""
    first_only: bool = False
    slice: Literal["surface", "model", "topic"] | None = None
    value: str | None = None


class StartedExperiment(ExperimentDetail):
    def __init__(self, runtime: Runtime, snapshot: Snapshot, name: str) -> None:
        experiment = with_usable_judge(runtime, ExperimentStore(runtime).get(name))
        if experiment.judge_version is None:
            raise InputError(f"{name} has not started; run `assay experiment start {name}`")
        super().__init__(runtime, experiment)
        self.judge_version = experiment.judge_version
        judges = [each for each in VerdictStore(runtime.items).versions() if each.version == self.judge_version]
        unexplored = {*self.goals, *(name for each in judges for name in each.not_checked)}
        dimensions = [Metric(each) for each in experiment.dimensions if each not in unexplored]
        metrics = [each.metric for each in self.goals.values()]
        self.outcomes = verdict_outcomes(snapshot, experiment, self.design, metrics, dimensions)
        planned = experiment.plan.users
        self.cohorts = Cohorts(self.outcomes, CONTROL, self.design.treatments, planned, self.outcomes.served)

    def listed(self, figure: Figure, limit: int, offset: int) -> Listed:
        """The conversations behind a figure, chosen by the SQL that counts it."""
        names = STATES if figure.reading == "share" else self.outcomes.scales
        cohorts = {figure.variant, figure.candidate or figure.variant}
        if figure.name not in names or not cohorts.issubset(self.design.weights):
            raise InputError(f"{self.experiment.id} has no such figure; open one from its page")
        scope = self.cohorts.scope(figure.candidate) if figure.candidate else WHOLE
        scope = scope._replace(first_only=figure.first_only, slice=figure.slice)
        measure = Measure(figure.name, figure.reading)
        return self.outcomes.listed(figure.variant, measure, scope, figure.value, limit, offset)
