"""What an experiment wants of each metric: its direction, the gain that matters, and the harm that is tolerable."""

from collections.abc import Collection
from dataclasses import dataclass

from assay.conversations.judging.models import SIGNALS
from assay.errors import InputError
from assay.experiments.design.models import Amount, Design, MetricChoice
from assay.experiments.results import PRIMARY
from assay.experiments.stats.metrics import Metric
from assay.files.text import did_you_mean
from assay.warehouse.answers import ANSWERS

OUTCOME = "outcome"
OWN = "metrics."
"""Marks a conversation's own metric, where the judge has one of the same name."""

_HIGHER_IS_BETTER = {"confirmed", OUTCOME}
_USUAL_RATE = 0.25
_USUAL_OUTCOME = 0.7


@dataclass(frozen=True)
class Goal:
    metric: Metric
    effect: Amount
    harm: Amount
    expected: float
    """Control's rate or mean, as the plan assumes it."""
    deviation: float | None = None
    """For a number, the standard deviation between conversations. None for a rate."""

    @property
    def sought(self) -> str:
        return f"{'rise' if self.metric.higher_is_better else 'drop'} of {self.effect}"


def goals_of(design: Design, dimensions: Collection[str]) -> dict[str, Goal]:
    """The primary metrics, then the guardrails. Any name that the judge does not give is a conversation's own."""
    primary = design.metrics or [MetricChoice(name=name) for name in PRIMARY]
    judges = {*SIGNALS, OUTCOME, *dimensions}
    goals = {}
    for choice in (*primary, *design.guardrails):
        if choice.name in goals:
            raise InputError(f"{choice.name} is named twice among the primary metrics and guardrails")
        goals[choice.name] = _goal(design, choice, judges, guardrail=choice not in primary)
    return goals


def _goal(design: Design, choice: MetricChoice, judges: Collection[str], *, guardrail: bool) -> Goal:
    name, judged = choice.name, choice.name in judges
    if name.startswith(ANSWERS) and choice.better is None:
        raise InputError(f"say whether more of {name} is good, as in {{name: {name}, better: lower}}")
    if not judged and choice.better is None:
        raise InputError(
            f"{name} is none of the judge's signals or dimensions{did_you_mean(name, judges)}. If conversations carry "
            f"it in their `metrics`, say which way is good, as in {{name: {name}, better: higher}}"
        )
    higher = choice.better == "higher" if choice.better else name in _HIGHER_IS_BETTER
    metric = Metric(name, higher_is_better=higher, guardrail=guardrail, judged=judged)
    effect = Amount.parse(choice.effect_of_interest or design.effect_of_interest)
    harm = Amount.parse(choice.tolerable_harm or design.tolerable_harm)
    units = {harm.unit} if guardrail else {harm.unit, effect.unit}
    if judged or choice.rate or name.startswith(ANSWERS):
        if "units" in units or choice.mean or choice.standard_deviation:
            raise InputError(f"{name} is a rate: give its changes in % or points, and its usual level as `rate`")
        usual = _USUAL_OUTCOME if name == OUTCOME else _USUAL_RATE
        rate = choice.rate or (getattr(design.traffic, name) if name in PRIMARY else usual)
        if not guardrail and effect.of(rate) > (1 - rate if higher else rate):
            raise InputError(
                f"effect_of_interest: {name} at {rate:.0%} is too {'high to rise' if higher else 'low to drop'} by "
                f"{effect}; correct its rate (under `traffic`, or as its own `rate`), or the effect"
            )
        return Goal(metric, effect, harm, rate)
    if "points" in units:
        raise InputError(
            f"{name}: a change in points needs a rate. If it is true or false, give its usual `rate`, as in rate: 60%. "
            "If it is a number, give it its own effect_of_interest and tolerable_harm, in % or units"
        )
    if "units" in units and not choice.mean:
        raise InputError(f"{name}: to plan for a change in units, give its usual `mean`")
    mean = choice.mean or 1
    return Goal(metric, effect, harm, mean, choice.standard_deviation or mean)
