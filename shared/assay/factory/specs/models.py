"""What a team asks the factory for: a recipe or a workflow."""

import re
from collections.abc import Container, Iterable
from operator import not_
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, AliasChoices, BeforeValidator, Field, model_validator

from assay.conversations.judging.rubric import Rubric
from assay.conversations.judging.standard import MAX_POLICY_BYTES
from assay.core.fields import Fields, Name, OptionalFields, SpecField, Typed, describe
from assay.evaluation.cases import MAX_CASES, Case, Check
from assay.evaluation.checks.conversation import conversation_check, judged_whole
from assay.evaluation.checks.criteria import SCORES
from assay.factory.specs import templates
from assay.factory.specs.chat import PromptMessage, PromptText, SystemText, ToolDefinition, prompt_of
from assay.settings import AnyCase, Effort, Settings
from assay.settings.factory import GateSettings

MAX_STEPS = 20
MAX_LOOP = 100


def department_name(name: str) -> str:
    name = " ".join(name.lower().split())
    if not re.fullmatch(r"\w[\w &.-]{0,119}", name):
        raise ValueError(f"{name[:130]!r} is not a name such as support or customer-care")
    return name


def _item_id(text: str) -> str:
    if len(text) > 120 or not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)*", text):
        raise ValueError(
            f"{text[:130]!r} is not an id such as support/ticket-triage: no spaces, 120 characters at most"
        )
    return text.lower()


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | dict) else value


ItemId = Annotated[str, AfterValidator(_item_id)]
Department = Annotated[str, AfterValidator(department_name)]
Text = Annotated[str, Field(min_length=1, max_length=10_000)]
Expression = Annotated[str, Field(min_length=1, max_length=500)]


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
    title: Text = ""
    department: Department = ""
    description: Text = ""
    inputs: OptionalFields = []
    outputs: OptionalFields = []
    criteria: Annotated[list[Text], BeforeValidator(_as_list)] = Field(default=[], max_length=30)
    checks: Annotated[list[Check], BeforeValidator(_as_list)] = Field(default=[], max_length=200)
    """For every case."""
    cases: list[Case] = Field(default=[], max_length=MAX_CASES)
    model: str | None = Field(default=None, min_length=1, exclude_if=not_)
    effort: Annotated[Effort, AnyCase] | None = Field(default=None, exclude_if=not_)
    """These two are in place of the runner's."""
    starter: bool = False
    """It belongs to its department's starter pack."""

    @model_validator(mode="after")
    def _named_after_its_id(self) -> Self:
        folder, slash, _ = self.id.partition("/")
        self.title = self.title or self.id
        self.department = self.department or (folder if slash else "general")
        return self

    @property
    def is_chat(self) -> bool:
        """The author writes no conversations, so such a prompt is tested on its own cases, and as it is."""
        return False

    def without_users(self) -> Self:
        return self.model_copy(update={"cases": [case for case in self.cases if not case.source]})

    def with_checks(self, case: Case) -> Case:
        return case.model_copy(update={"checks": [*self.checks, *case.checks]}) if self.checks else case

    def all_checks(self) -> list[Check]:
        return [*self.checks, *(check for case in self.cases for check in case.checks)]

    def scoring_checks(self, gate: GateSettings) -> list[Check]:
        """What the gate asks the judge of every case, and `assay test` of a spec that has criteria."""
        config = {"task": self.job(), "weights": gate.weights.model_dump(include={*SCORES})}
        return [Check(type="criteria", value=self.criteria, threshold=gate.min_case, config=config)]

    def to_grade(self, cases: Iterable[Case], gate: GateSettings, *, at_gate: bool = False) -> list[Case]:
        """Each case with all of its checks, so that every command holds it to the same."""
        scoring = self.scoring_checks(gate) if self.criteria or at_gate else []
        # Production's standard settles a conversation's result. Unless there are criteria, the gate adds only scores.
        advisory = scoring if self.criteria else [check.model_copy(update={"weight": 0}) for check in scoring]
        whole = conversation_check(getattr(self, "policy", None), getattr(self, "rubric", None))

        def graded(case: Case) -> Case:
            checks = [*self.checks, *case.checks, *(advisory if case.recorded or case.user else scoring)]
            return judged_whole(case.model_copy(update={"checks": checks}), whole)

        return [graded(case) if self.checks or scoring or case.user else case for case in cases]

    def runner_model(self, settings: Settings) -> str | None:
        """A hosted model's name is none that the local provider could fetch."""
        return None if settings.provider_for("runner") == "local" else self.model

    def standard(self) -> dict[str, Any]:
        """The policy and the rubric, as a version takes them."""
        return self.model_dump(include={"policy", "rubric"})

    def job(self) -> str:
        return f"{self.title} ({self.department}): {self.description}"

    def task(self) -> str:
        """The job and its criteria, for a prompt."""
        criteria = "\n".join(f"- {criterion}" for criterion in self.criteria)
        return f"{self.job()}\nCriteria:\n{criteria}" if criteria else self.job()

    def brief(self) -> str:
        """The task with its fields."""
        return f"{self.task()}\nInputs:\n{describe(self.inputs)}\nOutputs:\n{describe(self.outputs)}"


