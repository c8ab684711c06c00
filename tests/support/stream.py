"""The judging stack on moto: its stream, drop bucket and queue, and a pump that does what Lambda's triggers do.

with deployed(aws) as stream:
    stream.put(conversation())
    stream.pump()
    stream.verdicts()
"""

import json
import time
from base64 import b64encode
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from types import SimpleNamespace
from unittest.mock import patch
from urllib.parse import quote_plus

import boto3
from botocore.exceptions import ClientError
from moto.core import DEFAULT_ACCOUNT_ID
from moto.sqs.models import sqs_backends

from assay.conversations.judging.verdicts import VerdictStore
from assay.runtime import Runtime, using
from assay.settings import load_settings
from assay_functions import ingest, judge_conversations

MAX_RECEIVES = 5
VISIBILITY = 1800
CONTEXT = SimpleNamespace(get_remaining_time_in_millis=lambda: 300_000)
_TELL_TIME = (
    "assay.conversations.intake.writer",
    "assay.conversations.intake.tickets",
    "assay_functions.judge_conversations",
)
_TELL_TIME += ("assay.llm.gateway", "assay.llm.ledger", "assay.llm.providers", "tenacity.nap")


class Died(BaseException):
    """Raise it anywhere below a handler to end that invocation, as a timeout or a lack of memory would."""


class Clock:
    """Real time plus what has been skipped. Sleeping skips."""

    def __init__(self):
        self.skipped = 0

    def time(self):
        return time.time() + self.skipped

    def monotonic(self):
        return time.monotonic() + self.skipped

    def sleep(self, seconds):
        self.skipped += seconds


@contextmanager
def deployed(resources, **settings):
    """Adds to the `aws` fixture's resources, and makes a runtime on them current. Keywords are settings."""
    sqs, clock = boto3.client("sqs"), Clock()
    resources.stream, resources.drop_bucket = "conversations", "drop"
    boto3.client("kinesis").create_stream(StreamName=resources.stream, ShardCount=1)
    boto3.client("s3").create_bucket(Bucket=resources.drop_bucket)
    secret = boto3.client("secretsmanager").create_secret(Name="pseudonyms", SecretString="made-up-key")
    resources.pseudonym_secret = secret["ARN"]
    resources.dead_letter_url = sqs.create_queue(QueueName="dead-letters")["QueueUrl"]
    policy = {"deadLetterTargetArn": _queue("dead-letters").queue_arn, "maxReceiveCount": MAX_RECEIVES}
    attributes = {"RedrivePolicy": json.dumps(policy), "VisibilityTimeout": str(VISIBILITY)}
    resources.queue_url = sqs.create_queue(QueueName="tickets", Attributes=attributes)["QueueUrl"]
    with ExitStack() as stack:
        for module in _TELL_TIME:
            stack.enter_context(patch(f"{module}.time", clock))
        stack.enter_context(patch("assay.llm.ledger.now", lambda: datetime.fromtimestamp(clock.time(), UTC)))
        stack.enter_context(patch("moto.sqs.models.unix_time", clock.time))
        stack.enter_context(patch("moto.sqs.models.unix_time_millis", lambda: clock.time() * 1000))
        runtime = stack.enter_context(closing(Runtime(load_settings(resources=resources, **settings))))
        yield Stream(stack.enter_context(using(runtime)), clock)


def _queue(name):
    return sqs_backends[DEFAULT_ACCOUNT_ID]["us-east-1"].queues[name]


def _invoke(handler, records, identify):
    """The records that are to be delivered again: all of them, if the invocation fails."""
    try:
        reply = handler({"Records": records}, CONTEXT)
    except (Died, ClientError):
        return records
    failed = {each["itemIdentifier"] for each in reply["batchItemFailures"]}
    return [record for record in records if identify(record) in failed]


