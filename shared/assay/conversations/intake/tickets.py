"""The queue between ingest and the judge. It carries ids, never text."""

import math
import time
from typing import Any, Protocol

from assay.conversations.logs.transcript import Transcript
from assay.conversations.store import Head
from assay.records import Record
from assay.runtime import Runtime

RENEW_AFTER = 4
"""Receives after which a waiting ticket is sent afresh. The queue's maxReceiveCount must be higher."""
_LONGEST_DELAY = 900
_LONGEST_INVISIBILITY = 11 * 3600


class Ticket(Record):
    key: str
    revision: int
    not_before: float = 0
    """The end of the quiet period, or of a wait, in seconds since 1970."""
    retry: bool = False
    """Try again even if the judge has already failed on this revision."""
    waits: int = 0
    """How often it was put off before it was last renewed."""


def quiet_until(head: Head, transcript: Transcript, quiet_seconds: int) -> float:
    """When a conversation may be judged, in seconds since 1970."""
    finished = transcript.ended and transcript.first_missing() is None
    return (head.revised or head.arrived).timestamp() + (0 if finished else quiet_seconds)


class Queue(Protocol):
    def send(self, ticket: Ticket, delay: float = 0) -> None: ...


class SqsQueue:
    def __init__(self, runtime: Runtime) -> None:
        self._sqs = runtime.aws.client("sqs")
        self._url = runtime.aws.resources.queue_url

    def send(self, ticket: Ticket, delay: float = 0) -> None:
        seconds = min(math.ceil(delay), _LONGEST_DELAY)
        self._sqs.send_message(QueueUrl=self._url, MessageBody=ticket.model_dump_json(), DelaySeconds=seconds)

    def put_off(self, record: dict[str, Any], ticket: Ticket, seconds: float, *, back_off: bool) -> bool:
        """Have a received message come back later. True means that it was replaced, and may be deleted.

        Each receive brings a message nearer to the dead-letter queue, although waiting is no fault of its own.
        """
        receives = int(record["attributes"]["ApproximateReceiveCount"])
        waits = ticket.waits + receives
        if back_off:
            seconds = max(seconds, min(15 * 2 ** min(waits, 10), _LONGEST_DELAY))
        if receives >= RENEW_AFTER:
            self.send(ticket.model_copy(update={"not_before": time.time() + seconds, "waits": waits}), seconds)
            return True
        self._sqs.change_message_visibility(
            QueueUrl=self._url,
            ReceiptHandle=record["receiptHandle"],
            VisibilityTimeout=min(math.ceil(seconds), _LONGEST_INVISIBILITY),
        )
        return False


def deployed_queue(runtime: Runtime) -> SqsQueue | None:
    """The queue of the environment's own judge. A laptop has none: whoever takes a conversation in judges it."""
    return SqsQueue(runtime) if runtime.deployment else None
