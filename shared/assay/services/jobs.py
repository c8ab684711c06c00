"""Estimate, start, watch, cancel and resume any job, on either host."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, Generic

from pydantic import BaseModel

from assay.errors import AssayError, InputError
from assay.files.text import plural
from assay.jobs import store
from assay.jobs.kinds import Input, JobKind, Result
from assay.jobs.status import with_true_status
from assay.jobs.store import Job, JobInput, Problem, add_job, change_job, end_job, is_running, load_job, new_job
from assay.jobs.tasks import job_session
from assay.llm.gateway import Session
from assay.llm.ledger import run_spend
from assay.llm.prices import Spend, dollars
from assay.records import new_run_id, now
from assay.runtime import Runtime
from assay.services import audit
from assay.services.job_hosting import in_this_process, launch, repeating, run_to_end
from assay.services.job_kinds import KINDS, kind_named
from assay.services.people import acting
from assay.services.progress import SILENT, Progress

RESUMABLE = ("interrupted", "cancelled", "failed")


@dataclass(frozen=True)
class Finished(Generic[Result]):
    result: Result
    error: AssayError | None
    """Why the result is incomplete. Show what there is, then raise this."""


class JobReport(BaseModel):
    job: Job
    spent: Spend
    done: int
    total: int | None
    activity: str


def estimate_job(runtime: Runtime, kind: JobKind[Input, Any], given: Input) -> Spend:
    return runtime.gateway.estimate(kind.calls(runtime, given))


def start_job(runtime: Runtime, kind: JobKind[Input, Any], given: Input, *, by: str | None) -> Job:
    """Returns at once. The estimate comes first, so input that the job would refuse is refused here."""
    job = _new(runtime, kind.name, given, by, estimate=estimate_job(runtime, kind, given))
    launch(runtime, add_job(runtime, job))
    return load_job(runtime.items, job.run_id)


def run_job(
    runtime: Runtime,
    kind: JobKind[Input, Result],
    given: Input,
    progress: Progress = SILENT,
    *,
    by: str | None = None,
    needs_command: bool = False,
    work: Callable[[Job, Session], str] | None = None,
) -> Finished[Result]:
    """Waits for the end. `work` runs here in place of the state machine, which a user's command must never enter."""
    job = add_job(runtime, _new(runtime, kind.name, given, by, needs_command=needs_command or work is not None))
    error = None
    with nullcontext() if progress is SILENT else repeating(lambda: progress.update(*_progress(runtime, job))):
        if work is None:
            error = run_to_end(runtime, job, progress)
        else:
            try:
                with in_this_process(runtime, job):
                    end_job(runtime, job.run_id, work(job, job_session(runtime, job)), succeeded=True)
            except AssayError as raised:
                error = raised
    result = kind.result(runtime, job.run_id)
    if result is None:
        raise error or AssayError(f"the result of {job.run_id} has been erased")
    return Finished(result, error)


@contextmanager
def command_as_job(runtime: Runtime, kind: str, run_id: str, progress: Progress) -> Iterator[tuple[Session, Progress]]:
    """Lets others watch and cancel work that has no state machine. The work calls `end_job`."""
    job = add_job(
        runtime, new_job(runtime, kind, run_id, JobInput(), owner=acting(runtime, "owner"), needs_command=True)
    )
    with in_this_process(runtime, job, progress) as relayed:
        yield job_session(runtime, job), relayed


def list_jobs(runtime: Runtime, limit: int) -> list[Job]:
    """The newest, and any older one that is still running."""
    jobs = store.all_jobs(runtime.items)
    older = (with_true_status(runtime, job) for job in jobs[limit:] if is_running(job))
    return [*(with_true_status(runtime, job) for job in jobs[:limit]), *filter(is_running, older)]


def show_job(runtime: Runtime, run_id: str) -> JobReport:
    job = _current(runtime, run_id)
    done, total, activity = _progress(runtime, job)
    return JobReport(job=job, spent=run_spend(runtime.items, run_id), done=done, total=total, activity=activity)


def job_result(runtime: Runtime, job: Job) -> object:
    """None unless it ran to its end and stored one, which has not been erased."""
    ended = job.status in ("succeeded", "failed", "unknown")
    return kind_named(job.kind).result(runtime, job.run_id) if ended and job.kind in KINDS else None


def cancel_job(runtime: Runtime, run_id: str, *, by: str | None) -> Job:
    """No further model call starts. Those in flight are paid for, so they finish and are stored."""
    by = acting(runtime, "owner", by)
    said = f"{run_id} was cancelled by {by}"
    problem = Problem(message=said, exit_status=AssayError.exit_status, halts=True)
    if is_running(_current(runtime, run_id)):
        change_job(runtime, run_id, is_running, status="cancelled", problem=problem, summary=said, ended=now())
        audit.record(runtime, by, "cancelled the job", run_id, kind="job")
    job = _current(runtime, run_id)
    if job.status != "cancelled":
        raise InputError(f"{run_id} is not running; its status is {job.status}")
    if job.execution:
        runtime.aws.stop_execution(job.execution, job.summary)
    return job


def resume_job(runtime: Runtime, run_id: str, *, by: str | None, max_cost: float | None = None) -> Job:
    """Starts a job on the same input, which finds the stored replies. By default it has what is left of the cap."""
    earlier = _current(runtime, run_id)
    if earlier.status not in RESUMABLE:
        raise InputError(f"there is nothing to resume: the status of {run_id} is {earlier.status}")
    if earlier.needs_command:
        raise InputError(f"{run_id} uses your own files or code; run the same command again, which resumes it")
    if max_cost is None and earlier.max_cost is not None:
        max_cost = max(earlier.max_cost - (run_spend(runtime.items, run_id).cost_usd or 0), 0)
    kind = kind_named(earlier.kind)
    given = kind.input.model_validate(
        earlier.input | {"run_id": None, "concurrency": earlier.concurrency, "max_cost": max_cost}
    )
    estimate = estimate_job(runtime, kind, given)
    job = _new(runtime, kind.name, given, by, estimate=estimate, resumes=earlier.resumes or run_id)
    if not change_job(runtime, run_id, lambda stored: not stored.resumed_as, resumed_as=job.run_id):
        raise InputError(f"{run_id} has been resumed as {load_job(runtime.items, run_id).resumed_as}")
    launch(runtime, add_job(runtime, job))
    return load_job(runtime.items, job.run_id)


def _new(runtime: Runtime, kind: str, given: JobInput, by: str | None, **fields: Any) -> Job:
    owner = acting(runtime, "owner", by)
    return new_job(runtime, kind, new_run_id(kind), given, owner=owner, **fields)


def _current(runtime: Runtime, run_id: str) -> Job:
    return with_true_status(runtime, load_job(runtime.items, run_id))


def _progress(runtime: Runtime, job: Job) -> tuple[int, int | None, str]:
    if job.kind in KINDS and (own := kind_named(job.kind).progress):
        return own(runtime, job.run_id)
    if job.progress and is_running(job):
        return job.progress
    spend = run_spend(runtime.items, job.run_id)
    total = max(job.estimate.calls, spend.calls) if job.estimate and is_running(job) else None
    return spend.calls, total, f"{plural(spend.calls, 'model call')}, {dollars(spend.cost_usd)}"
