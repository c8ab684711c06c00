"""The form that a judge fills in, and the check of each claim on it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import get_args

from pydantic import BaseModel

from assay.conversations.judging.evidence import find_quote, own_words
from assay.conversations.judging.models import DISSATISFACTION, Finding, Quote, Severity, TaskOutcome
from assay.conversations.judging.standard import Standard
from assay.core.messages import Message
from assay.core.prompts import Schema

MAX_QUOTE, MAX_SUMMARY = 500, 300
"""With the limit on findings, these keep a verdict inside one DynamoDB item."""
_CONFIRMATION = "confirmation"
_NOT_THERE = "these words are not in that message or they are too few"
_NOT_THE_PERSONS = "these words are not in that message, the person did not say them, or they are too few"


class AuditForm(BaseModel):
    """Nothing on it is checked yet. The defaults are for servers that enforce no schema."""

    goal: str = ""
    outcome: TaskOutcome | None = None
    findings: list[Finding]
    confirmations: list[Quote]
    ambiguous: bool


def form_schema(names: Sequence[str]) -> Schema:
    """Written out, since it is part of the judge version. Each item ends with a short field: after long free text,
    constrained decoding tends to close the array."""
    quote = {"type": "string", "description": "Copied exactly from the message"}
    message = {"type": "integer", "description": "The number of the quoted message"}
    finding = _object(
        dimension={"type": "string", "enum": list(names)},
        quote=quote,
        rule={"type": ["string", "null"], "description": "Copied exactly from the policy; null unless it was broken"},
        summary={"type": "string", "description": "What went wrong"},
        severity={"type": "string", "enum": list(get_args(Severity))},
        message=message,
    )
    return _object(
        goal={"type": "string", "description": "What the person wanted"},
        outcome={"type": "string", "enum": list(get_args(TaskOutcome))},
        findings={"type": "array", "items": finding, "description": "Empty when nothing went wrong"},
        confirmations={
            "type": "array",
            "items": _object(quote=quote, message=message),
            "description": "Empty unless the person confirmed success",
        },
        ambiguous={"type": "boolean"},
    )


def _object(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties)}


@dataclass
class CheckedForm:
    findings: list[Finding] = field(default_factory=list)
    confirmations: list[Quote] = field(default_factory=list)
    unproven: dict[tuple[str, int, str], str] = field(default_factory=dict)
    """What is wrong with each claim that did not check out, by its dimension, message number and quote."""

    def describe_unproven(self) -> str:
        return "\n".join(
            f'{kind}, message {number}, "{quote[:MAX_QUOTE]}": {fault}'
            for (kind, number, quote), fault in self.unproven.items()
        )

    def recover(self, second: "CheckedForm") -> None:
        """Take from a second answer what mends an unproven claim. It may raise nothing on another dimension."""
        asked = Counter(kind for kind, _, _ in self.unproven)
        known = {(each.dimension, each.message, each.quote) for each in self.findings}
        mended = []
        for each in second.findings:
            if asked[each.dimension] and (each.dimension, each.message, each.quote) not in known:
                known.add((each.dimension, each.message, each.quote))
                self.findings.append(each)
                mended.append(each.dimension)
        if asked[_CONFIRMATION] and second.confirmations:
            self.confirmations += second.confirmations
            mended.append(_CONFIRMATION)
        for kind in mended:
            if claim := next((claim for claim in self.unproven if claim[0] == kind), None):
                del self.unproven[claim]


def check_form(form: AuditForm, messages: Sequence[Message], standard: Standard) -> CheckedForm:
    checked = CheckedForm()
    for claim in form.findings:
        if isinstance(finding := _check_finding(claim, messages, standard), str):
            checked.unproven[claim.dimension, claim.message, claim.quote] = finding
        else:
            checked.findings.append(finding)
    for said in form.confirmations:
        found = find_quote(messages, said.message, said.quote, by_user=True)
        if found is None:
            checked.unproven[_CONFIRMATION, said.message, said.quote] = _NOT_THE_PERSONS
        elif not form.ambiguous:
            checked.confirmations.append(Quote(message=found.message, quote=found.quote[:MAX_QUOTE]))
    return checked


def _check_finding(claim: Finding, messages: Sequence[Message], standard: Standard) -> Finding | str:
    """The finding in the transcript's and the policy's own words, or what is wrong with it."""
    is_complaint = claim.dimension == DISSATISFACTION
    if not is_complaint and claim.dimension not in standard.rubric.dimensions:
        return "the rubric has no such dimension"
    found = find_quote(messages, claim.message, claim.quote, by_user=is_complaint)
    if found is None:
        return _NOT_THE_PERSONS if is_complaint else _NOT_THERE
    rule = None
    if standard.policy and not is_complaint and claim.rule and claim.rule.strip():
        rule = own_words(standard.policy, claim.rule)
        if rule is None:
            return "its rule is not in the policy"
    return Finding(
        dimension=claim.dimension,
        message=found.message,
        quote=found.quote[:MAX_QUOTE],
        summary=claim.summary[:MAX_SUMMARY],
        severity="major" if is_complaint else claim.severity,
        rule=rule and rule[:MAX_SUMMARY],
    )
