"""Judge: the model's scores for each case, and for consistency across them. Its schemas never change."""

from typing import Annotated

from pydantic import BaseModel, Field

from assay.factory.results import CASE_DIMENSIONS, CaseRun, Score
from assay.factory.specs import Spec
from assay.factory.work import Work, prompt
from assay.files.text import clip, fence
from assay.llm.schema import to_json

Points = Annotated[int, Field(ge=0, le=100)]
Critique = Annotated[str, Field(min_length=1)]
JUDGE_TOKENS = 4000


class CaseForm(BaseModel):
    completeness_critique: Critique
    completeness: Points
    actionability_critique: Critique
    actionability: Points
    format_critique: Critique
    format: Points


class ConsistencyForm(BaseModel):
    critique: Critique
    consistency: Points


def judge_output(work: Work, task: str, given: object, output: object) -> dict[str, Score]:
    """Completeness, actionability and format. The judge never sees the template, only what came of it."""
    user = "\n".join([f"Task: {task}", fence("input", to_json(given)), fence("output", to_json(output))])
    request = work.request("judge", system=prompt("judge_case"), user=user, max_tokens=JUDGE_TOKENS)
    form = work.session.reply_as(request, CaseForm).value
    return {
        name: Score(score=getattr(form, name), critique=getattr(form, f"{name}_critique")) for name in CASE_DIMENSIONS
    }


def judge_case(work: Work, spec: Spec, run: CaseRun) -> dict[str, Score]:
    if run.failure:
        return dict.fromkeys(CASE_DIMENSIONS, Score(score=0, critique=f"No output: {run.failure}."))
    return judge_output(work, spec.task(), run.case.input, run.output)


def judge_consistency(work: Work, spec: Spec, runs: list[CaseRun]) -> Score:
    answered = [run for run in runs if not run.failure]
    if len(answered) < 2:
        return Score(score=0, critique="Fewer than two cases have an output.")
    room = work.settings.context_for("judge") // len(answered)
    parts = [f"Task: {spec.description}"]
    for number, run in enumerate(answered, start=1):
        given, made = clip(to_json(run.case.input), min(room // 10, 2000)), clip(to_json(run.output), room)
        parts.append(fence(f"case {number}", f"input: {given}\noutput: {made}"))
    request = work.request("judge", system=prompt("judge_consistency"), user="\n".join(parts), max_tokens=JUDGE_TOKENS)
    form = work.session.reply_as(request, ConsistencyForm).value
    return Score(score=form.consistency, critique=form.critique)
