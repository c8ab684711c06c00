"""A prompt's cases with their outputs: one version alone, or two side by side."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from assay.evaluation.cases import Case
from assay.evaluation.results import SampleResult
from assay.factory.results import LiveComparison, Trial

MOST_CASES = 50

_CASE_NAMED = re.compile(r"(on version \d+'s )?case (\d+)")


@dataclass(frozen=True)
class CaseRow:
    anchor: str
    name: str
    case: Case
    sides: dict[str, SampleResult]
    """By heading. The last is the one under test."""
    change: str | None = None
    opened: bool = False

    @property
    def result(self) -> SampleResult:
        return [*self.sides.values()][-1]

    @property
    def failed(self) -> bool:
        return self.result.status != "passed"


@dataclass(frozen=True)
class CaseTable:
    rows: list[CaseRow]
    left_out: int
    reasons: list[tuple[str, str | None]]
    """Each with the anchor of the case that it is about."""


def alone(trial: Trial, prefix: str, reasons: Sequence[str], *, full: bool) -> CaseTable:
    return _table([_row(prefix, case, {"Output": result}) for case, result in trial.graded], prefix, reasons, full)


def beside(
    before: Trial, after: Trial, headings: tuple[str, str], prefix: str, reasons: Sequence[str], *, full: bool
) -> CaseTable:
    """The cases of `after`, each with what `before` made of the same input, if it had it."""
    earlier, rows = {case.question(): result for case, result in before.graded}, []
    for case, result in after.graded:
        other = earlier.get(case.question())
        change = "new" if other is None else "worse" if _change_in_score(other, result) == "worse" else None
        rows.append(_row(prefix, case, ({headings[0]: other} if other else {}) | {headings[1]: result}, change))
    return _table(rows, prefix, reasons, full)


def compared(comparison: LiveComparison, prefix: str, reasons: Sequence[str], *, full: bool) -> CaseTable:
    """The gate's own comparison, in which both versions answered the cases of both."""
    [changed], rows = comparison.comparisons, []
    changes = dict.fromkeys(changed.fixed_cases, "fixed") | dict.fromkeys(changed.broken_cases, "broken")
    for live, draft in comparison.sides:
        sides = {f"Live, version {comparison.version}": live, "Draft": draft}
        row = _row(prefix, comparison.cases[draft.case], sides, changes.get(draft.case, _change_in_score(live, draft)))
        if number := comparison.inherited.get(draft.case):
            row = replace(row, anchor=f"{prefix}-live-{number}", name=f"Case {number} of the live version")
        rows.append(row)
    return _table(rows, prefix, reasons, full)


def _change_in_score(before: SampleResult, after: SampleResult) -> str | None:
    if before.score is None or after.score is None or before.score == after.score:
        return None
    return "worse" if after.score < before.score else "better"


def _row(prefix: str, case: Case, sides: dict[str, SampleResult], change: str | None = None) -> CaseRow:
    number = [*sides.values()][-1].case + 1
    return CaseRow(f"{prefix}-{number}", f"Case {number}", case, sides, change)


def _table(rows: list[CaseRow], prefix: str, reasons: Sequence[str], full: bool) -> CaseTable:
    """The case that failed is open. Where only the mean fell short, the one that pulled it down most is."""
    named = map(_CASE_NAMED.match, reasons)
    anchors = [each and f"{prefix}-{'live-' if each[1] else ''}{each[2]}" for each in named]
    ranked = sorted(
        rows, key=lambda row: (row.anchor not in anchors, not row.failed, row.failed or row.result.score or 0)
    )
    kept = {row.anchor for row in (ranked if full else ranked[:MOST_CASES])}
    return CaseTable(
        [replace(row, opened=bool(reasons) and row is ranked[0]) for row in rows if row.anchor in kept],
        len(rows) - len(kept),
        [(reason, anchor if anchor in kept else None) for reason, anchor in zip(reasons, anchors, strict=True)],
    )
