"""The conversations behind one figure of an experiment's results, chosen by the SQL that counts that figure."""

from typing import Literal

from pydantic import BaseModel

from assay.errors import InputError
from assay.experiments.report.build import StartedExperiment
from assay.experiments.sources.sql import STATES, Listed
from assay.experiments.stats.cohorts import WHOLE
from assay.experiments.stats.metrics import Measure, Reading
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
    started = StartedExperiment(runtime, snapshot, name)
    names = STATES if figure.reading == "share" else started.outcomes.scales
    cohorts = {figure.variant, figure.candidate or figure.variant}
    if figure.name not in names or not cohorts.issubset(started.design.weights):
        raise InputError(f"{name} has no such figure; open one from its page")
    scope = started.cohorts.scope(figure.candidate) if figure.candidate else WHOLE
    scope = scope._replace(first_only=figure.first_only, slice=figure.slice)
    measure = Measure(figure.name, figure.reading)
    return started.judge_version, started.outcomes.listed(figure.variant, measure, scope, figure.value, limit, offset)
