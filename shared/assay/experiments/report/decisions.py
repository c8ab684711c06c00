"""What the evidence recommends for a candidate, in one sentence. A person records the decision."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Literal

from pydantic import BaseModel

from assay.experiments.design.goals import Goal
from assay.experiments.design.models import Amount
from assay.experiments.results import Comparison, Results, StressTest
from assay.experiments.stats.means import MIN_USERS
from assay.experiments.stats.safeguards import ONE_SIDED_Z
from assay.experiments.wording import assumption_text, metric_name, tell

Action = Literal["ship", "revise", "reject", "keep_collecting"]

_ASSUMPTION_TEXT = {
    "first_conversation": "in each user's first conversation",
    "missing_as_high": "whatever the missing outcomes were",
    "missing_as_low": "whatever the missing outcomes were",
    "uncapped": "with no cap on large values",
}


class Recommendation(BaseModel):
    variant: str
    action: Action
    evidence: str
    harmful: bool
    """A primary metric or a guardrail is worse, and the harm is not shown to be tolerable."""
    directional: bool
    held_back: bool = False
    """It has a gain, which does not stand up to an established imbalance between the cohorts."""
    warnings: list[str] = []
    """Those of the results that bear on this candidate. Show them wherever the recommendation is shown."""

    def summary(self) -> str:
        return "\n".join([self.evidence, *(f"Warning: {each}" for each in self.warnings)])


def recommend(results: Results, variant: str, goals: Mapping[str, Goal]) -> Recommendation:
    comparisons = [each for each in results.comparisons if each.variant == variant]
    primary = [each for each in comparisons if not each.guardrail]
    better = [each for each in primary if each.is_gain]
    unproven = [each for each in comparisons if not _harm_is_ruled_out(each, goals[each.metric])]
    harmed = [each for each in unproven if each.conclusion == "worse"]
    directional = any(each.directional for each in primary)
    fewest = min(primary, key=_users)
    progress = f"{_users(fewest):,} of {results.planned_users:,} planned users a cohort"
    if _users(fewest) < max(map(_users, comparisons)):
        progress += f" with a value for {metric_name(fewest)}"
    stress_tests = results.stress_tests_of(variant)

    action: Action = "keep_collecting"
    held_back = False
    if results.sample_ratio_mismatch:
        evidence = "the cohorts' sizes do not match the weights, so nothing can be concluded until that is explained"
    elif harmed:
        action = "revise" if better else "reject"
        evidence = _tell_all(harmed) + (f", although {_tell_all(better)}" if better else "")
        evidence += f"; at {progress}, the size of the harm is only directional" if directional else ""
    elif _users(fewest) < MIN_USERS:
        evidence = f"there are {progress}, and nothing is concluded under {MIN_USERS}"
    elif directional and better:
        evidence = f"{_tell_all(better)}, but at {progress} that is only directional"
    elif directional:
        evidence = f"no primary metric is clearly better yet, at {progress}"
    elif better and (failure := _stress_test_failure(better, stress_tests, goals)):
        evidence = f"{_tell_all(better)}, but that cannot ship yet. {failure}"
        # An imbalance that is only suspected has no warning, and more data may clear it.
        established = any(each.held_back_by in ("imbalance", "faulty_logs") for each in better)
        held_back = established or any(each.shown for each in stress_tests)
    elif better and unproven:
        limits = " and ".join(dict.fromkeys(str(goals[each.metric].harm) for each in unproven))
        evidence = f"{_tell_all(better)}, but {_tell_all(unproven)}"
        evidence += f", which does not rule out harm beyond the tolerable {limits}"
    elif better:
        action = "ship"
        better = [each for each in better if not each.held_back]
        rest = [
            f", and {tell(each)}, within the tolerable {goals[each.metric].harm}"
            for each in comparisons
            if each not in better
        ]
        evidence = _tell_all(better) + "".join(rest)
        shown = (each.assumption for each in stress_tests if each.shown)
        if held := dict.fromkeys(_ASSUMPTION_TEXT[each] for each in shown):
            evidence += f". The gain holds {', and '.join(held)}"
    else:
        sought = " and ".join(dict.fromkeys(goals[each.metric].sought for each in primary))
        if all(_harm_limits(each, goals[each.metric].effect)[0] > -goals[each.metric].effect.size for each in primary):
            action, evidence = "revise", f"{_tell_all(primary)}, which rules out the {sought} that you were looking for"
        else:
            evidence = f"{_tell_all(primary)}, which neither shows nor rules out a {sought}"
    return Recommendation(
        variant=variant,
        action=action,
        # A team's own metric keeps its spelling.
        evidence=f"{evidence if evidence.split()[0] in goals else evidence[0].upper() + evidence[1:]}.",
        harmful=bool(harmed) and not results.sample_ratio_mismatch,
        directional=directional,
        held_back=held_back,
        warnings=[each.message for each in results.warnings if each.variant in (None, variant)],
    )


def _users(comparison: Comparison) -> int:
    return min(comparison.counts.users, comparison.control_counts.users)


def _harm_is_ruled_out(comparison: Comparison, goal: Goal) -> bool:
    if comparison.is_gain or _harm_limits(comparison, goal.harm)[1] <= goal.harm.size:
        return True
    # With no events there may be no rate to be relative to, so the rate that the plan assumed stands in.
    has_none = comparison.rate == 0 and not comparison.higher_is_better and not comparison.withheld
    tolerable = goal.harm.of(goal.expected) if comparison.kind == "rate" else 0
    return has_none and comparison.interval[1] <= tolerable


def _harm_limits(comparison: Comparison, unit: Amount) -> tuple[float, float]:
    """The interval in the unit that the experiment file used, turned so that harm is positive."""
    interval = comparison.relative_interval if unit.relative else comparison.interval
    if interval is None or comparison.withheld:
        return -inf, inf
    return (-interval[1], -interval[0]) if comparison.higher_is_better else interval


def _stress_test_failure(
    better: Sequence[Comparison], tests: Sequence[StressTest], goals: Mapping[str, Goal]
) -> str | None:
    """Why a gain does not stand: none survives every stress test, or one of them shows intolerable harm."""
    if all(each.held_back for each in better):
        return better[0].held_back
    for test in tests:
        for each in test.comparisons:
            tolerable = goals[each.metric].harm.of(abs(each.control_rate or 0))
            if not each.withheld and each.harm > max(tolerable, ONE_SIDED_Z * each.standard_error):
                return f"{test.cause}, and {assumption_text(test)}, {tell(each)}, which is more harm than is tolerable"
    return None


def _tell_all(comparisons: Sequence[Comparison]) -> str:
    return " and ".join(map(tell, comparisons))
