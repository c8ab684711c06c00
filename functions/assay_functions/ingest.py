"""Kinesis records and files dropped in S3: parse, redact, store and queue."""

from base64 import b64decode
from collections import Counter, defaultdict
from io import BytesIO
from typing import Any
from urllib.parse import unquote_plus

from aws_lambda_powertools import Logger
from botocore.exceptions import BotoCoreError, ClientError

from assay.conversations.intake.dropped import take_file
from assay.conversations.intake.ingest import INTAKES, Ingest, IntakeResult
from assay.conversations.intake.tickets import SqsQueue
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.reading import read
from assay.conversations.pipeline import pipeline_of
from assay.jobs.telemetry import CONVERSATIONS, emit
from assay.parallel import as_finished
from assay.runtime import current, seconds_left

_WORKERS = 8
logger = Logger(service=CONVERSATIONS)


def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    runtime = current()
    pipeline = pipeline_of(runtime)
    ingest = Ingest(pipeline, SqsQueue(runtime), FieldMapping(pipeline.settings.format, pipeline.settings.fields))
    tally: Counter[tuple[str, str]] = Counter()
    failed: list[str] = []
    # One producer's records stay in order, so that they do not contend for their conversation.
    by_producer = defaultdict(list)
    for record in event.get("Records", []):  # S3's test event has none.
        if "kinesis" in record:
            by_producer[record["kinesis"]["partitionKey"]].append(record["kinesis"])
        elif record["eventName"].startswith("ObjectCreated"):
            tally.update(_take_file(ingest, record["s3"], context))
    for taken, left in as_finished(lambda each: _take_records(ingest, each, context), by_producer.values(), _WORKERS):
        failed += left
        tally.update(map(_note, taken))
    emit(runtime, {name: sum(n for (outcome, _), n in tally.items() if outcome == name) for name in INTAKES})
    for (outcome, reason), number in tally.items():
        if outcome == "skipped":
            emit(runtime, {"skipped": number}, reason=reason)
    return {"batchItemFailures": [{"itemIdentifier": number} for number in sorted(failed, key=int)]}


def _take_records(ingest: Ingest, records: list[dict[str, Any]], context: Any) -> tuple[list[IntakeResult], list[str]]:
    """What was taken, and the sequence numbers that Kinesis must deliver again."""
    taken: list[IntakeResult] = []
    for done, record in enumerate(records):
        data, place = BytesIO(b64decode(record["data"])), f"Kinesis record {record['sequenceNumber']}"
        try:
            if seconds_left(context) > 0:
                taken += map(ingest.take, read(data, place, ingest.mapping, streamed=True))
                continue
        except (BotoCoreError, ClientError) as error:
            logger.warning("will be retried", place=place, error=type(error).__name__)
        return taken, [each["sequenceNumber"] for each in records[done:]]
    return taken, []


def _take_file(ingest: Ingest, s3: dict[str, Any], context: Any) -> list[tuple[str, str]]:
    """An AWS error is raised, so that Lambda delivers the event again."""
    bucket, key = s3["bucket"]["name"], unquote_plus(s3["object"]["key"])
    try:
        return list(map(_note, take_file(current(), ingest, bucket, key, _WORKERS, lambda: seconds_left(context) > 0)))
    except current().client("s3").exceptions.NoSuchKey:
        logger.warning("a dropped file was deleted before it was read", bucket=bucket)
        return []


def _note(taken: IntakeResult) -> tuple[str, str]:
    if taken.outcome == "quarantined":
        logger.warning("quarantined", place=taken.place, reason=taken.reason)
    return taken.outcome, taken.reason
