"""The one measurement that is reported: the finalist against the starting prompt, on the sealed set."""

from collections.abc import Mapping, Sequence

from assay.errors import AssayError
from assay.evaluation.cases import Case
from assay.evaluation.comparison import compare
from assay.evaluation.paired import ALPHA
from assay.factory.authoring.guards import asked
from assay.files.text import one_line
from assay.insights.improvement.results import ChangedCase, HeldOut, Measurement
from assay.insights.improvement.search import Results, counted, gives_up_more


def measure(
    cases: Sequence[Case], groups: Mapping[int, str], before: Results, after: Results, look: int
) -> Measurement:
    grouped = [case.model_copy(update={"group": groups[at]}) if at in before else case for at, case in enumerate(cases)]
    # The two-sided 5% of `compare` gives a false gain 2.5% of the time, and each look gets a smaller part of that.
    tests, pairs = look * (look + 1) // 2, [(before[at], after[at]) for at in before]
    compared = compare(grouped, before.values(), after.values(), tests=tests)
    test, fixed, broken = compared.test, compared.cases("fixed"), compared.cases("regressed")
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
        fixed=len(fixed),
        broken=len(broken),
    )
    figures = f"{held_out.before:.0%} to {held_out.after:.0%} of {test.cases:,} sealed cases pass, {held_out.gain}"
    verdict = {"better": "Better", "worse": "Worse", "inconclusive": "No gain was shown"}[test.conclusion]
    found = Measurement(conclusion=test.conclusion, summary=f"{verdict}: from {figures}.", held_out=held_out)
    for at in [*broken, *fixed]:
        name = one_line(cases[at].description or " | ".join(asked(cases[at])), 80)
        found.changed_cases.append(ChangedCase(case=at, name=name, change="broken" if at in broken else "fixed"))
    earned = compare(grouped, before.values(), [counted(*pair) for pair in pairs], tests=tests).test
    if test.conclusion == "better" and (earned.conclusion != "better" or gives_up_more(pairs)):
        why = "it refuses or hands over more often, or its replies could not be graded"
        found.conclusion, found.summary = "inconclusive", f"No gain is claimed: {figures}, but {why}."
    return found
