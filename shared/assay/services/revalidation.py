"""Replay known complaints and successes on a new configuration, and look at what came of one case."""

from collections import Counter
from dataclasses import dataclass

from assay.errors import AssayError, InputError
from assay.files.text import one_line
from assay.insights.jobs import DEFINITIONS
from assay.insights.revalidation import job
from assay.insights.revalidation.agent import CommandAgent
from assay.insights.revalidation.results import REVALIDATIONS, CaseRef, RegressionCase, Replays, Revalidation, evidence
from assay.insights.revalidation.setup import RevalidateInput
from assay.jobs.runs import Run
from assay.llm.gateway import Session
from assay.llm.prices import Spend
from assay.runtime import Runtime
from assay.services.jobs import run_job
from assay.services.progress import SILENT, Progress


@dataclass(frozen=True)
class RevalidationRun:
    revalidation: Revalidation
    unjudged: Counter[str]
    """How many samples each cause left unjudged."""
    error: AssayError | None
    """Why the revalidation is incomplete. Show what there is, then raise this."""


@dataclass(frozen=True)
class ReplayedCase:
    run_id: str
    ref: CaseRef
    case: RegressionCase
    replays: Replays


def revalidate(
    runtime: Runtime,
    given: RevalidateInput,
    progress: Progress = SILENT,
    *,
    agent: str | None = None,
    agent_version: str | None = None,
) -> RevalidationRun:
    """`agent` is a command that writes each turn. It runs in this process, and never enters a state machine."""
    _check_agent(given, agent)

    def with_agent(run: Run, session: Session) -> None:
        job.revalidate(runtime, given, run, session, CommandAgent(runtime, agent or "", agent_version or run.run_id))

    in_process = None if agent is None else with_agent
    ran = run_job(runtime, "revalidate", DEFINITIONS["revalidate"], given, progress, in_process=in_process)
    result = REVALIDATIONS.get(runtime, ran.run_id)
    if result is None:
        raise ran.error or AssayError(f"the result of {ran.run_id} has been erased")
    return RevalidationRun(result, _unjudged(runtime, result), ran.error)


def estimate_revalidation(runtime: Runtime, given: RevalidateInput, *, agent: str | None = None) -> Spend:
    _check_agent(given, agent)
    return job.estimate(runtime, given, own_agent=agent is not None)


def replayed_case(runtime: Runtime, name: str) -> ReplayedCase:
    """A case in the last run that replayed it. `name` is the case's id, or its conversation's."""
    for run in REVALIDATIONS.all(runtime):
        for ref in run.cases:
            if name in (ref.id, ref.conversation_id):
                if found := evidence(runtime, run.run_id, ref):
                    return ReplayedCase(run.run_id, ref, *found)
                raise InputError(f"the conversation of {name!r} has been erased or has expired")
    raise InputError(f"no revalidation has replayed {name!r}; `assay revalidate --json` lists its cases")


def _check_agent(given: RevalidateInput, agent: str | None) -> None:
    if agent is not None and given.recipes:
        raise InputError("--agent replays conversations; it does not go with --recipes")


def _unjudged(runtime: Runtime, result: Revalidation) -> Counter[str]:
    """The causes may quote a conversation, so they are stored with each case and not in the result."""
    if not result.incomplete and all(cell.judged == cell.samples for cell in result.cells):
        return Counter()
    found = filter(None, (evidence(runtime, result.run_id, ref) for ref in result.cases))
    samples = (each for _, replays in found for cell in replays.cells.values() for each in cell)
    return Counter(one_line(each.critique) for each in samples if each.failed is None)
