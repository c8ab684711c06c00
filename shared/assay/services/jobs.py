"""Starts a job on whichever host this is, and follows it to its end."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from assay.errors import AssayError, InputError, StorageError
from assay.files.text import plural
from assay.hosts.ports import ExecutionResult
from assay.jobs.definitions import BAD_INPUT, State
from assay.jobs.runs import Execution, JobInput, Run, start_run
from assay.llm.gateway import Session
from assay.llm.ledger import run_spend
from assay.llm.prices import dollars
from assay.records import new_run_id, now
from assay.runtime import Runtime
from assay.services.progress import SILENT, Progress

Watch = Callable[[str], tuple[int, int | None, str]]
"""From a run id to what is done, the total if known, and a few words on what is happening."""

_SECONDS_BETWEEN_LOOKS = 2


@dataclass(frozen=True)
class JobResult:
    run_id: str
    error: AssayError | None
    """Why it did not complete. Show what it stored, then raise this."""


def run_job(
    runtime: Runtime,
    job: str,
    definition: State,
    given: JobInput,
    progress: Progress = SILENT,
    *,
    watch: Watch | None = None,
    in_process: Callable[[Run, Session], object] | None = None,
) -> JobResult:
    """`in_process` does the work in place of the state machine, since a user's command must never travel in one."""
    run_id, settings = new_run_id(job), runtime.settings
    limits = {"run_id": run_id, "concurrency": settings.concurrency, "max_cost": settings.max_cost}
    with _following(partial(watch or partial(_calls_made, runtime), run_id), progress):
        if in_process is None:
            payload = given.model_dump(mode="json", exclude_defaults=True) | limits
            return JobResult(run_id, _error(runtime.host.execute(job, definition, payload, progress.note)))
        run = start_run(runtime, job, Execution(input=None, id=run_id, started=now()), given.model_copy(update=limits))
        try:
            in_process(run, runtime.gateway.session(run_id, max_cost=run.max_cost))
        except AssayError as error:
            return JobResult(run_id, error)
        return JobResult(run_id, None)


def _error(result: ExecutionResult) -> AssayError | None:
    if result.status == "SUCCEEDED":
        return None
    message = result.cause or f"the execution ended as {result.status}"
    if message.startswith("{"):  # A task's own failure, in Lambda's envelope.
        message = json.loads(message).get("errorMessage", message)
    return InputError(message) if result.error in BAD_INPUT else AssayError(message)


def _calls_made(runtime: Runtime, run_id: str) -> tuple[int, None, str]:
    spend = run_spend(runtime.items, run_id)
    return spend.calls, None, f"{plural(spend.calls, 'model call')}, {dollars(spend.cost_usd)}"


@contextmanager
def _following(look: Callable[[], tuple[int, int | None, str]], progress: Progress) -> Iterator[None]:
    if progress is SILENT:
        yield
        return
    ended = threading.Event()

    def follow() -> None:
        while not ended.wait(_SECONDS_BETWEEN_LOOKS):
            with suppress(StorageError):  # The job meets it too, and reports it.
                progress.update(*look())

    follower = threading.Thread(target=follow, daemon=True)
    follower.start()
    try:
        yield
    finally:
        ended.set()
        follower.join()
