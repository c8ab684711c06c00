"""A request to the hosted app."""

import time
from functools import lru_cache
from typing import Any

from mangum import Mangum

from assay.errors import Upgrading
from assay.runtime import Runtime, current
from assay.web.application import hosted_application

_SECRETS_SECONDS = 300


def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    try:
        runtime = current()
    except Upgrading:
        headers = {"content-type": "text/plain", "retry-after": "300"}
        return {"statusCode": 503, "headers": headers, "body": "Assay is being upgraded. Try again in 20 minutes."}
    return _adapter(runtime, time.monotonic() // _SECRETS_SECONDS)(event, context)


@lru_cache(maxsize=1)
def _adapter(runtime: Runtime, period: float) -> Mangum:
    """Made anew for each period, so that a changed secret takes effect."""
    return Mangum(hosted_application(runtime), lifespan="off")
