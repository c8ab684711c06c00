"""Groups findings into complaint categories, and traces them to instructions."""

from functools import partial
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.insights.diagnosis.job import DiagnoseInput, diagnose
from assay.jobs.tasks import run_single_task
from assay.runtime import current, seconds_left


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    runtime = current()
    return run_single_task(runtime, "diagnose", event, seconds_left(context), DiagnoseInput, partial(diagnose, runtime))
