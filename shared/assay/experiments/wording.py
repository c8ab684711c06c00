"""A comparison in words and figures, the same in a terminal, a notice and a page."""

from functools import partial

from assay.experiments.results import Comparison, Interval, StressTest
from assay.files.numerals import percent, points, significant, span

_NAMES = {"dissatisfied": "dissatisfaction", "quality_issue": "quality issues", "outcome": "goals achieved"}
_ASSUMPTIONS = {
    "missing_as_high": "if every missing outcome was a yes, or the highest value",
    "missing_as_low": "if every missing outcome was a no, or the lowest value",
    "uncapped": "with no cap on large values",
}


def metric_name(comparison: Comparison) -> str:
    return _NAMES.get(comparison.metric, comparison.metric)


def assumption_text(test: StressTest) -> str:
    parts = ("in each user's first conversation" if test.first_only else None, _ASSUMPTIONS.get(test.assumption))
    return ", ".join(filter(None, parts))


def conclusion_text(comparison: Comparison) -> str:
    text = comparison.conclusion.replace("_", " ")
    return f"{text} (directional)" if comparison.directional else text


def level_text(comparison: Comparison, value: float | None) -> str:
    """A cohort's rate or mean, as in `25.0%` or `1,240`."""
    return percent(value) if comparison.kind == "rate" else significant(value)


def change_text(comparison: Comparison, value: float | None) -> str:
    """A difference, in points for a rate, as in `-8.0` or `+35.2`."""
    return points(value) if comparison.kind == "rate" else significant(value, "+")


def interval_text(comparison: Comparison, interval: Interval) -> str:
    return span(interval, partial(change_text, comparison)) + (" points" if comparison.kind == "rate" else "")


def tell(comparison: Comparison) -> str:
    """As in `quality issues fell from 25.0% to 17.0% (-14.0 to -2.0 points)`."""
    name = metric_name(comparison)
    if comparison.withheld == "few_users":
        return f"too few users have a value for {name}"
    if comparison.withheld:
        return f"{name} did not vary between users"
    before, after = (level_text(comparison, each) for each in (comparison.control_rate, comparison.rate))
    interval = interval_text(comparison, comparison.interval)
    if comparison.variance_saved:
        interval += ", adjusted for the users' history"
    # An adjusted conclusion need not have the direction of the observed figures.
    if comparison.conclusion == "inconclusive" or comparison.variance_saved:
        return f"{name} went from {before} to {after} ({interval})"
    return f"{name} {'rose' if comparison.interval[0] > 0 else 'fell'} from {before} to {after} ({interval})"
