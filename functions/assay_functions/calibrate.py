"""Measures a judge against labels, or on degraded outputs."""

from functools import partial
from typing import Any

from assay.insights.calibration.job import CalibrateInput, calibrate
from assay.jobs.tasks import work_alone
from assay.runtime import current, seconds_left


def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    runtime = current()
    return work_alone(runtime, "calibrate", event, seconds_left(context), CalibrateInput, partial(calibrate, runtime))
