"""Tests that stay valid however often one looks. docs/reference/statistics.md gives the reasons.

Each is a mixture of likelihood ratios, which by Ville's inequality ever reaches 1/alpha with a chance of at most alpha.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import exp, lgamma, log, log1p, sqrt

ALPHA = 0.05
SAMPLE_RATIO_ALPHA = 0.01
UNPLANNED_USERS = 300
"""Where intervals are tightest when nobody planned a size. They are valid at every size."""

_PRIOR_USERS = 100


@lru_cache(maxsize=4096)
def boundary(progress: float, alpha: float, tuned_for: float) -> float:
    """How many standard errors a confidence sequence spans, at `progress` times the planned size.

    The mixture is over effects, in standard errors at the planned size. Most of it lies around the effect that such a
    size can just detect at level `tuned_for`; a tenth is wide, so that a gross regression shows early.
    """
    detectable = sqrt(2 * log(2 / tuned_for))
    mixture = ((0.45, detectable, 1.5), (0.45, -detectable, 1.5), (0.1, 0.0, 10.0))

    def evidence(z: float) -> float:
        terms = []
        for weight, mean, spread in mixture:
            variance = 1 + spread * spread * progress
            terms.append(log(weight) + (z * z - (z - mean * sqrt(progress)) ** 2 / variance - log(variance)) / 2)
        return _log_sum(terms)

    low, high = 0.0, 8.0
    while evidence(high) < -log(alpha):
        high *= 2
    while high - low > 1e-6:
        middle = (low + high) / 2
        low, high = (middle, high) if evidence(middle) < -log(alpha) else (low, middle)
    return high


def sample_ratio_evidence(users: int, control_users: int, planned_share: float) -> float:
    """The log e-value against a cohort's getting `planned_share` of its own and control's users (beta-binomial)."""
    a, b = _PRIOR_USERS * planned_share, _PRIOR_USERS * (1 - planned_share)
    planned = users * log(planned_share) + control_users * log1p(-planned_share)
    return _log_beta(a + users, b + control_users) - _log_beta(a, b) - planned


def sample_ratio_mismatch(evidence: Sequence[float]) -> bool:
    """One test of all cohorts: a mean of e-values is an e-value, however they depend on each other."""
    return bool(evidence) and _log_sum(evidence) - log(len(evidence)) >= -log(SAMPLE_RATIO_ALPHA)


def _log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)


def _log_sum(logs: Sequence[float]) -> float:
    largest = max(logs)
    return largest + log(sum(exp(each - largest) for each in logs))
