"""Uses what users did before an experiment to take noise out of a contrast (CUPED).

The covariate comes from the earlier period alone, and is 0 for a new user. So the treatment cannot move it, its mean
is the same in both cohorts but for chance, and taking that chance out leaves the effect as it was.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import sqrt
from typing import NamedTuple

from assay.experiments.stats.means import Contrast, Mean, squared_residuals
from assay.experiments.stats.metrics import Sums

_BEYOND_CHANCE = 3.5
"""Standard errors between the cohorts' histories that chance gives about once in 2,000 times."""
_MOST_LEVERAGE = 0.9


class Adjustment(NamedTuple):
    contrast: Contrast
    variance_saved: float
    unbalanced: bool
    """The cohorts differed beforehand by more than chance explains, so the history itself is in doubt."""


class _Regression:
    """One cohort's part in the regression of its users' residuals on the covariate."""

    def __init__(self, groups: Sequence[Sums], mean: Mean) -> None:
        self.groups, self.mean = groups, mean
        self.users = sum(each.users for each in groups)
        self.x_mean = sum(each.x for each in groups) / self.users
        self.activity = mean.conversations / self.users

    def sum_of_squares(self, group: Sums) -> float:
        """The sum of (x - its mean) squared."""
        return max(group.xx - 2 * self.x_mean * group.x + group.users * self.x_mean**2, 0.0)

    def products(self, group: Sums) -> float:
        """The sum of (x - its mean) times the residual."""
        expected = self.mean.value * group.n
        return group.xy - expected * group.x - self.x_mean * (group.y - expected * group.users)

    def adjusted(self, slope: float, x_mean: float, all_squares: float, inflation: float) -> Mean:
        by_user, total = slope * self.activity, self.mean.conversations
        sandwich = jackknife = 0.0
        for each in self.groups:
            squares = squared_residuals(each, self.mean.value)
            squares = max(squares - 2 * by_user * self.products(each) + by_user**2 * self.sum_of_squares(each), 0.0)
            # The slope bends towards a user with an extreme history, which hides part of their residual.
            leverage = min(self.sum_of_squares(each) / each.users / all_squares, _MOST_LEVERAGE)
            sandwich += squares / total**2
            jackknife += squares / ((total - each.n) * (1 - leverage)) ** 2
        value = self.mean.value - slope * (self.x_mean - x_mean)
        return replace(self.mean, value=value, variance=sandwich * inflation, jackknife_variance=jackknife * inflation)


def adjust(contrast: Contrast, control: Sequence[Sums], candidate: Sequence[Sums]) -> Adjustment | None:
    """None where there is no history, or it does not help."""
    if contrast.withheld or not (contrast.control.variance and contrast.candidate.variance):
        return None
    first, second = both = _Regression(control, contrast.control), _Regression(candidate, contrast.candidate)
    sum_of_squares = sum(each.sum_of_squares(group) for each in both for group in each.groups)
    if not sum_of_squares:
        return None
    slope = sum(each.products(group) / each.activity for each in both for group in each.groups) / sum_of_squares
    users, gap = first.users + second.users, second.x_mean - first.x_mean
    x_mean = first.x_mean + gap * second.users / users
    gap_z = gap / sqrt(sum_of_squares / users * (1 / first.users + 1 / second.users))
    # The slope is estimated too, and its error counts for more the further apart the cohorts were.
    inflation = 1 + (1 + gap_z**2) / users
    before, after = (each.adjusted(slope, x_mean, sum_of_squares, inflation) for each in both)
    raw_variance = contrast.control.jackknife_variance + contrast.candidate.jackknife_variance
    saved = 1 - (before.jackknife_variance + after.jackknife_variance) / raw_variance
    unbalanced = abs(gap_z) > _BEYOND_CHANCE
    if saved <= 0 and not unbalanced:
        return None
    return Adjustment(Contrast(before, after, contrast.planned_users), max(saved, 0.0), unbalanced)
