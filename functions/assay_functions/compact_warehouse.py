"""On a schedule: bring the warehouse up to date. In a new or upgraded environment, fill it first."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.runtime import current
from assay.warehouse.upkeep import COMPACTION_MINUTES, compact
from assay_functions.scheduled import unless_upgrading


@unless_upgrading
def handler(event: object, context: LambdaContext) -> dict[str, Any]:
    """It starts no step in the last minute before the next invocation, which would only overtake it."""
    return {"finished": compact(current(), seconds=(COMPACTION_MINUTES - 1) * 60)}
