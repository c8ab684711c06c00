"""What a target made of a case, and what the checks said of it."""

from collections.abc import Iterator
from operator import not_
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

from assay.core.messages import Message, ToolCall
from assay.core.prompts import as_text
from assay.llm.calls import STOP_REASONS, Reply
from assay.llm.schema import to_json

Status = Literal["passed", "failed", "error"]
SimulatorFault = Literal["swapped roles", "stopped at a confirmation", "invented a fact", "said nothing"]
RETURNS = "returns"
"""Names the last hand-off of a workflow, from its steps to its result."""


class StepRun(BaseModel):
    step: str
    item: int | None = None
    """Its place in a loop."""
    input: dict[str, Any]
    output: Any = None


class WorkflowTrace(BaseModel):
    steps: list[StepRun] = []
    branches: list[str] = []
    failed_at: str | None = None
    """The hand-off at which it stopped: a step's id, or `returns`."""


class Output(BaseModel):
    """The transcript that a target added to a case. `text` and `tool_calls` are its last message."""

    earlier: list[Message] = Field(default_factory=list, exclude_if=not_)
    text: str = ""
    tool_calls: list[ToolCall] = Field(default_factory=list, exclude_if=not_)
    output: Any = None
    """The parsed reply, or free text as it came; None when there was none."""
    violations: list[str] = Field(default_factory=list)
    """How it breaks the prompt's output schema."""
    failure: str | None = None
    """Why it is no answer, such as a refusal. That is the target's doing, so it fails the case."""
    input_tokens: int = 0
    output_tokens: int = 0
    latency_ms: int | None = 0
    cost_usd: float | None = 0
    """None when it is not known, like the latency."""
    simulator_faults: list[SimulatorFault] = Field(default=[], exclude_if=not_)
    """Why turns of a played user were thrown away and asked for again."""
    state: Any = Field(default=None, exclude_if=lambda state: state is None)
    """What the team's own tools held at the end."""
    trace: WorkflowTrace | None = Field(default=None, exclude_if=not_)
    session_id: str = Field(default="", exclude=True)
    """What an HTTP service wants back with the next turn, which finds it as the input `sessionId`."""

    @property
    def messages(self) -> list[Message]:
        return [*self.earlier, Message(role="assistant", content=self.text, tool_calls=self.tool_calls)]

    @property
    def all_calls(self) -> list[ToolCall]:
        return [*(call for message in self.earlier for call in message.tool_calls), *self.tool_calls]

    @property
    def valid(self) -> bool:
        return self.failure is None and not self.violations

    @property
    def answer(self) -> str:
        """The output and any tool calls, as a judge or a person reads them."""
        if self.earlier:
            return transcript(self.messages)
        said = self.text if self.output is None else as_text(self.output)
        calls = [f"[calls {call.name} with {to_json(call.arguments)}]" for call in self.tool_calls]
        return "\n".join(filter(None, [said, *calls]))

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


def transcript(messages: list[Message]) -> str:
    """Each message is one line of JSON, so no text can pass for another speaker's."""
    hidden: Any = {"tool_call_id": True, "source": True, "tool_calls": {"__all__": {"id"}}}
    return "\n".join(each.model_dump_json(exclude_defaults=True, exclude=hidden) for each in messages)


def reply_text(text: str, tool_calls: list[ToolCall]) -> str:
    calls = [f"[calls {call.name}] {to_json(call.arguments)}" for call in tool_calls]
    return "\n".join(filter(None, [text, *calls]))


class CheckResult(BaseModel, frozen=True):
    type: str
    status: Status
    reason: str = ""
    retry: bool = Field(default=False, exclude_if=not_)
    """Another run may cure this error."""
    in_set: bool = Field(default=False, exclude_if=not_)
    """It is a member of an `assert-set` or a part of a ruling, whose own result follows and is the one that counts."""
    about: str = Field(default="", exclude_if=not_)
    """The criterion that it rules on, or the words that it found."""
    score: int | None = Field(default=None, exclude_if=lambda score: score is None)
    """From 0 to 100."""


