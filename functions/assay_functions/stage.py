"""What the factory's five stage functions share."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.factory.outcomes import Stage
from assay.factory.pipeline import ItemTask, advance
from assay.jobs.log import logger
from assay.runtime import current, seconds_left


def run_stage(stage: Stage, event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    task = advance(current(), stage, ItemTask.model_validate(event), seconds_left(context))
    logger.info("stage ended", stage=stage, **task.model_dump())
    return task.model_dump()
