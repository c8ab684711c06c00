"""Ties a complaint to an instruction, or to the lack of one. Code checks the quote, and that the change applies."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, Field

from assay.conversations.judging.evidence import own_words
from assay.conversations.judging.rendering import block_name, cut, message_text
from assay.conversations.models import Conversation
from assay.conversations.store import ConversationStore
from assay.core.changes import PromptChange, apply_changes, edit_prompt
from assay.experiments.design.models import Candidate, ChangeKind
from assay.files.text import fence, prompt_file
from assay.insights.categories import replies_in
from assay.insights.diagnosis.categories import SortedFinding
from assay.insights.diagnosis.results import Complaint, Hypothesis
from assay.insights.diagnosis.subject import Subject
from assay.insights.instructions import LIST_MARKER, Instruction, outline, split
from assay.llm.calls import Request
from assay.llm.gateway import Session

_BEFORE, _AFTER = 5, 1
_MESSAGE_CHARS, _TOOL_CHARS = 900, 500


class _Form(BaseModel):
    explanation: str = Field(description="The likeliest cause, in one sentence")
    relation: Literal["contributing", "missing", "neither"]
    quote: str = Field(
        description="Copied exactly: the contributing instruction, or the one that a missing one follows"
    )
    section: str = Field(default="", description="The heading or tag that the quoted instruction is under, if any")
    new_text: str = Field(description="The reworded or missing instruction")
    intended_behaviour: str = Field(description="What the agent should do after the change")
    regression_risk: str = Field(description="What the change could make worse")
    kind: ChangeKind = Field(
        description="safety: avoids harm. verification: checks before acting or claiming. tone: how it speaks. "
        "behaviour: anything else, or no change"
    )


def with_passages(store: ConversationStore, findings: Sequence[SortedFinding]) -> Sequence[SortedFinding]:
    """Gives each the user's opening and the messages around it. The system prompt is shown apart."""
    for found in findings:
        messages, number = (store.load(found.conversation_id) or Conversation()).messages, found.finding.message
        opening = [at for at, each in enumerate(messages) if each.role == "user"][:1]
        near = range(max(number - _BEFORE, 0), min(number + _AFTER + 1, len(messages)))
        found.passage = "\n".join(
            fence(block_name(at, messages[at]), cut(message_text(messages[at], _TOOL_CHARS), _MESSAGE_CHARS))
            for at in sorted({*opening, *near})
            if messages[at].role != "system"
        )
    return findings


def tracing_request(subject: Subject, complaint: str = "", examples: Sequence[SortedFinding] = ()) -> Request:
    prompt, standard = subject.instructions, subject.standard

    def line(found: SortedFinding) -> str:
        # A rule from some other conversation's own system prompt may be that user's alone.
        rule = found.finding.rule
        known = rule and (rule in prompt.text or rule in (standard.policy or ""))
        return f"{found.line} It breaks the rule: {' '.join(rule.split())}" if rule and known else found.line

    parts = [prompt_file(__package__, "trace"), standard.text, fence("system prompt", outline(prompt.text))]
    listed = "\n\n".join(f"{fence('example', line(each))}\n{each.passage}" for each in examples)
    return Request(
        role="author",
        system="\n\n".join(parts),
        user=f"{fence('complaint', complaint)}\n\n{listed}",
        scope=replies_in(prompt.folder),
    )


def trace(session: Session, subject: Subject, complaint: Complaint, examples: Sequence[SortedFinding]) -> Hypothesis:
    def read(form: _Form) -> Hypothesis:
        hypothesis = _hypothesis(form, subject.instructions.text, complaint)
        if subject.whole and hypothesis.candidate:
            edit_prompt(subject.whole, hypothesis.candidate.changes)  # It raises if the change does not apply.
        return hypothesis

    request = tracing_request(subject, f"{complaint.name}: {complaint.description}", examples)
    return read(session.reply_as(request, _Form, read).value)


def _hypothesis(form: _Form, prompt: str, complaint: Complaint) -> Hypothesis:
    hypothesis = Hypothesis(relation=form.relation, explanation=form.explanation)
    if form.relation == "neither":
        return hypothesis
    instructions, new_text = split(prompt), _unmarked(form.new_text)
    quoted = _quoted(instructions, form)
    if form.relation == "missing":
        peers = [each for each in instructions if quoted is None or each.section == quoted.section]
        if not new_text or any(_words(new_text) == _words(each.text) for each in peers):
            raise ValueError("new_text must hold an instruction that the prompt does not have")
        if quoted is None and len({each.section for each in instructions} - {None}) > 1:
            raise ValueError("quote must be the instruction that the new one should follow, copied exactly")
        change = _addition(prompt, instructions, quoted, new_text) if quoted else PromptChange(add=new_text)
    else:
        if quoted is None:
            raise ValueError("quote must be one line of the system prompt, copied exactly, and section its heading")
        if _words(new_text) == _words(quoted.text):
            raise ValueError("new_text must differ from the instruction, or be empty to remove it")
        hypothesis.instruction_id, hypothesis.quote = quoted.id, quoted.text
        change = _replacement(prompt, quoted, new_text)
    hypothesis.section, hypothesis.new_text = quoted.section if quoted else None, new_text
    if change is None:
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


def _quoted(instructions: Sequence[Instruction], form: _Form) -> Instruction | None:
    """The one instruction that is meant. If several have the words, the section says which."""
    whole = [each for each in instructions if _words(each.text) == _words(_unmarked(form.quote))]
    found = whole or [each for each in instructions if own_words(each.text, form.quote)]
    found = [each for each in found if _words(each.section or "") == _words(form.section)] or found
    return found[0] if len(found) == 1 or (whole and len({each.section for each in found}) == 1) else None


def _addition(prompt: str, instructions: Sequence[Instruction], after: Instruction, text: str) -> PromptChange | None:
    """On a line of its own, which is the next item if `after` is in a list."""
    for each in instructions[instructions.index(after) + 1 :]:
        if "\n" in prompt[after.end : each.start]:
            break
        after = each  # It begins on the same line, and may end on a later one.
    if marker := LIST_MARKER.match(prompt, prompt.rfind("\n", 0, after.start) + 1):
        text = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), marker[0]) + text
    start = _unique_from(prompt, after)
    return None if start is None else PromptChange(add=text, after=prompt[start : after.end])


def _replacement(prompt: str, blamed: Instruction, text: str) -> PromptChange | None:
    start = _unique_from(prompt, blamed)
    if start is None:
        return None
    quote, before = prompt[start : blamed.end], prompt[start : blamed.start]
    if not text:
        lines, _, last = before.rpartition("\n")
        before = lines if LIST_MARKER.fullmatch(last) else before
    return PromptChange(reword=quote, to=before + text) if before.strip() or text else PromptChange(remove=quote)


def _unique_from(prompt: str, instruction: Instruction) -> int | None:
    """Where a quote that ends with the instruction must start, to occur once. That may be at its heading."""
    lines = [each.end() for each in re.finditer(r"(?m)^[ \t]*(?=\S)", prompt[: instruction.start])]
    for start in [instruction.start, *reversed(lines[-50:])]:
        with suppress(ValueError):
            apply_changes(prompt, [PromptChange(remove=prompt[start : instruction.end])])
            return start
    return None


def _unmarked(text: str) -> str:
    marker = LIST_MARKER.match(text)
    return text[marker.end() if marker else 0 :].strip()


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
