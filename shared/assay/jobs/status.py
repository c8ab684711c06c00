"""Whether a job that is stored as running still is. One that was killed had no chance to say so."""

import json
import os
import platform
from datetime import timedelta

from assay.errors import AssayError, InputError
from assay.hosts.ports import ExecutionResult
from assay.jobs.definitions import BAD_INPUT
from assay.jobs.store import Job, Status, is_running, load_job
from assay.records import now
from assay.runtime import Runtime

_LONGEST_SILENCE = timedelta(minutes=2)
_STATUS: dict[str, Status] = {"SUCCEEDED": "succeeded", "FAILED": "failed", "ABORTED": "cancelled"}


def with_true_status(runtime: Runtime, job: Job) -> Job:
    """Nothing is written, so a job on a laptop that was only asleep is running again when it wakes."""
    if not is_running(job):
        return job
    if job.execution:
        ended = runtime.aws.describe_execution(job.execution)
        if ended.status == "RUNNING":
            return job
        found = {"status": _STATUS.get(ended.status, "interrupted"), "summary": str(error_of(ended) or "")}
    elif _has_process(job):
        return job
    else:
        found = {"status": "interrupted", "summary": "Its process ended before the job did."}
    job = load_job(runtime.items, job.run_id)  # It may have ended properly since it was read.
    return job.model_copy(update=found) if is_running(job) else job


def error_of(ended: ExecutionResult) -> AssayError | None:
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
