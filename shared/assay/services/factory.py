"""Taking specs through the factory, and saying beforehand what that would cost."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from assay.errors import AssayError
from assay.evaluation.checks import allow_python
from assay.factory.definition import definition
from assay.factory.estimate import RunEstimate, estimate
from assay.factory.outcomes import STAGES, RunItem, Stage, run_items
from assay.factory.plan import FactoryInput, store_selection
from assay.factory.spec_files import refuse_faulty_checks
from assay.factory.specs import Spec
from assay.factory.summary import Summary, summarize
from assay.runtime import Runtime
from assay.services.jobs import run_job
from assay.services.progress import SILENT, Progress

_FEW_SPECS = 3


@dataclass(frozen=True)
class FactoryRun:
    summary: Summary
    error: AssayError | None
    """Why some items have no result. Show the summary, then raise this."""

    @property
    def rejected(self) -> bool:
        return any(item.reasons and item.status != "promoted" for item in self.summary.items)


def run_factory(
    runtime: Runtime,
    specs: list[Spec],
    stages: Sequence[Stage] = STAGES,
    *,
    repairs: int | None = None,
    force: bool = False,
    progress: Progress = SILENT,
) -> FactoryRun:
    refuse_faulty_checks(specs, runs_code=runtime.host.runs_user_code)
    for warning in _warnings(runtime, specs, stages):
        progress.note(f"warning: {warning}")
    given = FactoryInput(
        stages=list(stages), repairs=_repairs(runtime, repairs), force=force, selection=store_selection(runtime, specs)
    )
    with allow_python(check for spec in specs for check in spec.all_checks()):
        job = run_job(runtime, "factory", definition(), given, progress, watch=partial(_watch, runtime))
    if job.error and not any(run_items(runtime.items, job.run_id)):
        raise job.error
    summary = summarize(runtime, job.run_id)
    if job.error and not summary.problem:
        # The rest of the message repeats the items' reasons.
        return FactoryRun(summary, AssayError(str(job.error).partition("\n")[0]))
    return FactoryRun(summary, job.error)


def estimate_factory(
    runtime: Runtime,
    specs: list[Spec],
    stages: Sequence[Stage] = STAGES,
    *,
    repairs: int | None = None,
    force: bool = False,
) -> RunEstimate:
    refuse_faulty_checks(specs, runs_code=runtime.host.runs_user_code)
    return estimate(runtime, specs, list(stages), _repairs(runtime, repairs), force)


def _repairs(runtime: Runtime, asked: int | None) -> int:
    return runtime.settings.factory.repairs if asked is None else asked


def _warnings(runtime: Runtime, specs: list[Spec], stages: Sequence[Stage]) -> list[str]:
    settings, warnings = runtime.settings, []
    if "judge" in stages and settings.model_for("judge") == settings.model_for("runner"):
        warnings.append(f"the judge is the runner ({settings.model_for('judge')}), and models favour their own output")
    if settings.provider_for("runner") == "local" and len(specs) > _FEW_SPECS:
        warnings.append(f"the local model takes minutes for each of these {len(specs)} specs; --only ID picks one")
    return warnings


def _state(item: RunItem) -> str:
    """An item's row is first written when its first stage has ended."""
    if item.outcome:
        return item.outcome.status
    return f"at {item.stage}" if item.stage else "waiting or at generate"


def _watch(runtime: Runtime, run_id: str) -> tuple[int, int | None, str]:
    items = list(run_items(runtime.items, run_id))
    states = Counter(map(_state, items))
    words = ", ".join(f"{count} {state}" for state, count in states.items())
    return sum(item.outcome is not None for item in items), len(items) or None, words or "planning"
