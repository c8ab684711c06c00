"""The functions on a schedule. Each imports its own work, so that none slows another's start."""

from collections.abc import Callable
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.jobs.telemetry import emit
from assay.llm.errors import RetryLater
from assay.records import new_run_id
from assay.runtime import Runtime, opened

Output = dict[str, Any]

_SECONDS_TO_STORE = 120


def _handler(work: Callable[[Runtime, LambdaContext], Output]) -> Callable[[object, LambdaContext], Output]:
    """A turn that an upgrade skips is no error, since the next does the same work."""
    return lambda event, context: {"upgrading": True} if opened().is_upgrading() else work(opened(), context)


@_handler
def compact_warehouse(runtime: Runtime, context: LambdaContext) -> Output:
    """It starts no step in the last minute before the next invocation, which would only overtake it."""
    from assay.warehouse.upkeep import COMPACTION_MINUTES, compact

    return {"finished": compact(runtime, seconds=(COMPACTION_MINUTES - 1) * 60)}


@_handler
def refresh_experiments(runtime: Runtime, context: LambdaContext) -> Output:
    from assay.services.experiment_notices import refresh

    return {"notified": refresh(runtime, runtime.host.notify)}


@_handler
def monitor(runtime: Runtime, context: LambdaContext) -> Output:
    from assay.services.monitoring import monitor as check

    ran = check(runtime)
    if ran.error:
        raise ran.error
    return {"alerts": len(ran.check.alerts), "sent": ran.sent}


@_handler
def sort_topics(runtime: Runtime, context: LambdaContext) -> Output:
    from assay.services.topics import keep_sorted

    seconds = context.get_remaining_time_in_millis() / 1000 - _SECONDS_TO_STORE
    session = runtime.gateway.session(new_run_id("topics"), max_cost=runtime.settings.max_cost, seconds=seconds)
    try:
        return {"sorted": keep_sorted(runtime, session)}
    except RetryLater as later:  # The next turn finds the stored replies.
        return {"put_off": type(later).__name__}
    finally:
        if session.spent.cost_usd:
            emit(runtime, {"spend": session.spent.cost_usd})
