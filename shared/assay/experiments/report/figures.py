"""The conversations behind one figure of an experiment's results, chosen by the SQL that counts that figure."""

from typing import Literal

from pydantic import BaseModel

from assay.errors import InputError
from assay.experiments.report.build import read_outcomes
from assay.experiments.report.judge_changes import with_usable_judge
from assay.experiments.sources.sql import STATES, Listed
from assay.experiments.stats.cohorts import WHOLE
from assay.experiments.stats.metrics import Measure, Reading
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


def list_figure(
    runtime: Runtime, snapshot: Snapshot, name: str, figure: Figure, limit: int, offset: int
) -> tuple[str, Listed]:
    """With the judge version whose verdicts it counts."""
    store = ExperimentStore(runtime)
    experiment = with_usable_judge(runtime, store.get(name))
    if experiment.judge_version is None:
        raise InputError(f"{name} has not started")
    design = store.definition(experiment).design
    read = read_outcomes(runtime, snapshot, experiment, design)
    names = STATES if figure.reading == "share" else read.outcomes.scales
    if figure.name not in names or not {figure.variant, figure.candidate or figure.variant} <= design.weights.keys():
        raise InputError(f"{name} has no such figure; open one from its page")
    scope = read.cohorts.scope(figure.candidate) if figure.candidate else WHOLE
    scope = scope._replace(first_only=figure.first_only, slice=figure.slice)
    measure = Measure(figure.name, figure.reading)
    return experiment.judge_version, read.outcomes.listed(figure.variant, measure, scope, figure.value, limit, offset)
