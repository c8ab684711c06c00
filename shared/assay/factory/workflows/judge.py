"""Judge, for a workflow: data integrity between its steps, and the coherence of the whole."""

from pydantic import BaseModel

from assay.factory.judge import JUDGE_TOKENS, Critique, Points, judge_case
from assay.factory.results import RETURNS, CaseRun, CaseScores, Score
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


def judge_trace(work: Work, spec: Spec, run: CaseRun) -> CaseScores:
    scores = judge_case(work, spec, run)
    if run.failure:
        nothing = Score(score=0, critique=f"No output: {run.failure}.")
        return CaseScores(scores={**scores, "integrity": nothing, "coherence": nothing}, broken_at=run.failed_at)
    trace = _trace(run)
    user = "\n".join([f"Task: {spec.task()}", *(fence(name, text) for name, text in trace)])
    request = work.request("judge", system=prompt("judge_workflow"), user=user, max_tokens=JUDGE_TOKENS)
    form = work.session.reply_as(request, TraceForm).value
    scores["integrity"] = Score(score=form.integrity, critique=form.integrity_critique)
    scores["coherence"] = Score(score=form.coherence, critique=form.coherence_critique)
    if run.failed_at:
        scores["integrity"] = Score(score=0, critique=f"The result breaks its schema: {run.violations[0]}.")
        return CaseScores(scores=scores, broken_at=run.failed_at)
    named = form.first_broken_step.removeprefix("step ").strip()
    quote = _squeezed(form.quoted_fact)
    in_trace = quote and any(quote in _squeezed(text) for _, text in trace)
    return CaseScores(
        scores=scores,
        broken_at=named if named in (RETURNS, *(step.step for step in run.trace)) else None,
        quote=form.quoted_fact if in_trace else None,
    )


def _trace(run: CaseRun) -> list[tuple[str, str]]:
    steps = [(f"step {step.step}", f"given: {to_json(step.input)}\nmade: {to_json(step.output)}") for step in run.trace]
    return [("input", to_json(run.case.input)), *steps, (RETURNS, to_json(run.output))]


def _squeezed(text: str) -> str:
    return "".join(text.replace("\\n", " ").replace('\\"', '"').split())
