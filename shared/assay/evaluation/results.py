"""What a target made of a case, and what the checks said of it."""

from dataclasses import dataclass, field
from typing import Generic, Literal, Self, TypeVar

from pydantic import BaseModel, Field

from assay.core.messages import ToolCall
from assay.llm.calls import STOP_REASONS, Reply
from assay.llm.errors import Unusable
from assay.llm.schema import to_json

Status = Literal["passed", "failed", "error"]


class Output(BaseModel):
    text: str = ""
    tool_calls: list[ToolCall] = Field(default=[], exclude_if=lambda calls: not calls)
    failure: str | None = None
    """Why it is no answer, such as a refusal. That is the target's doing, so it fails the case."""
    input_tokens: int = 0
    output_tokens: int = 0
    latency_ms: int | None = 0
    cost_usd: float | None = 0
    """None when it is not known, like the latency."""

    @classmethod
    def of(cls, reply: Reply, **fields: object) -> Self:
        """`fields` are a subclass's own."""
        return cls.model_validate(
            {
                "text": reply.text,
                "tool_calls": reply.tool_calls,
                "failure": STOP_REASONS.get(reply.stop),
                "input_tokens": reply.usage.input_tokens,
                "output_tokens": reply.usage.output_tokens,
                "latency_ms": reply.latency_ms,
                "cost_usd": reply.cost_usd,
                **fields,
            }
        )


def reply_text(text: str, tool_calls: list[ToolCall]) -> str:
    calls = [f"[calls {call.name}] {to_json(call.arguments)}" for call in tool_calls]
    return "\n".join(filter(None, [text, *calls]))


class CheckResult(BaseModel, frozen=True):
    type: str
    status: Status
    reason: str = ""
    retry: bool = Field(default=False, exclude_if=lambda retry: not retry)
    """Another run may cure this error."""
    in_set: bool = Field(default=False, exclude_if=lambda in_set: not in_set)
    """It is a member of an `assert-set`, whose own result follows and is the one that counts."""


def status_of(checks: list[CheckResult]) -> Status:
    """One failed check settles it, whatever the others would have said."""
    statuses = {check.status for check in checks if not check.in_set}
    return "failed" if "failed" in statuses else "error" if "error" in statuses else "passed"


SomeCase = TypeVar("SomeCase")
SomeOutput = TypeVar("SomeOutput", bound=Output)


@dataclass(frozen=True)
class Result(Generic[SomeOutput]):
    """One sample of one case on one target, each given by its position."""

    target: int
    case: int
    sample: int
    output: SomeOutput | None = None
    checks: list[CheckResult] = field(default_factory=list)
    error: Unusable | None = None
    """Why there is no output, or why it could not be graded."""

    @property
    def status(self) -> Status:
        return "error" if self.error else status_of(self.checks)
