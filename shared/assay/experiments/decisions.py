"""What the evidence recommends for a candidate, in one sentence. A person records the decision."""

from collections.abc import Sequence
from math import inf
from typing import Literal

from pydantic import BaseModel

from assay.experiments.design import Amount, Design
from assay.experiments.rates import MIN_USERS
from assay.experiments.results import Comparison

Action = Literal["ship", "revise", "reject", "keep_collecting"]

_NAMES = {"dissatisfied": "dissatisfaction", "quality_issue": "quality issues"}


class Recommendation(BaseModel):
    variant: str
    action: Action
    evidence: str
    harmful: bool
    """A primary metric is worse, and the harm is not shown to be tolerable."""
    directional: bool


def recommend(
    design: Design, comparisons: Sequence[Comparison], planned_users: int, *, sample_ratio_mismatch: bool
) -> Recommendation:
    """`comparisons` are one candidate's primary metrics."""
    harm, effect = Amount.parse(design.tolerable_harm), Amount.parse(design.effect_of_interest)
    better = [each for each in comparisons if each.conclusion == "better"]
    unproven = [each for each in comparisons if each.conclusion != "better" and _limits(each, harm)[1] > harm.size]
    harmed = [each for each in unproven if each.conclusion == "worse"]
    directional = any(each.directional for each in comparisons)
    users = min(min(each.counts.users, each.control_counts.users) for each in comparisons)
    progress = f"{users:,} of {planned_users:,} planned users a cohort"

    action: Action = "keep_collecting"
    if sample_ratio_mismatch:
        evidence = "the cohorts' sizes do not match the weights, so nothing can be concluded until that is explained"
    elif harmed:
        action = "revise" if better else "reject"
        evidence = _told(harmed) + (f", although {_told(better)}" if better else "")
        evidence += f"; at {progress}, the size of the harm is only directional" if directional else ""
    elif users < MIN_USERS:
        evidence = f"there are {progress}, and nothing is concluded under {MIN_USERS}"
    elif directional:
        evidence = (
            f"{_told(better)}, but at {progress} that is only directional"
            if better
            else f"neither primary metric is clearly better yet, at {progress}"
        )
    elif better and not unproven:
        action = "ship"
        rest = "".join(
            f", and {_told([each])}, within the tolerable {harm}" for each in comparisons if each not in better
        )
        evidence = _told(better) + rest
    elif better:
        evidence = f"{_told(better)}, but {_told(unproven)}, which does not rule out harm beyond the tolerable {harm}"
    elif all(_limits(each, effect)[0] > -effect.size for each in comparisons):
        action = "revise"
        evidence = f"{_told(comparisons)}, which rules out the drop of {effect} that you were looking for"
    else:
        evidence = f"{_told(comparisons)}, which neither shows nor rules out a drop of {effect}"
    return Recommendation(
        variant=comparisons[0].variant,
        action=action,
        evidence=f"{evidence[0].upper()}{evidence[1:]}.",
        harmful=bool(harmed) and not sample_ratio_mismatch,
        directional=directional,
    )


def _limits(comparison: Comparison, unit: Amount) -> tuple[float, float]:
    """The interval in the unit that the experiment file used."""
    if not unit.relative:
        return comparison.interval if not comparison.withheld else (-inf, inf)
    return comparison.relative_interval or (-inf, inf)


def _told(comparisons: Sequence[Comparison]) -> str:
    return " and ".join(map(tell, comparisons))


def tell(comparison: Comparison) -> str:
    """As in `quality issues fell from 25.0% to 17.0% (-14.0 to -2.0 points)`."""
    name = _NAMES.get(comparison.metric, comparison.metric)
    if comparison.withheld:
        return f"{name} did not vary between users"
    verb = {"better": "fell", "worse": "rose", "inconclusive": "went"}[comparison.conclusion]
    low, high = comparison.interval
    return (
        f"{name} {verb} from {comparison.control_rate:.1%} to {comparison.rate:.1%} "
        f"({low * 100:+.1f} to {high * 100:+.1f} points)"
    )
