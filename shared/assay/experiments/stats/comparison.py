"""Puts a contrast into the form that is reported."""

from math import inf

from assay.experiments.results import Comparison, Counts
from assay.experiments.stats.cuped import Adjustment
from assay.experiments.stats.means import Contrast, Mean
from assay.experiments.stats.metrics import Metric
from assay.intervals import Estimate, difference, ratio


def to_comparison(
    variant: str,
    metric: Metric,
    contrast: Contrast,
    alpha: float,
    tuned_for: float | None = None,
    adjustment: Adjustment | None = None,
) -> Comparison:
    """Each cohort's own mean is as it was observed. With an `adjustment`, the change between them is adjusted."""
    control, candidate, scale = contrast.control, contrast.candidate, contrast.control.scale
    tested = adjustment.contrast if adjustment else contrast
    has_ratio = candidate.users and tested.control.value > 0
    comparison = Comparison(
        variant=variant,
        metric=metric.name,
        kind="rate" if scale.is_rate else "number",
        higher_is_better=metric.higher_is_better,
        guardrail=metric.guardrail,
        control_rate=control.value if control.users else None,
        rate=candidate.value if candidate.users else None,
        difference=tested.candidate.value - tested.control.value if contrast.users else None,
        interval=(-1.0, 1.0) if scale.is_rate else (-inf, inf),
        relative=tested.candidate.value / tested.control.value - 1 if has_ratio else None,
        conclusion="inconclusive",
        directional=contrast.users < (contrast.planned_users or 0),
        withheld=contrast.withheld,
        standard_error=tested.standard_error,
        alpha=alpha,
        control_counts=_counts(control),
        counts=_counts(candidate),
        cap=scale.cap,
        variance_saved=adjustment.variance_saved if adjustment else None,
    )
    if contrast.withheld:
        return comparison
    observed = contrast.estimates(alpha, tuned_for)
    comparison.control_rate_interval, comparison.rate_interval = (each.interval for each in observed)
    readings = [tested.estimates(alpha, tuned_for) if adjustment else observed]
    if adjustment and adjustment.unbalanced:
        readings.append(observed)  # Either may be the right one, so the intervals cover both.
    low, high = comparison.interval = _hull([difference(after, before) for before, after in readings])
    ratios = [found for before, after in readings if (found := ratio(after, before))]
    if len(ratios) == len(readings):
        least, most = _hull(ratios)
        comparison.relative_interval = (least - 1, most - 1)
    if tested.standard_error and not low <= 0 <= high:
        comparison.conclusion = "better" if (low > 0) == metric.higher_is_better else "worse"
    return comparison


def _hull(estimates: list[Estimate]) -> tuple[float, float]:
    return min(each.low for each in estimates), max(each.high for each in estimates)


def _counts(mean: Mean) -> Counts:
    events = round(mean.total) if mean.scale.is_rate else mean.total
    return Counts(users=mean.users, conversations=mean.conversations, events=events)
