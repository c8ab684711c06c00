"""Sends on what a deployed environment set aside. Each thing is deleted only after it has been handed over."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import boto3
from botocore.config import Config
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from assay.conversations.intake.ingest import Ingest
from assay.conversations.intake.redriving import redrive
from assay.conversations.intake.tickets import SqsQueue, Ticket
from assay.conversations.pipeline import Pipeline
from assay.errors import InputError
from assay.runtime import Runtime

_POLL_SECONDS, _HIDDEN_SECONDS = 2, 120
_INGEST_SECONDS = 900


class RedriveCount(BaseModel):
    redriven: int = 0
    left: int = 0


class _FailedFile(BaseModel):
    """What Lambda sends when it gives up on an event from S3."""

    event: dict[str, Any] = Field(alias="requestPayload")


_DEAD_LETTER = TypeAdapter[Ticket | _FailedFile](Ticket | _FailedFile)


def redrive_all(runtime: Runtime) -> dict[str, RedriveCount]:
    if runtime.deployment is None:
        raise InputError(
            "this machine has no dead letters: name a deployed environment with --env, "
            "or run: assay conversations quarantine --redrive"
        )
    functions = boto3.client("lambda", config=Config(read_timeout=_INGEST_SECONDS + 10))
    invoke = partial(functions.invoke, FunctionName=runtime.aws.resources.ingest_function)
    quarantined = redrive(Ingest(Pipeline(runtime), SqsQueue(runtime)))
    counts = {kind: RedriveCount() for kind in ("tickets", "files", "stream_batches", "quarantined")}
    for kind, sent in chain(
        _dead_letters(runtime, invoke),
        (("stream_batches", sent) for sent in _failed_batches(runtime, invoke)),
        (("quarantined", result.outcome != "quarantined") for result in quarantined),
    ):
        counts[kind].redriven += sent
        counts[kind].left += not sent
    return counts


def _dead_letters(runtime: Runtime, invoke: Callable[..., Any]) -> Iterator[tuple[str, bool]]:
    """The kind of each, and whether it was sent on."""
    sqs, url, seen = runtime.aws.client("sqs"), runtime.aws.resources.dead_letter_url, set[str]()
    ask = {"MaxNumberOfMessages": 10, "WaitTimeSeconds": _POLL_SECONDS, "VisibilityTimeout": _HIDDEN_SECONDS}
    receive = partial(sqs.receive_message, QueueUrl=url, **ask)
    while fresh := [each for each in receive().get("Messages", []) if each["MessageId"] not in seen]:
        for message in fresh:
            seen.add(message["MessageId"])
            try:
                letter = _DEAD_LETTER.validate_json(message["Body"])
            except ValidationError:
                yield "tickets", False
                continue
            if isinstance(letter, Ticket):
                SqsQueue(runtime).send(Ticket(key=letter.key, revision=letter.revision, retry=True))
            else:
                invoke(InvocationType="Event", Payload=json.dumps(letter.event))
            sqs.delete_message(QueueUrl=url, ReceiptHandle=message["ReceiptHandle"])
            yield "tickets" if isinstance(letter, Ticket) else "files", True


def _failed_batches(runtime: Runtime, invoke: Callable[..., Any]) -> Iterator[bool]:
    """Lambda keeps each batch that it gave up on as an object, with the whole event as its `payload`."""
    s3, bucket = runtime.aws.client("s3"), runtime.aws.resources.failures_bucket
    for page in s3.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix="aws/lambda/"):
        for each in page.get("Contents", []):
            reply = invoke(Payload=json.load(s3.get_object(Bucket=bucket, Key=each["Key"])["Body"])["payload"])
            if taken := not (reply.get("FunctionError") or json.load(reply["Payload"])["batchItemFailures"]):
                s3.delete_object(Bucket=bucket, Key=each["Key"])
            yield taken
