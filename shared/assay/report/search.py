"""A search finds a conversation by anything that its row in the list shows."""

import re

from assay.conversations.judging.models import Verdict
from assay.conversations.judging.rates import flags
from assay.files.text import printable
from assay.report.wording import label, when


def terms(text: str) -> list[str]:
    """A pasted quote brings its quotation marks and line breaks along. report.js splits alike."""
    return [term for term in re.split(r"""[\s"'“”‘’…]+""", text.lower()) if term]


def about(verdict: Verdict) -> str:
    """The last line of a row."""
    cohorts = [f"{name}: {variant}" for name, variant in verdict.assignments.items()]
    named = [verdict.conversation_id] if verdict.goal else []
    return " · ".join(filter(None, [when(verdict.timestamp), *cohorts, verdict.surface, verdict.model, *named]))


def searchable(verdict: Verdict) -> str:
    words = [verdict.conversation_id, verdict.goal, about(verdict), verdict.reason, *map(label, flags(verdict))]
    words.append(verdict.outcome and f"goal outcome {verdict.outcome}")
    for each in (*verdict.findings, *verdict.minor):
        words += [f"{label(each.dimension)}.", each.dimension, each.summary, each.quote, each.rule]
    if verdict.confirmation:
        words += [f"{label('confirmed')}.", verdict.confirmation.quote]
    return printable(" ".join(filter(None, words))).lower()
