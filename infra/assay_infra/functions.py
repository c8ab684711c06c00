"""A Lambda function with a role of its own, and the table of what each may do with storage and models."""

import json
import re
from typing import Any, NamedTuple

from aws_cdk import Aws, Duration, RemovalPolicy, Size, Stack
from aws_cdk import aws_events as events
from aws_cdk import aws_events_targets as targets
from aws_cdk import aws_iam as iam
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_logs as logs
from constructs import Construct

from assay.conversations.intake.quarantine import FOLDER as QUARANTINE
from assay.experiments.over_http import DOCUMENTS
from assay.hosts.analytics.athena import FACTS, glue_table
from assay.services.job_kinds import KINDS, kind_named
from assay.settings import Role, split_model
from assay.settings.resources import Resources
from assay.storage.users import USERS
from assay.warehouse.tables import TABLES
from assay_infra.environment import Environment
from assay_infra.nag import accept, accept_wildcard
from assay_infra.stateful import StatefulStack
from assay_infra.warehouse import RESULTS


class Needs(NamedTuple):
    objects: tuple[str, ...]
    """What it does to objects in the artifacts bucket."""
    deletes_items: bool = False
    models: tuple[Role, ...] = ()
    reads_conversations: bool = False
    queries: bool = False
    """Whether it runs SQL on the warehouse."""
    uses_items: bool = True


_ALL = ("Get", "Put", "Delete")
NEEDS = {
    "plan": Needs(("Get", "Put")),
    "generate": Needs(_ALL, models=("author",)),
    "synthesize": Needs(_ALL, models=("author",)),
    "execute": Needs(_ALL, models=("runner", "user")),
    "judge": Needs(_ALL, models=("judge",)),
    "promote": Needs(_ALL, deletes_items=True, models=("runner", "user", "judge")),
    "finish": Needs(("Get", "Put")),
    "ingest": Needs(_ALL, deletes_items=True, reads_conversations=True),
    "receive": Needs(_ALL, deletes_items=True, reads_conversations=True),
    "judge_conversations": Needs(_ALL, deletes_items=True, models=("judge", "ask"), reads_conversations=True),
    "refresh_experiments": Needs(("Get",), deletes_items=True, queries=True),
    "monitor": Needs((), deletes_items=True, queries=True),
    "sort_topics": Needs(_ALL, deletes_items=True, models=("author", "ask"), queries=True),
    "app": Needs(_ALL, deletes_items=True, reads_conversations=True, queries=True),
    "upgrade": Needs(_ALL, deletes_items=True),
    "record_changes": Needs((), uses_items=False),
    "compact_warehouse": Needs((), queries=True),
}
for kind in map(kind_named, KINDS):
    if kind.work:
        NEEDS[kind.name] = Needs(_ALL, models=kind.roles, reads_conversations=True, queries=kind.queries)
_ONLY_CONVERSATIONS = {"ingest": (USERS, QUARANTINE), "receive": (USERS, QUARANTINE), "judge_conversations": (USERS,)}
_READ_STANDARDS = {*_ONLY_CONVERSATIONS, "monitor"}
"""They find a prompt's judge, from the policy and rubric of its version."""
_RETENTION = {7: "ONE_WEEK", 14: "TWO_WEEKS", 30: "ONE_MONTH", 90: "THREE_MONTHS", 365: "ONE_YEAR"}


def log_group(scope: Construct, environment: Environment, name: str) -> logs.LogGroup:
    retention = logs.RetentionDays[_RETENTION[environment.log_days]]
    return logs.LogGroup(scope, "Logs", log_group_name=name, retention=retention, removal_policy=RemovalPolicy.DESTROY)


