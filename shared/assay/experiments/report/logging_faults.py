"""Faults in what an application logged that can make a gain, and that measuring again cannot undo."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from math import sqrt

from assay.conversations.intake.losses import Unattributed
from assay.experiments.design.goals import Goal
from assay.experiments.results import Cohort, Comparison, DataWarning, Results
from assay.experiments.sources.sql import SqlOutcomes
from assay.experiments.stats.safeguards import ONE_SIDED_Z, SUSPECTED_Z
from assay.files.text import plural

_MOST_CROSSED = 0.02
"""Of all users. A few are expected, as when two people share an account."""


def hold_back_for_faults(results: Results, outcomes: SqlOutcomes, goals: Iterable[Goal] = ()) -> None:
    faults = [*_not_rates(outcomes, goals), *_missing_user_imbalance(results, outcomes.without_user)]
    results.warnings += faults
    crossed = [each for each in results.warnings if each.code == "users_in_two_cohorts"]
    if crossed and outcomes.users_in_two_cohorts > _MOST_CROSSED * sum(each.users for each in results.cohorts):
        faults += crossed
    faults += [each for each in results.warnings if each.code == "sample_ratio"]
    for fault in faults:
        results.hold_back(fault.variant, "faulty_logs", fault.message.removesuffix("."))


def _not_rates(outcomes: SqlOutcomes, goals: Iterable[Goal]) -> Iterator[DataWarning]:
    for name in (goal.metric.name for goal in goals if goal.deviation is None):
        if not outcomes.scales[name].is_rate:
            cause = f"The experiment takes {name} for a rate, but some of its values are not true, false, 1 or 0"
            yield DataWarning(code="not_a_rate", message=f"{cause}. Send those conversations' metrics again.")


def _missing_user_imbalance(results: Results, without_user: Mapping[str, int]) -> Iterator[DataWarning]:
    """Nothing shows how many people those conversations came from, so the test counts only the known users."""

    def share(cohort: Cohort) -> float:
        lacking = without_user.get(cohort.variant, 0)
        return lacking / (lacking + cohort.conversations)

    control = next(each for each in results.cohorts if each.variant == results.control)
    for candidate in (each for each in results.treatments if each.users and control.users):
        variance = sum(share(each) * (1 - share(each)) / each.users for each in (control, candidate))
        if abs(share(candidate) - share(control)) > SUSPECTED_Z * sqrt(variance):
            yield DataWarning(
                code="missing_outcomes",
                variant=candidate.variant,
                message=f"{share(candidate):.1%} of conversations name no user in {candidate.variant}, against "
                f"{share(control):.1%} in {control.variant}. They are left out, and may be the bad news; "
                "send their user_id.",
            )


def allow_for_unattributed(results: Results, records: Iterable[Unattributed], experiment: str, since: datetime) -> None:
    """A gain stands only if it would with every record that was lost, in no known cohort, counted against it."""
    recent = [each for each in records if each.at >= since]
    for variant in (each.variant for each in results.treatments):
        pair = (variant, results.control)
        possible = (each for each in recent if not each.assignments or each.assignments.get(experiment) in pair)
        if not (lost := sum(each.conversations for each in possible)):
            continue
        cause = (
            f"{plural(lost, 'record')} that may belong to {variant} or {results.control} could not be read or matched "
            "to a conversation"
        )
        message = f"{cause}. A gain must hold whatever was in them. See: assay conversations quarantine"
        results.warn("missing_outcomes", message, variant)
        # Tested apart, these and the other missing outcomes would each carry a false gain through the other's test.
        stressed = [each for test in results.stress_tests_of(variant) for each in test.comparisons]
        for gain in results.gains(variant):
            retests = (each for each in stressed if each.metric == gain.metric)
            margins = [-each.harm - ONE_SIDED_Z * each.standard_error for each in retests]
            if not gain.held_back and min([*map(abs, gain.interval), *margins]) <= _largest_shift(gain, lost):
                gain.hold_back("faulty_logs", f"{cause}, which is enough to have made this gain")


def _largest_shift(comparison: Comparison, lost: int) -> float:
    """How far so many conversations can move the difference. A number has no bound, so its cap or means stand in."""
    means = abs(comparison.rate or 0) + abs(comparison.control_rate or 0)
    extent = 1 if comparison.kind == "rate" else comparison.cap or means
    return extent * lost / max(min(comparison.counts.conversations, comparison.control_counts.conversations), 1)
