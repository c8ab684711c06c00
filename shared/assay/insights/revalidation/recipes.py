"""Reruns what the factory promoted on another runner. The registry is only read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from assay.errors import InputError
from assay.factory.registry import Registry, Version
from assay.factory.stages import retest
from assay.factory.work import Work, prompt
from assay.insights.revalidation.results import RecipeResult
from assay.llm.calls import Request
from assay.llm.errors import Unusable
from assay.llm.schema import to_json
from assay.parallel import in_order
from assay.runtime import Runtime
from assay.settings import Effort


def promoted(runtime: Runtime) -> list[tuple[int, Version]]:
    registry = Registry(runtime)
    versions = [(entry.current, registry.read(entry)) for entry in registry.entries()]
    if not versions:
        raise InputError("nothing is promoted, so there is no recipe to rerun; start with `assay factory run`")
    return versions


def rerun(runtime: Runtime, work: Work, efforts: Sequence[Effort | None], workers: int) -> list[RecipeResult]:
    def one(task: tuple[int, Version, Effort | None]) -> RecipeResult:
        number, version, effort = task
        result = RecipeResult(
            id=version.spec.id,
            version=number,
            status="error",
            runner_before=version.trial.runs.runner,
            runner=work.model("runner"),
            effort=effort,
            cases=len(version.trial.runs.runs),
            overall_before=version.trial.decision.overall,
            overall=None,
            reasons=[],
        )
        try:
            decision = retest(replace(work, runner_effort=effort), version.spec, version.trial).decision
        except Unusable as error:
            result.reasons = [str(error)]
            return result
        result.overall, result.reasons = decision.overall, decision.reasons
        passed_before = version.trial.decision.passed
        result.status = "passes" if decision.passed else "no_longer_passes" if passed_before else "never_passed"
        return result

    return in_order(one, [(*each, effort) for each in promoted(runtime) for effort in efforts], workers)


def likely_requests(runtime: Runtime, model: str | None) -> Iterator[Request]:
    """Requests of the size that a rerun would send, going by what each case took when it was promoted."""
    for _, version in promoted(runtime):
        runs = version.trial.runs.runs
        for run in runs:
            steps = max(len(run.trace), 1)
            yield from [Request(role="runner", model=model, user="four" * (run.input_tokens // steps))] * steps
            graded = Request(role="judge", system=prompt("judge_case"), user=to_json([run.case.input, run.output]))
            yield from [graded] * (2 if run.trace else 1)
        yield Request(role="judge", user=to_json([run.output for run in runs]))
