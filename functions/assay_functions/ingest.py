"""Kinesis records and files dropped in S3: parse, redact, store and queue."""

from collections import Counter, defaultdict
from io import BytesIO
from typing import Any
from urllib.parse import unquote_plus

from aws_lambda_powertools import Logger
from aws_lambda_powertools.utilities.batch import BatchProcessor, EventType, process_partial_response
from aws_lambda_powertools.utilities.batch.types import PartialItemFailureResponse
from aws_lambda_powertools.utilities.data_classes.kinesis_stream_event import KinesisStreamRecord
from aws_lambda_powertools.utilities.typing import LambdaContext

from assay.conversations.intake.counts import INTAKES, IntakeResult
from assay.conversations.intake.dropped import take_file
from assay.conversations.intake.ingest import Ingest
from assay.conversations.intake.tickets import SqsQueue
from assay.conversations.logs.reading import read
from assay.conversations.pipeline import pipeline_of
from assay.jobs.telemetry import CONVERSATIONS, emit
from assay.parallel import in_order
from assay.runtime import current, seconds_left
from assay.services.logs import field_mapping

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
    runtime = current()
    ingest = Ingest(pipeline_of(runtime), SqsQueue(runtime), field_mapping(runtime.settings))
    records = event.get("Records", [])  # S3's test event has none.
    outcomes: list[tuple[str, str]] = []

    def take_record(record: KinesisStreamRecord) -> None:
        place = f"Kinesis record {record.kinesis.sequence_number}"
        try:
            if seconds_left(context) <= 0:
                raise TimeoutError
            for found in read(BytesIO(record.kinesis.data_as_bytes()), place, ingest.mapping, streamed=True):
                outcomes.append(_noted(ingest.take(found)))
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
                outcomes += _take_file(ingest, record["s3"], context)
    _emit(outcomes)
    return response


def _take_file(ingest: Ingest, s3: dict[str, Any], context: LambdaContext) -> list[tuple[str, str]]:
    """An error is raised, so that Lambda delivers the event again."""
    bucket, key = s3["bucket"]["name"], unquote_plus(s3["object"]["key"])
    try:
        return list(map(_noted, take_file(current(), ingest, bucket, key, lambda: seconds_left(context) > 0)))
    except current().aws.client("s3").exceptions.NoSuchKey:
        logger.warning("a dropped file was deleted before it was read", bucket=bucket)
        return []


def _noted(result: IntakeResult) -> tuple[str, str]:
    if result.outcome == "quarantined":
        logger.warning("quarantined", place=result.place, reason=result.reason)
    return result.outcome, result.reason


def _emit(outcomes: list[tuple[str, str]]) -> None:
    counts = Counter(outcome for outcome, _ in outcomes)
    emit(current(), {name: counts[name] for name in INTAKES})
    for reason, number in Counter(reason for outcome, reason in outcomes if outcome == "skipped").items():
        emit(current(), {"skipped": number}, reason=reason)
