"""Sums up a factory run from its stored outcomes."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.factory.summary import finish
from assay.jobs.log import logger
from assay.runtime import current


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    output = finish(current(), event["run_id"])
    logger.info("run ended", run_id=output["run_id"], counts=output["counts"], cost_usd=output["cost_usd"])
    return output
