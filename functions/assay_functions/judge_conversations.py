"""SQS tickets: judge each conversation that has gone quiet, and put off what cannot be judged yet."""

import threading
import time
from collections import Counter
from typing import Any, NamedTuple

from aws_lambda_powertools import Logger
from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.conversations.intake.tickets import SqsQueue, Ticket
from assay.conversations.judging.worker import work
from assay.conversations.pipeline import pipeline_of
from assay.errors import InputError, Upgrading
from assay.jobs.telemetry import CONVERSATIONS, emit
from assay.llm.errors import Misconfigured, RetryLater
from assay.llm.gateway import Session
from assay.parallel import in_order
from assay.records import now
from assay.runtime import current, opened, seconds_left

_MISCONFIGURED_WAIT = 300
_CLOCK_SKEW = 2
logger = Logger(service=CONVERSATIONS)


class _Outcome(NamedTuple):
    metric: str | None
    finished: bool
    """Whether SQS may delete the message. It keeps only those that are reported as failed."""


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    runtime, records = opened(), event["Records"]
    session = runtime.gateway.session(f"stream-{now():%Y%m%d}", seconds=seconds_left(context))
    locks: dict[str, threading.Lock] = {}

    def handle(record: dict[str, Any]) -> _Outcome:
        try:
            ticket = Ticket.model_validate_json(record["body"])
            # Tickets of one conversation go one after another, so that a duplicate finds the verdict there.
            with locks.setdefault(ticket.key, threading.Lock()):
                return _attempt(session, record, ticket)
        except Exception as error:  # noqa: BLE001
            # The message of an exception may quote a conversation, so only its kind is logged.
            logger.error("will be retried", message_id=record["messageId"], error=type(error).__name__)
            return _Outcome("failed", finished=False)

    # A whole batch is in flight at once, so an invocation lasts about as long as one model call.
    outcomes = in_order(handle, records, runtime.settings.concurrency)
    counts = Counter(each.metric for each in outcomes)
    metrics = {name: counts[name] for name in ("judged", "unjudged", "deferred", "failed")}
    emit(runtime, {**metrics, "spend": session.spent.cost_usd or 0})
    kept = (record for record, outcome in zip(records, outcomes, strict=True) if not outcome.finished)
    return {"batchItemFailures": [{"itemIdentifier": record["messageId"]} for record in kept]}


def _attempt(session: Session, record: dict[str, Any], ticket: Ticket) -> _Outcome:
    queue = SqsQueue(opened())
    if (early := ticket.not_before - time.time()) > _CLOCK_SKEW:
        return _Outcome(None, queue.put_off(record, ticket, early, back_off=False))
    try:
        verdict = work(pipeline_of(current()), session, ticket)
    except (RetryLater, InputError, Upgrading) as error:
        # A wrong key or rubric, or an upgrade, is no fault of the ticket either: it waits.
        seconds = error.seconds if isinstance(error, RetryLater) else _MISCONFIGURED_WAIT
        reason = str(error) if isinstance(error, Misconfigured) else None  # It alone never quotes a conversation.
        logger.warning("put off", key=ticket.key, cause=type(error).__name__, reason=reason, seconds=seconds)
        return _Outcome("deferred", queue.put_off(record, ticket, seconds, back_off=True))
    return _Outcome(verdict.status if verdict else None, finished=True)
