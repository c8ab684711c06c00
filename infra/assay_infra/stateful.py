"""Everything that holds data, apart from the code so that a deployment of code cannot touch it.

A construct's id here decides its logical id. Changing one makes CloudFormation replace the resource.
"""

from aws_cdk import CfnOutput, Duration, RemovalPolicy, Stack
from aws_cdk import aws_dynamodb as dynamodb
from aws_cdk import aws_iam as iam
from aws_cdk import aws_kinesis as kinesis
from aws_cdk import aws_kms as kms
from aws_cdk import aws_s3 as s3
from aws_cdk import aws_secretsmanager as secrets
from aws_cdk import aws_sns as sns
from aws_cdk import aws_sqs as sqs
from constructs import Construct

from assay.conversations.intake.quarantine import FOLDER as QUARANTINE
from assay.conversations.intake.tickets import RENEW_AFTER
from assay.experiments.client import DOCUMENT
from assay.insights.categories import replies_in
from assay.jobs.results import SHARED
from assay.settings.resources import Resources
from assay.storage.users import USERS
from assay_infra.environment import Environment
from assay_infra.nag import accept
from assay_infra.warehouse import RESULT_DAYS, RESULTS, Warehouse

JUDGE_SECONDS = 300


def removal(environment: Environment) -> RemovalPolicy:
    return RemovalPolicy.RETAIN if environment.keep_data else RemovalPolicy.DESTROY


def private_bucket(
    scope: Construct, name: str, environment: Environment, days: dict[str, int], bucket_name: str | None = None
) -> s3.Bucket:
    """`days` is how long objects live, by prefix. There are no versions, so that what is erased is gone."""
    rules = [s3.LifecycleRule(prefix=prefix or None, expiration=Duration.days(n)) for prefix, n in days.items()]
    bucket = s3.Bucket(
        scope,
        name,
        bucket_name=bucket_name,
        encryption=s3.BucketEncryption.S3_MANAGED,
        block_public_access=s3.BlockPublicAccess.BLOCK_ALL,
        enforce_ssl=True,
        lifecycle_rules=[*rules, s3.LifecycleRule(abort_incomplete_multipart_upload_after=Duration.days(1))],
        removal_policy=removal(environment),
    )
    accept(bucket, "S1", "Access logs would keep an erased user's keys. Use CloudTrail data events for an audit.")
    return bucket


def generated_secret(
    scope: Construct, environment: Environment, name: str, purpose: str, why_not_rotated: str, length: int = 64
) -> str:
    """Returns its ARN."""
    secret = secrets.Secret(
        scope,
        name,
        description=f"Assay {environment.name}: {purpose}",
        generate_secret_string=secrets.SecretStringGenerator(password_length=length, exclude_punctuation=True),
        removal_policy=removal(environment),
    )
    accept(secret, "SMG4", why_not_rotated)
    resource = secret.node.default_child
    assert isinstance(resource, secrets.CfnSecret)
    # On AWS both Id and Ref are the ARN. On ministack only Id is.
    return resource.get_att("Id").to_string()


