"""The factory's functions: one plans a run, five take an item through the stages, and one sums the run up."""

from functools import partial
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.factory.outcomes import Stage
from assay.factory.run import plan as planning
from assay.factory.run import summary
from assay.factory.run.pipeline import ItemTask, advance
from assay.jobs.store import Execution
from assay.jobs.telemetry import logger
from assay.runtime import current, seconds_left


def plan(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    state = planning.plan(current(), Execution.model_validate(event))
    logger.info("run planned", run_id=state["run_id"])
    return state


def _stage(stage: Stage, event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    task = advance(current(), stage, ItemTask.model_validate(event), seconds_left(context))
    logger.info("stage ended", stage=stage, **task.model_dump())
    return task.model_dump()


generate = partial(_stage, "generate")
synthesize = partial(_stage, "synthesize")
execute = partial(_stage, "execute")
judge = partial(_stage, "judge")
promote = partial(_stage, "promote")


def finish(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    output = summary.finish(current(), event["run_id"])
    logger.info("run ended", run_id=output["run_id"], counts=output["counts"], cost_usd=output["cost_usd"])
    return output
