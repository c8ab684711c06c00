"""How many users an experiment needs, under the same intervals that will judge it."""

from bisect import bisect_left
from math import ceil, sqrt
from statistics import NormalDist

from pydantic import BaseModel

from assay.errors import InputError
from assay.experiments.design import Amount, Design, Traffic
from assay.experiments.intervals import Estimate, difference
from assay.experiments.rates import MIN_USERS, Contrast, Rate, family_alpha
from assay.experiments.results import PRIMARY

POWER = 0.8
_MAX_USERS = 10**8


class Plan(BaseModel):
    users: int
    """With a verdict, per cohort: enough to ship a candidate that has the effect of interest on one metric only."""
    users_to_detect: int
    """Enough to show that effect, leaving aside the proof that the other metric is unharmed."""
    enrol: int
    """Users to assign to cohorts, in all."""
    traffic: int
    """Users who must come by for that, given the coverage."""
    power: float = POWER


def plan(design: Design) -> Plan:
    alpha = family_alpha((len(design.weights) - 1) * len(PRIMARY))
    effect, harm = Amount.parse(design.effect_of_interest), Amount.parse(design.tolerable_harm)
    rates = [getattr(design.traffic, metric) for metric in PRIMARY]

    def power(users: int, *, to_ship: bool) -> float:
        """For the metric where it is hardest. Taking the two as independent errs towards more users."""
        return min(
            _chance_below(design.traffic, users, alpha, rate, rate - effect.of(rate), None)
            * (_chance_below(design.traffic, users, alpha, other, other, harm) if to_ship else 1)
            for rate, other in (rates, rates[::-1])
        )

    users, to_detect = (
        bisect_left(range(_MAX_USERS), POWER, lo=MIN_USERS, key=lambda users: power(users, to_ship=to_ship))
        for to_ship in (True, False)
    )
    if users == _MAX_USERS:
        raise InputError(
            f"this would need over {_MAX_USERS:,} users a cohort; raise effect_of_interest or tolerable_harm"
        )
    # A cohort's size is random, so two standard deviations are added for it to reach the plan.
    enrol = ceil((users + 2 * sqrt(users)) / design.traffic.users_with_verdict / min(design.weights.values()))
    return Plan(users=users, users_to_detect=to_detect, enrol=enrol, traffic=ceil(enrol / design.coverage))


def _chance_below(
    traffic: Traffic, users: int, alpha: float, before: float, after: float, harm: Amount | None
) -> float:
    """The chance that, at the planned size, the interval lies wholly below `harm`, or else below no change."""
    control, candidate = _expected(traffic, users, before), _expected(traffic, users, after)
    control_rate, rate = Contrast(control, candidate, users).rates(alpha)
    # "Below control * 1.1" is "candidate - 1.1 * control is below 0".
    scale = 1 + harm.size if harm and harm.relative else 1
    margin = harm.size if harm and not harm.relative else 0
    upper = difference(rate, Estimate(*(scale * number for number in control_rate))).high
    return NormalDist().cdf((margin - upper) / sqrt(candidate.variance + scale**2 * control.variance))


def _expected(traffic: Traffic, users: int, rate: float) -> Rate:
    conversations = users * traffic.conversations_per_user
    unevenness = 1 + traffic.activity_spread**2
    size = conversations / (1 + (unevenness * traffic.conversations_per_user - 1) * traffic.user_correlation)
    variance = rate * (1 - rate) / size
    return Rate(users, round(conversations), round(conversations * rate), rate, variance, size, users / unevenness)
