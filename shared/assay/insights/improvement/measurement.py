"""The one measurement that is reported: the finalist against the starting prompt, on the sealed set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from assay.errors import AssayError
from assay.evaluation.cases import Case
from assay.evaluation.comparison import Comparison, compare
from assay.evaluation.paired import ALPHA
from assay.insights.improvement.results import HeldOut
from assay.insights.improvement.sealed import tests_for
from assay.insights.improvement.search import Results, counted, gives_up_more


@dataclass(frozen=True)
class Measurement:
    conclusion: Literal["better", "worse", "inconclusive"]
    summary: str
    held_out: HeldOut
    comparison: Comparison


def measure(
    cases: Sequence[Case], groups: Mapping[int, str], before: Results, after: Results, look: int
) -> Measurement:
    grouped = [case.model_copy(update={"group": groups[at]}) if at in before else case for at, case in enumerate(cases)]
    tests, pairs = tests_for(look), [(before[at], after[at]) for at in before]
    compared = compare(grouped, before.values(), after.values(), tests=tests)
    test = compared.test
    if test.before is None or test.after is None or 2 * test.cases < len(before):
        reason = next(each for pair in pairs for each in pair if each.status == "error").reasons[0]
        raise AssayError(f"most sealed cases could not be graded, so no gain can be shown: {reason}")
    held_out = HeldOut(
        cases=test.cases,
        groups=test.users,
        before=round(1 - test.before, 6),
        after=round(1 - test.after, 6),
        interval=(-test.interval[1], -test.interval[0]),
        confidence=1 - ALPHA / tests,
        look=look,
        fixed=len(compared.cases("fixed")),
        broken=len(compared.cases("regressed")),
    )
    figures = f"{held_out.before:.0%} to {held_out.after:.0%} of {test.cases:,} sealed cases pass, {held_out.gain}"
    earned = compare(grouped, before.values(), [counted(*pair) for pair in pairs], tests=tests).test
    if test.conclusion == "better" and (earned.conclusion != "better" or gives_up_more(pairs)):
        why = "it refuses or hands over more often, or its replies could not be graded"
        return Measurement("inconclusive", f"No gain is claimed: {figures}, but {why}.", held_out, compared)
    verdict = {"better": "Better", "worse": "Worse", "inconclusive": "No gain was shown"}[test.conclusion]
    return Measurement(test.conclusion, f"{verdict}: from {figures}.", held_out, compared)
