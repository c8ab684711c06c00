"""On a schedule: look for a drop in quality, and send each new alert."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.runtime import current
from assay.services.monitoring import monitor
from assay_functions.scheduled import unless_upgrading


@unless_upgrading
def handler(event: object, context: LambdaContext) -> dict[str, Any]:
    ran = monitor(current())
    if ran.error:
        raise ran.error
    return {"alerts": len(ran.check.alerts), "sent": ran.sent}
