"""Does the work of a job that is one task. Each such kind has a function of its own, with this handler."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.jobs.store import load_job
from assay.jobs.tasks import run_single_task
from assay.runtime import current, seconds_left
from assay.services.job_kinds import kind_named


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    runtime = current()
    kind = event.get("kind") or load_job(runtime.items, event["run_id"]).kind
    return run_single_task(runtime, kind_named(kind), event, seconds_left(context))
