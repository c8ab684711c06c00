"""How many users an experiment needs, under the same intervals that will judge it."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from math import ceil, inf, prod, sqrt
from statistics import NormalDist

from pydantic import BaseModel

from assay.errors import InputError
from assay.experiments.design.goals import Goal
from assay.experiments.design.models import Amount, Design, Traffic
from assay.experiments.stats.means import MIN_USERS, Contrast, Mean, family_alpha
from assay.experiments.stats.metrics import RATE, Scale
from assay.intervals import Estimate, difference

POWER = 0.8
_MAX_USERS = 10**8
_ONE_EACH = Traffic(conversations_per_user=1, activity_spread=0)


class Plan(BaseModel):
    users: int
    """With a verdict, per cohort: enough to ship a candidate that has the effect of interest on one metric only."""
    users_to_detect: int
    """Enough to show that effect, leaving aside the proof that the other metrics are unharmed."""
    enrol: int
    """Users to assign to cohorts, in all."""
    traffic: int
    """Users who must come by for that, given the coverage."""
    power: float = POWER
    users_if_usage_differs: int | None = None
    """Enough for the effect to show in first conversations too, as it must if the candidate changes usage."""


def plan(design: Design, goals: Sequence[Goal]) -> Plan:
    candidates = len(design.treatments)
    alpha = family_alpha(candidates * len(goals))

    def detects(goal: Goal, users: int) -> float:
        return _power(goal, design.traffic, users, alpha, gain=True)

    def ships(goal: Goal, users: int) -> float:
        """Taking the metrics as independent errs towards more users."""
        unharmed = (_power(each, design.traffic, users, alpha, gain=False) for each in goals if each is not goal)
        return detects(goal, users) * prod(unharmed)

    def ships_by_first(goal: Goal, users: int) -> float:
        return ships(goal, users) * _power(goal, _ONE_EACH, users, family_alpha(candidates), gain=True)

    def users_for(power: Callable[[Goal, int], float]) -> int:
        """For the primary metric where it is hardest."""
        primary = [each for each in goals if not each.metric.guardrail]
        return bisect_left(range(_MAX_USERS), POWER, MIN_USERS, key=lambda n: min(power(each, n) for each in primary))

    if (users := users_for(ships)) == _MAX_USERS:
        advice = "raise effect_of_interest or tolerable_harm"
        raise InputError(f"this would need over {_MAX_USERS:,} users a cohort; {advice}")
    # A cohort's size is random, so two standard deviations are added for it to reach the plan.
    enrol = ceil((users + 2 * sqrt(users)) / design.traffic.users_with_verdict / min(design.weights.values()))
    return Plan(
        users=users,
        users_to_detect=users_for(detects),
        users_if_usage_differs=users_for(ships_by_first),
        enrol=enrol,
        traffic=ceil(enrol / design.coverage),
    )


def _power(goal: Goal, traffic: Traffic, users: int, alpha: float, *, gain: bool) -> float:
    """At the planned size: that the effect of interest shows or, with no change, that tolerable harm is ruled out."""
    worse = -1 if goal.metric.higher_is_better else 1
    after = goal.expected - worse * goal.effect.of(goal.expected) if gain else goal.expected
    control, candidate = _expected(goal, traffic, users, goal.expected), _expected(goal, traffic, users, after)
    before, estimate = Contrast(control, candidate, users).estimates(alpha)
    # "Below control * 1.1" is "candidate - 1.1 * control is below 0".
    harm = Amount(0, "points") if gain else goal.harm
    scale, margin = (1 + worse * harm.size, 0.0) if harm.relative else (1.0, harm.size)
    change = difference(estimate, Estimate(*(scale * number for number in before)))
    worst = change.high if worse > 0 else -change.low
    return NormalDist().cdf((margin - worst) / sqrt(candidate.variance + scale**2 * control.variance))


def _expected(goal: Goal, traffic: Traffic, users: int, value: float) -> Mean:
    conversations = users * traffic.conversations_per_user
    unevenness = 1 + traffic.activity_spread**2
    size = conversations / (1 + (unevenness * traffic.conversations_per_user - 1) * traffic.user_correlation)
    if goal.deviation is None:
        variance, scale = value * (1 - value) / size, RATE
    else:
        # The spread of a cost or a duration grows with its mean.
        variance, scale = (goal.deviation * value / goal.expected) ** 2 / size, Scale(0, inf, is_rate=False)
    total, effective_users = value * conversations, users / unevenness
    return Mean(users, round(conversations), total, value, variance, variance, effective_users, scale)
