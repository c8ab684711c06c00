"""The paired test: Student's t on each case's change in rate, with the cases of one user taken together."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from math import atan, cos, pi, sin, sqrt
from statistics import fmean
from typing import Literal

from pydantic import BaseModel

ALPHA = 0.05
_MOST_FREEDOM = 400

CaseChange = Literal["fixed", "still_failing", "regressed", "unchanged", "unjudged"]


class Paired(BaseModel):
    """A rate of failure under two targets, on the cases that have a result under both. Lower is better."""

    cases: int
    users: int
    """The groups of cases that are independent of each other."""
    before: float | None
    after: float | None
    difference: float | None
    interval: tuple[float, float]
    p_value: float
    """Like the interval, it allows for the other tests of its family."""
    conclusion: Literal["better", "worse", "inconclusive"]


def change(before: float | None, after: float | None) -> CaseChange:
    """From a case's share of failing samples. It fails when at least half of them do."""
    if before is None or after is None:
        return "unjudged"
    if before >= 0.5:
        return "still_failing" if after >= 0.5 else "fixed"
    return "regressed" if after >= 0.5 else "unchanged"


def paired(cases: Iterable[tuple[str, float, float]], tests: int = 1) -> Paired:
    """From each case's user, and its rate before and after. The error rate is shared among `tests` (Bonferroni)."""
    cases = list(cases)
    by_user: dict[str, list[float]] = defaultdict(list)
    for user, before, after in cases:
        by_user[user].append(after - before)
    result = Paired(
        cases=len(cases),
        users=len(by_user),
        before=fmean(case[1] for case in cases) if cases else None,
        after=fmean(case[2] for case in cases) if cases else None,
        difference=fmean(after - before for _, before, after in cases) if cases else None,
        interval=(-1, 1),
        p_value=1,
        conclusion="inconclusive",
    )
    if result.difference is None or len(by_user) < 2:
        return result
    # Two imagined users of average size, one wholly worse and one wholly better (after Bonett and Price). Without
    # them, a few users who all agree would have no variance, and would prove anything.
    average = len(cases) / len(by_user)
    users = [(len(each), sum(each)) for each in by_user.values()] + [(average, average), (average, -average)]
    count, total = len(cases) + 2 * average, sum(moved for _, moved in users)
    centre = total / count
    left_out = sum(((total - moved) / (count - size) - centre) ** 2 for size, moved in users)
    error = sqrt(left_out * (len(users) - 1) / len(users))
    effective_users = len(cases) ** 2 // sum(len(each) ** 2 for each in by_user.values())
    freedom = min(max(effective_users - 1, 1), _MOST_FREEDOM)
    half = _quantile(ALPHA / tests, freedom) * error
    low, high = min(centre - half, result.difference), max(centre + half, result.difference)
    result.interval = (max(low, -1), min(high, 1))
    result.p_value = min(tails(abs(centre) / error, freedom) * tests, 1)
    result.conclusion = "worse" if low > 0 else "better" if high < 0 else "inconclusive"
    return result


def tails(t: float, freedom: int) -> float:
    """The chance that Student's t lies beyond ±t, from its finite series for whole degrees of freedom."""
    angle, odd = atan(t / sqrt(freedom)), freedom % 2
    term, series = cos(angle) if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    within = sin(angle) * series
    return max(1 - (2 / pi * (angle + within) if odd else within), 0)


@lru_cache(maxsize=1024)
def _quantile(alpha: float, freedom: int) -> float:
    low, high = 0.0, 1e6
    while high - low > 1e-6:
        middle = (low + high) / 2
        low, high = (middle, high) if tails(middle, freedom) > alpha else (low, middle)
    return high
