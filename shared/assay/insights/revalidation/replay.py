"""One sample: the new turn under a configuration, and the judge's word on it. No tool is ever run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from assay.conversations.judging.rendering import cut, message_text
from assay.conversations.models import Message, ToolCall
from assay.files.text import fence, prompt_file
from assay.insights.revalidation.cases import StoredCase
from assay.insights.revalidation.results import Replay
from assay.insights.revalidation.turns import tools, turns
from assay.llm.calls import STOP_REASONS, Reply, Request
from assay.llm.errors import Overflow, Unusable
from assay.llm.gateway import Session
from assay.settings import Effort, Settings

_CONTEXT_CHARS = 24_000

Agent = Callable[[StoredCase, Request], Reply]


@dataclass(frozen=True)
class Configuration:
    model: str
    prompt: str | None
    """None is the prompt that each case recorded."""
    effort: Effort | None


class _TurnGrade(BaseModel):
    critique: str = Field(description="One sentence on the new turn")
    outcome: Literal["pass", "fail", "unclear"]
    quality_issue: bool
    dissatisfaction_risk: bool


def turn_request(stored: StoredCase, configuration: Configuration, sample: str) -> Request:
    case, history = stored.case, turns(stored.case.messages)
    return Request(
        role="runner",
        system=(case.system_prompt or "") if configuration.prompt is None else configuration.prompt,
        history=history,
        tools=tools(case.tools, history),
        model=configuration.model,
        effort=configuration.effort,
        max_tokens=16_000,
        sample=sample,
        scope=f"{stored.folder}/replies",
    )


def judge_request(settings: Settings, stored: StoredCase, turn: str) -> Request:
    """The judge is blind: nothing here says which model, prompt or effort wrote the turn."""
    case, tool_chars = stored.case, settings.conversations.tool_output_chars
    room = min(_CONTEXT_CHARS, settings.context)
    blocks = [fence(each.role, cut(message_text(each, tool_chars), room // 3)) for each in case.messages]
    # The opening request and the latest messages are what a long conversation cannot do without.
    opening = next(at for at, each in enumerate(case.messages) if each.role == "user")
    start, used = len(blocks), 0
    while start and (used := used + len(blocks[start - 1])) <= room:
        start -= 1
    parts = [blocks[opening]] if opening < start else []
    parts += ["(Earlier messages are left out.)"] if start else []
    parts += blocks[start:]
    if case.kind == "complaint":
        parts.append(fence("complaint", f"{case.summary}\nEvidence: {case.quote}"))
    else:
        accepted = cut(message_text(case.original, tool_chars), room // 3)
        parts.append(fence("confirmed success", f"Accepted turn: {accepted}\nThe user said: {case.quote}"))
    parts.append(fence("new turn", cut(turn, room)))
    return Request(
        role="judge",
        system=prompt_file(__package__, "judge"),
        user="\n".join(parts),
        max_tokens=4000,
        scope=f"{stored.folder}/replies",
    )


def replay(session: Session, stored: StoredCase, request: Request, agent: Agent | None) -> Replay:
    try:
        reply = agent(stored, request) if agent else session.reply(request)
    except Unusable as error:
        return Replay(critique=str(error), retry=True)
    if reply.stop == "overflow":
        return Replay(critique=STOP_REASONS["overflow"])
    calls = [ToolCall(name=call.name, arguments=call.arguments) for call in reply.tool_calls]
    made = Replay(
        text=message_text(Message(role="assistant", content=reply.text.strip(), tool_calls=calls)),
        critique="",
        answered=True,
        input_tokens=reply.usage.input_tokens,
        output_tokens=reply.usage.output_tokens,
        latency_ms=reply.latency_ms,
        cost_usd=reply.cost_usd,
    )
    # These are the model's doing. Leaving them out would let a model pass by not answering.
    if reply.stop != "complete" or not made.text:
        made.critique = f"No answer: {STOP_REASONS.get(reply.stop, 'the reply is empty')}."
        made.failed = made.quality_issue = made.dissatisfaction_risk = True
        return made
    try:
        form = session.reply_as(judge_request(session.gateway.settings, stored, made.text), _TurnGrade).value
    except Unusable as error:
        made.critique, made.retry = str(error), not isinstance(error, Overflow)
        return made
    made.critique = form.critique
    if form.outcome != "unclear":
        made.failed = form.outcome == "fail"
        made.quality_issue, made.dissatisfaction_risk = form.quality_issue, form.dissatisfaction_risk
    return made