class Stream:
    """Its clients are its own, so a fault that is put into `runtime.client(...)` meets the handlers alone."""

    def __init__(self, runtime, clock):
        self.runtime, self.clock, self.resources = runtime, clock, runtime.settings.resources
        self.kinesis, self.s3, self.sqs = (boto3.client(name) for name in ("kinesis", "s3", "sqs"))
        self._position = {"ShardIteratorType": "TRIM_HORIZON"}
        self._notices = []

    def put(self, *records):
        """Each is bytes, or a value to send as JSON."""
        data = [each if isinstance(each, bytes) else json.dumps(each).encode() for each in records]
        entries = [{"Data": each, "PartitionKey": "producer"} for each in data]
        self.kinesis.put_records(StreamName=self.resources.stream, Records=entries)

    def drop(self, key, body):
        self.s3.put_object(Bucket=self.resources.drop_bucket, Key=key, Body=body)
        s3 = {"bucket": {"name": self.resources.drop_bucket}, "object": {"key": quote_plus(key, safe="/")}}
        self._notices.append({"eventSource": "aws:s3", "eventName": "ObjectCreated:Put", "s3": s3})

    def pump(self, seconds=None):
        """Deliver all that is due in the next `seconds` or, by default, until nothing is left."""
        self.ingest()
        end = self.clock.time() + (3 * 86_400 if seconds is None else seconds)
        while messages := _queue("tickets")._messages:
            due = min(max(each.visible_at, each.delayed_until) for each in messages) / 1000 + 0.01
            if due > end:
                assert seconds is not None, "the queue never emptied"
                break
            self.clock.sleep(max(due - self.clock.time(), 0))
            self._judge()
        if seconds is not None:
            self.clock.sleep(max(end - self.clock.time(), 0))

    def ingest(self):
        """Deliver the stream and the bucket's notices. A shard is read again from its first failed record."""
        for _ in range(200):
            self._notices = [each for each in self._notices if _invoke(ingest.handler, [each], id)]
            if records := self.read_shard():
                failed = _invoke(ingest.handler, records, lambda record: record["kinesis"]["sequenceNumber"])
                self._position = {
                    "ShardIteratorType": "AT_SEQUENCE_NUMBER" if failed else "AFTER_SEQUENCE_NUMBER",
                    "StartingSequenceNumber": (failed or records[-1:])[0]["kinesis"]["sequenceNumber"],
                }
            elif not self._notices:
                return
        raise AssertionError("the shard or the bucket is blocked")

    def verdicts(self):
        """By conversation id."""
        store = VerdictStore(self.runtime.items)
        return {each.conversation_id: each for judge in store.versions()[:1] for each in store.read(judge.version)}

    def dead_letters(self):
        return [message.body for message in _queue("dead-letters")._messages]

    def read_shard(self):
        where = {"StreamName": self.resources.stream, "ShardId": "shardId-000000000000", **self._position}
        iterator = self.kinesis.get_shard_iterator(**where)["ShardIterator"]
        return [
            {
                "eventSource": "aws:kinesis",
                "eventName": "aws:kinesis:record",
                "kinesis": {
                    "partitionKey": each["PartitionKey"],
                    "sequenceNumber": each["SequenceNumber"],
                    "data": b64encode(each["Data"]).decode(),
                },
            }
            for each in self.kinesis.get_records(ShardIterator=iterator, Limit=100)["Records"]
        ]

    def _judge(self):
        url = self.resources.queue_url
        received = self.sqs.receive_message(QueueUrl=url, MaxNumberOfMessages=10, MessageSystemAttributeNames=["All"])
        records = [
            {
                "eventSource": "aws:sqs",
                "messageId": each["MessageId"],
                "receiptHandle": each["ReceiptHandle"],
                "body": each["Body"],
                "attributes": each["Attributes"],
            }
            for each in received.get("Messages", [])
        ]
        failed = records and _invoke(judge_conversations.handler, records, lambda record: record["messageId"])
        for record in records:
            if record not in failed:
                self.sqs.delete_message(QueueUrl=url, ReceiptHandle=record["receiptHandle"])
