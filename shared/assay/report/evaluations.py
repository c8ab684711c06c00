"""A run of `assay test`: prompts and models side by side, case by case."""

from collections.abc import Mapping

from pydantic_core import to_json

from assay.evaluation.runs import EVALUATIONS, Evaluation, PagedEvaluation, load_evaluation
from assay.report.cases import CaseRow, Sides
from assay.report.diffs import Diff
from assay.report.filters import asked_for, terms
from assay.report.runs import Coverage, Runs, stored_runs
from assay.report.site import Page, Site, read_once
from assay.report.views import evaluation as view

MOST_CASES = 200
STATES = ("broken", "failed", "error", "unstable", "fixed", "passed")
"""The worst first."""


@read_once
def evaluations(site: Site) -> Runs[PagedEvaluation]:
    """Each file that was tested is a question of its own."""
    return stored_runs(site, EVALUATIONS, lambda each: Coverage(", ".join(each.files[:20]), frozenset(each.files)))


def evaluation_page(site: Site, run_id: str | None = None) -> Page:
    runs = evaluations(site)
    result = load_evaluation(site.runtime, summary.run_id) if (summary := runs.get(run_id)) else None
    rows = _rows(result) if result else []
    states = [state for state in STATES if any(state in row.states for row in rows)]
    # A page filters what it holds. When it cannot hold every case, the app does that first.
    asked = asked_for(site.query, ("q", "state")) if len(rows) > MOST_CASES and not site.full else {}
    matching = [row for row in rows if _matches(row, asked)]
    values = {
        "runs": runs,
        "result": result,
        "figures": [view.targets(result), *view.outcomes(result, name_cases=False)] if result else [],
        "edits": _edits(result) if result else {},
        "rows": matching if site.full else matching[:MOST_CASES],
        "matching": len(matching),
        "is_cut": len(rows) > MOST_CASES and not site.full,
        "states": states,
    }
    return Page("tests", values)


def _matches(row: CaseRow, asked: Mapping[str, str]) -> bool:
    if "state" in asked and asked["state"] not in row.states:
        return False
    wanted = terms(asked.get("q", ""))
    words = (
        f"{row.name} {to_json([row.case, *(samples for _, samples in row.sides.columns)]).decode()}".lower()
        if wanted
        else ""
    )
    return all(term in words for term in wanted)


def _edits(result: Evaluation) -> dict[tuple[str, str], Diff]:
    """By the names of a baseline's prompt and of one that was compared with it."""
    pairs = [(result.targets[each.baseline], result.targets[each.target]) for each in result.comparisons]
    return {
        (before.prompt, after.prompt): Diff({"Prompt": before.text}, {"Prompt": after.text})
        for before, after in pairs
        if before.text and after.text and before.text != after.text
    }


def _rows(result: Evaluation) -> list[CaseRow]:
    grouped = result.by_target_and_case()
    marked = {
        "broken": {case for each in result.comparisons for case in each.broken_cases},
        "fixed": {case for each in result.comparisons for case in each.fixed_cases},
        "unstable": {case for each in result.targets for case in each.unstable_cases},
    }
    rows = []
    for number, case in enumerate(result.cases):
        cells = [grouped.get((target, number), []) for target in range(len(result.targets))]
        tested = [cell for cell, target in zip(cells, result.targets, strict=True) if not target.reference]
        found: set[str] = {sample.status for cell in tested for sample in cell}
        found = (found - {"passed"} or found) | {state for state, cases in marked.items() if number in cases}
        states = [state for state in STATES if state in found]
        sides = Sides(zip((each.name for each in result.targets), cells, strict=True))
        rows.append(CaseRow(f"case-{number + 1}", result.case_name(number, 90), case, sides, states))
    return sorted(rows, key=lambda row: STATES.index(row.states[0]) if row.states else len(STATES))
