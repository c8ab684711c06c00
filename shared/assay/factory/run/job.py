"""The factory as a kind of job."""

from collections import Counter

from assay.factory.outcomes import RunItem, StoredSpec, read, run_items
from assay.factory.run.definition import definition
from assay.factory.run.estimate import Calls, planned_calls
from assay.factory.run.plan import FactoryInput, chosen_items
from assay.factory.run.summary import Summary, summarize
from assay.jobs.kinds import JobKind
from assay.runtime import Runtime


def _calls(runtime: Runtime, given: FactoryInput) -> Calls:
    specs = [read(runtime.blobs, item.spec, StoredSpec).spec for item in chosen_items(runtime, given)]
    return iter(planned_calls(runtime, specs, given.stages, 0, given.force).first)


def _result(runtime: Runtime, run_id: str) -> Summary | None:
    return summarize(runtime, run_id) if any(run_items(runtime.items, run_id)) else None


def _state(item: RunItem) -> str:
    """An item's row is first written when its first stage has ended."""
    if item.outcome:
        return item.outcome.status
    return f"at {item.stage}" if item.stage else "waiting or at generate"


def _progress(runtime: Runtime, run_id: str) -> tuple[int, int | None, str]:
    items = list(run_items(runtime.items, run_id))
    words = ", ".join(f"{count} {state}" for state, count in Counter(map(_state, items)).items())
    return sum(item.outcome is not None for item in items), len(items) or None, words or "planning"


FACTORY = JobKind(
    name="factory",
    input=FactoryInput,
    states=definition,
    calls=_calls,
    result=_result,
    progress=_progress,
    roles=("author", "runner", "judge"),
)