class RecipeSpec(_Spec):
    kind: Literal["recipe"] = "recipe"
    system: SystemText | None = None
    messages: list[PromptMessage] = Field(default=[], max_length=200)
    """Once read, the turns between `system` and `template`."""
    template: PromptText | None = None
    tools: list[ToolDefinition] = Field(default=[], max_length=128)
    max_tokens: int | None = Field(default=None, ge=1, exclude_if=not_)
    policy: Annotated[PromptText, Field(max_length=MAX_POLICY_BYTES)] | None = Field(default=None, exclude_if=not_)
    rubric: Rubric | None = Field(default=None, exclude_if=not_)
    """These two judge the conversations that name this prompt."""
    complaint: Text | None = Field(default=None, exclude_if=not_)
    """One of a diagnosis. `assay test` adds its flagged turns to the cases."""

    @property
    def is_supplied(self) -> bool:
        """The team wrote it: a template, or a chat prompt, which has none."""
        return bool(self.template or self.system or any(case.messages for case in self.cases))

    @property
    def is_chat(self) -> bool:
        return self.is_supplied and not self.template

    @property
    def text(self) -> str:
        """The team's own prompt; empty if the author is to write one."""
        return prompt_of(self.system, self.messages, self.template, self.tools).text if self.is_supplied else ""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if len({tool.name for tool in self.tools}) < len(self.tools):
            raise ValueError("tools: two have the same name")
        self._split_messages()
        if self.template:
            self.system = self.system and self.system.strip()
        if self.is_supplied:
            self.description = self.description or "Do what the prompt asks."
            if self.template or self.inputs or "inputs" not in self.model_fields_set:
                self._fit_inputs(self.template or "")
        elif not self.description or not self.inputs:
            missing = "inputs" if self.description else "description"
            raise ValueError(f"{missing}: missing. To test a prompt that you already have, give it as `template`")
        return self

    def _split_messages(self) -> None:
        """A message list may hold the whole prompt, as an API takes it."""
        if self.messages and self.messages[0].role == "system" and not self.system:
            self.system, self.messages = self.messages[0].content, self.messages[1:]
        if any(message.role == "system" for message in self.messages):
            raise ValueError("messages: a prompt has one system prompt, as `system` or as the first message")
        takes_no_input = "inputs" in self.model_fields_set and not self.inputs
        if self.messages and not (self.template or takes_no_input or any(case.messages for case in self.cases)):
            if self.messages[-1].role != "user":
                raise ValueError("messages: the last one must be the user's, since the model writes the reply")
            self.template, self.messages = self.messages[-1].content, self.messages[:-1]

    def _fit_inputs(self, template: str) -> None:
        if not self.inputs:
            self.system = self.system and templates.without_spaces(self.system)
            template = templates.without_spaces(template)
            self.template = template or None
            for message in self.messages:
                message.content = templates.without_spaces(message.content)
        text = prompt_of(self.system, self.messages, template).text
        if not self.inputs and (misspelt := templates.misspelt_placeholder(text)):
            raise ValueError(
                f"template: {misspelt} would not be filled in. Name a placeholder with letters, digits and _, "
                "or list `inputs` if this is meant as text"
            )
        self.inputs = self.inputs or [SpecField(name=name) for name in templates.placeholders(text)]
        if not bool(template) <= len(self.inputs) <= 100:
            raise ValueError("template: needs from 1 to 100 placeholders, such as {{question}}, for the cases to fill")
        if faults := templates.mismatches(text, self.inputs):
            raise ValueError(f"template: {'; '.join(faults)}")


class WorkflowSpec(_Spec):
    kind: Literal["workflow"] = "workflow"
    description: Text = Field(validation_alias=AliasChoices("description", "goal"))
    inputs: Fields
    outputs: Fields
    recipes: list[ItemId] = Field(min_length=1, max_length=MAX_STEPS)
    steps: list[Step] = Field(default=[], max_length=MAX_STEPS)
    returns: dict[str, Expression] = {}

    @model_validator(mode="after")
    def _steps_come_with_returns(self) -> Self:
        if self.returns and not self.steps:
            raise ValueError("returns: needs steps; leave both out to have them written")
        return self

    def scoring_checks(self, gate: GateSettings) -> list[Check]:
        hand_offs = Check(type="hand-offs", threshold=gate.min_case, config={"task": self.task()})
        return [*super().scoring_checks(gate), hand_offs]

    @property
    def is_supplied(self) -> bool:
        return bool(self.steps)

    @property
    def needed_recipes(self) -> list[str]:
        return list(dict.fromkeys([step.recipe for step in self.steps] or self.recipes))

    def why_blocked(self, promoted: Container[str]) -> str | None:
        absent = [name for name in self.needed_recipes if name not in promoted]
        return f"it needs recipes that are not promoted: {', '.join(absent)}" if absent else None


Spec = RecipeSpec | WorkflowSpec
