"""What the stages make. Each result is stored once, under a key made from all that determined it."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from assay.core.fields import SpecField, input_schema, output_schema
from assay.core.prompts import Prompt, Tool
from assay.evaluation.cases import Case
from assay.evaluation.checks.criteria import SCORES
from assay.evaluation.paired import Paired
from assay.evaluation.results import CheckResult, Output, status_of
from assay.evaluation.targets import TURN_TOKENS
from assay.factory.chat import PromptMessage, prompt_of
from assay.factory.specs import Step
from assay.llm.schema import Schema
from assay.records import Record

CASE_DIMENSIONS = SCORES
RECIPE_DIMENSIONS = ("schema", *CASE_DIMENSIONS, "consistency")
WORKFLOW_DIMENSIONS = (*RECIPE_DIMENSIONS, "integrity", "coherence")
RETURNS = "returns"
"""Names the last hand-off of a workflow, from its steps to its result."""


class _Body(BaseModel):
    inputs: list[SpecField]
    outputs: list[SpecField]
    """Empty for free text."""

    @property
    def input_schema(self) -> Schema:
        return input_schema(self.inputs)

    @property
    def output_schema(self) -> Schema | None:
        return output_schema(self.outputs) if self.outputs else None

    def _with_fields(self, prompt: Prompt) -> Prompt:
        inputs = {field.name: field.required for field in self.inputs}
        return replace(prompt, inputs=inputs, output_schema=self.output_schema)


class Recipe(_Body):
    kind: Literal["recipe"] = "recipe"
    system: str | None = None
    messages: list[PromptMessage] = []
    """The turns between `system` and `template`."""
    template: str | None
    """None for a chat prompt."""
    tools: list[Tool] = []
    max_tokens: int | None = Field(default=None, exclude_if=lambda tokens: tokens is None)

    @property
    def prompt(self) -> Prompt:
        prompt = self._with_fields(prompt_of(self.system, self.messages, self.template, self.tools))
        return replace(prompt, max_tokens=self.max_tokens or (None if self.template else TURN_TOKENS))

    def reworded(self, prompt: Prompt) -> "Recipe":
        """With the words of an edit of its own prompt."""
        messages = [PromptMessage.model_validate(turn) for turn in prompt.messages if turn["content"].strip()]
        words = {"system": prompt.system or None, "messages": messages, "template": prompt.template}
        return self.model_copy(update=words | {"tools": prompt.tools})

    @property
    def words(self) -> Prompt:
        """What a check is told of it."""
        return self.prompt

    @property
    def text(self) -> str:
        return prompt_of(self.system, self.messages, self.template, self.tools).text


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

    @property
    def prompt(self) -> Prompt:
        """It has inputs and outputs, but no text of its own."""
        return self._with_fields(Prompt())

    @property
    def words(self) -> Prompt:
        return self._with_fields(Prompt(template=self.text))

    @property
    def text(self) -> str:
        """The prompts of its recipes."""
        return "\n\n".join(f"[recipe {name}]\n{pin.recipe.text}" for name, pin in self.pins.items())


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


class CaseRun(Output):
    case: Case
    trace: list[StepRun] = []
    branches: list[str] = []
    failed_at: str | None = None
    """The hand-off at which a workflow stopped: a step's id, or `returns`."""


class Runs(Record):
    runner: str
    provider: str
    effort: str | None = None
    max_tokens: int | None = None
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


class CriterionResult(BaseModel):
    criterion: str
    met: bool
    critique: str


class InventedFact(BaseModel):
    critique: str
    quote: str | None
    """Only if the output really holds it."""


class CaseScores(BaseModel):
    scores: dict[str, Score]
    checks: list[CheckResult] = []
    criteria: list[CriterionResult] = []
    invented: InventedFact | None = None
    broken_at: str | None = None
    """The first hand-off at which a fact was dropped, changed or invented."""
    quote: str | None = None
    """That fact, if the trace really holds it."""

    @property
    def sound(self) -> bool:
        """It passes every check, meets every criterion and invents nothing."""
        return status_of(self.checks) == "passed" and all(each.met for each in self.criteria) and not self.invented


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
    erased_cases: int = Field(default=0, exclude_if=lambda count: not count)
    """Those that held users' words, and have been erased or have expired since."""

    @property
    def models(self) -> dict[str, str | None]:
        return {"author": self.author, "runner": self.runs.runner, "judge": self.judgement.judge}

    @property
    def small_model(self) -> bool:
        return self.judgement.provider == "local"


class GradedRun(BaseModel):
    run: CaseRun
    scores: CaseScores
    score: float
    faults: list[str]
    """What the gate holds against it."""


class ComparedCase(BaseModel):
    origin: Literal["draft", "live"]
    """Whose case it is, and so whose checks and criteria apply."""
    number: int
    """Its place among that one's cases, from 1."""
    live: GradedRun
    draft: GradedRun
    change: Literal["broken", "fixed", "worse", "better", "same"]
    broken: list[str] = []
    """The draft's faults that the live version does not have."""

    @property
    def case(self) -> Case:
        return self.draft.run.case


class ChangedFact(BaseModel):
    """Quotes from the two prompts."""

    live: str
    draft: str


class LiveComparison(Record):
    version: int
    """The live one."""
    cases: list[ComparedCase]
    paired: Paired
    """`before` is the share of cases on which the live version is the worse one, and `after` the draft."""
    changed_facts: list[ChangedFact] = []
    reasons: list[str] = []
    """Why the draft may not replace it; empty when it may."""