class Function(Construct):
    """Runs `assay_functions.<name>.handler`, unless it is given another."""

    def __init__(
        self,
        scope: Construct,
        name: str,
        data: StatefulStack,
        bundle: str,
        *,
        handler: str | None = None,
        seconds: int = 900,
        memory: int = 1024,
        disk_gb: int | None = None,
        resources: Resources | None = None,
    ) -> None:
        super().__init__(scope, name)
        self._name, self._data, config = name, data, data.config
        self.function_name = config.named(name.replace("_", "-"))
        self.role = iam.Role(self, "Role", assumed_by=iam.ServicePrincipal("lambda.amazonaws.com"))
        group = log_group(self, config, f"/aws/lambda/{self.function_name}")
        variables = {
            f"ASSAY_{setting.upper()}": value if isinstance(value, str) else json.dumps(value)
            for setting, value in config.deployed_settings().items()
        }
        reachable = (resources or data.resources()).model_dump(exclude_defaults=True)
        variables["ASSAY_RESOURCES"] = Stack.of(self).to_json_string(reachable)
        self.function = lambda_.Function(
            self,
            "Function",
            function_name=self.function_name,
            code=lambda_.Code.from_asset(bundle),
            handler=handler or f"assay_functions.{name}.handler",
            runtime=getattr(lambda_.Runtime, f"PYTHON_{config.python.replace('.', '_')}"),
            architecture=lambda_.Architecture.ARM_64 if config.architecture == "arm64" else lambda_.Architecture.X86_64,
            memory_size=memory,
            ephemeral_storage_size=Size.gibibytes(disk_gb) if disk_gb else None,
            timeout=Duration.seconds(seconds),
            role=self.role,
            log_group=group,
            tracing=lambda_.Tracing.ACTIVE,
            environment=variables,
            # A ticket that waits out an outage is sent to its own queue again, which Lambda would take for a loop.
            recursive_loop=lambda_.RecursiveLoop.ALLOW if name == "judge_conversations" else None,
        )
        accept(self.function, "L1", "The environment's python setting pins the version that the bundle is built for.")
        accept(self.role, "IAM5[Resource::*]", "X-Ray's actions take no resource.")
        self.allow(["logs:CreateLogStream", "logs:PutLogEvents"], group.log_group_arn)
        needs = NEEDS[name]
        if needs.uses_items:
            actions = ["GetItem", "PutItem", "Query", *(["DeleteItem"] if needs.deletes_items else [])]
            self.allow([f"dynamodb:{action}" for action in actions], data.table.table_arn)
        if needs.objects:
            self._allow_objects(needs)
        if name in _READ_STANDARDS:
            versions = f"{data.artifacts_arn}/registry/versions/*"
            self.allow_wildcard(["s3:GetObject"], versions, "Versions are named by their content.")
        if needs.queries:
            self._allow_queries()
        if needs.models:
            self._allow_models(needs)

    def allow(self, actions: list[str], *resources: str) -> None:
        self.role.add_to_policy(iam.PolicyStatement(actions=actions, resources=list(resources)))

    def allow_wildcard(self, actions: list[str], arn: str, reason: str) -> None:
        self.allow(actions, arn)
        accept_wildcard(self.role, arn, reason)

    def allow_notices(self) -> None:
        self.allow(["sns:Publish"], self._data.topic.topic_arn)
        self.allow(["kms:Decrypt", "kms:GenerateDataKey"], self._data.topic_key.key_arn)

    def allow_events(self) -> None:
        self.allow(["events:PutEvents"], arn_of("events", f"event-bus/{self._data.resources().event_bus}"))

    def allow_published(self, *actions: str) -> None:
        """The documents that applications read."""
        published = self._data.published
        self.allow([f"s3:{action}" for action in actions], *map(published.arn_for_objects, DOCUMENTS.values()))
        if "GetObject" in actions:  # Without ListBucket, a missing key is a 403 and not a 404.
            self.allow(["s3:ListBucket"], published.bucket_arn)

    def run_every(self, minutes: int) -> None:
        schedule = events.Schedule.rate(Duration.minutes(minutes))
        events.Rule(self, "Schedule", schedule=schedule, targets=[targets.LambdaFunction(self.function)])

    def allow_warehouse_files(self, folder: str, *actions: str) -> None:
        files = f"{self._data.warehouse.bucket_arn}/{folder}/*"
        self.allow_wildcard([f"s3:{action}" for action in actions], files, "The warehouse's files have random names.")

    def _allow_objects(self, needs: Needs) -> None:
        bucket = self._data.artifacts_arn
        # Without ListBucket, a missing key is a 403 and not a 404.
        self.allow(["s3:ListBucket"], bucket)
        actions = [f"s3:{verb}Object" for verb in needs.objects]
        folders = _ONLY_CONVERSATIONS.get(self._name)
        for pattern in [f"{folder}/*" for folder in folders] if folders else ["*"]:
            self.allow_wildcard(actions, f"{bucket}/{pattern}", "Objects are named by their content.")
        # An upgrade may have to rewrite any blob.
        if not folders and self._name != "upgrade":
            closed = [QUARANTINE] if needs.reads_conversations else [QUARANTINE, USERS]
            resources = [f"{bucket}/{folder}/*" for folder in closed]
            self.role.add_to_policy(iam.PolicyStatement(effect=iam.Effect.DENY, actions=actions, resources=resources))

    def _allow_queries(self) -> None:
        """Athena reads the tables, and writes its results, with the permissions of whoever asks."""
        warehouse = self._data.warehouse
        verbs = ("StartQueryExecution", "GetQueryExecution", "GetQueryResults", "StopQueryExecution")
        self.allow([f"athena:{verb}" for verb in verbs], arn_of("athena", f"workgroup/{warehouse.name}"))
        tables = [f"table/{warehouse.name}/{glue_table(table.name)}" for table in TABLES]
        catalog = [arn_of("glue", each) for each in ("catalog", f"database/{warehouse.name}", *tables)]
        self.allow(["glue:GetDatabase", "glue:GetTable", "glue:GetPartitions"], *catalog)
        self.allow(["s3:GetBucketLocation", "s3:ListBucket"], warehouse.bucket_arn)
        self.allow_warehouse_files(FACTS, "GetObject")
        self.allow_warehouse_files(RESULTS, "GetObject", "PutObject", "AbortMultipartUpload")

    def _allow_models(self, needs: Needs) -> None:
        config, settings = self._data.config, self._data.config.settings
        models = {(settings.provider_for(role), settings.model_for(role)) for role in needs.models}
        # Besides its roles' models: those that revalidation tries, a screen, frozen judges and saved questions'.
        judges = self._name in ("judge_conversations", "calibrate")
        others = list(config.other_models) if judges or self._name in ("revalidate", "ask", "test", "improve") else []
        if judges and settings.conversations.screen_model:
            others.append(settings.conversations.screen_model)
        for provider, model in map(split_model, others):
            models |= {(provider or settings.provider_for(role), model) for role in needs.models}
        if any(provider != "bedrock" for provider, _ in models):
            self.allow(["secretsmanager:GetSecretValue"], self._data.api_key_arn)
        for model in sorted(model for provider, model in models if provider == "bedrock"):
            for arn in _bedrock_arns(model):
                self.allow_wildcard(["bedrock:InvokeModel"], arn, "A profile sends a call to any of several regions.")


def scheduled(scope: Construct, name: str, data: StatefulStack, bundle: str, minutes: int, **size: Any) -> Function:
    function = Function(scope, name, data, bundle, handler=f"assay_functions.scheduled.{name}", **size)
    function.run_every(minutes)
    return function


def arn_of(service: str, resource: str) -> str:
    return f"arn:{Aws.PARTITION}:{service}:{Aws.REGION}:{Aws.ACCOUNT_ID}:{resource}"


def _bedrock_arns(model: str) -> list[str]:
    """A profile, such as `us.anthropic.…`, needs a grant on itself and on the model behind it."""
    bedrock = f"arn:{Aws.PARTITION}:bedrock"
    if model.startswith("arn:"):
        return [model, f"{bedrock}:*::foundation-model/anthropic.*"]
    if profile := re.fullmatch(r"[a-z-]+\.(anthropic\..+)", model):
        return [arn_of("bedrock", f"inference-profile/{model}"), f"{bedrock}:*::foundation-model/{profile[1]}"]
    return [f"{bedrock}:{Aws.REGION}::foundation-model/{model}"]
