"""Running cases and grading their outputs, on the evaluation core."""

from collections.abc import Iterator, Sequence
from typing import Any

from assay.evaluation.cases import Case
from assay.evaluation.checks import Grader
from assay.evaluation.grid import run_grid
from assay.evaluation.results import CheckResult, Result
from assay.evaluation.targets import Recorded
from assay.factory.judge import judge_case
from assay.factory.results import Body, CaseRun, CaseScores
from assay.factory.specs import Spec
from assay.factory.targets import target_on
from assay.factory.work import Work
from assay.factory.workflows.judge import judge_trace
from assay.llm.errors import Unusable


def run_cases(work: Work, body: Body, cases: Sequence[Case]) -> list[CaseRun]:
    results = run_grid(work.session, cases, [target_on(work.runner, body)], workers=work.workers)
    return [result.output for result in _in_order(results) if result.output]


def grade_runs(work: Work, spec: Spec, body: Body, runs: Sequence[CaseRun]) -> list[CaseScores]:
    """The spec's checks and each case's own, and the judge's word."""
    graded = score_runs(work, spec, body, runs)
    for scores, checks in zip(graded, _check_runs(work, spec, body, runs), strict=True):
        scores.checks = checks
    return graded


def score_runs(work: Work, spec: Spec, body: Body, runs: Sequence[CaseRun]) -> list[CaseScores]:
    """The judge's word alone."""
    judge = judge_case if body.kind == "recipe" else judge_trace
    return work.each(lambda run: judge(work, spec, body, run), runs)


def _check_runs(work: Work, spec: Spec, body: Body, runs: Sequence[CaseRun]) -> list[list[CheckResult]]:
    grader = Grader(work.session, sample=work.sample)

    def check(run: CaseRun, output: CaseRun) -> list[CheckResult]:
        results = grader.grade(spec.with_checks(run.case), output)
        if unfinished := next((each for each in results if each.retry), None):
            raise Unusable(f"the check {unfinished.type} could not be run: {unfinished.reason}")
        if blank := _blank_field(body, run):
            reason = f"{blank} is empty; mark it `required: false` if that is allowed"
            results.append(CheckResult(type="reply", status="failed", reason=reason))
        return results

    # Only a check that asks the judge is worth a thread.
    workers = work.workers if spec.checks or any(run.case.checks or run.case.expected for run in runs) else 1
    results = run_grid(work.session, runs, [Recorded(lambda run: run)], check, workers=workers)
    return [result.checks for result in _in_order(results)]


def _blank_field(body: Body, run: CaseRun) -> str | None:
    """A required text that says nothing. An empty list may well be the right answer."""
    output: dict[str, Any] = run.output if isinstance(run.output, dict) else {}
    for field in body.outputs:
        value = output.get(field.name)
        if field.required and isinstance(value, str) and not value.strip() and value not in (field.enum or []):
            return field.name
    return None


def _in_order(results: Iterator[Result[CaseRun]]) -> list[Result[CaseRun]]:
    """A stage has a result for every case or none, so the first error ends it."""
    finished = []
    for result in results:
        if result.error:
            raise result.error
        finished.append(result)
    return sorted(finished, key=lambda result: result.case)
