"""Judge, for a workflow: data integrity between its steps, and the coherence of the whole."""

from pydantic import BaseModel

from assay.evaluation.checks.criteria import Critique, Points, holds
from assay.evaluation.checks.grader import JUDGE_TOKENS
from assay.factory.judge import judge_case
from assay.factory.results import RETURNS, Body, CaseRun, CaseScores, Score
from assay.factory.specs import Spec
from assay.factory.work import Work, prompt
from assay.files.text import fence
from assay.llm.schema import to_json


class TraceForm(BaseModel):
    integrity_critique: Critique
    first_broken_step: str
    quoted_fact: str
    integrity: Points
    coherence_critique: Critique
    coherence: Points


def judge_trace(work: Work, spec: Spec, body: Body, run: CaseRun) -> CaseScores:
    result = judge_case(work, spec, body, run)
    result.broken_at, scores = run.failed_at, result.scores
    if run.failure:
        nothing = Score(score=0, critique=f"No output: {run.failure}.")
        scores["integrity"] = scores["coherence"] = nothing
        return result
    trace = _trace(run)
    user = "\n".join([f"Task: {spec.task()}", *(fence(name, text) for name, text in trace)])
    request = work.request("judge", system=prompt("judge_workflow"), user=user, max_tokens=JUDGE_TOKENS)
    form = work.session.reply_as(request, TraceForm).value
    scores["integrity"] = Score(score=form.integrity, critique=form.integrity_critique)
    scores["coherence"] = Score(score=form.coherence, critique=form.coherence_critique)
    if run.failed_at:
        scores["integrity"] = Score(score=0, critique=f"The result breaks its schema: {run.violations[0]}.")
        return result
    named = form.first_broken_step.removeprefix("step ").strip()
    result.broken_at = named if named in (RETURNS, *(step.step for step in run.trace)) else None
    result.quote = form.quoted_fact if any(holds(text, form.quoted_fact) for _, text in trace) else None
    return result


def _trace(run: CaseRun) -> list[tuple[str, str]]:
    steps = [(f"step {step.step}", f"given: {to_json(step.input)}\nmade: {to_json(step.output)}") for step in run.trace]
    return [("input", to_json(run.case.input)), *steps, (RETURNS, to_json(run.output))]
