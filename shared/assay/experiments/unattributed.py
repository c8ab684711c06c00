"""Allows for the records that were lost without leaving an `unjudged` conversation in their cohort."""

from collections.abc import Iterable
from datetime import date

from assay.conversations.intake.unattributed import Unattributed
from assay.experiments.results import Comparison, DataWarning, Results
from assay.experiments.safeguards import LEANS
from assay.files.text import plural


def allow_for_unattributed(results: Results, records: Iterable[Unattributed], experiment: str, since: date) -> None:
    """A gain stands only if it would with every such record a conversation that counts against it."""
    recent = [each for each in records if each.at.date() >= since]
    for variant in (each.variant for each in results.cohorts[1:]):
        pair = (variant, results.control)
        lost = sum(
            each.conversations for each in recent if not each.assignments or each.assignments.get(experiment) in pair
        )
        if not lost:
            continue
        cause = (
            f"{plural(lost, 'record')} that may belong to {variant} or {results.control} could not be read or matched "
            "to a conversation"
        )
        message = f"{cause}. A gain must hold whatever was in them. See: assay conversations quarantine"
        results.warnings.append(DataWarning(code="missing_outcomes", variant=variant, message=message))
        # Tested apart, these and the other missing outcomes would each carry a false gain through the other's test.
        stressed = [each for test in results.stress_tests if test.variant == variant for each in test.comparisons]
        for gain in results.gains(variant):
            margins = [-each.harm - LEANS * each.standard_error for each in stressed if each.metric == gain.metric]
            if not gain.held_back and min([*map(abs, gain.interval), *margins]) <= _largest_shift(gain, lost):
                gain.hold_back("faulty_logs", f"{cause}, which is enough to have made this gain")


def _largest_shift(comparison: Comparison, lost: int) -> float:
    """How far so many conversations can move the difference. A number has no bound, so its cap or means stand in."""
    means = abs(comparison.rate or 0) + abs(comparison.control_rate or 0)
    extent = 1 if comparison.kind == "rate" else comparison.cap or means
    return extent * lost / max(min(comparison.counts.conversations, comparison.control_counts.conversations), 1)
