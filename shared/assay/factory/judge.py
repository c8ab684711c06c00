"""Judge: the scores of each case, from the `criteria` check, and consistency across them."""

from dataclasses import replace

from pydantic import BaseModel

from assay.evaluation.checks import Grader
from assay.evaluation.checks.criteria import Critique, Points
from assay.evaluation.checks.grader import JUDGE_TOKENS
from assay.factory.results import CASE_DIMENSIONS, Body, CaseRun, CaseScores, CriterionResult, InventedFact, Score
from assay.factory.specs import Spec
from assay.factory.work import Work, prompt
from assay.files.text import clip, fence
from assay.llm.calls import Request
from assay.llm.gateway import schema_of
from assay.llm.schema import to_json
from assay.storage.users import EXPORTED

MOST_COMPARED = 50
"""Consistency is judged on this many cases, spread evenly over a larger set."""


class ConsistencyForm(BaseModel):
    critique: Critique
    consistency: Points


def judge_case(work: Work, spec: Spec, body: Body, run: CaseRun) -> CaseScores:
    if run.failure:
        return CaseScores(scores=dict.fromkeys(CASE_DIMENSIONS, Score(score=0, critique=f"No output: {run.failure}.")))
    check, result = spec.criteria_check(work.settings.gate), CaseScores(scores={})
    for part in Grader(work.session, work.sample).ask(check, run.case, run, body.words).parts:
        if part.score is not None:
            result.scores[part.type] = Score(score=part.score, critique=part.reason)
        elif part.type == "criterion":
            met = part.status == "passed"
            result.criteria.append(CriterionResult(criterion=part.about, met=met, critique=part.reason))
        else:
            result.invented = InventedFact(critique=part.reason, quote=part.about or None)
    return result


def judge_consistency(work: Work, spec: Spec, runs: list[CaseRun]) -> Score:
    if (request := consistency_request(work, spec, runs)) is None:
        return Score(score=0, critique="Fewer than two cases have an output.")
    form = work.session.reply_as(request, ConsistencyForm).value
    return Score(score=form.consistency, critique=form.critique)


def consistency_request(work: Work, spec: Spec, runs: list[CaseRun]) -> Request | None:
    answered = [run for run in runs if not run.failure]
    if len(answered) < 2:
        return None
    if len(answered) > MOST_COMPARED:
        answered = [answered[number * len(answered) // MOST_COMPARED] for number in range(MOST_COMPARED)]
    room = work.settings.context_for("judge") // len(answered)
    parts = [f"Task: {spec.description}"]
    for number, run in enumerate(answered, start=1):
        given, made = clip(to_json(run.case.given()), min(room // 10, 2000)), clip(run.answer, room)
        parts.append(fence(f"case {number}", f"input: {given}\noutput: {made}"))
    request = work.request("judge", system=prompt("judge_consistency"), user="\n".join(parts), max_tokens=JUDGE_TOKENS)
    if any(run.case.source for run in answered):  # It quotes several users.
        request = replace(request, scope=f"{EXPORTED}/replies")
    return replace(request, schema=schema_of(ConsistencyForm))
