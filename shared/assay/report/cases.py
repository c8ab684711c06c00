"""A prompt's cases with their outputs: one version alone, or two side by side."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from assay.evaluation.cases import Case
from assay.factory.results import CaseRun, CaseScores, LiveComparison, Trial

MOST_CASES = 50

_OWN_CASE = re.compile(r"case (\d+)")
_LIVE_CASE = re.compile(r"on version \d+'s case (\d+)")


@dataclass(frozen=True)
class CaseSide:
    heading: str
    run: CaseRun
    scores: CaseScores
    score: float


@dataclass(frozen=True)
class CaseRow:
    anchor: str
    name: str
    case: Case
    sides: list[CaseSide]
    """The last is the one under test."""
    change: str | None = None
    failed: bool = False
    opened: bool = False


@dataclass(frozen=True)
class CaseTable:
    rows: list[CaseRow]
    left_out: int
    reasons: list[tuple[str, str | None]]
    """Each with the anchor of the case that it is about."""


def alone(trial: Trial, prefix: str, reasons: Sequence[str], *, full: bool) -> CaseTable:
    rows = [
        CaseRow(f"{prefix}-{number}", f"Case {number}", side.run.case, [side])
        for number, side in enumerate(_sides(trial, "Output"), start=1)
    ]
    return _table(rows, prefix, reasons, full)


def beside(
    before: Trial, after: Trial, headings: tuple[str, str], prefix: str, reasons: Sequence[str], *, full: bool
) -> CaseTable:
    """The cases of `after`, each with what `before` made of the same input, if it had it."""
    earlier = {side.run.case.question(): side for side in _sides(before, headings[0])}
    rows = []
    for number, side in enumerate(_sides(after, headings[1]), start=1):
        other = earlier.get(side.run.case.question())
        change = "new" if other is None else "worse" if side.score < other.score else None
        rows.append(
            CaseRow(f"{prefix}-{number}", f"Case {number}", side.run.case, [other, side] if other else [side], change)
        )
    return _table(rows, prefix, reasons, full)


def compared(comparison: LiveComparison, prefix: str, reasons: Sequence[str], *, full: bool) -> CaseTable:
    """The gate's own comparison, in which both versions answered the cases of both."""
    rows = []
    for each in comparison.cases:
        pair = ((f"Live, version {comparison.version}", each.live), ("Draft", each.draft))
        sides = [CaseSide(heading, graded.run, graded.scores, graded.score) for heading, graded in pair]
        anchor, name = f"{prefix}-{each.number}", f"Case {each.number}"
        if each.origin == "live":
            anchor, name = f"{prefix}-live-{each.number}", f"{name} of the live version"
        change = None if each.change == "same" else each.change
        rows.append(CaseRow(anchor, name, each.draft.run.case, sides, change, failed=bool(each.draft.faults)))
    return _table(rows, prefix, reasons, full)


def _sides(trial: Trial, heading: str) -> Iterable[CaseSide]:
    graded = zip(trial.runs.runs, trial.judgement.cases, trial.decision.case_scores, strict=True)
    return (CaseSide(heading, *each) for each in graded)


def _table(rows: list[CaseRow], prefix: str, reasons: Sequence[str], full: bool) -> CaseTable:
    """The case that failed is open. Where only the mean fell short, the one that pulled it down most is."""
    anchors = [_anchor(reason, prefix) for reason in reasons]
    rows = [replace(row, failed=row.failed or row.anchor in anchors or not row.sides[-1].run.valid) for row in rows]
    ranked = sorted(
        rows, key=lambda row: (row.anchor not in anchors, not row.failed, row.failed or row.sides[-1].score)
    )
    kept = {row.anchor for row in (ranked if full else ranked[:MOST_CASES])}
    return CaseTable(
        [replace(row, opened=bool(reasons) and row is ranked[0]) for row in rows if row.anchor in kept],
        len(rows) - len(kept),
        [(reason, anchor if anchor in kept else None) for reason, anchor in zip(reasons, anchors, strict=True)],
    )


def _anchor(reason: str, prefix: str) -> str | None:
    if named := _OWN_CASE.match(reason):
        return f"{prefix}-{named[1]}"
    return f"{prefix}-live-{named[1]}" if (named := _LIVE_CASE.match(reason)) else None
