"""Writes, or rewrites, one item's template or steps."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from assay_functions.stage import run_stage


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    return run_stage("generate", event, context)
