"""Measures a judge against labels, or on degraded outputs."""

from functools import partial
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.insights.calibration.job import CalibrateInput, calibrate
from assay.jobs.tasks import run_single_task
from assay.runtime import current, seconds_left


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    runtime = current()
    return run_single_task(
        runtime, "calibrate", event, seconds_left(context), CalibrateInput, partial(calibrate, runtime)
    )
