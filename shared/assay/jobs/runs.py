"""A run: one execution of a job's state machine."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from assay.errors import AssayError
from assay.records import Record, digest, now
from assay.runtime import Runtime
from assay.storage.ports import Items, load, update

_PARTITION = "runs"


class JobInput(BaseModel):
    """What every state machine's input may hold."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    run_id: str | None = Field(default=None, pattern=r"^[\w-]{1,80}$")
    concurrency: int | None = Field(default=None, ge=1, le=512)
    max_cost: float | None = Field(default=None, ge=0)


class Execution(BaseModel):
    """What a definition passes to its first task."""

    input: Any
    id: str
    started: datetime


class Problem(BaseModel):
    """What kept a run from finishing, said once for all of its items."""

    message: str
    exit_status: int
    halts: bool
    """No further task should start."""


class Run(Record):
    run_id: str
    job: str
    started: datetime
    concurrency: int
    max_cost: float | None
    input: dict[str, Any]
    problem: Problem | None = None


def start_run(runtime: Runtime, job: str, execution: Execution, given: JobInput) -> Run:
    """The id comes from the execution, so a retried first task makes the same run."""
    run = Run(
        run_id=given.run_id or f"{job}-{execution.started:%Y%m%d-%H%M%S}-{digest(execution.id)[:6]}",
        job=job,
        started=now(),
        concurrency=given.concurrency or runtime.settings.concurrency,
        max_cost=runtime.settings.max_cost if given.max_cost is None else given.max_cost,
        input=given.model_dump(mode="json"),
    )
    update(runtime.items, _PARTITION, run.run_id, Run, lambda _: run)
    return run


def load_run(items: Items, run_id: str) -> Run:
    run = load(items, _PARTITION, run_id, Run)
    if run is None:
        raise AssayError(f"run {run_id} is not stored")
    return run


def report_problem(items: Items, run_id: str, error: AssayError, *, halts: bool) -> None:
    problem = Problem(message=str(error), exit_status=error.exit_status, halts=halts)

    def first_or_worse(run: Run | None) -> Run | None:
        if run is None or (run.problem and (run.problem.halts or not halts)):
            return None
        return run.model_copy(update={"problem": problem})

    update(items, _PARTITION, run_id, Run, first_or_worse)
