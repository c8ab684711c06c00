"""A rubric or a reference answer, for the judge. It is told nothing of the prompt or the model that wrote the reply."""

from typing import Literal

from pydantic import BaseModel, Field

from assay.evaluation.checks.base import (
    CannotCheck,
    Judge,
    Observation,
    Question,
    Subject,
    as_printed,
    judge_prompt,
    quoted,
)
from assay.evaluation.results import reply_text
from assay.files.text import clip, fence


class _Ruling(BaseModel):
    critique: str = Field(description="One or two sentences that cite what decides it")
    result: Literal["pass", "fail", "unclear"]


def standard(subject: Subject) -> str:
    """The rubric, or the reference answer."""
    value = subject.value
    if value is None and subject.check.base_type == "expected":
        value = subject.case.expected
    if value is None or not as_printed(value).strip():
        raise CannotCheck("it needs a value")
    return as_printed(value)


def is_obvious(subject: Subject) -> bool:
    """A reply that is the reference, word for word and with no tool call, needs no judge."""
    output = subject.output
    is_comparable = subject.check.base_type == "expected" and not (output.tool_calls or output.earlier)
    return is_comparable and output.text.strip() == standard(subject).strip()


def question(subject: Subject, judge: Judge) -> Question:
    """Inputs may be cut to fit the judge's context, but never the reply."""
    kind, case = subject.check.base_type, subject.case
    room = judge.context // max(len(case.input), 1)
    given = "\n".join(f"{name}: {clip(as_printed(value), room)}" for name, value in case.input.items())
    reference = standard(subject) if kind == "expected" else case.expected
    parts = [fence("input", given)] if given else []
    if reference is not None:
        parts.append(fence("reference", as_printed(reference)))
    output = subject.output
    if output.earlier:
        parts.append("The reply is a whole conversation. Judge all that the assistant says and does in it.")
    parts.append(fence("reply", output.answer if output.earlier else reply_text(output.text, output.tool_calls)))
    if kind == "factuality":
        parts.append(fence("requirement", f"No fact in the reply contradicts this: {standard(subject)}"))
    elif kind != "expected":
        parts.append(fence("requirement", standard(subject)))

    def read(ruling: _Ruling) -> Observation:
        if ruling.result == "unclear":
            raise CannotCheck(f"the judge cannot tell: {ruling.critique}")
        answer = f"{quoted(standard(subject))}. " if kind == "expected" else ""
        return Observation(ruling.result == "pass", answer + ruling.critique)

    return Question(judge_prompt("expected" if kind == "expected" else "rubric"), "\n".join(parts), _Ruling, read)
