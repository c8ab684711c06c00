"""Estimate, start, watch, cancel and resume any job, on either host."""

import sys
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Generic

from pydantic import BaseModel

from assay.errors import AssayError, InputError
from assay.files.documents import validate
from assay.jobs import store
from assay.jobs.kinds import Input, JobKind, Result
from assay.jobs.store import Job, JobInput, Problem, add_job, change_job, end_job, is_running, load_job, new_job
from assay.jobs.tasks import job_session
from assay.llm.ledger import run_spend
from assay.llm.prices import Spend
from assay.records import new_run_id, now
from assay.runtime import Runtime
from assay.services import audit
from assay.services.job_hosting import in_this_process, launch, repeating, run_to_end, with_true_status
from assay.services.job_kinds import KINDS, kind_named
from assay.services.people import acting
from assay.services.progress import SILENT, Progress

RESUMABLE = ("interrupted", "cancelled", "failed")
PRICE_HOLDS_FOR = timedelta(hours=1)
"""Conversations keep arriving, so an older estimate may be too low."""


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

    def progress(self) -> str:
        return f"{self.done:,} of {self.total:,}: {self.activity}" if self.total else self.activity


def estimate_job(runtime: Runtime, kind: JobKind[Input, Any], given: Input) -> Spend:
    return runtime.gateway.estimate(kind.calls(runtime, given))


def start_job(runtime: Runtime, kind: JobKind[Input, Any], given: Input) -> Job:
    """Returns at once. The estimate comes first, so input that the job would refuse is refused here."""
    job = _priced(runtime, kind, given)
    _check_cap(runtime, job)
    return launch(runtime, add_job(runtime, job))


def plan_job(runtime: Runtime, kind: JobKind[Input, Any], given: Input, title: str, prompt_id: str | None) -> Job:
    """A job that calls no model until somebody has seen its price, and calls `start_plan`."""
    return add_job(runtime, _priced(runtime, kind, given, status="planned", title=title, prompt_id=prompt_id or None))


def plan_again(runtime: Runtime, run_id: str) -> Job:
    """The same work at today's price, which leaves out the replies that are stored."""
    earlier = load_job(runtime.items, run_id)
    if not earlier.title:
        raise InputError(f"{run_id} was started by a command; run that again")
    return plan_job(runtime, *_work_of(earlier), earlier.title, earlier.prompt_id)


def start_plan(runtime: Runtime, run_id: str, *, max_cost: str | float | None = None) -> Job:
    """Returns at once. Of two people who start one plan, the second is refused."""
    by, plan = acting(runtime, "owner"), load_job(runtime.items, run_id)
    if is_outdated(plan):
        raise InputError("this estimate is over an hour old; estimate it again")
    cap = validate(JobInput, {"max_cost": max_cost}, "the spending limit").max_cost
    cap = runtime.settings.max_cost if cap is None else cap
    _check_cap(runtime, plan.model_copy(update={"max_cost": cap}))
    started = {"status": "running", "owner": by, "max_cost": cap, "started": now(), "heartbeat": now()}
    if not (job := change_job(runtime, run_id, lambda stored: stored.status == "planned", **started)):
        raise InputError("this job has been started already")
    return launch(runtime, job)


def is_outdated(job: Job) -> bool:
    return job.status == "planned" and now() - job.started > PRICE_HOLDS_FOR


def run_job(
    runtime: Runtime, kind: JobKind[Input, Result], given: Input, progress: Progress = SILENT
) -> Finished[Result]:
    """Waits for the end."""
    job = add_job(runtime, _new(runtime, kind.name, given, needs_command=kind.runs_own_code))
    with nullcontext() if progress is SILENT else repeating(lambda: progress.update(*_progress(runtime, job))):
        if kind.runs_own_code and (work := kind.work):
            error = _work_here(runtime, job, lambda job: work(runtime, given, job, job_session(runtime, job)))
        else:
            error = run_to_end(runtime, job, progress)
    result = kind.result(runtime, job.run_id)
    if result is None:
        raise error or AssayError(f"the result of {job.run_id} has been erased")
    return Finished(result, error)


def run_here(runtime: Runtime, kind: str, run_id: str, work: Callable[[Job], str]) -> AssayError | None:
    """Work on what only this command has read, as a job that others can watch and cancel. Returns what stopped it."""
    job = add_job(runtime, _new(runtime, kind, JobInput(run_id=run_id), needs_command=True))
    return _work_here(runtime, job, work)


