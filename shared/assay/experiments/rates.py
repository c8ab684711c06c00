"""A cohort's rate with the user as the unit, and the contrast between two cohorts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Literal, Self

from assay.experiments.intervals import Estimate, difference, wilson
from assay.experiments.sequential import ALPHA, UNPLANNED_USERS, boundary

MIN_USERS = 30

Conclusion = Literal["better", "worse", "inconclusive"]
Withheld = Literal["few_users", "zero_variance"]


@dataclass(frozen=True, slots=True)
class Rate:
    """Events over conversations. Users with no judged conversation do not count."""

    users: int = 0
    conversations: int = 0
    events: int = 0
    value: float = 0.0
    variance: float = 0.0
    """The usual cluster-robust one, which is reported. Intervals use the more careful `effective_size`."""
    effective_size: float = 0.0
    """How many independent conversations would say as much."""
    effective_users: float = 0.0
    """How many equally active users would weigh as these do (Kish)."""

    @classmethod
    def of(cls, conversations: Iterable[int], events: Iterable[int]) -> Self:
        """From each user's judged conversations, and how many of them were flagged."""
        alike = [(n, y, users) for (n, y), users in Counter(zip(conversations, events, strict=True)).items() if n]
        if not alike:
            return cls()
        users = total = flagged = squares = 0
        for n, y, count in alike:
            users += count
            total += n * count
            flagged += y * count
            squares += n * n * count
        sandwich = jackknife = 0.0
        for n, y, count in alike:
            # Whole numbers up to the division, so that no variance is exactly zero.
            if residual := y * total - flagged * n:
                sandwich += count * (residual / total / total) ** 2
                jackknife += count * (residual / total / (total - n)) ** 2
        value, kish = flagged / total, total * total / squares
        if not sandwich:
            # Nothing shows how alike one user's conversations are, so assume the worst: that they are identical.
            return cls(users, total, flagged, value, 0.0, kish, kish)
        # The sandwich misses a very active user, who drags the rate towards their own. Leaving each user out does not.
        size = min(value * (1 - value) / (jackknife * (users - 1) / users), total)
        return cls(users, total, flagged, value, sandwich * users / (users - 1), size, kish)


@dataclass(frozen=True, slots=True)
class Contrast:
    """One metric, in a cohort and in its control."""

    control: Rate
    candidate: Rate
    planned_users: int | None = None

    @property
    def users(self) -> int:
        return min(self.control.users, self.candidate.users)

    @property
    def withheld(self) -> Withheld | None:
        if self.users < MIN_USERS:
            return "few_users"
        return None if self.standard_error else "zero_variance"

    @property
    def standard_error(self) -> float:
        return sqrt(self.control.variance + self.candidate.variance)

    def rates(self, alpha: float, tuned_for: float | None = None) -> tuple[Estimate, Estimate]:
        """Confidence sequences for control's rate and the candidate's. Both need users."""
        z = boundary(self.users / (self.planned_users or UNPLANNED_USERS), alpha, tuned_for or alpha)
        # Student's correction, to first order, for a variance that rests on few effective users.
        freedom = max(4 / (1 / self.control.effective_users + 1 / self.candidate.effective_users) - 2, 1)
        z *= 1 + (z * z + 1) / (4 * freedom)
        return (
            wilson(self.control.value, self.control.effective_size, z),
            wilson(self.candidate.value, self.candidate.effective_size, z),
        )

    def change(self, alpha: float, tuned_for: float | None = None) -> Estimate:
        control, candidate = self.rates(alpha, tuned_for)
        return difference(candidate, control)

    def conclusion(self, alpha: float, tuned_for: float | None = None) -> Conclusion:
        if self.withheld:
            return "inconclusive"
        change = self.change(alpha, tuned_for)
        return "better" if change.high < 0 else "worse" if change.low > 0 else "inconclusive"


def family_alpha(tests: int) -> float:
    """Bonferroni: all the intervals hold together, which is what lets a decision combine two metrics."""
    return ALPHA / max(tests, 1)


def discovery_alpha(contrasts: Sequence[Contrast]) -> float:
    """The level at which the intervals that exclude zero are the discoveries of e-BH.

    That controls the false-discovery rate under any dependence, whenever one stops. The mixture must not change with
    the level, so draw these intervals with `tuned_for=family_alpha(len(contrasts))`.
    """
    step, allowed = family_alpha(len(contrasts)), len(contrasts)
    while True:
        contrasts = [each for each in contrasts if each.conclusion(step * allowed, step) != "inconclusive"]
        if len(contrasts) == allowed:
            return step * max(allowed, 1)
        allowed = len(contrasts)
