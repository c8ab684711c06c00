"""Intervals for a proportion, and for differences and ratios built from such intervals (the MOVER method)."""

from collections.abc import Callable
from math import copysign, hypot, sqrt
from statistics import NormalDist
from typing import NamedTuple

Z_95 = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def interval(self) -> tuple[float, float]:
        return self.low, self.high

    def clipped(self, least: float, most: float) -> "Estimate":
        return Estimate(*(min(max(number, least), most) for number in self))


def wilson(share: float, size: float, z: float) -> Estimate:
    """Unlike `share ± z` standard errors, it keeps its coverage when events are rare or absent."""
    spread = z * z / size
    centre = share + spread / 2
    half = sqrt(spread * share * (1 - share) + spread * spread / 4)
    low, high = (centre - half) / (1 + spread), (centre + half) / (1 + spread)
    return Estimate(share, low if share > 0 else 0.0, high if share < 1 else 1.0)


def difference(first: Estimate, second: Estimate) -> Estimate:
    """`first - second`, for independent estimates."""
    value = first.value - second.value
    return Estimate(
        value,
        value - hypot(first.value - first.low, second.high - second.value),
        value + hypot(first.high - first.value, second.value - second.low),
    )


def ratio(top: Estimate, bottom: Estimate) -> Estimate | None:
    """Every t for which the interval of `top - t * bottom` holds zero. None if `bottom` may be zero.

    So it excludes 1 exactly when the interval of the difference excludes 0.
    """
    if bottom.low <= 0:
        return None

    def limit(top_limit: float, side: int) -> float:
        bottom_limit = bottom.low if top_limit * side > 0 else bottom.high
        a = bottom.value**2 - (bottom_limit - bottom.value) ** 2
        b = top.value * bottom.value
        c = top.value**2 - (top_limit - top.value) ** 2
        # The root of a·t² - 2b·t + c on this side, in the form that does not cancel.
        root = sqrt(max(b * b - a * c, 0.0))
        if b * side < 0:
            return c / (b + copysign(root, b))
        return (b + side * root) / a if a else 0.0

    return Estimate(top.value / bottom.value, limit(top.low, -1), limit(top.high, 1))


def propagate(function: Callable[..., float], *inputs: Estimate) -> Estimate:
    """A smooth function of independent estimates: move each to its limits, and add the shifts in quadrature."""
    values = [each.value for each in inputs]
    value = function(*values)
    shifts = [
        [0.0, *(function(*values[:at], limit, *values[at + 1 :]) - value for limit in each.interval)]
        for at, each in enumerate(inputs)
    ]
    return Estimate(value, value - hypot(*map(min, shifts)), value + hypot(*map(max, shifts)))
