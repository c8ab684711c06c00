"""`criteria`: in one call the judge rules on each criterion, looks for an invented fact, and scores the reply.

The check's value lists the criteria. Its `threshold` is the least mean score, and its `config` has the `task` and the
scores' `weights`.
"""

from fractions import Fraction
from functools import cache
from math import floor
from typing import Annotated, Any

from pydantic import BaseModel, Field, create_model

from assay.core.prompts import as_text
from assay.evaluation.checks.base import CannotCheck, Judge, Observation, Question, Subject, judge_prompt, part
from assay.files.text import fence, one_line
from assay.llm.schema import to_json

SCORES = ("completeness", "actionability", "format")
Points = Annotated[int, Field(ge=0, le=100)]
Critique = Annotated[str, Field(min_length=1)]


def question(subject: Subject, judge: Judge) -> Question:
    """What all cases share comes first, so that a server can reuse it."""
    check, case, answer = subject.check, subject.case, subject.output.answer
    criteria = [check.value] if isinstance(check.value, str) else check.value or []
    if not (isinstance(criteria, list) and all(isinstance(each, str) for each in criteria)):
        raise CannotCheck("its value should be a list of sentences")
    parts = [f"Task: {check.config.get('task', 'Do what the prompt asks.')}"]
    parts += [f"Criterion {number}: {text}" for number, text in enumerate(criteria, start=1)]
    if subject.prompt.text:
        parts.append(fence("prompt", subject.prompt.text))
    parts.append(fence("input", to_json(case.input)))
    if case.expected is not None:
        parts.append(fence("expected answer", as_text(case.expected)))
    parts.append(fence("output", answer))

    def read(form: BaseModel) -> Observation:
        said = dict(form)

        def critique(name: str) -> str:
            return str(said.get(f"{name}_critique", said.get("critique")))

        ruled = [
            part("criterion", said[f"criterion_{n}_met"], critique(f"criterion_{n}"), about=text)
            for n, text in enumerate(criteria, start=1)
        ]
        faults = [f'it breaks "{one_line(each.about, 80)}": {each.reason}' for each in ruled if each.status == "failed"]
        # A misquoted fact still holds the prompt back, for a person to look at. Only the quote is dropped.
        if said["has_invented_fact"]:
            quote = said.get("invented_quote", "")
            quote = quote if holds(answer, quote) else ""
            ruled.append(part("invented-fact", False, critique("facts"), about=quote))
            shown = f' ("{one_line(quote)}")' if quote else ""
            faults.append(f"it invents a fact{shown}: {critique('facts')}")
        weights = {name: Fraction(str(check.config.get("weights", {}).get(name, 1))) for name in SCORES}
        mean = sum(said[name] * weights[name] for name in SCORES) / (sum(weights.values()) or 1)
        if not faults and mean < Fraction(str(check.threshold or 0)):
            faults.append(f"it scores {floor(mean * 10) / 10:g}, under {check.threshold:g}")
        scores = [part(name, True, critique(name), score=said[name]) for name in SCORES]
        return Observation(not faults, "; ".join(faults) or "it meets every criterion", parts=[*ruled, *scores])

    form = _form(len(criteria), one_critique=judge.is_small)
    return Question(judge_prompt("criteria"), "\n".join(parts), form, read)


@cache
def _form(criteria: int, *, one_critique: bool) -> type[BaseModel]:
    """Each criterion has a field, which a provider enforces as it would not a list's length.

    There is one schema for each number of criteria, so a provider compiles few. A small model writes only one
    critique, since it takes seconds for each.
    """
    fields: dict[str, Any] = {}
    for number in range(1, criteria + 1):
        fields |= {f"criterion_{number}_critique": str, f"criterion_{number}_met": bool}
    fields |= {"facts_critique": str, "invented_quote": str, "has_invented_fact": bool}
    for name in SCORES:
        fields |= {f"{name}_critique": Critique, name: Points}
    if one_critique:
        fields = {"critique": Critique} | {
            name: kind for name, kind in fields.items() if not name.endswith(("_critique", "_quote"))
        }
    return create_model("CaseForm", **fields)


def holds(text: str, quote: str) -> bool:
    """Whether the text has the quote, apart from spacing and JSON's escapes."""
    return bool(_squeezed(quote)) and _squeezed(quote) in _squeezed(text)


def _squeezed(text: str) -> str:
    return "".join(text.replace("\\n", " ").replace('\\"', '"').split())
