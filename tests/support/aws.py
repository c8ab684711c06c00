"""The stateful resources, on moto."""

import threading
from contextlib import contextmanager
from unittest.mock import patch

import boto3
from moto import mock_aws
from moto.core.botocore_stubber import BotocoreStubber

from assay.settings.resources import Resources


@contextmanager
def mocked_aws():
    # moto's backends are not thread-safe, where the real services make each request atomic.
    lock, answer = threading.RLock(), BotocoreStubber.__call__

    def one_at_a_time(*arguments, **keywords):
        with lock:
            return answer(*arguments, **keywords)

    # A new session would load each service's description again.
    config = {"stepfunctions": {"execute_state_machine": True}, "core": {"reset_boto3_session": False}}
    with patch.object(BotocoreStubber, "__call__", one_at_a_time), mock_aws(config=config):
        boto3.client("s3").create_bucket(Bucket="artifacts")
        boto3.client("dynamodb").create_table(
            TableName="results",
            KeySchema=[{"AttributeName": "pk", "KeyType": "HASH"}, {"AttributeName": "sk", "KeyType": "RANGE"}],
            AttributeDefinitions=[{"AttributeName": name, "AttributeType": "S"} for name in ("pk", "sk")],
            BillingMode="PAY_PER_REQUEST",
        )
        yield Resources(env="test", bucket="artifacts", table="results")
