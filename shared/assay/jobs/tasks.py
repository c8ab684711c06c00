"""One Lambda's share of a job. Every reply is stored, so a task that has to stop is simply started again."""

import math
from collections.abc import Callable
from typing import Any, Self, TypeVar

from pydantic import BaseModel

from assay.errors import AssayError, InputError
from assay.files.documents import validate
from assay.jobs.kinds import JobKind, Part
from assay.jobs.store import Execution, Job, begin_job, end_job, load_job, report_problem
from assay.jobs.telemetry import JOBS, emit, in_lambda
from assay.llm.errors import BudgetSpent, CapReached, Misconfigured, OutOfTime, RetryLater
from assay.llm.gateway import Session
from assay.llm.ledger import Ledger, Reservation, run_spend
from assay.llm.prices import Spend
from assay.runtime import Runtime

DONE = "done"
_MOST_PARTS = 40
"""What an inline Map runs at once."""
_FEWEST_CASES, _FEWEST_WORKERS = 10, 4


class Task(BaseModel):
    """The state between tasks: ids, never documents."""

    run_id: str
    next: str
    wait: int = 0
    """Seconds for the state machine to wait before `next`."""
    waited: int = 0
    parts: list[Part] = []
    """Those that `next` has handed out."""
    parts_at_once: int = 0
    """Above 0, the state machine does those parts before it starts `next`."""
    part: Part | None = None
    """This task does only that part."""

    def handing_out(self, most: int, workers: int) -> Self:
        """Together the parts have no more than `workers` calls in flight. A single one is left to `next` itself."""
        count = max(min(most, workers // _FEWEST_WORKERS, _MOST_PARTS), 1)
        parts = [Part(number, count, workers // count) for number in range(count)]
        return self.model_copy(update={"parts": parts, "parts_at_once": count if count > 1 else 0})


SomeTask = TypeVar("SomeTask", bound=Task)


class RunStopped(AssayError):
    """The run's problem, which is reported once, kept this task from its work."""


class Cancelled(BudgetSpent):
    """A cancelled job may spend no more, so its work stops as it does at the end of its budget."""


def check_not_cancelled(job: Job) -> None:
    if job.status == "cancelled":
        raise Cancelled(job.summary)


class _JobLedger(Ledger):
    def __init__(self, runtime: Runtime, job: Job, rereads: bool) -> None:
        super().__init__(runtime.items, runtime.settings, job.run_id, job.max_cost)
        self._job, self._rereads = job, rereads

    def reserve(self, amount: float, seconds: float, give_up_at: float) -> Reservation:
        check_not_cancelled(load_job(self._items, self.run_id) if self._rereads else self._job)
        return super().reserve(amount, seconds, give_up_at)


def job_session(runtime: Runtime, job: Job, seconds: float = math.inf, *, rereads: bool = True) -> Session:
    """Calls that are billed to the job, of which none starts once it is cancelled.

    Without `rereads`, it saves a read for each call, and hears of a cancellation only at the job's next heartbeat.
    """
    session = runtime.gateway.session(job.run_id, seconds=seconds)
    session.ledger = _JobLedger(runtime, job, rereads)
    return session


def attempt(runtime: Runtime, task: SomeTask, seconds: float, work: Callable[[Job, Session], SomeTask]) -> SomeTask:
    """The task that follows `work` or, when the work has to wait, the same task after a pause."""
    run = load_job(runtime.items, task.run_id)
    if run.problem and run.problem.halts:
        raise RunStopped("the run stopped")
    session = job_session(runtime, run, seconds)
    try:
        following = work(run, session)
    except RetryLater as later:
        wait = math.ceil(later.seconds)
        if isinstance(later, OutOfTime):
            return task.model_copy(update={"wait": wait})
        if task.waited + wait <= runtime.settings.patience:
            # Waits grow with the outage, since an execution's history holds only so many events.
            wait = max(wait, min(task.waited // 2, 900))
            return task.model_copy(update={"wait": wait, "waited": task.waited + wait})
        if not isinstance(later, CapReached):
            raise
        report_problem(runtime, run.run_id, later, halts=True)
        raise RunStopped("the run stopped") from later
    except (Misconfigured, BudgetSpent) as error:
        # Without budget, other items can still finish on stored replies.
        report_problem(runtime, run.run_id, error, halts=isinstance(error, Misconfigured))
        raise RunStopped("the run stopped") from error
    finally:
        if session.spent.cost_usd and in_lambda():
            emit(runtime, {"spend": session.spent.cost_usd}, JOBS)
    return following.model_copy(update={"waited": 0})


def run_single_task(runtime: Runtime, kind: JobKind[Any, Any], event: dict[str, Any], seconds: float) -> dict[str, Any]:
    """One invocation of a job that is one task (see `single_task`)."""
    if "run_id" in event:
        task = Task.model_validate(event)
    else:
        execution = Execution.model_validate(event)
        run = begin_job(runtime, kind.name, execution, validate(kind.input, execution.input, "the execution's input"))
        task = Task(run_id=run.run_id, next="prepare" if kind.fan_out and runtime.deployment else "work")
    summary, exit_status, part = "", 0, task.part

    def step(run: Job, session: Session) -> Task:
        nonlocal summary
        given = kind.input.model_validate(run.input)
        if kind.fan_out and task.next == "prepare":
            cases = kind.fan_out.prepare(runtime, given, run, session)
            return Task(run_id=run.run_id, next="work").handing_out(cases // _FEWEST_CASES, run.concurrency)
        if kind.fan_out and part:
            kind.fan_out.work(runtime, given, run, session, part)
        else:
            assert kind.work
            summary = kind.work(runtime, given, run, session)
        return Task(run_id=run.run_id, next=DONE)

    try:
        task = attempt(runtime, task, seconds, step)
    except AssayError as error:
        problem = load_job(runtime.items, task.run_id).problem if isinstance(error, RunStopped) else None
        summary, exit_status = (problem.message, problem.exit_status) if problem else (str(error), error.exit_status)
        task.next, task.wait = DONE, 0
    if task.next != DONE or part:
        return task.model_dump()
    ending = conclude_job(runtime, task.run_id, summary, exit_status, run_spend(runtime.items, task.run_id))
    return task.model_dump() | ending


def conclude_job(runtime: Runtime, run_id: str, summary: str, exit_status: int, spent: Spend) -> dict[str, Any]:
    """Stores how the job ended, and says how its execution ends. A cause may hold 32,768 characters."""
    end_job(runtime, run_id, summary, spent, succeeded=not exit_status)
    error = InputError.__name__ if exit_status == InputError.exit_status else "Incomplete"
    return {"summary": summary[:8000], "cost_usd": spent.cost_usd, **({"error": error} if exit_status else {})}
