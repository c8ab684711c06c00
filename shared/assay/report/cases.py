"""Cases with their outputs side by side: of a test's targets, or of one or two versions at the gate."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from assay.core.messages import Message
from assay.evaluation.cases import Case
from assay.evaluation.results import SampleResult
from assay.factory.results import LiveComparison, Trial

MOST_CASES = 50

_CASE_NAMED = re.compile(r"(on version \d+'s )?case (\d+)")


class Sides:
    """What several targets made of one case. Whole conversations are shown from the message where they part."""

    def __init__(self, columns: Iterable[tuple[str, Sequence[SampleResult]]]) -> None:
        """Each column is a heading and its samples."""
        self.columns = [(heading, samples) for heading, samples in columns if samples]
        self.are_conversations = any(each.turns for _, samples in self.columns for each in samples)

    @cached_property
    def shown(self) -> Sequence[SampleResult]:
        """One sample of each, if possible one that did not pass.

        Conversations are of the same sample, so that they begin alike: if possible one in which they end differently.
        """
        if not self.are_conversations:
            return [min(samples, key=lambda each: each.status == "passed") for _, samples in self.columns]

        def interest(row: tuple[SampleResult, ...]) -> tuple[bool, int, bool]:
            statuses = {each.status for each in row}
            return "error" not in statuses, len(statuses), "failed" in statuses

        return max(zip(*(samples for _, samples in self.columns), strict=False), key=interest)

    @cached_property
    def shared(self) -> list[Message]:
        steps = zip(*(each.messages for each in self.shown), strict=False)
        return [step[0] for step in takewhile(lambda step: step.count(step[0]) == len(step), steps)]


@dataclass(frozen=True)
class CaseRow:
    anchor: str
    name: str
    case: Case
    sides: Sides
    states: list[str]
    """How it came out, or how it changed, the worst first."""

    @property
    def result(self) -> SampleResult:
        """Of the last side, which is the one under test."""
        return self.sides.shown[-1]


@dataclass(frozen=True)
class CaseTable:
    rows: list[CaseRow]
    opened: CaseRow | None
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
    return CaseRow(
        f"{prefix}-{number}",
        f"Case {number}",
        case,
        Sides((heading, [each]) for heading, each in sides.items()),
        [change] if change else [],
    )


def _table(rows: list[CaseRow], prefix: str, reasons: Sequence[str], full: bool) -> CaseTable:
    """The case that failed is open. Where only the mean fell short, the one that pulled it down most is."""
    named = map(_CASE_NAMED.match, reasons)
    anchors = [each and f"{prefix}-{'live-' if each[1] else ''}{each[2]}" for each in named]
    failed = {row.anchor for row in rows if row.result.status != "passed"}
    ranked = sorted(
        rows, key=lambda row: (row.anchor not in anchors, -1 if row.anchor in failed else row.result.score or 0)
    )
    kept = {row.anchor for row in (ranked if full else ranked[:MOST_CASES])}
    return CaseTable(
        [row for row in rows if row.anchor in kept],
        ranked[0] if reasons and ranked else None,
        len(rows) - len(kept),
        [(reason, anchor if anchor in kept else None) for reason, anchor in zip(reasons, anchors, strict=True)],
    )
