"""On a schedule: give the conversations that have landed their topics."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.jobs.telemetry import emit
from assay.llm.errors import RetryLater
from assay.records import new_run_id
from assay.runtime import current
from assay.services.topics import keep_sorted
from assay_functions.scheduled import unless_upgrading

_SECONDS_TO_STORE = 120


@unless_upgrading
def handler(event: object, context: LambdaContext) -> dict[str, Any]:
    runtime, seconds = current(), context.get_remaining_time_in_millis() / 1000 - _SECONDS_TO_STORE
    session = runtime.gateway.session(new_run_id("topics"), max_cost=runtime.settings.max_cost, seconds=seconds)
    try:
        return {"sorted": keep_sorted(runtime, session)}
    except RetryLater as later:  # The next turn finds the stored replies.
        return {"put_off": type(later).__name__}
    finally:
        if session.spent.cost_usd:
            emit(runtime, {"spend": session.spent.cost_usd})
