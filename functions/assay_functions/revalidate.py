"""Replays regression cases, or promoted recipes, on a new configuration. It never runs an agent command."""

from functools import partial
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.insights.revalidation.job import revalidate
from assay.insights.revalidation.setup import RevalidateInput
from assay.jobs.tasks import run_single_task
from assay.runtime import current, seconds_left


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    runtime = current()
    return run_single_task(
        runtime, "revalidate", event, seconds_left(context), RevalidateInput, partial(revalidate, runtime)
    )
