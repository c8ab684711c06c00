"""Reruns what the factory promoted on another runner. The registry is only read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from assay.errors import InputError
from assay.factory.estimate import retest_calls
from assay.factory.gate import decide
from assay.factory.gate_records import GateRecord, GateRecords
from assay.factory.outcomes import ItemTrials
from assay.factory.promote import store_evidence
from assay.factory.results import Trial
from assay.factory.stages import retest
from assay.factory.work import Work
from assay.files.text import plural
from assay.insights.revalidation.results import RecipeResult
from assay.llm.calls import PlannedCall, Request
from assay.llm.errors import Unusable
from assay.parallel import in_order
from assay.registry.store import Registry
from assay.runtime import Runtime
from assay.settings import Effort
from assay.settings.factory import GateSettings

_MOST_REASONS = 30


def promoted(runtime: Runtime) -> list[tuple[int, GateRecord]]:
    if versions := GateRecords(runtime).live():
        return versions
    advice = " ".join(left_out(runtime)) or "Start with `assay factory run`"
    raise InputError(f"nothing is promoted by the gate, so there is no recipe to rerun. {advice}")


def left_out(runtime: Runtime) -> list[str]:
    """A note on the live versions that have no scores of the gate to compare with."""
    live = Registry(runtime).live_entries()
    ids = [entry.id for entry in live if "gate" not in entry.evidence.get(entry.checked(None), {})]
    if not ids:
        return []
    names = ", ".join(ids[:10]) + (f" and {len(ids) - 10:,} more" if ids[10:] else "")
    return [f"Not rerun, since they did not come through the gate: {names}. Use `assay test ID --model NAME`."]


def rerun(runtime: Runtime, work: Work, efforts: Sequence[Effort | None], workers: int) -> list[RecipeResult]:
    def one(task: tuple[int, GateRecord, Effort | None]) -> RecipeResult:
        number, version, effort = task
        own = replace(_for(work, version), runner_effort=effort or version.spec.effort)
        result = RecipeResult(
            id=version.spec.id,
            version=number,
            status="error",
            runner_before=version.trial.runner.model,
            runner=own.model("runner"),
            effort=effort,
            cases=len(version.trial.cases),
            overall_before=version.trial.decision.overall,
            overall=None,
            reasons=[],
        )
        if erased := version.trial.erased_cases:
            result.reasons = [f"{plural(erased, 'case')} of users are gone; give `assay factory run` a new export"]
            return result
        try:
            trial = retest(own, version.spec, version.trial)
        except Unusable as error:
            result.reasons = [str(error)]
            return result
        decision = trial.decision
        result.overall, result.reasons = decision.overall, decision.reasons[:_MOST_REASONS]
        result.trial = store_evidence(runtime.blobs, ItemTrials(spec=version.spec, trials=[trial]))
        passed_before = version.trial.decision.passed
        if decision.passed:
            result.status = "passes"
        elif not passed_before:
            result.status = "never_passed"
        elif not _passes_but_for_errors(trial, work.settings.gate):
            result.status = "no_longer_passes"
        return result

    tasks = [(*each, effort) for each in promoted(runtime) for effort in efforts]
    work = replace(work, workers=max(workers // len(tasks), 1))
    return in_order(one, tasks, workers)


def _for(work: Work, version: GateRecord) -> Work:
    """A spec's own model stands unless another is asked for."""
    asked = work.runner_model or work.settings.runner_model
    return work if asked else replace(work, runner_model=version.spec.runner_model(work.settings))


def _passes_but_for_errors(trial: Trial, gate: GateSettings) -> bool:
    """A check that could not be run shows neither a pass nor a regression."""
    results = [
        each.model_copy(update={"checks": [c for c in each.checks if c.status != "error"]}) for each in trial.results
    ]
    return decide(trial, results, trial.consistency, gate).passed


def likely_requests(runtime: Runtime, work: Work, efforts: Sequence[Effort | None]) -> Iterator[Request | PlannedCall]:
    """What `rerun` would ask."""
    for _, version in promoted(runtime):
        for effort in [] if version.trial.erased_cases else efforts:
            own = replace(_for(work, version), runner_effort=effort or version.spec.effort)
            yield from retest_calls(own, version.spec, version.trial.body, version.trial.cases)
