"""How a stage reaches its model."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from assay.files.text import prompt_file
from assay.llm.calls import Request
from assay.llm.gateway import Session
from assay.parallel import in_order
from assay.settings import Effort, Role, Settings

Value = TypeVar("Value")
Result = TypeVar("Result")


def prompt(name: str) -> str:
    return prompt_file("assay.factory", name)


@dataclass(frozen=True)
class Work:
    session: Session
    workers: int = 1
    """How many calls this item may have in flight."""
    sample: int | str = 0
    runner_model: str | None = None
    runner_effort: Effort | None = None
    stores_replies: bool = True
    """Off for a user's own input, which is neither kept nor answered from storage."""

    @property
    def settings(self) -> Settings:
        return self.session.gateway.settings

    def model(self, role: Role) -> str:
        return (self.runner_model if role == "runner" else None) or self.settings.model_for(role)

    def request(self, role: Role, **parts: Any) -> Request:
        effort = self.runner_effort if role == "runner" else None
        return Request(role=role, model=self.model(role), effort=effort, sample=self.sample, **parts)

    def each(self, function: Callable[[Value], Result], values: Iterable[Value]) -> list[Result]:
        return in_order(function, values, self.workers)
