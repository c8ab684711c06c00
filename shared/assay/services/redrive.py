"""Sends on what a deployed environment set aside. Each thing is deleted only after it has been handed over."""

import json
from collections import Counter
from typing import Any

import boto3
from botocore.config import Config
from pydantic import BaseModel, Field, ValidationError

from assay.conversations.intake.ingest import Ingest
from assay.conversations.intake.redriving import redrive
from assay.conversations.intake.tickets import SqsQueue, Ticket, deployed_queue
from assay.conversations.pipeline import Pipeline
from assay.errors import InputError
from assay.runtime import Runtime
from assay.settings.resources import Resources

_HIDDEN_SECONDS = 120
_INGEST_SECONDS = 900


class RedriveCount(BaseModel):
    redriven: int = 0
    left: int = 0


class _FailedFile(BaseModel):
    """What Lambda sends when it gives up on an event from S3."""

    event: dict[str, Any] = Field(alias="requestPayload")


def redrive_all(runtime: Runtime) -> dict[str, RedriveCount]:
    if deployed_queue(runtime) is None:
        raise InputError(
            "this machine has no dead letters: name a deployed environment with --env, "
            "or run: assay conversations quarantine --redrive"
        )
    resources = runtime.aws.resources
    functions = boto3.client("lambda", config=Config(read_timeout=_INGEST_SECONDS + 10))
    counts = {kind: RedriveCount() for kind in ("tickets", "files")}
    _dead_letters(runtime, resources, functions, counts)
    return counts | {"stream_batches": _batches(runtime, resources, functions), "quarantined": _quarantined(runtime)}


def _dead_letters(runtime: Runtime, resources: Resources, functions: Any, counts: dict[str, RedriveCount]) -> None:
    sqs, url, seen = runtime.aws.client("sqs"), resources.dead_letter_url, set[str]()
    ask = {"QueueUrl": url, "MaxNumberOfMessages": 10, "WaitTimeSeconds": 2, "VisibilityTimeout": _HIDDEN_SECONDS}
    while fresh := [each for each in sqs.receive_message(**ask).get("Messages", []) if each["MessageId"] not in seen]:
        for message in fresh:
            seen.add(message["MessageId"])
            if ticket := _read(Ticket, message["Body"]):
                SqsQueue(runtime).send(Ticket(key=ticket.key, revision=ticket.revision, retry=True))
                counts["tickets"].redriven += 1
            elif file := _read(_FailedFile, message["Body"]):
                payload = json.dumps(file.event)
                functions.invoke(FunctionName=resources.ingest_function, InvocationType="Event", Payload=payload)
                counts["files"].redriven += 1
            else:
                counts["tickets"].left += 1
                continue
            sqs.delete_message(QueueUrl=url, ReceiptHandle=message["ReceiptHandle"])


def _read(form: type[BaseModel], body: str) -> Any:
    try:
        return form.model_validate_json(body)
    except ValidationError:
        return None


def _batches(runtime: Runtime, resources: Resources, functions: Any) -> RedriveCount:
    """Lambda keeps each batch that it gave up on as an object, with the whole event as its `payload`."""
    s3, bucket, count = runtime.aws.client("s3"), resources.failures_bucket, RedriveCount()
    for page in s3.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix="aws/lambda/"):
        for each in page.get("Contents", []):
            event = json.load(s3.get_object(Bucket=bucket, Key=each["Key"])["Body"])["payload"]
            reply = functions.invoke(FunctionName=resources.ingest_function, Payload=event)
            if reply.get("FunctionError") or json.load(reply["Payload"])["batchItemFailures"]:
                count.left += 1
            else:
                s3.delete_object(Bucket=bucket, Key=each["Key"])
                count.redriven += 1
    return count


def _quarantined(runtime: Runtime) -> RedriveCount:
    is_left = Counter(each.outcome == "quarantined" for each in redrive(Ingest(Pipeline(runtime), SqsQueue(runtime))))
    return RedriveCount(redriven=is_left[False], left=is_left[True])
