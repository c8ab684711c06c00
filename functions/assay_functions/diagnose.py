"""Groups findings into complaint categories, and traces them to instructions."""

from functools import partial
from typing import Any

from assay.insights.diagnosis.job import DiagnoseInput, diagnose
from assay.jobs.tasks import work_alone
from assay.runtime import current, seconds_left


def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    runtime = current()
    return work_alone(runtime, "diagnose", event, seconds_left(context), DiagnoseInput, partial(diagnose, runtime))
