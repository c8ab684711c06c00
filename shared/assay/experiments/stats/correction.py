"""Rates corrected for the judge's errors (Rogan and Gladen), with the labels' own uncertainty in the intervals.

It assumes that the judge errs alike in every cohort. It is blind to the cohort, but a candidate can still change
conversations in a way that suits or fools it, so corrected rates inform a decision and do not make it.
"""

from bisect import bisect_left
from collections.abc import Iterable
from statistics import NormalDist
from typing import Literal

from pydantic import BaseModel

from assay.experiments.judge_errors import JudgeErrors
from assay.experiments.results import Comparison, Interval
from assay.intervals import Estimate, propagate, ratio, wilson

_ROUNDING = 1e-9


class Corrected(BaseModel):
    variant: str
    metric: str
    labels: int
    control_rate: float
    control_rate_interval: Interval
    rate: float
    rate_interval: Interval
    difference: float
    interval: Interval


def correct(
    seen: Comparison, errors: JudgeErrors
) -> Corrected | Literal["withheld", "weak_judge", "labels_do_not_fit"]:
    if seen.rate is None or seen.control_rate is None or not (seen.rate_interval and seen.control_rate_interval):
        return "withheld"
    # Labels are collected once, not watched daily, so their intervals are fixed-horizon ones, at half the rate.
    judge = _predictive_values(errors, NormalDist().inv_cdf(1 - seen.alpha / 4))
    change = judge and ratio(Estimate(seen.difference or 0, *seen.interval), propagate(_youden, *judge))
    if not (judge and change):
        return "weak_judge"
    before = _true_rate(Estimate(seen.control_rate, *seen.control_rate_interval), judge)
    after = _true_rate(Estimate(seen.rate, *seen.rate_interval), judge)
    if not (before and after):
        return "labels_do_not_fit"
    change = change.clipped(-1, 1)
    return Corrected(
        variant=seen.variant,
        metric=seen.metric,
        labels=sum(sum(stratum.counts) for stratum in errors.strata),
        control_rate=before.value,
        control_rate_interval=before.interval,
        rate=after.value,
        rate_interval=after.interval,
        difference=change.value,
        interval=change.interval,
    )


def correct_rate(seen: Estimate, errors: JudgeErrors, z: float) -> Estimate | None:
    """One rate alone. None if the judge may be no better than chance, or could not have given this rate."""
    judge = _predictive_values(errors, z)
    return _true_rate(seen, judge) if judge and propagate(_youden, *judge).low > 0 else None


def _true_rate(seen: Estimate, judge: tuple[Estimate, Estimate, Estimate]) -> Estimate | None:
    """Invert `seen = false alarms + youden * true` over the range of true rates. None if no true rate gives it."""

    def surplus(true: float) -> Estimate:
        return propagate(lambda rate, *at: rate - _false_alarms(*at) - _youden(*at) * true, seen, *judge)

    values = [each.value for each in judge]
    above_false_alarms, youden = seen.value - _false_alarms(*values), _youden(*values)
    # Beyond this, a corrected rate would stop at 0 or 100% while the change went on, and the two would disagree.
    if not -_ROUNDING <= above_false_alarms <= youden + _ROUNDING:
        return None
    possible = [step / 2000 for step in range(2001)]
    low = bisect_left(possible, True, key=lambda true: surplus(true).low <= 0)
    high = bisect_left(possible, True, key=lambda true: surplus(true).high < 0)
    return Estimate(above_false_alarms / youden, (low - 1) / 2000, high / 2000).clipped(0, 1)


def _predictive_values(errors: JudgeErrors, z: float) -> tuple[Estimate, Estimate, Estimate] | None:
    """The share that the judge flags, and the share that is truly bad among the flagged and among the rest.

    A sample stratified on the verdict estimates these directly and independently, unlike sensitivity and specificity.
    """
    cells = [(stratum.weight, *stratum.counts) for stratum in errors.strata]
    flagged = _share(((weight, tp + fp, fn + tn) for weight, tp, fp, fn, tn in cells), z)
    confirmed = _share(((weight, tp, fp) for weight, tp, fp, _, _ in cells), z)
    missed = _share(((weight, fn, tn) for weight, _, _, fn, tn in cells), z)
    if not (flagged and confirmed and missed) or confirmed.value <= missed.value:
        return None
    if not any(tp + fp and fn + tn for _, tp, fp, fn, tn in cells):
        # The strata are the verdicts themselves, so their sizes were counted, not sampled.
        flagged = Estimate(flagged.value, flagged.value, flagged.value)
    return flagged, confirmed, missed


def _share(strata: Iterable[tuple[float, int, int]], z: float) -> Estimate | None:
    hits = total = squares = 0.0
    for weight, yes, no in strata:
        hits += weight * yes
        total += weight * (yes + no)
        squares += weight * weight * (yes + no)
    return wilson(hits / total, total * total / squares, z) if total else None


def _false_alarms(flagged: float, confirmed: float, missed: float) -> float:
    """The chance that the judge flags a good conversation."""
    return flagged * (1 - confirmed) / (flagged * (1 - confirmed) + (1 - flagged) * (1 - missed))


def _youden(flagged: float, confirmed: float, missed: float) -> float:
    """Youden's J, sensitivity less the false-alarm rate. The judge's errors shrink every difference by it."""
    sensitivity = flagged * confirmed / (flagged * confirmed + (1 - flagged) * missed)
    return sensitivity - _false_alarms(flagged, confirmed, missed)
