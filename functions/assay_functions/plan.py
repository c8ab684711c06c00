"""Turns a factory execution's input into numbered items."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.factory.plan import plan
from assay.jobs.log import logger
from assay.jobs.store import Execution
from assay.runtime import current


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    state = plan(current(), Execution.model_validate(event))
    logger.info("run planned", run_id=state["run_id"])
    return state
