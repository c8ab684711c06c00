"""The judge's score for consistency, the one dimension that is of all the outputs together."""

from collections.abc import Iterable
from dataclasses import replace

from pydantic import BaseModel

from assay.evaluation.cases import Case
from assay.evaluation.checks.criteria import Critique, Points
from assay.evaluation.checks.grader import JUDGE_TOKENS
from assay.evaluation.results import Output
from assay.factory.access import ModelAccess, prompt
from assay.factory.results import Score
from assay.factory.specs.models import Spec
from assay.factory.user_cases import key_for
from assay.files.text import clip, fence
from assay.llm.calls import Request
from assay.llm.gateway import schema_of
from assay.llm.schema import to_json

MOST_COMPARED = 50
"""It is judged on this many cases, spread evenly over a larger set."""


class ConsistencyForm(BaseModel):
    critique: Critique
    consistency: Points


def judge_consistency(access: ModelAccess, spec: Spec, cases: Iterable[Case], outputs: Iterable[Output]) -> Score:
    if (request := consistency_request(access, spec, cases, outputs)) is None:
        return Score(score=0, critique="Fewer than two cases have an output.")
    form = access.session.reply_as(request, ConsistencyForm).value
    return Score(score=form.consistency, critique=form.critique)


def consistency_request(
    access: ModelAccess, spec: Spec, cases: Iterable[Case], outputs: Iterable[Output]
) -> Request | None:
    answered = [(case, output) for case, output in zip(cases, outputs, strict=True) if not output.failure]
    if len(answered) < 2:
        return None
    if len(answered) > MOST_COMPARED:
        answered = [answered[number * len(answered) // MOST_COMPARED] for number in range(MOST_COMPARED)]
    room = access.settings.context_for("judge") // len(answered)
    parts = [f"Task: {spec.description}"]
    for number, (case, output) in enumerate(answered, start=1):
        given, made = clip(to_json(case.given()), min(room // 10, 2000)), clip(output.answer, room)
        parts.append(fence(f"case {number}", f"input: {given}\noutput: {made}"))
    request = access.request(
        "judge", system=prompt("judge_consistency"), user="\n".join(parts), max_tokens=JUDGE_TOKENS
    )
    return replace(request, schema=schema_of(ConsistencyForm), scope=key_for("replies", (case for case, _ in answered)))
