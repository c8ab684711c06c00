"""Runs and grades cases on the evaluation core. A stage has a result for every case or none."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from assay.evaluation.cases import CODE_TYPES, Case
from assay.evaluation.checks.code import NOT_ALLOWED
from assay.evaluation.checks.kinds import SCORING
from assay.evaluation.evaluate import summarise
from assay.evaluation.grid import ByTarget, Grid
from assay.evaluation.results import Output, SampleResult
from assay.evaluation.simulation.conversation import target_for
from assay.evaluation.sources import in_users_folders
from assay.evaluation.targets import NamedTarget, Recorded
from assay.factory.access import ModelAccess
from assay.factory.gate.rules import case_score
from assay.factory.results import Body
from assay.factory.targets import target_on
from assay.llm.errors import Unusable


def placed(access: ModelAccess, cases: Sequence[Case]) -> list[Case]:
    """An exported case's replies are in its user's folder, where `assay test` and revalidation find them too."""
    return in_users_folders(access.session.gateway.blobs, access.session.gateway.items, cases)


def answer(access: ModelAccess, body: Body, case: Case) -> Output:
    return target_for(target_on(access.runner, body), case, body.words.tools).run(access.session, case, 0)


def recorded(name: str, model: str, body: Body, output: Callable[[Case], Output]) -> NamedTarget:
    return NamedTarget(prompt=name, model=model, target=Recorded(output), words=body.words)


def grade(access: ModelAccess, grid: Grid) -> ByTarget:
    """Each target's cases, each with the gate's score."""

    def scored(result: SampleResult) -> SampleResult:
        _refuse_if_retryable(result)
        result.score = None if result.error else case_score(result, access.settings.gate)
        return result

    def part(numbers: Sequence[int]) -> list[SampleResult]:
        own = replace(grid, assigned=[each.intersection(numbers) for each in grid.assigned])
        return list(map(scored, own.run(access.session, access.workers, access.sample)))

    return grid.by_target(access.over(SampleResult, part, range(len(grid.cases))))


def run_fields(grid: Grid, results: ByTarget) -> dict[str, Any]:
    """Those of a `CompleteRun` that follow from the results. The prompts' words are stored beside them."""
    targets = [summarise(grid, at, each).model_copy(update={"text": ""}) for at, each in enumerate(results)]
    return {"samples": 1, "targets": targets, "results": [result for each in results for result in each]}


def _refuse_if_retryable(result: SampleResult) -> None:
    """Any other check that cannot be run is stored, and fails the gate."""
    if result.error and result.retry:
        raise Unusable(result.error)
    for check in (each for each in result.checks if each.status == "error"):
        if check.type in SCORING:
            raise Unusable(check.reason)
        # What code needs, such as a package, is in no key. Code that only a stored version has will never run.
        if check.retry or (check.type.endswith(CODE_TYPES) and check.reason != NOT_ALLOWED):
            raise Unusable(f"case {result.case + 1}: the check {check.type} could not be run: {check.reason}")
