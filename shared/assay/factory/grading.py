"""Running cases and grading their outputs, on the evaluation core."""

from collections.abc import Sequence

from assay.evaluation.cases import Case
from assay.evaluation.checks import Grader
from assay.evaluation.results import CheckResult
from assay.evaluation.simulation.conversation import target_for
from assay.evaluation.sources import in_users_folders
from assay.factory.judge import judge_case
from assay.factory.results import Body, CaseRun, CaseScores
from assay.factory.specs import Spec
from assay.factory.targets import target_on
from assay.factory.work import Work
from assay.factory.workflows.judge import judge_trace
from assay.llm.errors import Unusable
from assay.parallel import in_order


def run_cases(work: Work, body: Body, cases: Sequence[Case]) -> list[CaseRun]:
    """A stage has a result for every case or none, so the first error ends it."""
    target = target_on(work.runner, body)

    def run(case: Case) -> CaseRun:
        output = target_for(target, case, body.words.tools).run(work.session, case, 0)
        return CaseRun(**dict(output) | {"case": case})

    return work.each(run, placed(work, cases))


def grade_runs(work: Work, spec: Spec, body: Body, runs: Sequence[CaseRun]) -> list[CaseScores]:
    """The spec's checks and each case's own, and the judge's word."""
    grader, words = Grader(work.session, sample=work.sample), body.words

    def check(run: CaseRun) -> list[CheckResult]:
        results = grader.grade(spec.with_checks(run.case), run, words)
        if unfinished := next((each for each in results if each.retry), None):
            raise Unusable(f"the check {unfinished.type} could not be run: {unfinished.reason}")
        return results[:-1] if run.violations else results  # The gate names a broken schema itself.

    for run, case in zip(runs, placed(work, [run.case for run in runs]), strict=True):
        run.case = case
    graded = score_runs(work, spec, body, runs)
    # Only a check that asks the judge is worth a thread.
    workers = work.workers if spec.checks or any(run.case.checks or run.case.expected for run in runs) else 1
    for scores, checks in zip(graded, in_order(check, runs, workers), strict=True):
        scores.checks = checks
    return graded


def placed(work: Work, cases: Sequence[Case]) -> list[Case]:
    """An exported case's replies are in its user's folder, where `assay test` and revalidation find them too."""
    return in_users_folders(work.session.gateway.blobs, work.session.gateway.items, cases)


def score_runs(work: Work, spec: Spec, body: Body, runs: Sequence[CaseRun]) -> list[CaseScores]:
    """The judge's word alone."""
    judge = judge_case if body.kind == "recipe" else judge_trace
    return work.each(lambda run: judge(work, spec, body, run), runs)
