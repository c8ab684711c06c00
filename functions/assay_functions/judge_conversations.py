"""SQS tickets: judge each conversation that has gone quiet, and put off what cannot be judged yet."""

import time
from collections import Counter, defaultdict
from typing import Any

from aws_lambda_powertools import Logger
from botocore.exceptions import BotoCoreError, ClientError
from pydantic import ValidationError

from assay.conversations.intake.tickets import SqsQueue, Ticket
from assay.conversations.judging.worker import work
from assay.conversations.pipeline import pipeline_of
from assay.errors import InputError
from assay.jobs.telemetry import CONVERSATIONS, emit
from assay.llm.errors import RetryLater
from assay.llm.gateway import Session
from assay.parallel import as_finished
from assay.records import now
from assay.runtime import current, seconds_left

_MISCONFIGURED_WAIT = 300
_CLOCK_SKEW = 2
logger = Logger(service=CONVERSATIONS)


def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    runtime = current()
    session = runtime.gateway.session(f"stream-{now():%Y%m%d}", seconds=seconds_left(context))
    tally: Counter[str] = Counter(dict.fromkeys(("judged", "unjudged", "deferred", "failed"), 0))
    # Tickets of one conversation go one after another, so that a duplicate finds the verdict there.
    by_conversation = defaultdict(list)
    failed = []
    for record in event["Records"]:
        try:
            ticket = Ticket.model_validate_json(record["body"])
            by_conversation[ticket.key].append((record, ticket))
        except ValidationError:
            logger.error("not a ticket", message_id=record["messageId"])
            failed.append(record["messageId"])
            tally["failed"] += 1

    def judge_in_order(group: list[tuple[dict[str, Any], Ticket]]) -> list[tuple[str, str, bool]]:
        return [(record["messageId"], *_attempt(session, record, ticket)) for record, ticket in group]

    for results in as_finished(judge_in_order, by_conversation.values(), runtime.settings.concurrency):
        tally.update(outcome for _, outcome, _ in results if outcome)
        failed += [message_id for message_id, _, finished in results if not finished]
    emit(runtime, {**tally, "spend": session.spent.cost_usd or 0})
    return {"batchItemFailures": [{"itemIdentifier": message_id} for message_id in failed]}


def _attempt(session: Session, record: dict[str, Any], ticket: Ticket) -> tuple[str, bool]:
    """The metric to count, if any, and whether SQS may delete the message."""
    queue = SqsQueue(current())
    try:
        if (early := ticket.not_before - time.time()) > _CLOCK_SKEW:
            return "", queue.put_off(record, ticket, early, back_off=False)
        try:
            verdict = work(pipeline_of(current()), session, ticket)
        except (RetryLater, InputError) as error:
            # A wrong key or rubric is no fault of the ticket either: it waits for the correction.
            seconds = error.seconds if isinstance(error, RetryLater) else _MISCONFIGURED_WAIT
            logger.warning("put off", key=ticket.key, cause=type(error).__name__, seconds=seconds)
            return "deferred", queue.put_off(record, ticket, seconds, back_off=True)
    except (BotoCoreError, ClientError) as error:
        logger.warning("will be retried", key=ticket.key, error=type(error).__name__)
        return "failed", False
    return verdict.status if verdict else "", True