def status_of(checks: list[CheckResult]) -> Status:
    """One failed check settles it, whatever the others would have said."""
    statuses = {check.status for check in checks if not check.in_set}
    return "failed" if "failed" in statuses else "error" if "error" in statuses else "passed"


class SampleResult(BaseModel):
    """One sample of one case on one target. `target` and `case` are positions in the run's lists, from 0."""

    target: int
    case: int
    sample: int
    status: Status
    output: str = ""
    tool_calls: list[ToolCall] = []
    messages: list[Message] = Field(default_factory=list, exclude_if=not_)
    """The whole transcript, when it has more than that one reply."""
    parsed: Any = Field(default=None, exclude_if=lambda parsed: parsed is None)
    """The output as a value, for a prompt with an output schema."""
    violations: list[str] = Field(default_factory=list, exclude_if=not_)
    failure: str | None = Field(default=None, exclude_if=not_)
    trace: WorkflowTrace | None = Field(default=None, exclude_if=not_)
    checks: list[CheckResult] = []
    score: float | None = Field(default=None, exclude_if=lambda score: score is None)
    """The gate's, from 0 to 100."""
    error: str | None = None
    """Why there is no output."""
    retry: bool = Field(default=False, exclude_if=not_)
    """Another run may cure its error."""
    input_tokens: int = 0
    output_tokens: int = 0
    latency_ms: int | None = None
    cost_usd: float | None = None
    simulator_faults: list[SimulatorFault] = Field(default=[], exclude_if=not_)
    """Why turns of a played user were thrown away. With an `error` too, none of its tries at a turn was usable."""

    @classmethod
    def of(cls, case: int, target: int, sample: int, output: Output, checks: list[CheckResult]) -> Self:
        status = status_of(checks)
        return cls(
            target=target,
            case=case,
            sample=sample,
            status=status,
            output=output.text,
            messages=output.messages if output.earlier else [],
            parsed=None if output.output == output.text else output.output,
            checks=checks,
            retry=status == "error" and all(check.retry for check in checks if check.status == "error"),
            **{name: getattr(output, name) for name in _AS_IN_OUTPUT},
        )

    def as_output(self) -> Output:
        """To be graded again."""
        made = self.output if self.parsed is None and not self.failure else self.parsed
        own = {name: getattr(self, name) for name in _AS_IN_OUTPUT}
        return Output(earlier=self.messages[:-1], text=self.output, output=made, **own)

    @classmethod
    def without_output(cls, case: int, target: int, sample: int, error: str, retry: bool) -> Self:
        return cls(target=target, case=case, sample=sample, status="error", error=error, retry=retry)

    def failed(self, check: str | None = None) -> bool | None:
        """The sample, or its check of that type. None if it met an error. With no answer, it fails every check."""
        if self.status == "error":
            return None
        return next((each.status for each in self.checks if each.type == check), self.status) == "failed"

    def rulings(self) -> Iterator[tuple[CheckResult, list[CheckResult]]]:
        """Each result that counts, with the members or parts that it rests on."""
        start = 0
        for at, check in enumerate(self.checks):
            if not check.in_set:
                yield check, self.checks[start:at]
                start = at + 1

    @property
    def scores(self) -> dict[str, CheckResult]:
        """By dimension, the parts that the judge scored."""
        return {check.type: check for check in self.checks if check.score is not None}

    @property
    def turns(self) -> int:
        """How many messages the user sent in a whole conversation."""
        return sum(message.role == "user" for message in self.messages)

    @property
    def used_invented_data(self) -> bool:
        return any(message.source == "invented" for message in self.messages)

    @property
    def reply(self) -> str:
        """The output with its tool calls."""
        return reply_text(self.output, self.tool_calls)

    @property
    def reasons(self) -> list[str]:
        """Why it did not pass."""
        faults = [f"{c.type}: {c.reason}" for c in self.checks if c.status != "passed" and not c.in_set]
        return [self.error] if self.error else faults

    @property
    def critique(self) -> str:
        """The last word on it, whether it passed or not."""
        return self.error or "".join(check.reason for check in self.checks[-1:])


_AS_IN_OUTPUT = (SampleResult.model_fields.keys() & Output.model_fields.keys()) - {"output"}
