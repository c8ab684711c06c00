"""Kinesis records and files dropped in S3: parse, redact, store and queue."""

from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from itertools import chain
from typing import Any
from urllib.parse import unquote_plus

from aws_lambda_powertools import Logger
from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.conversations.intake.counts import IntakeCounts, IntakeResult
from assay.conversations.intake.deployed import deployed_ingest, emit_counts
from assay.conversations.intake.dropped import take_file
from assay.conversations.intake.ingest import Ingest
from assay.jobs.telemetry import CONVERSATIONS
from assay.parallel import in_order
from assay.runtime import opened, seconds_left

logger = Logger(service=CONVERSATIONS)


def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    ingest, counts = deployed_ingest(opened()), IntakeCounts()
    records = event.get("Records", [])  # S3's test event has none.
    streamed, failed = _take_stream(ingest, [each["kinesis"] for each in records if "kinesis" in each], context)
    dropped = (each["s3"] for each in records if "s3" in each and each["eventName"].startswith("ObjectCreated"))
    for result in chain(streamed, *(_take_file(ingest, file, context) for file in dropped)):
        counts.add(result)
        if result.outcome == "quarantined":
            logger.warning("quarantined", place=result.place, reason=result.reason)
        elif result.conflict:
            logger.warning("conflict", place=result.place, reason=result.conflict)
    emit_counts(opened(), counts)
    return {"batchItemFailures": [{"itemIdentifier": number} for number in failed]}


def _take_stream(
    ingest: Ingest, records: list[dict[str, Any]], context: LambdaContext
) -> tuple[list[IntakeResult], list[str]]:
    """The results, and the sequence numbers of the records that are to be delivered again."""
    results: list[IntakeResult] = []
    failed: list[str] = []

    def take_in_order(of_one_producer: list[dict[str, Any]]) -> None:
        """In order, so that they do not contend for their conversation."""
        for record in of_one_producer:
            place = f"Kinesis record {record['sequenceNumber']}"
            try:
                if seconds_left(context) <= 0:
                    raise TimeoutError
                results.extend([ingest.take(found) for found in ingest.read(BytesIO(b64decode(record["data"])), place)])
            except Exception as error:  # noqa: BLE001
                # The message of an exception may quote a conversation, so only its kind is logged.
                logger.warning("will be retried", place=place, error=type(error).__name__)
                failed.append(record["sequenceNumber"])

    by_producer = defaultdict(list)
    for record in records:
        by_producer[record["partitionKey"]].append(record)
    in_order(take_in_order, by_producer.values(), opened().host.io_workers)
    return results, failed


def _take_file(ingest: Ingest, s3: dict[str, Any], context: LambdaContext) -> Iterator[IntakeResult]:
    """An error is raised, so that Lambda delivers the event again."""
    bucket, key = s3["bucket"]["name"], unquote_plus(s3["object"]["key"])
    try:
        yield from take_file(ingest, bucket, key, lambda: seconds_left(context) > 0)
    except opened().aws.client("s3").exceptions.NoSuchKey:
        logger.warning("a dropped file was deleted before it was read", bucket=bucket)
