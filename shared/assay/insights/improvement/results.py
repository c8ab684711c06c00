"""A stored improvement. `IMPROVEMENTS.all(runtime)` reads them."""

from typing import Literal

from pydantic import BaseModel

from assay.core.prompts import Prompt
from assay.factory.specs.models import RecipeSpec
from assay.files.numerals import change_in_points
from assay.insights.improvement.search import Attempt
from assay.jobs.results import History, JobResult


class HeldOut(BaseModel):
    """Pass rates on the sealed cases that have a result under both prompts."""

    cases: int
    groups: int
    before: float
    after: float
    interval: tuple[float, float]
    """For the gain."""
    confidence: float
    """The interval's. It rises with each `look`."""
    look: int
    """Which measurement of this prompt or these cases it is, from 1."""
    fixed: int
    broken: int

    @property
    def gain(self) -> str:
        return change_in_points(self.after - self.before, self.interval, self.confidence)


class ChangedCase(BaseModel):
    case: int
    """Its position, from 0."""
    name: str
    change: Literal["fixed", "broken"]


class Measurement(BaseModel):
    conclusion: Literal["better", "worse", "inconclusive", "unchanged"]
    """`unchanged`: the search found no finalist, so the sealed set is still unused."""
    summary: str
    held_out: HeldOut | None = None
    changed_cases: list[ChangedCase] = []


class Improvement(Measurement, JobResult):
    id: str
    model: str
    searched: int
    """How many cases the search had."""
    attempts: list[Attempt]
    before: Prompt
    after: Prompt
    spec: RecipeSpec | None = None
    """Only a better prompt has one."""
    base_version: int | None = None
    """The registry's version that it started from."""
    version: int | None = None
    """Where the registry has the better prompt. It is not live."""

    @property
    def kept(self) -> list[Attempt]:
        return [each for each in self.attempts if each.outcome == "kept"]


IMPROVEMENTS = History("improve", Improvement)
