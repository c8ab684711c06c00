"""SQS tickets: judge each conversation that has gone quiet, and put off what cannot be judged yet."""

import threading
import time
from collections import Counter
from typing import Any

from aws_lambda_powertools import Logger
from aws_lambda_powertools.utilities.batch import BatchProcessor, EventType, process_partial_response
from aws_lambda_powertools.utilities.batch.types import PartialItemFailureResponse
from aws_lambda_powertools.utilities.data_classes.sqs_event import SQSRecord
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


class _StillQueued(Exception):
    """The ticket is to come back later. SQS keeps only the messages that are reported as failed."""


class _ConcurrentProcessor(BatchProcessor):
    """A whole batch is in flight at once, so an invocation lasts about as long as one model call."""

    def process(self) -> list[Any]:
        return in_order(self._process_record, self.records, opened().settings.concurrency)


def handler(event: dict[str, Any], context: LambdaContext) -> PartialItemFailureResponse:
    runtime = opened()
    session = runtime.gateway.session(f"stream-{now():%Y%m%d}", seconds=seconds_left(context))
    locks: dict[str, threading.Lock] = {}
    outcomes: list[str] = []

    def handle(record: SQSRecord) -> None:
        try:
            ticket = Ticket.model_validate_json(record.body)
            # Tickets of one conversation go one after another, so that a duplicate finds the verdict there.
            with locks.setdefault(ticket.key, threading.Lock()):
                outcome, finished = _attempt(session, record, ticket)
        except Exception as error:
            # The message of an exception may quote a conversation, so only its kind is logged.
            logger.error("will be retried", message_id=record.message_id, error=type(error).__name__)
            outcomes.append("failed")
            raise
        outcomes.append(outcome)
        if not finished:
            raise _StillQueued

    processor = _ConcurrentProcessor(EventType.SQS, raise_on_entire_batch_failure=False)
    response = process_partial_response(event, handle, processor, context)
    counts = Counter(outcomes)
    metrics = {name: counts[name] for name in ("judged", "unjudged", "deferred", "failed")}
    emit(runtime, {**metrics, "spend": session.spent.cost_usd or 0})
    return response


def _attempt(session: Session, record: SQSRecord, ticket: Ticket) -> tuple[str, bool]:
    """The metric to count, if any, and whether SQS may delete the message."""
    queue = SqsQueue(opened())
    if (early := ticket.not_before - time.time()) > _CLOCK_SKEW:
        return "", queue.put_off(record.raw_event, ticket, early, back_off=False)
    try:
        verdict = work(pipeline_of(current()), session, ticket)
    except (RetryLater, InputError, Upgrading) as error:
        # A wrong key or rubric, or an upgrade, is no fault of the ticket either: it waits.
        seconds = error.seconds if isinstance(error, RetryLater) else _MISCONFIGURED_WAIT
        reason = str(error) if isinstance(error, Misconfigured) else None  # It alone never quotes a conversation.
        logger.warning("put off", key=ticket.key, cause=type(error).__name__, reason=reason, seconds=seconds)
        return "deferred", queue.put_off(record.raw_event, ticket, seconds, back_off=True)
    return verdict.status if verdict else "", True
