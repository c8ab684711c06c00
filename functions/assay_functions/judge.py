"""Scores one item's outputs."""

from typing import Any

from assay_functions.stage import run_stage


def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    return run_stage("judge", event, context)
