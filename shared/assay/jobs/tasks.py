"""One Lambda's share of a run. Every reply is stored, so a task that has to stop is simply started again."""

import math
import os
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel

from assay.errors import AssayError, InputError
from assay.files.documents import validate
from assay.jobs.runs import Execution, JobInput, Run, load_run, report_problem, start_run
from assay.jobs.telemetry import JOBS, emit
from assay.llm.errors import BudgetSpent, CapReached, Misconfigured, OutOfTime, RetryLater
from assay.llm.gateway import Session
from assay.llm.ledger import run_spend
from assay.runtime import Runtime

DONE = "done"


class Task(BaseModel):
    """The state between tasks: ids, never documents."""

    run_id: str
    next: str
    wait: int = 0
    """Seconds for the state machine to wait before `next`."""
    waited: int = 0


SomeTask = TypeVar("SomeTask", bound=Task)
Input = TypeVar("Input", bound=JobInput)


class RunStopped(AssayError):
    """The run's problem, which is reported once, kept this task from its work."""


def attempt(runtime: Runtime, task: SomeTask, seconds: float, work: Callable[[Run, Session], SomeTask]) -> SomeTask:
    """The task that follows `work` or, when the work has to wait, the same task after a pause."""
    run = load_run(runtime.items, task.run_id)
    if run.problem and run.problem.halts:
        raise RunStopped("the run stopped")
    session = runtime.gateway.session(run.run_id, max_cost=run.max_cost, seconds=seconds)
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
        report_problem(runtime.items, run.run_id, later, halts=True)
        raise RunStopped("the run stopped") from later
    except (Misconfigured, BudgetSpent) as error:
        # Without budget, other items can still finish on stored replies.
        report_problem(runtime.items, run.run_id, error, halts=isinstance(error, Misconfigured))
        raise RunStopped("the run stopped") from error
    finally:
        # On a laptop stdout belongs to the command's own output.
        if session.spent.cost_usd and "AWS_LAMBDA_FUNCTION_NAME" in os.environ:
            emit(runtime, {"spend": session.spent.cost_usd}, JOBS)
    return following.model_copy(update={"waited": 0})


def run_single_task(
    runtime: Runtime,
    job: str,
    event: dict[str, Any],
    seconds: float,
    form: type[Input],
    work: Callable[[Input, Run, Session], str],
) -> dict[str, Any]:
    """The handler of a job that is one task (see `single_task`). `work` stores its result and returns a summary.

    It may be called many times for one run, and raises `assay.llm.errors.RetryLater` to be called again.
    """
    if "run_id" in event:
        task = Task.model_validate(event)
    else:
        execution = Execution.model_validate(event)
        run = start_run(runtime, job, execution, validate(form, execution.input, "the execution's input"))
        task = Task(run_id=run.run_id, next="work")
    summary, exit_status = "", 0

    def whole(run: Run, session: Session) -> Task:
        nonlocal summary
        summary = work(form.model_validate(run.input), run, session)
        return Task(run_id=run.run_id, next=DONE)

    try:
        task = attempt(runtime, task, seconds, whole)
    except AssayError as error:
        problem = load_run(runtime.items, task.run_id).problem if isinstance(error, RunStopped) else None
        summary, exit_status = (problem.message, problem.exit_status) if problem else (str(error), error.exit_status)
        task.next = DONE
    if task.next != DONE:
        return task.model_dump()
    cost = run_spend(runtime.items, task.run_id).cost_usd
    return {**task.model_dump(), "wait": 0, "cost_usd": cost, **ending(summary, exit_status)}


def ending(summary: str, exit_status: int) -> dict[str, Any]:
    """The last task's say in how the execution ends. A cause may hold 32,768 characters."""
    error = InputError.__name__ if exit_status == InputError.exit_status else "Incomplete"
    return {"summary": summary[:8000], **({"error": error} if exit_status else {})}
