"""Ties a complaint to an instruction, or to the lack of one. Code checks the quote, and that the change applies."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from assay.conversations.judging.evidence import MIN_QUOTE, squeeze
from assay.experiments.changes import PromptChange, apply_changes
from assay.experiments.design import Candidate, ChangeKind
from assay.files.text import fence, prompt_file
from assay.insights.diagnosis.categories import replies_in
from assay.insights.diagnosis.results import Complaint, Hypothesis
from assay.insights.inputs import Prompt
from assay.insights.instructions import Instruction, split
from assay.llm.calls import Request
from assay.llm.gateway import Session


class _Form(BaseModel):
    explanation: str = Field(description="The likeliest cause, in one sentence")
    relation: Literal["contributing", "missing", "neither"]
    quote: str = Field(description="The contributing instruction, copied exactly; else empty")
    new_text: str = Field(description="The reworded or missing instruction")
    intended_behaviour: str = Field(description="What the agent should do after the change")
    regression_risk: str = Field(description="What the change could make worse")
    kind: ChangeKind


def tracing_request(prompt: Prompt, complaint: str, lines: Sequence[str]) -> Request:
    listed = "\n".join(" ".join(each.text.split()) for each in split(prompt.text))
    examples = "\n".join(lines)
    return Request(
        role="author",
        system=f"{prompt_file(__package__, 'trace')}\n{fence('system prompt', listed)}",
        user=f"{fence('complaint', complaint)}\n{fence('examples', examples)}",
        scope=replies_in(prompt.folder),
    )


def trace(session: Session, prompt: Prompt, complaint: Complaint, lines: Sequence[str]) -> Hypothesis:
    def read(form: _Form) -> Hypothesis:
        return _hypothesis(form, prompt.text, complaint)

    request = tracing_request(prompt, f"{complaint.name}: {complaint.description}", lines)
    return read(session.reply_as(request, _Form, read).value)


def _hypothesis(form: _Form, prompt: str, complaint: Complaint) -> Hypothesis:
    hypothesis = Hypothesis(relation=form.relation, explanation=form.explanation)
    if form.relation == "neither":
        return hypothesis
    new_text = form.new_text.strip()
    if form.relation == "missing":
        if not new_text or squeeze(new_text) in squeeze(prompt):
            raise ValueError("new_text must hold an instruction that the prompt does not have")
        change = PromptChange(add=new_text)
    else:
        blamed = _quoted(split(prompt), form.quote)
        if squeeze(new_text) == squeeze(blamed.text):
            raise ValueError("new_text must differ from the instruction, or be empty to remove it")
        hypothesis.instruction_id, hypothesis.quote = blamed.id, blamed.text
        change = PromptChange(reword=blamed.text, to=new_text) if new_text else PromptChange(remove=blamed.text)
    try:
        apply_changes(prompt, [change])
    except ValueError:
        hypothesis.explanation += " The prompt has these words more than once, so write this candidate yourself."
        return hypothesis
    hypothesis.candidate = Candidate(
        name=complaint.id,
        category=form.kind,
        intended_behaviour=form.intended_behaviour.strip(),
        regression_risk=form.regression_risk.strip(),
        changes=[change],
    )
    return hypothesis


def _quoted(instructions: Sequence[Instruction], quote: str) -> Instruction:
    needle = squeeze(quote)
    whole = [each for each in instructions if squeeze(each.text) == needle]
    part = [each for each in instructions if len(needle) >= MIN_QUOTE and needle in squeeze(each.text)]
    if not whole and len(part) != 1:
        raise ValueError("quote must be one line of the system prompt, copied exactly")
    return (whole or part)[0]
