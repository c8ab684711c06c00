"""On a schedule: look at each running experiment, and tell people what needs them."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.experiments.refresh import refresh
from assay.runtime import current
from assay_functions.scheduled import unless_upgrading


@unless_upgrading
def handler(event: object, context: LambdaContext) -> dict[str, Any]:
    runtime = current()
    return {"notified": refresh(runtime, runtime.host.notify)}
