"""Before a draft replaces the live version, both answer the cases of both.

A case is graded by the spec that it comes from, so a draft cannot pass by dropping a check or a criterion.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from assay.evaluation.cases import Case
from assay.evaluation.paired import paired
from assay.factory.facts import changed_facts
from assay.factory.gate import case_faults, case_score
from assay.factory.gate_records import GateRecord
from assay.factory.grading import grade_runs, run_cases
from assay.factory.results import CaseRun, CaseScores, ComparedCase, GradedRun, LiveComparison, Recipe
from assay.factory.versions import StoredVersion
from assay.factory.work import Work
from assay.files.text import one_line, plural
from assay.llm.schema import violations
from assay.records import digest

_MOST_NAMED = 10


@dataclass(frozen=True)
class _Row:
    origin: Literal["draft", "live"]
    number: int
    case: Case


def compare(work: Work, live: StoredVersion, record: GateRecord) -> LiveComparison:
    draft = StoredVersion.of_draft(record)
    cases = work.over(ComparedCase, partial(_compare_rows, work, live, draft), _rows(live, draft))
    # A case that the live version cannot take says nothing about which is better.
    takes = live.body.input_schema
    pairs = [each for each in cases if not (each.live.run.failure and violations(each.case.input, takes))]
    result = LiveComparison(
        version=live.number,
        cases=cases,
        paired=paired(
            (
                each.case.group or each.case.question(),
                float(each.change in ("fixed", "better")),
                float(each.change in ("broken", "worse")),
            )
            for each in pairs
        ),
    )
    if isinstance(live.body, Recipe) and isinstance(draft.body, Recipe):
        result.changed_facts = changed_facts(work, live.body.text, draft.body.text)
    result.reasons = _reasons(result, live, draft)
    return result


def _rows(live: StoredVersion, draft: StoredVersion) -> list[_Row]:
    """The draft's cases, and each of the live version's that asks for something that they do not."""
    rows = [_Row("draft", number, case) for number, case in enumerate(draft.cases, start=1)]
    covered: dict[str, set[str]] = {}
    for row in rows:
        covered.setdefault(row.case.question(), set()).update(_demands(draft, row.case))
    for number, case in enumerate(live.cases, start=1):
        asked = covered.get(case.question())
        if asked is None or not _demands(live, case) <= asked:
            rows.append(_Row("live", number, case))
    return rows


def _demands(version: StoredVersion, case: Case) -> set[str]:
    checks = {digest(check.identity()) for check in version.spec.with_checks(case).checks}
    expected = set() if case.expected is None else {digest("expected", case.expected)}
    return {*checks, *expected, *version.spec.criteria}


def _compare_rows(work: Work, live: StoredVersion, draft: StoredVersion, rows: Sequence[_Row]) -> list[ComparedCase]:
    compared = []
    for origin, owner in (("draft", draft), ("live", live)):
        own = [row for row in rows if row.origin == origin]
        before = _graded(work, live, owner, own)
        if owner is draft and draft.gate:
            trial = draft.gate.trial
            after = [(trial.runs.runs[row.number - 1], trial.judgement.cases[row.number - 1]) for row in own]
        else:
            after = _graded(work, draft, owner, own)
        compared += [_compared(work, *each) for each in zip(own, before, after, strict=True)]
    return compared


def _graded(
    work: Work, version: StoredVersion, owner: StoredVersion, rows: list[_Row]
) -> list[tuple[CaseRun, CaseScores]]:
    """A version keeps the outputs that it was tested with, and the runner answers what is new to it."""
    body, schema = version.body, version.body.input_schema
    known = {run.case.question(): run for run in version.gate.trial.runs.runs} if version.gate else {}
    new: dict[str, Case] = {}
    for row in rows:
        if (key := row.case.question()) in known:
            continue
        if faults := violations(row.case.input, schema):
            known[key] = CaseRun(case=row.case, failure=f"it does not take this input ({faults[0]})")
        else:
            new[key] = row.case
    if not version.gate:  # None of its outputs is known, so all come from the model that it is served on.
        spec = version.spec
        work = replace(work, runner_model=spec.runner_model(work.settings), runner_effort=spec.effort)
    known.update(zip(new, run_cases(work, body, list(new.values())), strict=True))
    runs = [known[row.case.question()].model_copy(update={"case": row.case}) for row in rows]
    return list(zip(runs, grade_runs(work, owner.spec, body, runs), strict=True))


def _compared(work: Work, row: _Row, *sides: tuple[CaseRun, CaseScores]) -> ComparedCase:
    gate = work.settings.gate
    old, new = (case_faults(run, scores, gate) for run, scores in sides)
    live, draft = (
        GradedRun(run=run, scores=scores, score=float(case_score(scores, gate)), faults=list(faults.values()))
        for (run, scores), faults in zip(sides, (old, new), strict=True)
    )
    # A check that could not be run is never taken as passed, whatever it said of the live version.
    broken = [] if live.run.failure else [fault for name, fault in new.items() if name not in old or name == "error"]
    change: Literal["broken", "fixed", "worse", "better", "same"] = "same"
    if broken:
        change = "broken"
    elif old and not new:
        change = "fixed"
    elif draft.score != live.score:
        change = "worse" if draft.score < live.score else "better"
    return ComparedCase(origin=row.origin, number=row.number, live=live, draft=draft, change=change, broken=broken)


def _reasons(result: LiveComparison, live: StoredVersion, draft: StoredVersion) -> list[str]:
    name = f"version {result.version}"
    reasons = [
        f'it changes a fact of {name}: "{one_line(fact.live)}" becomes "{one_line(fact.draft)}"'
        for fact in result.changed_facts[:_MOST_NAMED]
    ]
    kept = {field.name for field in draft.body.outputs}
    if lost := [field.name for field in live.spec.outputs if field.name not in kept]:
        reasons.append(f"it drops {', '.join(lost)} from the output of {name}, which applications may read")
    elif kept and not live.body.outputs:
        reasons.append(f"it answers in JSON, where {name} answers in free text")
    if broken := [each for each in result.cases if each.change == "broken"]:
        reasons.append(
            f"it breaks {len(broken):,} of {plural(len(result.cases), 'case')} on a point that {name} passes"
        )
        # The gate has named the draft's own cases already.
        inherited = [each for each in broken if each.origin == "live"]
        reasons += [f"on {name}'s case {each.number}, it {each.broken[0]}" for each in inherited[:_MOST_NAMED]]
    if (test := result.paired).conclusion == "worse":
        worse, better = (round((share or 0) * test.cases) for share in (test.after, test.before))
        reasons.append(
            f"it is worse than {name} on {worse:,} of {plural(test.cases, 'case')} and better on {better:,}, "
            f"which is more than chance (p = {test.p_value:.2g})"
        )
    return reasons
