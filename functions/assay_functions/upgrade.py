"""At the end of a deployment, and on a schedule: upgrade the store, then take in what arrived meanwhile."""

import json
from typing import Any
from urllib.request import Request, urlopen

from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.conversations.intake.held import store_held
from assay.jobs.telemetry import logger
from assay.migrations import deployed
from assay.runtime import opened, seconds_left

_MARGIN = 120
"""Seconds in which to finish the records that are under way."""


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    if "ResponseURL" in event:
        return _answer_cloudformation(event)
    runtime = opened()
    if not deployed.go_on(runtime.host.blobs, runtime.host.items, runtime.settings, seconds_left(context) - _MARGIN):
        return {"upgraded": False}
    store_held(runtime, lambda: seconds_left(context) > _MARGIN)
    return {"upgraded": True}


def _answer_cloudformation(event: dict[str, Any]) -> dict[str, Any]:
    """No stored record has changed yet, so a failure here rolls back safely."""
    answer = {name: event[name] for name in ("StackId", "RequestId", "LogicalResourceId")}
    answer |= {"PhysicalResourceId": "store", "Status": "SUCCESS"}
    try:
        aws, settings = opened().aws, opened().settings
        if event["RequestType"] == "Delete":
            deployed.cancel(aws.items)
        else:
            listed = aws.client("s3").list_objects_v2(Bucket=aws.resources.bucket, MaxKeys=1)
            is_new = event["RequestType"] == "Create" and not listed.get("Contents")
            deployed.after_deployment(aws.blobs, aws.items, settings, is_new=is_new)
    except Exception as error:  # noqa: BLE001  Without an answer, CloudFormation waits for an hour.
        logger.exception("the upgrade could not be started")
        if event["RequestType"] != "Delete":
            answer |= {"Status": "FAILED", "Reason": f"{type(error).__name__}: {error}"[:500]}
    # The address is signed for a request with an empty content type.
    request = Request(event["ResponseURL"], json.dumps(answer).encode(), {"Content-Type": ""}, method="PUT")
    urlopen(request, timeout=30).close()
    return answer
