"""Checks on a reply's size, cost and speed."""

from typing import Any

from assay.evaluation.checks.base import CannotCheck, Observation, Subject
from assay.files.text import plural


def word_count(subject: Subject) -> Observation:
    return _within(len(subject.text.split()), "word", subject.value)


def length(subject: Subject) -> Observation:
    return _within(len(subject.text), "character", subject.value)


def _within(count: int, unit: str, value: Any) -> Observation:
    """A number alone is the exact count."""
    bounds = value if isinstance(value, dict) else {"min": value, "max": value}
    advice = "its value should be a number, or {min: N, max: N}"
    if not bounds or bounds.keys() - {"min", "max"}:
        raise CannotCheck(advice)
    low, high = _number(bounds.get("min", 0), advice), _number(bounds.get("max", "inf"), advice)
    if low > high:
        raise CannotCheck("its min is above its max")
    wanted = f"{low:g}" if low == high else f"{low:g} to {high:g}" if "max" in bounds else f"{low:g} or more"
    return Observation(low <= count <= high, f"the reply has {plural(count, unit)}, against {wanted}")


def cost(subject: Subject) -> Observation:
    limit, spent = _threshold(subject, "dollars"), subject.output.cost_usd
    if spent is None:
        raise CannotCheck("the reply's cost is not known; for a model, add it to [prices] in assay.toml")
    return Observation(spent <= limit, f"the reply cost ${spent:.3g}, against ${limit:g}")


def latency(subject: Subject) -> Observation:
    """A stored reply keeps the time that it first took."""
    limit, taken = _threshold(subject, "milliseconds"), subject.output.latency_ms
    if taken is None:
        raise CannotCheck("the reply's latency is not known")
    return Observation(taken <= limit, f"the reply took {taken:,} ms, against {limit:,g}")


def _threshold(subject: Subject, unit: str) -> float:
    threshold = subject.check.threshold
    return _number(subject.value if threshold is None else threshold, f"it needs a threshold, in {unit}")


def _number(value: Any, advice: str) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        raise CannotCheck(advice) from None
    if isinstance(value, bool) or not number >= 0:
        raise CannotCheck(advice)
    return number
