"""One sample: the new turn under a configuration, and the judge's word on it. No tool is ever run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from assay.conversations.judging.rendering import message_text
from assay.core.messages import Message, ToolCall
from assay.evaluation.agent import CommandAgent
from assay.evaluation.regression_files import TURN_TOKENS
from assay.evaluation.results import CheckResult, Output, Result
from assay.files.text import clip, fence, prompt_file
from assay.insights.revalidation.cases import StoredCase
from assay.insights.revalidation.identity import replay_context
from assay.insights.revalidation.results import Replay
from assay.insights.revalidation.turns import turns
from assay.llm import prices
from assay.llm.calls import STOP_REASONS, PlannedCall, Request
from assay.llm.errors import Overflow
from assay.llm.gateway import Session, schema_of
from assay.settings import Effort, split_model

_CONTEXT_CHARS = 60_000
_GRADE_TOKENS = 300
_FLAGS = ("failed", "quality_issue", "dissatisfaction_risk")


@dataclass(frozen=True)
class Configuration:
    model: str
    prompt: str | None
    """None is the prompt that each case recorded."""
    effort: Effort | None


@dataclass(frozen=True)
class ReplayTarget:
    configuration: Configuration
    seed: int
    agent: CommandAgent | None = None

    def request(self, stored: StoredCase, sample: int) -> Request:
        prompt, (provider, model) = self.configuration.prompt, split_model(self.configuration.model)
        return Request(
            role="runner",
            system=(stored.case.system_prompt or "") if prompt is None else prompt,
            history=turns(stored.case.messages),
            tools=stored.tools,
            provider=provider,
            model=model,
            effort=self.configuration.effort,
            max_tokens=TURN_TOKENS,
            sample=f"{self.seed}-{sample}",
            scope=f"{stored.folder}/replies",
        )

    def run(self, session: Session, stored: StoredCase, sample: int) -> Output:
        request = self.request(stored, sample)
        reply = self.agent.reply(request, replay_context(stored.case)) if self.agent else session.reply(request)
        if reply.stop == "overflow":  # The recorded conversation is too long, which says nothing of the prompt.
            raise Overflow(STOP_REASONS["overflow"])
        return Output.of(reply)

    def calls(self, stored: StoredCase, sample: int) -> list[Request]:
        return [] if self.agent else [self.request(stored, sample)]


class _TurnGrade(BaseModel):
    critique: str = Field(description="One or two sentences on the new turn")
    outcome: Literal["pass", "fail", "unclear"]
    quality_issue: bool
    dissatisfaction_risk: bool


@dataclass(frozen=True)
class ReplayJudge:
    """It is blind: nothing that it is told says which model, prompt or effort wrote the turn."""

    session: Session
    standards: Mapping[str, str]
    """By case id: the rubric, what is major, and the policy."""

    def grade(self, stored: StoredCase, output: Output) -> list[CheckResult]:
        """A result for each of `_FLAGS`."""
        # Leaving these out would let a model pass by not answering.
        if output.failure or not _turn_text(output):
            reason = f"No answer: {output.failure or 'the reply is empty'}."
            return [CheckResult(type=name, status="failed", reason=reason) for name in _FLAGS]
        grade = self.session.reply_as(self._request(stored, _turn_text(output)), _TurnGrade).value
        if grade.outcome == "unclear" and not grade.quality_issue:
            return [CheckResult(type=name, status="error", reason=grade.critique) for name in _FLAGS]
        raised = (grade.outcome == "fail" or grade.quality_issue, grade.quality_issue, grade.dissatisfaction_risk)
        return [
            CheckResult(type=name, status="failed" if flag else "passed", reason=grade.critique)
            for name, flag in zip(_FLAGS, raised, strict=True)
        ]

    def planned_calls(self, stored: StoredCase, output: Output | None) -> Iterator[Request | PlannedCall]:
        if output is None:
            like = self._request(stored, message_text(stored.case.original))
            tokens = prices.tokens(like.system + like.user)
            yield PlannedCall(role="judge", input_tokens=tokens, output_tokens=_GRADE_TOKENS)
        elif not output.failure and _turn_text(output):
            yield self._request(stored, _turn_text(output))

    def _request(self, stored: StoredCase, turn: str) -> Request:
        case = stored.case
        room = min(_CONTEXT_CHARS, self.session.gateway.settings.context_for("judge"))
        parts = [fence("tools", ", ".join(tool.name for tool in stored.tools) or "(none is recorded)")]
        parts += _conversation(case.messages, room)
        if case.kind == "complaint":
            parts.append(fence("complaint", f"{case.summary}\nEvidence: {case.quote}"))
        elif case.kind == "clean":
            parts.append(fence("recorded turn", clip(message_text(case.original), room // 3)))
        else:
            accepted = clip(message_text(case.original), room // 3)
            parts.append(fence("confirmed success", f"Accepted turn: {accepted}\nThe user said: {case.quote}"))
        parts.append(fence("new turn", clip(turn, room)))
        prompts = [prompt_file(__package__, name) for name in ("judge", "clean") if name in ("judge", case.kind)]
        return Request(
            role="judge",
            system="\n\n".join([*prompts, self.standards[stored.ref.id]]),
            user="\n".join(parts),
            schema=schema_of(_TurnGrade),
            max_tokens=4000,
            scope=f"{stored.folder}/replies",
        )


def _conversation(messages: list[Message], room: int) -> list[str]:
    """Whole if it fits. The opening request and the latest messages are what a long one cannot do without."""
    texts = [message_text(message) for message in messages]
    if sum(map(len, texts)) > room:
        texts = [clip(text, room // 10) for text in texts[:-1]] + [clip(texts[-1], room // 3)]
    start, used = len(texts), 0
    while start and used + len(texts[start - 1]) <= room:
        start -= 1
        used += len(texts[start])
    blocks = [fence(message.role, text) for message, text in zip(messages, texts, strict=True)]
    if start == 0:
        return blocks
    opening = next(at for at, message in enumerate(messages) if message.role == "user")
    kept = [blocks[opening]] if opening < start else []
    return [*kept, "(Earlier messages are left out.)", *blocks[start:]]


def _turn_text(output: Output) -> str:
    calls = [ToolCall(name=call.name, arguments=call.arguments) for call in output.tool_calls]
    return message_text(Message(role="assistant", content=output.text.strip(), tool_calls=calls))


def as_replay(result: Result[Output]) -> Replay:
    """The form in which a sample is stored."""
    replay = Replay(critique=str(result.error or result.checks[0].reason))
    replay.retry = result.error is not None and not isinstance(result.error, Overflow)
    if output := result.output:
        replay.text, replay.answered = _turn_text(output), True
        replay.input_tokens, replay.output_tokens = output.input_tokens, output.output_tokens
        replay.latency_ms, replay.cost_usd = output.latency_ms or 0, output.cost_usd
    if result.status != "error":
        failed = [check.status == "failed" for check in result.checks]
        replay.failed, replay.quality_issue, replay.dissatisfaction_risk = failed
    return replay