def _work_here(runtime: Runtime, job: Job, work: Callable[[Job], str]) -> AssayError | None:
    try:
        # What the team's code prints must not spoil --json.
        with in_this_process(runtime, job), redirect_stdout(sys.stderr):
            said = work(job)
            end_job(runtime, job.run_id, said, run_spend(runtime.items, job.run_id), succeeded=True)
    except AssayError as error:
        return error
    return None


def list_jobs(runtime: Runtime, limit: int) -> list[Job]:
    """The newest, and any older one that is still running."""
    jobs = store.all_jobs(runtime.items)
    older = (with_true_status(runtime, job) for job in jobs[limit:] if is_running(job))
    return [*(with_true_status(runtime, job) for job in jobs[:limit]), *filter(is_running, older)]


def show_job(runtime: Runtime, run_id: str) -> JobReport:
    return report_on(runtime, _current(runtime, run_id))


def report_on(runtime: Runtime, job: Job) -> JobReport:
    spent = job.spent or run_spend(runtime.items, job.run_id)
    done, total, activity = _progress(runtime, job, spent)
    return JobReport(job=job, spent=spent, done=done, total=total, activity=activity)


def job_result(runtime: Runtime, job: Job) -> object:
    """None unless it ran to its end and stored one, which has not been erased."""
    ended = job.status in ("succeeded", "failed", "unknown")
    return kind_named(job.kind).result(runtime, job.run_id) if ended and job.kind in KINDS else None


def cancel_job(runtime: Runtime, run_id: str) -> Job:
    """No further model call starts. Those in flight are paid for, so they finish and are stored."""
    by = acting(runtime, "owner")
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


def resume_job(runtime: Runtime, run_id: str, *, max_cost: float | None = None) -> Job:
    """Starts a job on the same input, which finds the stored replies. By default it has what is left of the cap."""
    earlier = _current(runtime, run_id)
    if earlier.status not in RESUMABLE:
        raise InputError(f"there is nothing to resume: the status of {run_id} is {earlier.status}")
    if earlier.needs_command:
        raise InputError(f"{run_id} needs the command that started it; run the same command again, which resumes it")
    if max_cost is None and earlier.max_cost is not None:
        max_cost = max(earlier.max_cost - (run_spend(runtime.items, run_id).cost_usd or 0), 0)
    kind, given = _work_of(earlier)
    given.concurrency, given.max_cost = earlier.concurrency, max_cost
    labels = earlier.model_dump(include={"title", "prompt_id"})
    job = _priced(runtime, kind, given, resumes=earlier.resumes or run_id, **labels)
    _check_cap(runtime, job)
    if not change_job(runtime, run_id, lambda stored: not stored.resumed_as, resumed_as=job.run_id):
        raise InputError(f"{run_id} has been resumed as {load_job(runtime.items, run_id).resumed_as}")
    return launch(runtime, add_job(runtime, job))


def _priced(runtime: Runtime, kind: JobKind[Input, Any], given: Input, **fields: Any) -> Job:
    if kind.runs_own_code:
        raise InputError("your own agent, tools and checks in code run only in a command that waits; drop --detach")
    job = _new(runtime, kind.name, given, **fields)
    job.estimate = estimate_job(runtime, kind, given)
    return job


def _check_cap(runtime: Runtime, job: Job) -> None:
    """Nobody waits to hear that the job stopped at once, so what would stop it is refused before it starts."""
    kind, given = _work_of(job)
    if job.estimate and job.estimate.cost_usd is None and (job.max_cost, runtime.settings.daily_cap) != (None, None):
        raise InputError("a cap needs the price of each model; `assay doctor` says what to add to assay.toml")
    if kind.check_cap:
        kind.check_cap(runtime, given, job)


def _work_of(job: Job) -> tuple[JobKind[Any, Any], JobInput]:
    kind = kind_named(job.kind)
    return kind, kind.input.model_validate(job.input | {"run_id": None})


def _new(runtime: Runtime, kind: str, given: JobInput, **fields: Any) -> Job:
    return new_job(runtime, kind, given.run_id or new_run_id(kind), given, owner=acting(runtime, "owner"), **fields)


def _current(runtime: Runtime, run_id: str) -> Job:
    return with_true_status(runtime, load_job(runtime.items, run_id))


def _progress(runtime: Runtime, job: Job, spent: Spend | None = None) -> tuple[int, int | None, str]:
    if is_running(job):
        if job.progress:
            return job.progress
        if job.kind in KINDS and (own := kind_named(job.kind).progress):
            return own(runtime, job.run_id)
    spent = spent or run_spend(runtime.items, job.run_id)
    total = max(job.estimate.calls, spent.calls) if job.estimate and is_running(job) else None
    return spent.calls, total, spent.describe()
