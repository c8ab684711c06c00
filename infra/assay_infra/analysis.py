"""The functions that keep the warehouse up to date, sort conversations into topics, and watch for a drop in quality."""

from aws_cdk import Duration
from aws_cdk import aws_events as events
from aws_cdk import aws_events_targets as targets
from aws_cdk import aws_lambda as lambda_
from constructs import Construct

from assay.hosts.analytics.athena import FACTS
from assay.hosts.analytics.dynamodb_source import CHANGES
from assay.hosts.analytics.ports import FOLLOWED
from assay.warehouse.upkeep import COMPACTION_MINUTES
from assay_infra.functions import Function
from assay_infra.stateful import StatefulStack

_SORTING_MINUTES = 15
_READ_STREAM = ("DescribeStream", "GetRecords", "GetShardIterator", "ListStreams")


class AnalysisFunctions(Construct):
    def __init__(self, scope: Construct, data: StatefulStack, bundle: str) -> None:
        super().__init__(scope, "Analysis")
        self._data = data
        self.recorder = Function(self, "record_changes", data, bundle, seconds=60, memory=512)
        self._follow_table()
        # The disk holds a day's file twice while it is rewritten.
        self.compactor = Function(self, "compact_warehouse", data, bundle, memory=3008, disk_gb=10)
        self.compactor.allow(["dynamodb:BatchGetItem"], data.table.table_arn)
        self.compactor.allow_warehouse_files(CHANGES, "GetObject", "DeleteObject")
        self.compactor.allow_warehouse_files(FACTS, "PutObject", "AbortMultipartUpload", "DeleteObject")
        self._every(COMPACTION_MINUTES, self.compactor)
        self.monitor = Function(self, "monitor", data, bundle)
        self._let_monitor_notify()
        self._every(data.config.refresh_minutes, self.monitor)
        self.sorter = Function(self, "sort_topics", data, bundle)
        self._every(_SORTING_MINUTES, self.sorter)
        self.functions = [self.recorder, self.compactor, self.sorter, self.monitor]

    def _let_monitor_notify(self) -> None:
        data = self._data
        self.monitor.allow(["sns:Publish"], data.topic.topic_arn)
        self.monitor.allow(["kms:Decrypt", "kms:GenerateDataKey"], data.topic_key.key_arn)
        if secret := data.config.settings.monitor.webhook:
            self.monitor.allow(["secretsmanager:GetSecretValue"], secret)

    def _follow_table(self) -> None:
        stream = self._data.table.table_stream_arn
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

    def _every(self, minutes: int, function: Function) -> None:
        schedule = events.Schedule.rate(Duration.minutes(minutes))
        events.Rule(function, "Schedule", schedule=schedule, targets=[targets.LambdaFunction(function.function)])
