"""A cohort's mean with the user as the unit, and the contrast between two cohorts. A rate is a mean of 0s and 1s."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import exp, sqrt
from typing import Literal, Self

from assay.experiments.stats.metrics import RATE, Scale, Sums
from assay.experiments.stats.sequential import ALPHA, UNPLANNED_USERS, boundary
from assay.intervals import Estimate, difference, wilson

MIN_USERS = 30
_ROUNDING = 1e-12
_UNSEEN_MISSES = 2

Withheld = Literal["few_users", "zero_variance", "tied_times"]


@dataclass(frozen=True, slots=True)
class Mean:
    """A total over conversations. Users with no conversation that has a value do not count."""

    users: int = 0
    conversations: int = 0
    total: float = 0
    value: float = 0.0
    variance: float = 0.0
    """The usual cluster-robust one, which is reported."""
    jackknife_variance: float = 0.0
    """From leaving out each user in turn, which intervals use. The usual one misses a very active user."""
    effective_users: float = 0.0
    """How many equally active users would weigh as these do (Kish)."""
    scale: Scale = RATE

    @classmethod
    def of(cls, sums: Iterable[Sums], scale: Scale = RATE) -> Self:
        groups = [each for each in sums if each.n]
        if not groups:
            return cls(scale=scale)
        users = sum(each.users for each in groups)
        conversations = sum(each.n * each.users for each in groups)
        total = sum(each.y for each in groups)
        value = total / conversations
        kish = conversations**2 / sum(each.n**2 * each.users for each in groups)
        sandwich = jackknife = 0.0
        for each in groups:
            if users > 1 and (squares := squared_residuals(each, value)):
                sandwich += squares / conversations**2 * users / (users - 1)
                jackknife += squares / (conversations - each.n) ** 2 * (users - 1) / users
        return cls(users, conversations, total, value, sandwich, jackknife, kish, scale)

    def estimate(self, z: float) -> Estimate:
        # A small audit of a screen may happen to hold none of its misses.
        unseen = _UNSEEN_MISSES * ((self.scale.weight - 1) / self.conversations) ** 2
        variance, value = self.jackknife_variance + unseen, self.value
        if self.scale.is_rate:
            rate = min(max(value, 0.0), 1.0)
            if self.jackknife_variance and 0 < rate < 1:
                return wilson(rate, min(rate * (1 - rate) / variance, self.conversations), z)
            # Nothing shows how alike one user's conversations are, so assume the worst: that they are identical.
            return wilson(rate, min(self.effective_users, self.conversations / self.scale.weight), z)
        half = z * sqrt(variance)
        if self.scale.low < 0 or value < 0:
            return Estimate(value, value - half, value + half)
        if value == 0:
            return Estimate(0, 0, self.scale.high * wilson(0, self.effective_users, z).high)
        # A skewed sample that missed the tail is both too low and too tight, so the upper limit is multiplicative.
        return Estimate(value, value - half, value * exp(min(half / value, 10)))


def squared_residuals(group: Sums, mean: float) -> float:
    """The sum over these users of (their total - what the mean gives their conversations) squared."""
    expected = mean * group.n
    squares = group.yy - 2 * expected * group.y + group.users * expected**2
    return squares if squares > _ROUNDING * group.yy else 0.0


@dataclass(frozen=True, slots=True)
class Contrast:
    """One measure, in a cohort and in its control."""

    control: Mean
    candidate: Mean
    planned_users: int | None = None

    @property
    def users(self) -> int:
        return min(self.control.users, self.candidate.users)

    @property
    def withheld(self) -> Withheld | None:
        """Cohorts that are alike throughout, as when neither has an event, do get an interval."""
        if self.users < MIN_USERS:
            return "few_users"
        return "zero_variance" if self.differs_without_variance else None

    @property
    def differs_without_variance(self) -> bool:
        gap = abs(self.candidate.value - self.control.value)
        return not self.standard_error and gap > _ROUNDING * abs(self.control.value)

    @property
    def standard_error(self) -> float:
        return sqrt(self.control.variance + self.candidate.variance)

    def estimates(self, alpha: float, tuned_for: float | None = None) -> tuple[Estimate, Estimate]:
        """Confidence sequences for control's mean and the candidate's. Both need users."""
        z = boundary(self.users / (self.planned_users or UNPLANNED_USERS), alpha, tuned_for or alpha)
        # Student's correction, to first order, for a variance that rests on few effective users.
        freedom = max(4 / (1 / self.control.effective_users + 1 / self.candidate.effective_users) - 2, 1)
        z *= 1 + (z * z + 1) / (4 * freedom)
        return self.control.estimate(z), self.candidate.estimate(z)

    def change(self, alpha: float, tuned_for: float | None = None) -> Estimate:
        control, candidate = self.estimates(alpha, tuned_for)
        return difference(candidate, control)

    def excludes_zero(self, alpha: float, tuned_for: float | None = None) -> bool:
        """Even with few users or no variance, as when all of a cohort is pending."""
        change = self.change(alpha, tuned_for)
        return not change.low <= 0 <= change.high

    def differs(self, alpha: float, tuned_for: float | None = None) -> bool:
        return not self.withheld and self.standard_error > 0 and self.excludes_zero(alpha, tuned_for)


def family_alpha(tests: int) -> float:
    """Bonferroni: all the intervals hold together, which is what lets a decision combine several metrics."""
    return ALPHA / max(tests, 1)


def discovery_alpha(contrasts: Sequence[Contrast]) -> float:
    """The level at which the intervals that exclude zero are the discoveries of e-BH.

    That controls the false-discovery rate under any dependence, whenever one stops. The mixture must not change with
    the level, so draw these intervals with `tuned_for=family_alpha(len(contrasts))`.
    """
    step, allowed = family_alpha(len(contrasts)), len(contrasts)
    while True:
        contrasts = [each for each in contrasts if each.differs(step * allowed, step)]
        if len(contrasts) == allowed:
            return step * max(allowed, 1)
        allowed = len(contrasts)
