"""Kinesis records and files dropped in S3: parse, redact, store and queue."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import Any
from urllib.parse import unquote_plus

from aws_lambda_powertools import Logger
from aws_lambda_powertools.utilities.batch import BatchProcessor, EventType, process_partial_response
from aws_lambda_powertools.utilities.batch.types import PartialItemFailureResponse
from aws_lambda_powertools.utilities.data_classes.kinesis_stream_event import KinesisStreamRecord
from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.conversations.intake.counts import IntakeCounts, IntakeResult
from assay.conversations.intake.deployed import deployed_ingest, emit_counts
from assay.conversations.intake.dropped import take_file
from assay.conversations.intake.held import hold
from assay.conversations.intake.ingest import Ingest
from assay.jobs.telemetry import CONVERSATIONS
from assay.parallel import in_order
from assay.runtime import current, opened, seconds_left

logger = Logger(service=CONVERSATIONS)


class _ProducersInParallel(BatchProcessor):
    """One producer's records stay in order, so that they do not contend for their conversation."""

    def process(self) -> list[Any]:
        by_producer = defaultdict(list)
        for record in self.records:
            by_producer[record["kinesis"]["partitionKey"]].append(record)
        groups = in_order(self._process_group, by_producer.values(), current().host.io_workers)
        return [result for group in groups for result in group]

    def _process_group(self, records: list[dict[str, Any]]) -> list[Any]:
        return [self._process_record(record) for record in records]


def handler(event: dict[str, Any], context: LambdaContext) -> PartialItemFailureResponse:
    runtime = opened()
    if runtime.is_upgrading():
        hold(runtime, "ingest", event)
        return {"batchItemFailures": []}
    ingest = deployed_ingest(runtime)
    records = event.get("Records", [])  # S3's test event has none.
    counts = IntakeCounts()
    results: list[IntakeResult] = []

    def take_record(record: KinesisStreamRecord) -> None:
        place = f"Kinesis record {record.kinesis.sequence_number}"
        try:
            if seconds_left(context) <= 0:
                raise TimeoutError
            results.extend(
                [ingest.take(found) for found in ingest.read(BytesIO(record.kinesis.data_as_bytes()), place)]
            )
        except Exception as error:
            # The message of an exception may quote a conversation, so only its kind is logged.
            logger.warning("will be retried", place=place, error=type(error).__name__)
            raise

    response: PartialItemFailureResponse = {"batchItemFailures": []}
    if records and "kinesis" in records[0]:
        processor = _ProducersInParallel(EventType.KinesisDataStreams, raise_on_entire_batch_failure=False)
        response = process_partial_response(event, take_record, processor, context)
    else:
        for record in records:
            if record["eventName"].startswith("ObjectCreated"):
                _count(_take_file(ingest, record["s3"], context), counts)
    _count(results, counts)
    emit_counts(runtime, counts)
    return response


def _take_file(ingest: Ingest, s3: dict[str, Any], context: LambdaContext) -> Iterator[IntakeResult]:
    """An error is raised, so that Lambda delivers the event again."""
    bucket, key = s3["bucket"]["name"], unquote_plus(s3["object"]["key"])
    try:
        yield from take_file(current(), ingest, bucket, key, lambda: seconds_left(context) > 0)
    except current().aws.client("s3").exceptions.NoSuchKey:
        logger.warning("a dropped file was deleted before it was read", bucket=bucket)


def _count(results: Iterable[IntakeResult], counts: IntakeCounts) -> None:
    for result in results:
        counts.add(result)
        if result.outcome == "quarantined":
            logger.warning("quarantined", place=result.place, reason=result.reason)
        elif result.conflict:
            logger.warning("conflict", place=result.place, reason=result.conflict)
