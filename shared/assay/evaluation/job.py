"""`assay test` as a kind of job. Its input names a stored plan, so no file is read and no code of a user's is run."""

from collections.abc import Iterator
from itertools import chain

from pydantic import BaseModel

from assay.core.prompts import Prompt
from assay.errors import AssayError, InputError
from assay.evaluation.cases import Case
from assay.evaluation.checkpoints import run_with_checkpoints
from assay.evaluation.evaluate import PassMark, evaluate
from assay.evaluation.evidence import attach_results
from assay.evaluation.grid import Grid
from assay.evaluation.runs import Evaluation, load_evaluation, save_evaluation
from assay.evaluation.session import ForgivingSession
from assay.evaluation.sources import in_users_folders
from assay.evaluation.targets import NamedTarget, PromptTarget
from assay.jobs.inputs import InputId, get_input, put_input
from assay.jobs.kinds import FanOut, JobKind, Part
from assay.jobs.store import Job, JobInput
from assay.llm.calls import PlannedCall, Request
from assay.llm.gateway import Session
from assay.parallel import in_order
from assay.records import Record
from assay.registry.models import Version
from assay.runtime import Runtime

_FOLDER = "evaluations"


class EvaluationInput(PassMark, JobInput):
    plan: InputId


class _PlannedTarget(BaseModel):
    prompt: str
    model: str
    target: PromptTarget
    words: Prompt
    version: Version | None


class _Plan(Record):
    """A grid as it was when the job started, whichever version goes live meanwhile."""

    cases: list[Case]
    targets: list[_PlannedTarget]
    assigned: list[set[int]]
    samples: int
    references: set[int]
    pairs: list[tuple[int, int]]
    files: list[str]
    notes: list[str]


def needs_command(grid: Grid) -> bool:
    """Whether it holds more than prompts and cases: Python, an agent, tools, a workflow or a promptfoo config."""
    return (
        grid.own_tools is not None
        or not all(isinstance(each.target, PromptTarget) for each in grid.targets)
        or any(check.runs_code for case in grid.cases for check in case.checks)
    )


def store_plan(runtime: Runtime, grid: Grid, files: list[str], notes: list[str]) -> str:
    if needs_command(grid):
        raise InputError(
            "this test needs your own code or has a workflow, so it runs only in `assay test`, without --detach"
        )
    plan = _Plan(
        cases=grid.cases,
        targets=[_PlannedTarget.model_validate(each, from_attributes=True) for each in grid.targets],
        assigned=grid.assigned,
        samples=len(grid.samples),
        references=grid.references,
        pairs=grid.pairs,
        files=files,
        notes=notes,
    )
    return put_input(runtime.blobs, plan, of_users=any(case.source for case in grid.cases))


def _load(runtime: Runtime, given: EvaluationInput) -> tuple[_Plan, Grid]:
    plan = get_input(runtime.blobs, given.plan, _Plan)
    return plan, Grid(
        cases=in_users_folders(runtime.blobs, runtime.items, plan.cases),
        targets=[NamedTarget(**dict(each)) for each in plan.targets],
        assigned=plan.assigned,
        samples=range(plan.samples),
        references=plan.references,
        pairs=plan.pairs,
    )


def _pages(grid: Grid, job: Job) -> list[str]:
    folders = (f"{case.folder}/" if case.folder else "" for case in grid.cases)
    return [f"{folder}{_FOLDER}/{job.run_id}/cases/{number}.json" for number, folder in enumerate(folders)]


def _run_part(runtime: Runtime, given: EvaluationInput, job: Job, session: Session, part: Part) -> None:
    _, grid = _load(runtime, given)
    run_with_checkpoints(session, grid, _pages(grid, job), part.workers, part.share(len(grid.cases)))


def _run(runtime: Runtime, given: EvaluationInput, job: Job, session: Session) -> str:
    plan, grid = _load(runtime, given)
    forgiving, pages = ForgivingSession(runtime.gateway, session), _pages(grid, job)
    results = chain.from_iterable(run_with_checkpoints(forgiving, grid, pages, job.concurrency).values())
    evaluation = evaluate(forgiving, job.run_id, grid, given, results)
    store_result(runtime, evaluation, grid, plan.files, plan.notes)
    in_order(runtime.blobs.delete, pages, runtime.host.io_workers)
    return summary_of(evaluation)


def store_result(
    runtime: Runtime, evaluation: Evaluation, grid: Grid, files: list[str], notes: list[str]
) -> Evaluation:
    evaluation.files, evaluation.notes = files, notes
    save_evaluation(runtime, evaluation)
    attach_results(runtime, evaluation, grid.targets)
    return evaluation


def summary_of(evaluation: Evaluation) -> str:
    """A test that fails has done its work. One that met errors has not, so its job fails."""
    if evaluation.status == "error":
        raise AssayError(evaluation.summary)
    return evaluation.summary


def _calls(runtime: Runtime, given: EvaluationInput) -> Iterator[Request | PlannedCall]:
    return _load(runtime, given)[1].calls(runtime.gateway)


TEST = JobKind(
    name="test",
    input=EvaluationInput,
    work=_run,
    fan_out=FanOut(prepare=lambda runtime, given, job, session: len(_load(runtime, given)[0].cases), work=_run_part),
    calls=_calls,
    result=load_evaluation,
    roles=("runner", "user", "judge"),
)
