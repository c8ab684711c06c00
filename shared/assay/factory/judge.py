"""Judge: the model's word on each case, and on consistency across them."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, Field, create_model

from assay.core.prompts import as_text
from assay.factory.results import CASE_DIMENSIONS, Body, CaseRun, CaseScores, CriterionResult, InventedFact, Score
from assay.factory.specs import Spec
from assay.factory.work import Work, prompt
from assay.files.text import clip, fence
from assay.llm.schema import to_json

Points = Annotated[int, Field(ge=0, le=100)]
Critique = Annotated[str, Field(min_length=1)]
JUDGE_TOKENS = 4000
MOST_COMPARED = 50
"""Consistency is judged on this many cases, spread evenly over a larger set."""


class ConsistencyForm(BaseModel):
    critique: Critique
    consistency: Points


@cache
def _case_form(criteria: int, *, one_critique: bool) -> type[BaseModel]:
    """Each criterion has a field, which a provider enforces as it would not a list's length.

    There is one schema for each number of criteria, so a provider compiles few. A small model writes only one
    critique, since it takes seconds for each.
    """
    fields: dict[str, Any] = {}
    for number in range(1, criteria + 1):
        fields |= {f"criterion_{number}_critique": str, f"criterion_{number}_met": bool}
    fields |= {"facts_critique": str, "invented_quote": str, "has_invented_fact": bool}
    for name in CASE_DIMENSIONS:
        fields |= {f"{name}_critique": Critique, name: Points}
    if one_critique:
        fields = {"critique": Critique} | {
            name: kind for name, kind in fields.items() if not name.endswith(("_critique", "_quote"))
        }
    return create_model("CaseForm", **fields)


def judge_output(
    work: Work,
    task: str,
    given: object,
    output: object,
    *,
    criteria: Sequence[str] = (),
    prompt_text: str = "",
    expected: object = None,
) -> CaseScores:
    """What all cases share comes first, so that a server can reuse it."""
    parts = [f"Task: {task}", *(f"Criterion {number}: {text}" for number, text in enumerate(criteria, start=1))]
    if prompt_text:
        parts.append(fence("prompt", prompt_text))
    parts.append(fence("input", to_json(given)))
    if expected is not None:
        parts.append(fence("expected answer", as_text(expected)))
    parts.append(fence("output", as_text(output)))
    request = work.request("judge", system=prompt("judge_case"), user="\n".join(parts), max_tokens=JUDGE_TOKENS)
    form = _case_form(len(criteria), one_critique=work.settings.provider_for("judge") == "local")
    said = dict(work.session.reply_as(request, form).value)

    def critique(name: str) -> str:
        return str(said.get(f"{name}_critique", said.get("critique")))

    result = CaseScores(
        scores={name: Score(score=said[name], critique=critique(name)) for name in CASE_DIMENSIONS},
        criteria=[
            CriterionResult(criterion=text, met=said[f"criterion_{n}_met"], critique=critique(f"criterion_{n}"))
            for n, text in enumerate(criteria, start=1)
        ],
    )
    # A misquoted fact still holds the prompt back, for a person to look at. Only the quote is dropped.
    if said["has_invented_fact"]:
        quote = said.get("invented_quote", "")
        result.invented = InventedFact(
            critique=critique("facts"), quote=quote if holds(as_text(output), quote) else None
        )
    return result


def judge_case(work: Work, spec: Spec, body: Body, run: CaseRun) -> CaseScores:
    if run.failure:
        return CaseScores(scores=dict.fromkeys(CASE_DIMENSIONS, Score(score=0, critique=f"No output: {run.failure}.")))
    return judge_output(
        work,
        spec.job(),
        run.case.input,
        run.answer,
        criteria=spec.criteria,
        prompt_text=body.text,
        expected=run.case.expected,
    )


def judge_consistency(work: Work, spec: Spec, runs: list[CaseRun]) -> Score:
    answered = [run for run in runs if not run.failure]
    if len(answered) < 2:
        return Score(score=0, critique="Fewer than two cases have an output.")
    if len(answered) > MOST_COMPARED:
        answered = [answered[number * len(answered) // MOST_COMPARED] for number in range(MOST_COMPARED)]
    room = work.settings.context_for("judge") // len(answered)
    parts = [f"Task: {spec.description}"]
    for number, run in enumerate(answered, start=1):
        given, made = clip(to_json(run.case.input), min(room // 10, 2000)), clip(run.answer, room)
        parts.append(fence(f"case {number}", f"input: {given}\noutput: {made}"))
    request = work.request("judge", system=prompt("judge_consistency"), user="\n".join(parts), max_tokens=JUDGE_TOKENS)
    form = work.session.reply_as(request, ConsistencyForm).value
    return Score(score=form.consistency, critique=form.critique)


def holds(text: str, quote: str) -> bool:
    """Whether the text has the quote, apart from spacing and JSON's escapes."""
    return bool(_squeezed(quote)) and _squeezed(quote) in _squeezed(text)


def _squeezed(text: str) -> str:
    return "".join(text.replace("\\n", " ").replace('\\"', '"').split())
