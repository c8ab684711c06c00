"""The functions that keep the warehouse up to date, sort conversations into topics, and watch for a drop in quality."""

from aws_cdk import Duration
from aws_cdk import aws_lambda as lambda_
from constructs import Construct

from assay.hosts.analytics.athena import FACTS
from assay.hosts.analytics.dynamodb_source import CHANGES
from assay.hosts.analytics.ports import FOLLOWED
from assay.warehouse.upkeep import COMPACTION_MINUTES
from assay_infra.functions import Function, scheduled
from assay_infra.stateful import StatefulStack

_SORTING_MINUTES = 15
_READ_STREAM = ("DescribeStream", "GetRecords", "GetShardIterator", "ListStreams")


class AnalysisFunctions(Construct):
    def __init__(self, scope: Construct, data: StatefulStack, bundle: str) -> None:
        super().__init__(scope, "Analysis")
        self.recorder = Function(self, "record_changes", data, bundle, seconds=60, memory=512)
        stream = data.table.table_stream_arn
        assert stream
        self.recorder.allow([f"dynamodb:{action}" for action in _READ_STREAM], stream)
        self.recorder.allow_warehouse_files(CHANGES, "PutObject")
        followed = {"dynamodb": {"Keys": {"pk": {"S": [{"prefix": prefix} for prefix in FOLLOWED]}}}}
        # A batch is retried for as long as the stream keeps it, since one that is skipped would leave counts wrong.
        self.recorder.function.add_event_source_mapping(
            "Changes",
            event_source_arn=stream,
            starting_position=lambda_.StartingPosition.TRIM_HORIZON,
            batch_size=10_000,
            max_batching_window=Duration.seconds(10),
            filters=[lambda_.FilterCriteria.filter(followed)],
        )
        # The disk holds a day's file twice while it is rewritten.
        compactor = scheduled(self, "compact_warehouse", data, bundle, COMPACTION_MINUTES, memory=3008, disk_gb=10)
        compactor.allow(["dynamodb:BatchGetItem"], data.table.table_arn)
        compactor.allow_warehouse_files(CHANGES, "GetObject", "DeleteObject")
        compactor.allow_warehouse_files(FACTS, "PutObject", "AbortMultipartUpload", "DeleteObject")
        monitor = scheduled(self, "monitor", data, bundle, data.config.refresh_minutes)
        monitor.allow_notices()
        if secret := data.config.settings.monitor.webhook:
            monitor.allow(["secretsmanager:GetSecretValue"], secret)
        sorter = scheduled(self, "sort_topics", data, bundle, _SORTING_MINUTES)
        self.functions = [self.recorder, compactor, sorter, monitor]
