"""Finds when a series of daily sums changed. docs/guides/monitoring.md gives the reasons.

Each day starts a test of the days from then on against the days before. Its evidence is a mixture of likelihood
ratios, which by Ville's inequality ever passes 1/alpha with a chance of at most alpha, however often one looks. A year
starts 365 tests, so alpha is a series' share of the year's false alerts, over 365.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import accumulate, pairwise
from math import log, log1p, sqrt
from operator import add, sub
from statistics import fmean, median, pvariance
from typing import NamedTuple

FALSE_ALERTS_A_YEAR = 1
HISTORY_DAYS = 56
BASELINE_DAYS = 28
MIN_BASELINE_DAYS = 3
MIN_USERS = 10
_LIKELY_CHANGE = 0.3
"""The spread of the mixture, in standard deviations of one conversation."""
_DOMINANT_SHARE, _DOMINANT_TIMES_USUAL = 0.1, 10
_ROUNDING = 1e-9


class Moments(NamedTuple):
    """For a number, `total` and `squares` are of its logarithm."""

    size: int = 0
    total: float = 0
    squares: float = 0
    as_logged: float = 0

    def plus(self, other: "Moments") -> "Moments":
        return Moments(*map(add, self, other))

    def minus(self, other: "Moments") -> "Moments":
        return Moments(*map(sub, self, other))

    @property
    def mean(self) -> float:
        return self.total / self.size

    @property
    def variance(self) -> float:
        return max(self.squares / self.size - self.mean**2, 0)


@dataclass
class SeriesDay:
    day: date
    groups: dict[int, Moments]
    """By group of users. A user is always in the same group."""

    @cached_property
    def sums(self) -> Moments:
        return _sum(self.groups.values())


class Shift(NamedTuple):
    before: Sequence[SeriesDay]
    after: Sequence[SeriesDay]

    @property
    def sums(self) -> tuple[Moments, Moments]:
        return _sum(each.sums for each in self.before), _sum(each.sums for each in self.after)

    @property
    def direction(self) -> int:
        before, after = self.sums
        return 1 if after.mean > before.mean else -1


def false_alert_shares(primary: Sequence[bool]) -> list[float]:
    """Half of the year's false alerts goes to the overall primary rates, and half to all other series."""
    return [FALSE_ALERTS_A_YEAR / len(set(primary)) / primary.count(each) for each in primary]


@dataclass(frozen=True)
class Detector:
    is_rate: bool
    worse: int
    """1 if a rise is, -1 if a fall is, and 0 if either may be."""
    false_alerts_a_year: float
    smallest_change: float

    def worsening(self, days: Sequence[SeriesDay]) -> Shift | None:
        """The last change for the worse, unless the series has recovered since. Each day must have a conversation."""
        starts = [0]
        while (start := self._change_point(days[starts[-1] :])) is not None:
            starts.append(starts[-1] + start)
        ongoing: Shift | None = None
        for earlier, start, end in zip(starts, starts[1:], [*starts[2:], len(days)], strict=False):
            shift = Shift(days[max(earlier, start - BASELINE_DAYS) : start], days[start:end])
            if ongoing is None:
                ongoing = shift if self.worse in (0, shift.direction) else None
            elif shift.direction == ongoing.direction:
                ongoing = shift
            elif not self._persists(ongoing, shift.after):
                ongoing = None
        return ongoing and Shift(ongoing.before, days[days.index(ongoing.after[0]) :])

    def _persists(self, ongoing: Shift, later: Sequence[SeriesDay]) -> bool:
        again = Shift(ongoing.before, later)
        return again.direction == ongoing.direction and self._is_significant(again)

    def _change_point(self, days: Sequence[SeriesDay]) -> int | None:
        """The likeliest first day of a new level, among those for which the evidence suffices."""
        running = list(accumulate((each.sums for each in days), Moments.plus, initial=Moments()))
        likely = []
        for start in range(MIN_BASELINE_DAYS, len(days)):
            first = max(start - BASELINE_DAYS, 0)
            before, after = running[start].minus(running[first]), running[-1].minus(running[start])
            # Allowing for users and days only weakens the evidence, and is slow, so it is left for those that pass.
            if self._is_large_enough(before, after) and self._z_squared(before, after) > 2 * self._threshold:
                likely.append((self._z_squared(running[start], after), first, start))
        for _, first, start in sorted(likely, reverse=True):
            if self._is_significant(Shift(days[first:start], days[start:])):
                return start
        return None

    @property
    def _threshold(self) -> float:
        return log(365 / self.false_alerts_a_year)

    def _is_large_enough(self, before: Moments, after: Moments) -> bool:
        """With enough traffic every ripple is significant. A number is in logarithms, so 0.2 is about a fifth."""
        return abs(after.mean - before.mean) > self._smallest(before.mean, before.variance)

    def _smallest(self, mean: float, variance: float) -> float:
        scale = min(mean, 1 - mean) if self.is_rate else min(sqrt(variance), 1)
        return max(self.smallest_change * scale, _ROUNDING)

    def _doubled_or_halved(self, before: Moments, after: Moments) -> bool:
        """Weekly seasonality is assumed to do less than that."""
        change = abs(after.mean - before.mean)
        if not self.is_rate:
            return change >= log(2)
        return change >= min(before.mean, 1 - before.mean, after.mean, 1 - after.mean)

    def _exceeds_weekly_seasonality(self, shift: Shift, design_effect: float) -> bool:
        """Each weekday is compared with the same one before, so a weekend like any other weekend is no change."""
        before, after = shift.sums
        earlier, later = (_summed_by_key((each.day.weekday(), each.sums) for each in days) for days in shift)
        if later.keys() - earlier.keys() and self._doubled_or_halved(before, after):
            return True
        pairs = [(earlier[weekday], later[weekday]) for weekday in later if weekday in earlier]
        if not pairs:
            return False
        weights = [1 / (1 / one.size + 1 / other.size) for one, other in pairs]
        change = fmean([other.mean - one.mean for one, other in pairs], weights)
        usual = fmean([one.mean for one, _ in pairs], weights)
        variance = max(before.plus(after).variance, _ROUNDING**2) * design_effect / sum(weights)
        # Seasonality can pass the test of all days once a week, so this one is taken 52 times a year.
        shown = change**2 / variance > 2 * log(52 / self.false_alerts_a_year)
        return shown and change * shift.direction > self._smallest(usual, before.variance)

    def _z_squared(self, before: Moments, after: Moments) -> float:
        """As if conversations were independent. For a rate it is twice the log likelihood ratio."""
        both = before.plus(after)
        if self.is_rate:
            return 2 * (_log_likelihood(before) + _log_likelihood(after) - _log_likelihood(both))
        pooled = both.variance * (1 / before.size + 1 / after.size)
        return (after.mean - before.mean) ** 2 / max(pooled, _variance_of_difference(before, after), _ROUNDING**2)

    def _is_significant(self, shift: Shift) -> bool:
        before, after = shift.sums
        groups_before, groups_after = map(_by_group, shift)
        groups = min(len(groups_before), len(groups_after))
        if groups < MIN_USERS or not self._is_large_enough(before, after):
            return False
        if independent := _variance_of_difference(before, after):
            by_users = _jackknife(before, after, groups_before, groups_after) / independent
        else:
            # Nothing shows how alike one user's conversations are, so assume that they are identical.
            by_users = after.size / groups
        if not self._exceeds_weekly_seasonality(shift, max(1, by_users)):
            return False
        design_effect = max(1, by_users, _overdispersion(shift.before))
        # Student's correction, since the design effect is estimated from the groups.
        z_squared = (groups - 1) * log1p(self._z_squared(before, after) / design_effect / (groups - 1))
        information = _LIKELY_CHANGE**2 / (1 / before.size + 1 / after.size) / design_effect
        return (z_squared * information / (1 + information) - log1p(information)) / 2 > self._threshold


