"""Checks that the judge decides. It is told nothing of the prompt or the model that wrote the reply."""

from typing import Literal

from pydantic import BaseModel, Field

from assay.evaluation.checks.base import CannotCheck, Observation, Subject, as_text, quoted
from assay.evaluation.results import reply_text
from assay.files.text import clip, fence, prompt_file
from assay.llm.calls import Request
from assay.llm.gateway import Session, schema_of

PROMPTS = ("rubric", "expected")
JUDGED = {"llm-rubric", "model-graded-closedqa", "factuality", "expected"}


class _Ruling(BaseModel):
    critique: str = Field(description="One or two sentences that cite what decides it")
    result: Literal["pass", "fail", "unclear"]


def prompt(name: str) -> str:
    return prompt_file(__package__, name)


def standard(subject: Subject) -> str:
    """The rubric, or the reference answer."""
    value = subject.value
    if value is None and subject.check.base_type == "expected":
        value = subject.case.expected
    if value is None or not as_text(value).strip():
        raise CannotCheck("it needs a value")
    return as_text(value)


def is_obvious(subject: Subject) -> bool:
    """A reply that is the reference, word for word and with no tool call, needs no judge."""
    output = subject.output
    is_comparable = subject.check.base_type == "expected" and not output.tool_calls
    return is_comparable and output.text.strip() == standard(subject).strip()


def judge_request(subject: Subject, context: int, sample: int | str) -> Request:
    """`context` is the judge's, in tokens. Inputs may be cut to fit it, but never the reply."""
    kind, case = subject.check.base_type, subject.case
    room = context // max(len(case.input), 1)
    given = "\n".join(f"{name}: {clip(as_text(value), room)}" for name, value in case.input.items())
    reference = standard(subject) if kind == "expected" else case.expected
    parts = [fence("input", given)] if given else []
    if reference is not None:
        parts.append(fence("reference", as_text(reference)))
    parts.append(fence("reply", reply_text(subject.output.text, subject.output.tool_calls)))
    if kind == "factuality":
        parts.append(fence("requirement", f"No fact in the reply contradicts this: {standard(subject)}"))
    elif kind != "expected":
        parts.append(fence("requirement", standard(subject)))
    return Request(
        role="judge",
        system=prompt("expected" if kind == "expected" else "rubric"),
        user="\n".join(parts),
        schema=schema_of(_Ruling),
        max_tokens=4000,
        sample=sample,
    )


def ask_judge(session: Session, subject: Subject, request: Request) -> Observation:
    ruling = session.reply_as(request, _Ruling).value
    if ruling.result == "unclear":
        raise CannotCheck(f"the judge cannot tell: {ruling.critique}")
    reference = f"{quoted(standard(subject))}. " if subject.check.base_type == "expected" else ""
    return Observation(ruling.result == "pass", reference + ruling.critique)
