"""Counts of verdicts, each with its denominator. Comparing cohorts is the job of `assay.experiments`."""

from collections import Counter
from collections.abc import Iterable

from pydantic import BaseModel

from assay.conversations.models import DISSATISFACTION, Verdict

SIGNALS = ("dissatisfied", "quality_issue", "confirmed", "ambiguous")


class Rates(BaseModel):
    conversations: int
    judged: int
    """The denominator of `signals` and `dimensions`. Ambiguous conversations are in it."""
    pending: int
    unjudged: int
    unjudged_reasons: dict[str, int]
    without_user: int
    discarded: int
    signals: dict[str, int]
    dimensions: dict[str, int]


def count(verdicts: Iterable[Verdict], dimensions: Iterable[str]) -> Rates:
    tally: Counter[str] = Counter()
    reasons: Counter[str] = Counter()
    flagged = Counter(dict.fromkeys(dimensions, 0))
    for verdict in verdicts:
        tally.update([verdict.status, *(signal for signal in SIGNALS if getattr(verdict, signal))])
        tally.update(conversations=1, without_user=verdict.user_id is None, discarded=verdict.discarded)
        reasons.update(filter(None, [verdict.reason]))
        flagged.update({finding.dimension for finding in verdict.findings} - {DISSATISFACTION})
    totals = ("conversations", "judged", "pending", "unjudged", "without_user", "discarded")
    return Rates(
        **{name: tally[name] for name in totals},
        unjudged_reasons=reasons,
        signals={signal: tally[signal] for signal in SIGNALS},
        dimensions=flagged,
    )