def without_dominant_users(days: Sequence[SeriesDay]) -> list[SeriesDay]:
    """A bot would drown out everybody else, so its group is left out, on all days alike."""
    sizes = Counter[int]()
    for day in days:
        sizes.update({group: sums.size for group, sums in day.groups.items()})
    most = max(_DOMINANT_SHARE * sizes.total(), _DOMINANT_TIMES_USUAL * median(sizes.values()))
    if len(sizes) <= MIN_USERS or max(sizes.values()) <= most:
        return list(days)
    kept = (SeriesDay(day.day, {at: sums for at, sums in day.groups.items() if sizes[at] <= most}) for day in days)
    return [each for each in kept if each.groups]


def can_be_watched(days: Sequence[SeriesDay]) -> bool:
    return len(days) > MIN_BASELINE_DAYS and len({group for each in days for group in each.groups}) >= MIN_USERS


def _sum(parts: Iterable[Moments]) -> Moments:
    return Moments(*map(sum, zip(*parts, strict=True)))


def _by_group(days: Iterable[SeriesDay]) -> dict[int, Moments]:
    return _summed_by_key(pair for each in days for pair in each.groups.items())


def _summed_by_key(pairs: Iterable[tuple[int, Moments]]) -> dict[int, Moments]:
    parts: dict[int, list[Moments]] = defaultdict(list)
    for key, sums in pairs:
        parts[key].append(sums)
    return {key: _sum(some) for key, some in parts.items()}


def _log_likelihood(sums: Moments) -> float:
    return sum(part * log(part / sums.size) for part in (sums.total, sums.size - sums.total) if part > 0)


def _variance_of_difference(before: Moments, after: Moments) -> float:
    return before.variance / before.size + after.variance / after.size


def _jackknife(
    before: Moments, after: Moments, groups_before: dict[int, Moments], groups_after: dict[int, Moments]
) -> float:
    """The variance of the difference, from leaving out one group of users at a time, on all days at once."""
    differences = [
        after.minus(groups_after.get(group, Moments())).mean - before.minus(groups_before.get(group, Moments())).mean
        for group in groups_before.keys() | groups_after.keys()
    ]
    return pvariance(differences) * (len(differences) - 1)


def _overdispersion(days: Sequence[SeriesDay]) -> float:
    """How many times as much as chance the baseline moves from day to day, as it does if weekends differ."""
    variance = _sum(each.sums for each in days).variance
    if variance < _ROUNDING or len(days) < MIN_BASELINE_DAYS:
        return 1
    steps = sorted(
        (one.mean - other.mean) ** 2 / variance / (1 / one.size + 1 / other.size)
        for one, other in pairwise(each.sums for each in days)
    )
    # One odd day makes two large steps, and must not blind the monitor for a month.
    return fmean(steps[:-2] if len(steps) > 10 else steps)
