"""The one comparison: two targets on the same cases. A sample that met an error is in no rate."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from assay.evaluation.cases import Case
from assay.evaluation.paired import CaseChange, Paired, change, paired
from assay.evaluation.results import SampleResult

Rank = Callable[[SampleResult], tuple[float, ...]]
"""Higher for the better of two results."""


@dataclass(frozen=True)
class Comparison:
    changes: dict[int, CaseChange]
    """For each case that has a result on both sides."""
    test: Paired
    directional: bool = False
    """It concludes something, but not without the cases in which a model made up a tool's result."""

    def cases(self, how: CaseChange) -> list[int]:
        return sorted(case for case, changed in self.changes.items() if changed == how)


def failure_rates(results: Iterable[SampleResult], check: str | None = None) -> dict[int, float]:
    """By case, of one target's results. `check` counts the failures of that type of check alone."""
    flags = defaultdict(list)
    for result in results:
        if (failed := result.failed(check)) is not None:
            flags[result.case].append(failed)
    return {case: fmean(failed) for case, failed in flags.items()}


def compare(
    cases: Sequence[Case],
    before: Iterable[SampleResult],
    after: Iterable[SampleResult],
    *,
    tests: int = 1,
    check: str | None = None,
    rank: Rank | None = None,
) -> Comparison:
    """The error rate is shared among `tests` comparisons.

    With `rank`, for one sample of each case, the test counts as a side's failures the cases on which it ranks lower.
    """
    before, after = list(before), list(after)
    was, now = failure_rates(before, check), failure_rates(after, check)
    both = sorted(was.keys() & now.keys())
    failures = {at: (was[at], now[at]) for at in both}
    if rank:
        old, new = ({result.case: rank(result) for result in side} for side in (before, after))
        failures = {at: (float(old[at] < new[at]), float(new[at] < old[at])) for at in both}
    # Cases that ask the same share one reply, so they are no more independent than one user's are.
    rates = {at: (cases[at].group or cases[at].question(), *failures[at]) for at in both}
    test, directional = paired(rates.values(), tests), False
    if test.conclusion != "inconclusive" and (invented := {r.case for r in before + after if r.used_invented_data}):
        directional = paired((rates[at] for at in both if at not in invented), tests).conclusion != test.conclusion
    return Comparison({at: change(was[at], now[at]) for at in both}, test, directional)
