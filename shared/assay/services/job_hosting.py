"""Where a stored job runs, and whether it still does.

That is on Step Functions, in this process, or in a process of its own, which runs this module.
"""

import json
import os
import platform
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from typing import Any

from assay.errors import AssayError, InputError, StorageError
from assay.hosts.ports import ExecutionResult
from assay.jobs.definitions import BAD_INPUT
from assay.jobs.store import Job, Status, change_job, end_job, is_running, load_job
from assay.records import now
from assay.runtime import Runtime, using
from assay.services.job_kinds import kind_named
from assay.services.progress import SILENT, Progress
from assay.settings import Settings

_SECONDS_BETWEEN_BEATS = 2
_LONGEST_SILENCE = timedelta(minutes=2)
_STATUS: dict[str, Status] = {"SUCCEEDED": "succeeded", "FAILED": "failed", "ABORTED": "cancelled"}
_engine = threading.Lock()
"""The engine patches moto globally, so a process runs one state machine at a time."""


def launch(runtime: Runtime, job: Job) -> Job:
    """Start it, and return at once."""
    with _failing(runtime, job):
        if aws := runtime.deployment:
            change_job(runtime, job.run_id, execution=aws.start_execution(job.kind, _payload(job)))
        else:
            from assay.jobs.engine import check_installed

            check_installed()
            threading.Thread(target=_spawn(runtime, job).wait, daemon=True).start()
    return load_job(runtime.items, job.run_id)


def run_to_end(runtime: Runtime, job: Job, progress: Progress = SILENT) -> AssayError | None:
    """Returns why the job did not complete."""
    if aws := runtime.deployment:
        job = launch(runtime, job)
        progress.note(f"Started {job.run_id}. It goes on in AWS if you stop watching; `assay jobs list` shows it.")
        return _error_of(aws.await_execution(job.execution or ""))
    from assay.jobs.engine import execute

    if not _engine.acquire(blocking=False):
        _spawn(runtime, job).wait()
        job = load_job(runtime.items, job.run_id)
        return None if job.status == "succeeded" else AssayError(job.summary or f"{job.run_id} was interrupted")
    try:
        with in_this_process(runtime, job):
            ended = execute(kind_named(job.kind).definition(), _payload(job))
            error = _error_of(ExecutionResult(ended["status"], ended.get("error"), ended.get("cause")))
            if error:  # The last task has stored the ending, unless the execution never reached it.
                end_job(runtime, job.run_id, str(error), succeeded=False)
            return error
    finally:
        _engine.release()


def with_true_status(runtime: Runtime, job: Job) -> Job:
    """One that was killed had no chance to say so. Nothing is written, since a laptop may only be asleep."""
    if not is_running(job):
        return job
    if job.execution:
        ended = runtime.aws.describe_execution(job.execution)
        if ended.status == "RUNNING":
            return job
        found = {"status": _STATUS.get(ended.status, "interrupted"), "summary": str(_error_of(ended) or "")}
    elif _has_process(job):
        return job
    else:
        found = {"status": "interrupted", "summary": "Its process ended before the job did."}
    job = load_job(runtime.items, job.run_id)  # It may have ended properly since it was read.
    return job.model_copy(update=found) if is_running(job) else job


def _error_of(ended: ExecutionResult) -> AssayError | None:
    if ended.status == "SUCCEEDED":
        return None
    message = ended.cause or f"the execution ended as {ended.status}"
    if message.startswith("{"):  # A task's own failure, in Lambda's envelope.
        message = json.loads(message).get("errorMessage", message)
    return InputError(message) if ended.error in BAD_INPUT else AssayError(message)


def _has_process(job: Job) -> bool:
    # Signal 0 only asks whether the process exists, except on Windows, where it is Ctrl-C.
    if job.process and job.process[0] == platform.node() and os.name == "posix":
        try:
            os.kill(job.process[1], 0)
        except ProcessLookupError:
            return False
        except PermissionError:
            pass  # It is another user's.
    return now() - job.heartbeat < _LONGEST_SILENCE


@contextmanager
def in_this_process(runtime: Runtime, job: Job) -> Iterator[None]:
    """Within this, others see that the job is alive and what its `progress` is, and `job` shows a cancellation."""

    def beat() -> None:
        alive = {"process": (platform.node(), os.getpid()), "heartbeat": now(), "progress": job.progress}
        if stored := change_job(runtime, job.run_id, **alive):
            job.status, job.summary = stored.status, stored.summary

    beat()
    with _failing(runtime, job), repeating(beat):
        yield


@contextmanager
def repeating(action: Callable[[], object]) -> Iterator[None]:
    """Within this, a thread does `action` every few seconds."""
    ended = threading.Event()

    def repeat() -> None:
        while not ended.wait(_SECONDS_BETWEEN_BEATS):
            with suppress(StorageError):  # The job meets it too, and reports it.
                action()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


@contextmanager
def _failing(runtime: Runtime, job: Job) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        status = "failed" if isinstance(error, Exception) else "interrupted"
        summary = str(error) if isinstance(error, AssayError) else f"Stopped by {type(error).__name__}."
        with suppress(StorageError):
            change_job(runtime, job.run_id, is_running, status=status, summary=summary, ended=now())
        raise


def _payload(job: Job) -> dict[str, Any]:
    return job.input | {"run_id": job.run_id, "concurrency": job.concurrency, "max_cost": job.max_cost}


def _spawn(runtime: Runtime, job: Job) -> "subprocess.Popen[bytes]":
    """It gets this process's settings, flags included, and outlives it."""
    # -P keeps the user's working folder, whose files could shadow a module, off the import path.
    command, nowhere = [sys.executable, "-P", "-m", __spec__.name, job.run_id], subprocess.DEVNULL
    child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, start_new_session=True)
    assert child.stdin
    with child.stdin:
        child.stdin.write(runtime.settings.model_dump_json(by_alias=True, exclude_unset=True).encode())
    change_job(runtime, job.run_id, process=(platform.node(), child.pid))
    return child


if __name__ == "__main__":
    with closing(Runtime(Settings.model_validate_json(sys.stdin.buffer.read()))) as own, using(own):
        run_to_end(own, load_job(own.items, sys.argv[1]))
