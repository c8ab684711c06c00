"""`turn`: the judge holds a new turn of a recorded conversation to the old one, and to the team's standard.

It is blind: nothing that it is told says which model, prompt or effort wrote the turn.
"""

from typing import Literal

from pydantic import BaseModel, Field

from assay.conversations.judging.rendering import message_text
from assay.core.messages import Message
from assay.evaluation.checks.base import (
    CannotCheck,
    Judge,
    Observation,
    Question,
    Subject,
    judge_prompt,
    part,
    text_value,
)
from assay.files.text import clip, fence
from assay.records import digest

_CONTEXT_CHARS = 60_000


class _TurnGrade(BaseModel):
    critique: str = Field(description="One or two sentences on the new turn")
    outcome: Literal["pass", "fail", "unclear"]
    quality_issue: bool
    dissatisfaction_risk: bool


def question(subject: Subject, judge: Judge) -> Question:
    """The check's value is the standard."""
    case, recorded, standard = subject.case, subject.case.recorded, text_value(subject.value)
    if recorded is None:
        raise CannotCheck("the case has no `recorded` turn; `assay revalidate --export` writes such cases")
    # A recorded prompt may stand in for a policy, but not where prompts are compared: it would favour its own side.
    if not subject.compares_prompts and recorded.policy == digest(subject.prompt.system):
        standard += subject.check.config.get("policy", "")
    room = min(_CONTEXT_CHARS, judge.context)
    tools = ", ".join(tool.name for tool in case.offered(subject.prompt.tools))
    old = clip(message_text(recorded.turn), room // 3)
    before = {
        "complaint": fence("complaint", f"{recorded.summary}\nEvidence: {recorded.quote}"),
        "success": fence("confirmed success", f"Accepted turn: {old}\nThe user said: {recorded.quote}"),
        "clean": fence("recorded turn", old),
    }
    new = message_text(
        Message(role="assistant", content=subject.output.text.strip(), tool_calls=subject.output.tool_calls)
    )
    parts = [fence("tools", tools or "(none is recorded)"), *_conversation(case.messages, room), before[recorded.kind]]
    prompts = [judge_prompt("turn"), *([judge_prompt("turn_clean")] if recorded.kind == "clean" else []), standard]
    return Question("\n\n".join(prompts), "\n".join([*parts, fence("new turn", clip(new, room))]), _TurnGrade, _read)


def _read(grade: _TurnGrade) -> Observation:
    if grade.outcome == "unclear" and not grade.quality_issue:
        raise CannotCheck(f"the judge cannot tell: {grade.critique}")
    flags = [
        part("quality_issue", not grade.quality_issue),
        part("dissatisfaction_risk", not grade.dissatisfaction_risk),
    ]
    return Observation(grade.outcome == "pass" and not grade.quality_issue, grade.critique, parts=flags)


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
