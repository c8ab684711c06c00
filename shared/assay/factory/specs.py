"""What a team asks the factory for: a recipe or a workflow."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, AliasChoices, BeforeValidator, Field, model_validator

from assay.factory import templates
from assay.factory.fields import Fields, Name, Typed, describe, input_schema
from assay.files.text import did_you_mean
from assay.llm.schema import to_json, violations
from assay.settings import AnyCase

DEPARTMENTS = ("sales", "marketing", "support", "hr", "finance", "operations", "legal", "engineering", "executive")
MAX_CASES = 50
MAX_STEPS = 20
MAX_LOOP = 100

Kind = Literal["recipe", "workflow"]
CaseKind = Literal["typical", "minimal", "long", "ambiguous", "department", "branch"]


def department_name(name: str) -> str:
    name = name.strip().lower()
    if name not in DEPARTMENTS:
        raise ValueError(f"{name!r} is not one of {', '.join(DEPARTMENTS)}{did_you_mean(name, DEPARTMENTS)}")
    return name


def _item_id(text: str) -> str:
    if len(text) > 120 or not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)*", text):
        raise ValueError(
            f"{text[:130]!r} is not an id such as support/ticket-triage: no spaces, 120 characters at most"
        )
    return text.lower()


ItemId = Annotated[str, AfterValidator(_item_id)]
Department = Annotated[str, AfterValidator(department_name)]
Text = Annotated[str, Field(min_length=1, max_length=10_000)]
Expression = Annotated[str, Field(min_length=1, max_length=500)]


class Case(Typed):
    model_config = {"str_strip_whitespace": False}

    kind: Annotated[CaseKind, AnyCase] = "typical"
    input: dict[str, Any]

    @model_validator(mode="after")
    def _blank_is_absent(self) -> Self:
        self.input = {name: value for name, value in self.input.items() if value is not None}
        return self


class Step(Typed):
    id: Name
    recipe: ItemId
    inputs: dict[str, Expression] = Field(default={}, alias="with")
    when: Expression | None = None
    otherwise: Name | None = None
    """The step runs when that earlier step's condition was false."""
    for_each: Expression | None = None
    max_items: int | None = Field(default=None, ge=1, le=MAX_LOOP)


class _Spec(Typed):
    id: ItemId
    title: Text
    department: Department
    description: Text
    inputs: Fields
    outputs: Fields
    criteria: Annotated[list[Text], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)] = (
        Field(min_length=1, max_length=30)
    )
    cases: list[Case] = Field(default=[], max_length=MAX_CASES)
    starter: bool = False
    """It belongs to its department's starter pack."""

    @model_validator(mode="after")
    def _cases_fit_the_inputs(self) -> Self:
        seen: list[dict[str, Any]] = []
        for number, case in enumerate(self.cases):
            try:
                to_json(case.input).encode()
            except (TypeError, ValueError):
                raise ValueError(f"cases[{number}].input: holds a value that JSON cannot") from None
            if faults := violations(case.input, input_schema(self.inputs)):
                raise ValueError(f"cases[{number}].input: {faults[0]}")
            if case.input in seen:
                raise ValueError(f"cases[{number}]: repeats cases[{seen.index(case.input)}]")
            seen.append(case.input)
        return self

    def task(self) -> str:
        """The job and its criteria, for a prompt."""
        criteria = "\n".join(f"- {criterion}" for criterion in self.criteria)
        return f"{self.title} ({self.department}): {self.description}\nCriteria:\n{criteria}"

    def brief(self) -> str:
        """The task with its fields."""
        return f"{self.task()}\nInputs:\n{describe(self.inputs)}\nOutputs:\n{describe(self.outputs)}"


class RecipeSpec(_Spec):
    kind: Literal["recipe"] = "recipe"
    template: str | None = Field(default=None, min_length=1, max_length=1_000_000)

    @model_validator(mode="after")
    def _template_fits_the_inputs(self) -> Self:
        if self.template and (faults := templates.mismatches(self.template, self.inputs)):
            raise ValueError(f"template: {'; '.join(faults)}")
        return self


class WorkflowSpec(_Spec):
    kind: Literal["workflow"] = "workflow"
    description: Text = Field(validation_alias=AliasChoices("description", "goal"))
    recipes: list[ItemId] = Field(min_length=1, max_length=MAX_STEPS)
    steps: list[Step] = Field(default=[], max_length=MAX_STEPS)
    returns: dict[str, Expression] = {}

    @model_validator(mode="after")
    def _steps_come_with_returns(self) -> Self:
        if self.returns and not self.steps:
            raise ValueError("returns: needs steps; leave both out to have them written")
        return self

    @property
    def needed_recipes(self) -> list[str]:
        return list(dict.fromkeys([step.recipe for step in self.steps] or self.recipes))


Spec = RecipeSpec | WorkflowSpec
