"""How a stage reaches its model."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, TypeVar

from pydantic import BaseModel

from assay.core.prompts import Prompt
from assay.evaluation.targets import PromptTarget
from assay.factory.run.parts import Parts
from assay.factory.specs.models import Spec
from assay.files.text import prompt_file
from assay.llm.calls import Request
from assay.llm.gateway import Session
from assay.parallel import in_order
from assay.settings import Effort, Role, Settings

Value = TypeVar("Value")
Returned = TypeVar("Returned")
Made = TypeVar("Made", bound=BaseModel)


def prompt(name: str) -> str:
    return prompt_file("assay.factory", name)


def runner_of(settings: Settings, effort: Effort | None = None, generation: int | str = 0) -> PromptTarget:
    """How the runner is asked. `asking` gives it a prompt."""
    return PromptTarget(Prompt(effort=effort, max_tokens=settings.factory.output_tokens), generation=generation)


@dataclass(frozen=True)
class ModelAccess:
    session: Session
    workers: int = 1
    """How many calls this item may have in flight."""
    sample: int | str = 0
    runner_model: str | None = None
    runner_effort: Effort | None = None
    parts: Parts | None = None
    """Where a large set of cases is split among Lambdas."""

    @property
    def settings(self) -> Settings:
        return self.session.gateway.settings

    def for_spec(self, spec: Spec) -> Self:
        """With the runner that it names."""
        return replace(self, runner_model=spec.runner_model(self.settings), runner_effort=spec.effort)

    def model(self, role: Role) -> str:
        return (self.runner_model if role == "runner" else None) or self.settings.model_for(role)

    @property
    def runner(self) -> PromptTarget:
        return runner_of(self.settings, self.runner_effort, self.sample).on(self.runner_model)

    def request(self, role: Literal["author", "judge"], **parts: Any) -> Request:
        return Request(role=role, sample=self.sample, **parts)

    def each(self, function: Callable[[Value], Returned], values: Iterable[Value]) -> list[Returned]:
        return in_order(function, values, self.workers)

    def over(
        self, model: type[Made], make: Callable[[Sequence[Value]], list[Made]], values: Sequence[Value]
    ) -> list[Made]:
        """`make(values)`, for a stage's one pass over its cases."""
        return self.parts.collect(model, make, values) if self.parts else make(values)
