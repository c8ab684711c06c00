"""Runs a job with its progress shown."""

from collections.abc import Sequence
from typing import get_args

from assay.cli.progress import show_progress
from assay.errors import AssayError
from assay.jobs.definitions import State
from assay.jobs.runs import JobInput
from assay.runtime import Runtime
from assay.services.jobs import Watch, run_job
from assay.settings import Role


def launch(
    runtime: Runtime,
    job: str,
    definition: State,
    given: JobInput,
    watch: Watch | None = None,
    roles: Sequence[Role] = get_args(Role),
) -> tuple[str, AssayError | None]:
    with show_progress(runtime, roles) as progress:
        result = run_job(runtime, job, definition, given, progress, watch=watch)
    return result.run_id, result.error
