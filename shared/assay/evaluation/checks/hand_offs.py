"""`hand-offs`: the judge scores a workflow's integrity, that no fact is lost between its steps, and its coherence.

The check's `threshold` is the least of each score, and its `config` has the `task`.
"""

from pydantic import BaseModel

from assay.evaluation.checks.base import Judge, Observation, Question, Subject, judge_prompt, part
from assay.evaluation.checks.criteria import Critique, Points, holds
from assay.evaluation.results import RETURNS, WorkflowTrace
from assay.files.text import fence
from assay.llm.schema import to_json

SCORES = ("integrity", "coherence")


class TraceForm(BaseModel):
    integrity_critique: Critique
    first_broken_step: str
    quoted_fact: str
    integrity: Points
    coherence_critique: Critique
    coherence: Points


def question(subject: Subject, judge: Judge) -> Question:
    output, least = subject.output, subject.check.threshold or 0
    steps = (output.trace or WorkflowTrace()).steps
    shown = [
        ("input", to_json(subject.case.input)),
        *((f"step {each.step}", f"given: {to_json(each.input)}\nmade: {to_json(each.output)}") for each in steps),
        (RETURNS, to_json(output.output)),
    ]

    def read(form: TraceForm) -> Observation:
        score, critique = form.integrity, form.integrity_critique
        step, quote = form.first_broken_step.removeprefix("step ").strip(), form.quoted_fact
        if output.violations:
            score, critique, step, quote = 0, f"The result breaks its schema: {output.violations[0]}.", RETURNS, ""
        step = step if step in (RETURNS, *(each.step for each in steps)) else ""
        scores = [
            part("integrity", score >= least, critique, about=step, score=score),
            part("coherence", form.coherence >= least, form.coherence_critique, score=form.coherence),
        ]
        faults = [f"{each.type} {each.score}: {each.reason}" for each in scores if each.status == "failed"]
        lost = [part("lost-fact", False, about=quote)] if any(holds(text, quote) for _, text in shown) else []
        return Observation(not faults, "; ".join(faults) or "its steps hold together", parts=[*scores, *lost])

    task = f"Task: {subject.check.config.get('task', '')}"
    return Question(judge_prompt("hand_offs"), "\n".join([task, *(fence(*each) for each in shown)]), TraceForm, read)
