"""Turns a factory execution's input into numbered items."""

from typing import Any

from assay.factory.plan import plan
from assay.jobs.log import logger
from assay.jobs.runs import Execution
from assay.runtime import current


def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    state = plan(current(), Execution.model_validate(event))
    logger.info("run planned", run_id=state["run_id"])
    return state
