"""A job as it is stored. Its id is also the run id of its spending and of its result."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, Literal

from pydantic import BaseModel, Field

from assay.errors import AssayError, InputError
from assay.llm.prices import Spend
from assay.records import Record, digest, now
from assay.runtime import Runtime
from assay.storage.ports import Items, Partition

_ERASED = "What it said was erased by `conversations forget`."

Status = Literal["planned", "running", "succeeded", "failed", "cancelled", "interrupted", "unknown"]
"""`planned`: it waits for somebody to accept its price. `interrupted`: its process died.
`unknown`: a release that kept no status ran it."""


class JobInput(BaseModel, extra="forbid", allow_inf_nan=False):
    """Options and stored ids, never a user's words: Step Functions keeps a copy that `forget` cannot reach."""

    run_id: str | None = Field(default=None, pattern=r"^[\w-]{1,80}$")
    concurrency: int | None = Field(default=None, ge=1, le=512)
    max_cost: float | None = Field(default=None, ge=0)


class Execution(BaseModel):
    """What a definition passes to its first task."""

    input: Any
    id: str
    started: datetime


class Problem(BaseModel):
    """What kept a job from finishing, said once for all of its items."""

    message: str
    exit_status: int
    halts: bool
    """No further task should start."""


class Job(Record):
    run_id: str
    kind: str
    input: dict[str, Any]
    """Its kind's own options."""
    concurrency: int
    max_cost: float | None
    owner: str | None = None
    """None if somebody started its state machine directly."""
    title: str = ""
    """Given by the app, in Assay's own words and ids, and no user's."""
    prompt_id: str | None = None
    estimate: Spend | None = None
    spent: Spend | None = None
    """Set when its work ends. Until then, only the ledger knows."""
    status: Status = "running"
    started: datetime = Field(default_factory=now)
    ended: datetime | None = None
    summary: str = ""
    problem: Problem | None = None
    erased: bool = False
    """A user was forgotten since it started, so it keeps no summary."""
    needs_command: bool = False
    """It uses the user's own files or code, so only the command that started it can resume it."""
    resumes: str | None = None
    """The first of the jobs that this one continues."""
    resumed_as: str | None = None
    execution: str | None = None
    """The ARN of the execution that runs it. A job without one has a process."""
    process: tuple[str, int] | None = None
    """The machine's name and the process id."""
    heartbeat: datetime = Field(default_factory=now)
    progress: tuple[int, int | None, str] | None = None
    """Done, the total, and a few words. Work in the waiting command may set it, and each heartbeat stores it."""


_JOBS = Partition("runs", Job)


def new_job(runtime: Runtime, kind: str, run_id: str, given: JobInput, **fields: Any) -> Job:
    return Job(
        run_id=run_id,
        kind=kind,
        input=given.model_dump(mode="json", exclude_defaults=True, exclude=set(JobInput.model_fields)),
        concurrency=given.concurrency or runtime.settings.concurrency,
        max_cost=runtime.settings.max_cost if given.max_cost is None else given.max_cost,
        **fields,
    )


def add_job(runtime: Runtime, job: Job) -> Job:
    _update(runtime, job.run_id, lambda _: job)
    return job


def begin_job(runtime: Runtime, kind: str, execution: Execution, given: JobInput) -> Job:
    """For a first task. A service has stored the job already, unless the state machine was started directly."""
    # The id comes from the execution, so a retried first task makes the same job.
    run_id = given.run_id or f"{kind}-{execution.started:%Y%m%d-%H%M%S}-{digest(execution.id)[:6]}"
    job = new_job(runtime, kind, run_id, given, execution=execution.id if runtime.deployment else None)

    def adopt(stored: Job | None) -> Job:
        if stored and stored.status in ("running", "cancelled") and stored.execution in (None, job.execution):
            return stored.model_copy(update={"input": job.input, "execution": job.execution})
        return job

    return _update(runtime, run_id, adopt) or job


def load_job(items: Items, run_id: str) -> Job:
    if (job := _JOBS.get(items, run_id)) is None:
        raise InputError(f"there is no job {run_id!r}; `assay jobs list` shows them")
    return job


def first_started(items: Items, run_id: str) -> datetime | None:
    """When it began, or the job that it resumes did. None if there is no such job."""
    job = _JOBS.get(items, run_id) if run_id else None
    if job and job.resumes:
        job = _JOBS.get(items, job.resumes) or job
    return job.started if job else None


def all_jobs(items: Items) -> list[Job]:
    """Those that were started, the newest first."""
    started = (job for job in _JOBS.all(items) if job.status != "planned")
    return sorted(started, key=lambda job: job.started, reverse=True)


def change_job(runtime: Runtime, run_id: str, when: Callable[[Job], object] = bool, /, **fields: Any) -> Job | None:
    """None if `when` does not hold of the stored job."""
    return _update(runtime, run_id, lambda job: job.model_copy(update=fields) if job and when(job) else None)


def is_running(job: Job) -> bool:
    return job.status == "running"


def report_problem(runtime: Runtime, run_id: str, error: AssayError, *, halts: bool) -> None:
    """The first problem stays, unless a later one halts the job and it does not."""
    problem = Problem(message=str(error), exit_status=error.exit_status, halts=halts)
    change_job(runtime, run_id, lambda job: not job.problem or (halts and not job.problem.halts), problem=problem)


def end_job(runtime: Runtime, run_id: str, summary: str, spent: Spend | None = None, *, succeeded: bool) -> None:
    """A job that did all its work has succeeded, even if somebody cancelled it at the last moment."""
    ending = {"status": "succeeded" if succeeded else "failed", "summary": summary[:8000], "ended": now()}
    change_job(runtime, run_id, lambda job: succeeded or job.status != "cancelled", spent=spent, **ending)


def erase_summaries(runtime: Runtime) -> None:
    """A summary or an error may quote anybody, so forgetting one user erases them all."""
    for job in all_jobs(runtime.items):
        if not job.erased:
            change_job(runtime, job.run_id, erased=True)


def _update(runtime: Runtime, run_id: str, change: Callable[[Job | None], Job | None]) -> Job | None:
    def without_erased(stored: Job | None) -> Job | None:
        job = change(stored)
        if job and job.erased and job.status != "cancelled":
            job.summary = job.summary and _ERASED
            job.problem = job.problem and job.problem.model_copy(update={"message": _ERASED})
        return job

    stored = _JOBS.get(runtime.items, run_id)
    since = stored.ended if stored and stored.ended else now()
    expires = since + timedelta(days=runtime.settings.conversations.retention_days)
    return _JOBS.update(runtime.items, run_id, without_erased, expires)
