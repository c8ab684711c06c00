"""Reruns what the factory promoted on another runner. The registry is only read."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

from assay.errors import InputError
from assay.evaluation.checks import allow_code
from assay.factory.access import ModelAccess
from assay.factory.gate.records import GateRecord, GateRecords
from assay.factory.gate.rules import decide
from assay.factory.outcomes import ItemTrials
from assay.factory.results import Trial
from assay.factory.run.estimate import retest_calls
from assay.factory.run.stages import retest
from assay.files.text import first_few, plural
from assay.insights.revalidation.options import RevalidateInput
from assay.insights.revalidation.results import RecipeResult, Revalidation
from assay.llm.calls import PlannedCall, Request
from assay.llm.errors import Unusable
from assay.llm.gateway import Session
from assay.parallel import in_order
from assay.registry.store import Registry
from assay.runtime import Runtime
from assay.settings import Effort
from assay.settings.factory import GateSettings

_MOST_REASONS = 30


@dataclass(frozen=True)
class _Rerun:
    version: int
    promoted: GateRecord
    effort: Effort | None
    """The one that was asked for."""
    access: ModelAccess


def rerun_recipes(
    runtime: Runtime, given: RevalidateInput, session: Session, workers: int, result: Revalidation
) -> None:
    reruns = _reruns(runtime, given, session)
    # Only `assay factory run` on this machine puts Python into a laptop's registry. A shared one is not trusted so.
    specs = [each.promoted.spec for each in reruns] if runtime.host.runs_user_code else []
    with allow_code(check for spec in specs for check in spec.all_checks()):
        result.recipes = in_order(partial(_run, runtime, max(workers // len(reruns), 1)), reruns, workers)
    result.notes += _left_out(runtime)
    if errors := [each for each in result.recipes if each.status == "error"]:
        result.incomplete = f"{plural(len(errors), 'item')} could not be scored: {errors[0].reasons[0]}"
    elif all(each.status == "never_passed" for each in result.recipes):
        result.incomplete = "no item ever passed the gate, so none could regress"


def recipe_calls(runtime: Runtime, given: RevalidateInput) -> Iterator[Request | PlannedCall]:
    """What `rerun_recipes` would ask."""
    for each in _reruns(runtime, given, runtime.gateway.session("")):
        if not (trial := each.promoted.trial).erased_cases:
            yield from retest_calls(each.access, each.promoted.spec, trial.body, trial.cases)


def _reruns(runtime: Runtime, given: RevalidateInput, session: Session) -> list[_Rerun]:
    """A spec's own model and effort stand unless others are asked for."""
    if not (live := GateRecords(runtime).live()):
        advice = " ".join(_left_out(runtime)) or "Start with `assay factory run`"
        raise InputError(f"nothing is promoted by the gate, so there is no recipe to rerun. {advice}")
    settings, reruns = runtime.settings, []
    access = ModelAccess(session, sample=f"revalidate-{given.seed}" if given.seed else 0)
    efforts: list[Effort | None] = [*dict.fromkeys(given.efforts)] or [None]
    for (version, promoted), effort in product(live, efforts):
        model = given.model or promoted.spec.runner_model(settings)
        own = replace(access, runner_model=model, runner_effort=effort or promoted.spec.effort)
        reruns.append(_Rerun(version, promoted, effort, own))
    return reruns


def _run(runtime: Runtime, workers: int, rerun: _Rerun) -> RecipeResult:
    spec, before = rerun.promoted.spec, rerun.promoted.trial
    result = RecipeResult(
        id=spec.id,
        version=rerun.version,
        status="error",
        runner_before=before.runner.model,
        runner=rerun.access.model("runner"),
        effort=rerun.effort,
        cases=len(before.cases),
        overall_before=before.decision.overall,
    )
    if erased := before.erased_cases:
        result.reasons = [f"{plural(erased, 'case')} of users are gone; give `assay factory run` a new export"]
        return result
    try:
        trial = retest(replace(rerun.access, workers=workers), spec, before)
    except Unusable as error:
        result.reasons = [str(error)]
        return result
    result.overall, result.reasons = trial.decision.overall, trial.decision.reasons[:_MOST_REASONS]
    result.trial = ItemTrials(spec=spec, trials=[trial]).store(runtime.blobs)
    if trial.decision.passed:
        result.status = "passes"
    elif not before.decision.passed:
        result.status = "never_passed"
    elif not _passes_but_for_errors(trial, runtime.settings.gate):
        result.status = "no_longer_passes"
    return result


def _passes_but_for_errors(trial: Trial, gate: GateSettings) -> bool:
    """A check that could not be run shows neither a pass nor a regression."""
    results = [
        each.model_copy(update={"checks": [c for c in each.checks if c.status != "error"]}) for each in trial.results
    ]
    return decide(trial, results, trial.consistency, gate).passed


def _left_out(runtime: Runtime) -> list[str]:
    """A note on the live versions that have no scores of the gate to compare with."""
    live = Registry(runtime).live_entries()
    ids = [entry.id for entry in live if "gate" not in entry.evidence.get(entry.checked(None), {})]
    names = ", ".join(first_few(ids, 10))
    note = f"Not rerun, since they did not come through the gate: {names}. Use `assay test ID --model NAME`."
    return [note] if ids else []
