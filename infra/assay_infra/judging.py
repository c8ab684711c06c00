"""Conversations in, verdicts out, and the scheduled look at experiments."""

from aws_cdk import CfnOutput, Duration, Fn, Stack
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_s3 as s3
from constructs import Construct

from assay.settings.resources import SETTINGS_OUTPUT
from assay_infra.analysis import AnalysisFunctions
from assay_infra.endpoint import HttpsEndpoint
from assay_infra.factory import machine_arns
from assay_infra.functions import Function, scheduled
from assay_infra.hosted_app import HostedApp
from assay_infra.stateful import JUDGE_SECONDS, StatefulStack, private_bucket

_READ_STREAM = ("DescribeStream", "DescribeStreamSummary", "GetRecords", "GetShardIterator", "ListShards")
_WORK_QUEUE = ("ReceiveMessage", "DeleteMessage", "GetQueueAttributes", "ChangeMessageVisibility", "SendMessage")


class JudgingStack(Stack):
    def __init__(self, scope: Construct, data: StatefulStack, bundle: str, app_bundle: str) -> None:
        super().__init__(scope, data.config.named("judging"), description="Assay: continuous judging and experiments")
        self._data = data
        self.ingest = Function(self, "ingest", data, bundle, memory=2048)
        self.ingest.allow(["sqs:SendMessage"], data.dead_letters.queue_arn)
        endpoint = HttpsEndpoint(self, data, bundle) if data.config.endpoint else None
        self.intakes = [self.ingest, endpoint.receiver] if endpoint else [self.ingest]
        for function in self.intakes:
            self.allow_storing(function)
            if bodies := data.config.settings.conversations.bedrock_bodies:
                objects = f"arn:{self.partition}:s3:::{bodies.removeprefix('s3://').rstrip('/')}/*"
                function.allow_wildcard(["s3:GetObject"], objects, "Bedrock names the bodies that it logs.")
        self.stream_reader = self._read_stream()
        self._drop_bucket = self._take_files()
        self.judge = Function(self, "judge_conversations", data, bundle, seconds=JUDGE_SECONDS, memory=512)
        self._work_queue()
        self.refresh = scheduled(self, "refresh_experiments", data, bundle, data.config.refresh_minutes)
        self.refresh.allow_published("PutObject")
        self.refresh.allow_notices()
        self._app = HostedApp(self, data, app_bundle) if data.config.app else None
        self._describe()
        self.analysis = AnalysisFunctions(self, data, bundle)

    def allow_storing(self, function: Function) -> None:
        function.allow(["sqs:SendMessage"], self._data.tickets.queue_arn)
        function.allow(["secretsmanager:GetSecretValue"], self._data.pseudonym_key_arn)

    def _read_stream(self) -> lambda_.CfnEventSourceMapping:
        data, ingest = self._data, self.ingest
        ingest.allow([f"kinesis:{action}" for action in _READ_STREAM], data.stream.stream_arn)
        if data.config.stream_key_arn:
            ingest.allow(["kms:Decrypt"], data.config.stream_key_arn)
        ingest.allow(["s3:ListBucket"], data.failures_arn)
        ingest.allow_wildcard(
            ["s3:PutObject"], f"{data.failures_arn}/*", "Lambda names the batches that it gives up on."
        )
        mapping = lambda_.CfnEventSourceMapping
        return mapping(
            self,
            "StreamReader",
            function_name=ingest.function.function_name,
            event_source_arn=data.stream.stream_arn,
            starting_position="TRIM_HORIZON",
            batch_size=100,
            maximum_batching_window_in_seconds=5,
            maximum_retry_attempts=10,
            bisect_batch_on_function_error=True,
            function_response_types=["ReportBatchItemFailures"],
            destination_config=mapping.DestinationConfigProperty(
                on_failure=mapping.OnFailureProperty(destination=data.failures_arn)
            ),
            metrics_config=mapping.MetricsConfigProperty(metrics=["EventCount"]),
        )

    def _take_files(self) -> s3.Bucket:
        """The bucket must come after the function's permission and role, so they know it by a name made beforehand."""
        config, function = self._data.config, self.ingest.function
        name = f"{config.named('drop')}-{Fn.select(2, Fn.split('/', self.stack_id))}"
        arn = f"arn:{self.partition}:s3:::{name}"
        bucket = private_bucket(self, "Drop", config, {"": config.raw_days}, name)
        permission = lambda_.CfnPermission(
            self,
            "DropInvokesIngest",
            action="lambda:InvokeFunction",
            function_name=function.function_name,
            principal="s3.amazonaws.com",
            source_arn=arn,
            source_account=self.account,
        )
        resource = bucket.node.default_child
        assert isinstance(resource, s3.CfnBucket)
        resource.add_property_override(
            "NotificationConfiguration.LambdaConfigurations",
            [{"Event": "s3:ObjectCreated:*", "Function": function.function_arn}],
        )
        resource.node.add_dependency(permission)
        self.ingest.allow(["s3:ListBucket"], arn)
        self.ingest.allow_wildcard(["s3:GetObject"], f"{arn}/*", "People name the files that they drop.")
        retries = lambda_.CfnEventInvokeConfig
        retries(
            self,
            "FailedFiles",
            function_name=function.function_name,
            qualifier="$LATEST",
            maximum_retry_attempts=2,
            destination_config=retries.DestinationConfigProperty(
                on_failure=retries.OnFailureProperty(destination=self._data.dead_letters.queue_arn)
            ),
        )
        return bucket

    def _work_queue(self) -> None:
        config, queue = self._data.config, self._data.tickets
        self.judge.allow([f"sqs:{action}" for action in _WORK_QUEUE], queue.queue_arn)
        self.judge.function.add_event_source_mapping(
            "Tickets",
            event_source_arn=queue.queue_arn,
            # One invocation has a whole batch in flight, so it lasts about as long as one call.
            batch_size=config.settings.concurrency,
            max_batching_window=Duration.seconds(5),
            max_concurrency=config.judges,
            report_batch_item_failures=True,
        )

    def _describe(self) -> None:
        """What `assay --env` reads."""
        data, config = self._data, self._data.config
        resources = data.resources().model_dump(exclude={"app"}) | {
            "drop_bucket": self._drop_bucket.bucket_name,
            "stream": config.stream_arn or data.stream.stream_name,
            "dead_letter_url": data.dead_letters.queue_url,
            "ingest_function": self.ingest.function_name,
            "state_machines": machine_arns(data),
        }
        if self._app:
            resources["app"] = self._app.resources.model_dump(exclude_defaults=True)
        settings = config.deployed_settings() | {"resources": resources}
        CfnOutput(self, SETTINGS_OUTPUT, value=self.to_json_string(settings))
        CfnOutput(self, "DropBucket", value=self._drop_bucket.bucket_name)
        for key, text in config.metadata().items():
            self.add_metadata(key, text)
