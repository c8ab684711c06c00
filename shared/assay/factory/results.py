"""What the stages make. Each result is stored once, under a key made from all that determined it."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from assay.factory.fields import SpecField, input_schema, output_schema
from assay.factory.specs import Case, Step
from assay.llm.schema import Schema
from assay.records import Record

CASE_DIMENSIONS = ("completeness", "actionability", "format")
RECIPE_DIMENSIONS = ("schema", *CASE_DIMENSIONS, "consistency")
WORKFLOW_DIMENSIONS = (*RECIPE_DIMENSIONS, "integrity", "coherence")
RETURNS = "returns"
"""Names the last hand-off of a workflow, from its steps to its result."""


class _Body(BaseModel):
    inputs: list[SpecField]
    outputs: list[SpecField]

    @property
    def input_schema(self) -> Schema:
        return input_schema(self.inputs)

    @property
    def output_schema(self) -> Schema:
        return output_schema(self.outputs)


class Recipe(_Body):
    kind: Literal["recipe"] = "recipe"
    template: str


class Pin(BaseModel):
    """A promoted recipe as a workflow uses it."""

    version: int
    description: str
    recipe: Recipe


class Workflow(_Body):
    kind: Literal["workflow"] = "workflow"
    steps: list[Step]
    returns: dict[str, str]
    pins: dict[str, Pin]


Body = Annotated[Recipe | Workflow, Field(discriminator="kind")]


class Draft(Record):
    body: Body | None = None
    author: str | None = None
    """The model that wrote it; None when the spec supplied it."""
    suggestion: Body | None = None
    """A rewrite of what a team supplied, which is never applied for them."""
    blocked: str | None = None
    """Why there is no body."""


class Cases(Record):
    cases: list[Case]
    fresh_from: int | None = None
    """In a repair round, the first case that the rewrite's author has not seen."""
    blocked: str | None = None


class StepRun(BaseModel):
    step: str
    item: int | None = None
    """Its place in a loop."""
    input: dict[str, Any]
    output: Any = None


class CaseRun(BaseModel):
    case: Case
    output: Any = None
    """The parsed reply; None when there was none."""
    text: str = ""
    """The reply as it came, when it could not be parsed."""
    failure: str | None = None
    """Why there is no output."""
    violations: list[str] = []
    input_tokens: int = 0
    output_tokens: int = 0
    latency_ms: int = 0
    cost_usd: float | None = 0
    trace: list[StepRun] = []
    branches: list[str] = []
    failed_at: str | None = None
    """The hand-off at which a workflow stopped: a step's id, or `returns`."""

    @property
    def valid(self) -> bool:
        return self.failure is None and not self.violations


class Runs(Record):
    runner: str
    provider: str
    runs: list[CaseRun]
    fresh_from: int | None = None
    coverage: dict[str, bool] = {}
    """For a workflow, whether a case took each branch."""

    @property
    def missed(self) -> list[str]:
        return [branch for branch, taken in self.coverage.items() if not taken]


class Score(BaseModel):
    score: int
    critique: str


class CaseScores(BaseModel):
    scores: dict[str, Score]
    broken_at: str | None = None
    """The first hand-off at which a fact was dropped, changed or invented."""
    quote: str | None = None
    """That fact, if the trace really holds it."""


class Judgement(Record):
    judge: str
    provider: str
    cases: list[CaseScores]
    consistency: Score


class GateDecision(BaseModel):
    overall: float
    scores: dict[str, float]
    case_scores: list[float]
    reasons: list[str]
    """Why the gate is not passed; empty when it is."""

    @property
    def passed(self) -> bool:
        return not self.reasons


class Trial(BaseModel):
    """One round, whole: what was tested, on what, and how it did."""

    round: int
    body: Body
    author: str | None
    runs: Runs
    judgement: Judgement
    decision: GateDecision

    @property
    def models(self) -> dict[str, str | None]:
        return {"author": self.author, "runner": self.runs.runner, "judge": self.judgement.judge}

    @property
    def small_model(self) -> bool:
        return self.judgement.provider == "local"
