"""Counts of verdicts, each with its denominator. Comparing cohorts is the job of `assay.experiments`."""

from collections import defaultdict
from collections.abc import Iterable

from pydantic import BaseModel

from assay.conversations.judging.models import DISSATISFACTION, SIGNALS, Verdict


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
    outcomes: dict[str, int] = {}


def flags(verdict: Verdict) -> list[str]:
    """Its status, then the signals that hold."""
    return [verdict.status] + [signal for signal in SIGNALS if getattr(verdict, signal)]


def count(verdicts: Iterable[Verdict], dimensions: Iterable[str]) -> Rates:
    tally: dict[str, int] = defaultdict(int)
    reasons: dict[str, int] = defaultdict(int)
    outcomes: dict[str, int] = defaultdict(int)
    flagged = defaultdict(int, dict.fromkeys(dimensions, 0))
    for verdict in verdicts:
        tally["conversations"] += 1
        tally["without_user"] += verdict.user_id is None
        tally["discarded"] += verdict.discarded
        for flag in flags(verdict):
            tally[flag] += 1
        if verdict.outcome:
            outcomes[verdict.outcome] += 1
        if verdict.reason:
            reasons[verdict.reason] += 1
        for dimension in {finding.dimension for finding in verdict.findings} - {DISSATISFACTION}:
            flagged[dimension] += 1
    totals = ("conversations", "judged", "pending", "unjudged", "without_user", "discarded")
    return Rates(
        **{name: tally[name] for name in totals},
        unjudged_reasons=reasons,
        signals={signal: tally[signal] for signal in SIGNALS},
        dimensions=flagged,
        outcomes=outcomes,
    )
