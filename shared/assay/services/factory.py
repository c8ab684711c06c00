"""Taking specs through the factory, and saying beforehand what that would cost."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pydantic import BaseModel

from assay.errors import AssayError
from assay.evaluation.checks import allow_code
from assay.factory.outcomes import Stage
from assay.factory.run.estimate import planned_calls
from assay.factory.run.job import FACTORY
from assay.factory.run.plan import FactoryInput, store_selection
from assay.factory.run.summary import Summary
from assay.factory.specs.models import Spec
from assay.factory.specs.reading import refuse_faulty_checks
from assay.jobs.kinds import JobKind
from assay.runtime import Runtime
from assay.services.jobs import Finished, run_job
from assay.services.progress import Progress
from assay.settings import Settings

_FEW_SPECS = 3


class RunEstimate(BaseModel):
    items: int
    calls: int
    cost_usd: float | None
    """For the first round and the comparison with what is live, less what is already stored."""
    repair_calls: int
    repair_cost_usd: float | None
    """On top of that, if each of those items takes every repair."""
    blocked: dict[str, str] = {}
    """By id, why an item would go to review without a call."""


def factory_input(
    runtime: Runtime, specs: list[Spec], stages: Sequence[Stage], repairs: int | None, force: bool
) -> FactoryInput:
    refuse_faulty_checks(specs, runs_code=runtime.host.runs_user_code)
    selection = store_selection(runtime, specs)
    return FactoryInput(stages=list(stages), repairs=_repairs(runtime, repairs), force=force, selection=selection)


def run_factory(runtime: Runtime, specs: list[Spec], given: FactoryInput, progress: Progress) -> Finished[Summary]:
    for warning in _warnings(runtime.settings, specs, given.stages):
        progress.note(f"warning: {warning}")
    with allow_code(check for spec in specs for check in spec.all_checks()):
        ran = run_job(runtime, kind_for(specs), given, progress)
    if ran.error and not ran.result.problem:
        # The rest of the message repeats the items' reasons.
        return Finished(ran.result, AssayError(str(ran.error).partition("\n")[0]))
    return ran


def estimate_factory(
    runtime: Runtime, specs: list[Spec], stages: Sequence[Stage], repairs: int | None, force: bool
) -> RunEstimate:
    """The job's estimate, and what repairs could add to it."""
    refuse_faulty_checks(specs, runs_code=runtime.host.runs_user_code)
    planned = planned_calls(runtime, specs, list(stages), _repairs(runtime, repairs), force)
    spend, more = runtime.gateway.estimate(planned.first), runtime.gateway.estimate(planned.repairs)
    return RunEstimate(
        items=len(specs),
        calls=spend.calls,
        cost_usd=spend.cost_usd,
        repair_calls=more.calls,
        repair_cost_usd=more.cost_usd,
        blocked=planned.blocked,
    )


def kind_for(specs: list[Spec]) -> JobKind[FactoryInput, Summary]:
    return replace(FACTORY, runs_own_code=any(check.runs_code for spec in specs for check in spec.all_checks()))


def _repairs(runtime: Runtime, asked: int | None) -> int:
    return runtime.settings.factory.repairs if asked is None else asked


def _warnings(settings: Settings, specs: list[Spec], stages: Sequence[Stage]) -> Iterator[str]:
    if "judge" in stages and settings.model_for("judge") == settings.model_for("runner"):
        yield f"the judge is the runner ({settings.model_for('judge')}), and models favour their own output"
    if settings.provider_for("runner") == "local" and len(specs) > _FEW_SPECS:
        yield f"the local model takes minutes for each of these {len(specs)} specs; --only ID picks one"
