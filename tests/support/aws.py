"""The stateful resources, on moto."""

import threading
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch
from uuid import uuid4

import boto3
from moto import mock_aws
from moto.core.botocore_stubber import BotocoreStubber

from assay.hosts.analytics.athena import AthenaAnalytics
from assay.hosts.analytics.dynamodb_source import DynamoSource
from assay.hosts.analytics.folder import FolderAnalytics
from assay.hosts.analytics.ports import ChangedRows
from assay.migrations.progress import Progress
from assay.migrations.upgrade import step_names
from assay.settings.resources import Resources
from assay.storage.dynamodb import DynamoItems
from assay.storage.sqlite import SqliteItems


class _AlwaysScanned(DynamoSource):
    def log_id(self):
        return uuid4().hex

    def changes(self, prefix):
        return ChangedRows([], acknowledge=lambda: None, more=False)


def _analytics(client, resources, items):
    """moto runs no query. Unless a test adds a warehouse (`support.athena`), DuckDB counts what a scan finds."""
    if resources.warehouse:
        return AthenaAnalytics(client, resources, items)
    folder = TemporaryDirectory(prefix="assay-")
    manifests = SqliteItems(Path(folder.name, "manifests.sqlite"))

    def close():
        manifests.close()
        folder.cleanup()

    source = _AlwaysScanned(client("dynamodb"), resources.table, None)
    analytics = FolderAnalytics(Path(folder.name), source, manifests)
    analytics.close = close
    return analytics


@contextmanager
def mocked_aws(*, upgraded=True):
    # moto's backends are not thread-safe, where the real services make each request atomic.
    lock, answer = threading.RLock(), BotocoreStubber.__call__

    def one_at_a_time(*arguments, **keywords):
        with lock:
            return answer(*arguments, **keywords)

    # A new session would load each service's description again.
    config = {"stepfunctions": {"execute_state_machine": True}, "core": {"reset_boto3_session": False}}
    with (
        patch.object(BotocoreStubber, "__call__", one_at_a_time),
        patch("assay.hosts.aws.AthenaAnalytics", _analytics),
        mock_aws(config=config),
    ):
        boto3.client("s3").create_bucket(Bucket="artifacts")
        boto3.client("dynamodb").create_table(
            TableName="results",
            KeySchema=[{"AttributeName": "pk", "KeyType": "HASH"}, {"AttributeName": "sk", "KeyType": "RANGE"}],
            AttributeDefinitions=[{"AttributeName": name, "AttributeType": "S"} for name in ("pk", "sk")],
            BillingMode="PAY_PER_REQUEST",
        )
        if upgraded:
            Progress(DynamoItems(boto3.client("dynamodb"), "results")).finish(*step_names())
        yield Resources(env="test", bucket="artifacts", table="results")