class StatefulStack(Stack):
    def __init__(self, scope: Construct, environment: Environment) -> None:
        super().__init__(scope, environment.named("stateful"), description="Assay: data, queues and secrets")
        self.config = environment
        kept = environment.settings.conversations
        days = {f"{USERS}/": kept.retention_days, f"{QUARANTINE}/": kept.quarantine_days}
        days[f"{replies_in(SHARED)}/"] = kept.retention_days
        self.artifacts = private_bucket(self, "Artifacts", environment, days)
        self.published = private_bucket(self, "Published", environment, {})
        self.failures = private_bucket(self, "Failures", environment, {"": environment.raw_days})
        # Exported by name, since an exception to cdk-nag's rules has to spell out the ARN that it is for.
        self.artifacts_arn = self.export_value(self.artifacts.bucket_arn, name=environment.named("artifacts-arn"))
        self.failures_arn = self.export_value(self.failures.bucket_arn, name=environment.named("failures-arn"))
        self.table = self._table()
        facts = private_bucket(self, "Facts", environment, {f"{RESULTS}/": RESULT_DAYS})
        self.warehouse = Warehouse(self, environment, facts)
        self.stream = self._stream()
        self.dead_letters = self._queue("DeadLetters")
        after_retries = sqs.DeadLetterQueue(queue=self.dead_letters, max_receive_count=RENEW_AFTER + 2)
        self.tickets = self._queue("Tickets", after_retries)
        purpose, why = "The model provider's key", "Only the provider can issue a new key."
        self.api_key_arn = generated_secret(self, environment, "ApiKey", purpose, why)
        purpose, why = "Turns user ids into pseudonyms", "A new key would give every user a new identity."
        self.pseudonym_key_arn = generated_secret(self, environment, "PseudonymKey", purpose, why)
        self.topic_key, self.topic = self._topic()
        outputs = {
            "ApiKeySecret": self.api_key_arn,
            "ArtifactsBucket": self.artifacts.bucket_name,
            "ExperimentsDocument": self.published.s3_url_for_object(DOCUMENT),
            "PromptsDocument": self.published.s3_url_for_object("prompts.json"),
            "Stream": self.stream.stream_arn,
            "Topic": self.topic.topic_arn,
        }
        for name, value in outputs.items():
            CfnOutput(self, name, value=value)

    def resources(self) -> Resources:
        return Resources(
            env=self.config.name,
            bucket=self.artifacts.bucket_name,
            table=self.table.table_name,
            published_bucket=self.published.bucket_name,
            failures_bucket=self.failures.bucket_name,
            queue_url=self.tickets.queue_url,
            topic_arn=self.topic.topic_arn,
            api_key_secret=self.api_key_arn,
            pseudonym_secret=self.pseudonym_key_arn,
            warehouse=self.warehouse.name,
            warehouse_bucket=self.warehouse.bucket.bucket_name,
        )

    def _table(self) -> dynamodb.Table:
        keep = self.config.keep_data
        table = dynamodb.Table(
            self,
            "Results",
            partition_key=dynamodb.Attribute(name="pk", type=dynamodb.AttributeType.STRING),
            sort_key=dynamodb.Attribute(name="sk", type=dynamodb.AttributeType.STRING),
            billing_mode=dynamodb.BillingMode.PAY_PER_REQUEST,
            time_to_live_attribute="expires",
            # The warehouse follows it. Keys only, so that no quote outlives its erasure there.
            stream=dynamodb.StreamViewType.KEYS_ONLY,
            point_in_time_recovery_specification={"point_in_time_recovery_enabled": keep},
            deletion_protection=keep,
            removal_policy=removal(self.config),
        )
        if not keep:
            accept(table, "DDB3", "This environment's data is disposable; keep_data turns recovery on.")
        return table

    def _stream(self) -> kinesis.IStream:
        if self.config.stream_arn:
            return kinesis.Stream.from_stream_arn(self, "Existing", self.config.stream_arn)
        shards = self.config.shards if isinstance(self.config.shards, int) else None
        stream = kinesis.Stream(
            self,
            "Conversations",
            stream_mode=kinesis.StreamMode.PROVISIONED if shards else kinesis.StreamMode.ON_DEMAND,
            shard_count=shards,
            encryption=kinesis.StreamEncryption.MANAGED,
            removal_policy=removal(self.config),
        )
        accept(stream, "KDS3", "With the AWS-managed key, producers need no KMS grant. stream_arn brings another.")
        return stream

    def _queue(self, name: str, dead_letters: sqs.DeadLetterQueue | None = None) -> sqs.Queue:
        return sqs.Queue(
            self,
            name,
            encryption=sqs.QueueEncryption.SQS_MANAGED,
            enforce_ssl=True,
            retention_period=Duration.days(14),
            visibility_timeout=Duration.seconds(6 * JUDGE_SECONDS),
            dead_letter_queue=dead_letters,
            removal_policy=removal(self.config),
        )

    def _topic(self) -> tuple[kms.Key, sns.Topic]:
        """CloudWatch cannot publish to a topic under the AWS-managed key, so this one has its own."""
        key = kms.Key(self, "NoticesKey", enable_key_rotation=True, removal_policy=RemovalPolicy.DESTROY)
        topic = sns.Topic(self, "Notices", master_key=key, enforce_ssl=True)
        in_this_account = {"StringEquals": {"aws:SourceAccount": self.account}}
        alarms = iam.ServicePrincipal("cloudwatch.amazonaws.com").with_conditions(in_this_account)
        key.grant(alarms, "kms:Decrypt", "kms:GenerateDataKey*")
        publishing = iam.PolicyStatement(principals=[alarms], actions=["sns:Publish"], resources=[topic.topic_arn])
        topic.add_to_resource_policy(publishing)
        for address in self.config.emails:
            sns.Subscription(self, address, topic=topic, endpoint=address, protocol=sns.SubscriptionProtocol.EMAIL)
        return key, topic
