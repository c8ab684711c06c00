"""Faults in what an application logged that can make a gain, and that measuring again cannot undo."""

from collections.abc import Iterator, Mapping
from math import sqrt

from assay.experiments.goals import Goal
from assay.experiments.metrics import Outcomes
from assay.experiments.results import Cohort, DataWarning, Results
from assay.experiments.safeguards import SUSPECTED

_MOST_CROSSED = 0.02
"""Of all users. A few are expected, as when two people share an account."""


def hold_back_for_faults(
    results: Results, outcomes: Outcomes, goals: Mapping[str, Goal], without_user: Mapping[str, int]
) -> None:
    """`without_user` is how many conversations of each cohort were left out for naming nobody."""
    faults = [*_not_rates(outcomes, goals), *_uneven_anonymity(results, without_user)]
    results.warnings += faults
    crossed = [each for each in results.warnings if each.code == "users_in_two_cohorts"]
    if crossed and outcomes.users_in_two_cohorts() > _MOST_CROSSED * sum(each.users for each in results.cohorts):
        faults += crossed
    faults += [each for each in results.warnings if each.code == "sample_ratio"]
    for fault in faults:
        for each in results.gains(fault.variant):
            each.hold_back("faulty_logs", fault.message.removesuffix("."))


def _not_rates(outcomes: Outcomes, goals: Mapping[str, Goal]) -> Iterator[DataWarning]:
    for name, goal in goals.items():
        if goal.deviation is None and not outcomes.scales[name].is_rate:
            yield DataWarning(
                code="not_a_rate",
                message=f"The experiment takes {name} for a rate, but some of its values are not true, false, 1 or 0. "
                "Send those conversations' metrics again.",
            )


def _uneven_anonymity(results: Results, without_user: Mapping[str, int]) -> Iterator[DataWarning]:
    """Nothing shows how many people those conversations came from, so the test counts only the known users."""

    def share(cohort: Cohort) -> float:
        lacking = without_user.get(cohort.variant, 0)
        return lacking / (lacking + cohort.conversations)

    control, *candidates = results.cohorts
    for candidate in (each for each in candidates if each.users and control.users):
        variance = sum(share(each) * (1 - share(each)) / each.users for each in (control, candidate))
        if abs(share(candidate) - share(control)) > SUSPECTED * sqrt(variance):
            yield DataWarning(
                code="missing_outcomes",
                variant=candidate.variant,
                message=f"{share(candidate):.1%} of conversations name no user in {candidate.variant}, against "
                f"{share(control):.1%} in {control.variant}. They are left out, and may be the bad news; "
                "send their user_id.",
            )
