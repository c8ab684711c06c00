"""What the stages make. Each result is stored once, under a key made from all that determined it."""

from dataclasses import replace
from operator import not_
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field

from assay.core.fields import SpecField, input_schema, output_schema
from assay.core.prompts import Prompt, Schema, Tool
from assay.evaluation.cases import Case
from assay.evaluation.checks import criteria, hand_offs
from assay.evaluation.results import Output, SampleResult
from assay.evaluation.runs import CompleteRun
from assay.evaluation.targets import TURN_TOKENS
from assay.factory.specs.chat import PromptMessage, prompt_of
from assay.factory.specs.models import Step
from assay.records import Record

RECIPE_DIMENSIONS = ("schema", *criteria.SCORES, "consistency")
WORKFLOW_DIMENSIONS = (*RECIPE_DIMENSIONS, *hand_offs.SCORES)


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
    max_tokens: int | None = Field(default=None, exclude_if=not_)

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


class ModelUsed(BaseModel):
    model: str
    provider: str
    effort: str | None = None
    max_tokens: int | None = None


class _Executed(Record):
    runner: ModelUsed
    cases: list[Case]
    """Without the checks that the spec has for all of them."""
    fresh_from: int | None = None
    coverage: dict[str, bool] = {}
    """For a workflow, whether a case took each branch."""

    @property
    def missed(self) -> list[str]:
        return [branch for branch, taken in self.coverage.items() if not taken]


class Outputs(_Executed):
    outputs: list[Output]
    """One for each case."""


class Score(BaseModel):
    score: int
    critique: str


class GateDecision(BaseModel):
    overall: float
    scores: dict[str, float]
    reasons: list[str]
    """Why the gate is not passed; empty when it is."""

    @property
    def passed(self) -> bool:
        return not self.reasons


class Trial(CompleteRun, _Executed):
    """One round at the gate: a run with one target, and what the gate made of it."""

    round: int = 0
    body: Body
    author: str | None = None
    judge: ModelUsed
    consistency: Score
    """The one score that is of all the outputs together."""
    gate: dict[str, Any] = {}
    """The limits and weights behind its results and its decision."""
    decision: GateDecision

    @property
    def models(self) -> dict[str, str | None]:
        return {"author": self.author, "runner": self.runner.model, "judge": self.judge.model}

    @property
    def small_model(self) -> bool:
        return self.judge.provider == "local"

    @property
    def graded(self) -> list[tuple[Case, SampleResult]]:
        """The cases that have not been erased, each with its result."""
        return [(self.cases[result.case], result) for result in self.results]

    @property
    def erased_cases(self) -> int:
        return len(self.cases) - len(self.results)

    def without_users(self) -> Self:
        """Its scores and its decision stay those of all the cases."""
        lasting, unexplained = super().without_users(), Score(score=self.consistency.score, critique="")
        return self if lasting is self else lasting.model_copy(update={"consistency": unexplained})


class ChangedFact(BaseModel):
    """Quotes from the two prompts."""

    live: str
    draft: str


class LiveComparison(CompleteRun, Record):
    """A run of two targets, the live version and then the draft, on the draft's cases and then the live version's."""

    version: int
    """The live one."""
    inherited: dict[int, int]
    """For each case that only the live version has, from its position here to its number there."""
    changed_facts: list[ChangedFact] = []
    reasons: list[str] = []
    """Why the draft may not replace it; empty when it may."""

    @property
    def sides(self) -> list[tuple[SampleResult, SampleResult]]:
        """Of each case that has not been erased, the live version's result and the draft's."""
        live, draft = ([result for result in self.results if result.target == target] for target in (0, 1))
        return list(zip(live, draft, strict=True))
