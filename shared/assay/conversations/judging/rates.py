"""Counts of verdicts, each with its denominator. Comparing cohorts is the job of `assay.experiments`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple, get_args

from pydantic import BaseModel, field_serializer

from assay.conversations.judging.models import SIGNALS, JudgeVersion, Screening, Verdict, VerdictStatus
from assay.conversations.judging.screening import EVERYONE, ScreenCounts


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

    def count(self, name: str) -> tuple[int, int]:
        """How many had this signal or dimension, and of how many that were checked for it."""
        return (self.signals | self.dimensions)[name], 0 if name in self.not_checked else self.judged

    @field_serializer("signals", "dimensions", when_used="json")
    def _unchecked_is_not_zero(self, counts: dict[str, int]) -> dict[str, int | None]:
        return {name: None if name in self.not_checked else count for name, count in counts.items()}


class Tally(NamedTuple):
    """One verdict, or several that are alike in the first four fields."""

    status: VerdictStatus
    reason: str | None
    outcome: str | None
    screen: Screening | None
    conversations: int
    without_user: int
    discarded: int
    flagged: Mapping[str, int]
    """By signal and dimension."""
    cohorts: Iterable[str] = ()


def flags(verdict: Verdict) -> list[str]:
    """Its status, then the signals that hold."""
    return [verdict.status] + [signal for signal in SIGNALS if getattr(verdict, signal)]


def shown_as(verdict: Verdict) -> list[str]:
    """Each value of `Scope.show` that lists it."""
    shown = [*flags(verdict), *(each.dimension for each in verdict.findings)]
    shown += [metric for metric, yes in verdict.answers.items() if yes]
    shown += [name for name, found in (("flagged", verdict.findings), ("minor", verdict.minor)) if found]
    return list(dict.fromkeys(shown))


def count(verdicts: Iterable[Verdict], judge: JudgeVersion) -> Rates:
    def tally(one: Verdict) -> Tally:
        flagged = {name: 1 for name in (*SIGNALS, *judge.dimensions) if one.flag(name)}
        alike, cohorts = (one.status, one.reason, one.outcome, one.screen), map("=".join, one.assignments.items())
        return Tally(*alike, 1, not one.user_id, one.discarded, flagged, cohorts)

    return add_up(map(tally, verdicts), judge)


def add_up(tallies: Iterable[Tally], judge: JudgeVersion) -> Rates:
    totals, flagged, reasons, outcomes = (Counter[str]() for _ in range(4))
    screen: dict[str, ScreenCounts] = defaultdict(ScreenCounts)
    for each in tallies:
        totals[each.status] += each.conversations
        totals.update(conversations=each.conversations, without_user=each.without_user, discarded=each.discarded)
        flagged.update(each.flagged)
        if each.reason:
            reasons[each.reason] += each.conversations
        if each.outcome:
            outcomes[each.outcome] += each.conversations
        if each.screen:
            for group in (EVERYONE, *each.cohorts):
                screen[group].add(each.screen, each.conversations, each.flagged)
    return Rates(
        **{name: totals[name] for name in ("conversations", "without_user", "discarded", *get_args(VerdictStatus))},
        unjudged_reasons=dict(sorted(reasons.items())),
        outcomes=dict(sorted(outcomes.items())),
        signals={name: flagged[name] for name in SIGNALS},
        dimensions={name: flagged[name] for name in judge.dimensions},
        not_checked=sorted(judge.not_checked),
        screen=screen,
    )
