"""Counts of verdicts, each with its denominator. Comparing cohorts is the job of `assay.experiments`."""

from collections import defaultdict
from collections.abc import Iterable

from pydantic import BaseModel, field_serializer

from assay.conversations.judging.models import DISSATISFACTION, SIGNALS, Verdict
from assay.conversations.judging.screening import ScreenCounts, count_screening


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
    not_checked: list[str] = []
    """The signals and dimensions that the judge did not look at."""
    screen: dict[str, ScreenCounts] = {}
    """With a screening model: what it missed, for `all` and for each `EXPERIMENT=VARIANT`."""

    @field_serializer("signals", "dimensions", when_used="json")
    def _unchecked_is_not_zero(self, counts: dict[str, int]) -> dict[str, int | None]:
        return {name: None if name in self.not_checked else count for name, count in counts.items()}


def flags(verdict: Verdict) -> list[str]:
    """Its status, then the signals that hold."""
    return [verdict.status] + [signal for signal in SIGNALS if getattr(verdict, signal)]


def count(verdicts: Iterable[Verdict], dimensions: Iterable[str]) -> Rates:
    tally: dict[str, int] = defaultdict(int)
    reasons: dict[str, int] = defaultdict(int)
    outcomes: dict[str, int] = defaultdict(int)
    flagged = defaultdict(int, dict.fromkeys(dimensions, 0))
    not_checked: set[str] = set()
    screen: dict[str, ScreenCounts] = {}
    for verdict in verdicts:
        not_checked.update(verdict.not_checked)
        count_screening(screen, verdict)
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
        not_checked=sorted(not_checked),
        screen=screen,
    )
