"""A deployed environment, whether seen from one of its Lambdas or from a person's machine."""

import json
import threading
import time
from collections.abc import Mapping
from typing import Any

from assay.errors import AssayError, InputError
from assay.hosts.analytics.athena import AthenaAnalytics
from assay.hosts.analytics.ports import Analytics
from assay.hosts.ports import ExecutionResult, Host
from assay.settings.resources import Resources
from assay.storage.dynamodb import DynamoItems
from assay.storage.s3 import S3Blobs

_MAX_SUBJECT = 99
_POLL_SECONDS = 2


class EventNotSent(AssayError):
    """EventBridge refused it."""


class Aws(Host):
    io_workers = 8
    runs_user_code = False

    def __init__(self, resources: Resources, connections: int) -> None:
        self.resources = resources
        self.name = resources.env
        self._connections = max(connections, 10)
        self._clients: dict[str, Any] = {}
        self._analytics: Analytics | None = None
        self._lock = threading.RLock()
        self.blobs = S3Blobs(self.client("s3"), resources.bucket)
        self.items = DynamoItems(self.client("dynamodb"), resources.table)

    def client(self, service: str) -> Any:
        """A shared boto3 client."""
        import boto3
        from botocore.config import Config

        with self._lock:
            if service not in self._clients:
                config = Config(
                    retries={"mode": "standard", "max_attempts": 8},
                    max_pool_connections=self._connections,
                    connect_timeout=5,
                    read_timeout=30,
                )
                self._clients[service] = boto3.client(service, config=config)  # type: ignore[call-overload]
            return self._clients[service]

    def secret(self, arn: str) -> str:
        from aws_lambda_powertools.utilities.parameters import GetParameterError, SecretsProvider

        try:
            return str(SecretsProvider(boto3_client=self.client("secretsmanager")).get(arn)).strip()
        except GetParameterError as error:
            raise AssayError(f"the secret {arn} could not be read: {error}") from None

    def publish(self, name: str, document: bytes) -> None:
        if bucket := self.resources.published_bucket:  # Without one, no application reads from this environment.
            headers = {"ContentType": "application/json", "CacheControl": "max-age=30"}
            self.client("s3").put_object(Bucket=bucket, Key=name, Body=document, **headers)

    def read_published(self, name: str) -> bytes | None:
        bucket = self.resources.published_bucket
        return S3Blobs(self.client("s3"), bucket).get(name) if bucket else None

    def published_address(self, name: str) -> str:
        return f"s3://{self.resources.published_bucket}/{name}"

    def send_event(self, kind: str, detail: Mapping[str, Any]) -> bool:
        text = json.dumps({"env": self.name, **detail})
        event = {"EventBusName": self.resources.event_bus, "Source": "assay", "DetailType": kind, "Detail": text}
        if self.client("events").put_events(Entries=[event])["FailedEntryCount"]:
            raise EventNotSent(f"EventBridge did not take the event {kind!r}; the next change or run sends it")
        return True

    def notify(self, subject: str, message: str) -> bool:
        if not self.resources.topic_arn:
            raise InputError("the deployed resources name no topic_arn to notify")
        # SNS takes one line of ASCII as a subject.
        line = " ".join(f"Assay: {subject}".split()).encode("ascii", "replace").decode()[:_MAX_SUBJECT]
        self.client("sns").publish(TopicArn=self.resources.topic_arn, Subject=line, Message=f"{subject}\n\n{message}")
        return True

    def api_key(self, variable: str) -> tuple[str, str]:
        if arn := self.resources.api_key_secret:
            return self.secret(arn), f"Put a valid key in the secret {arn}"
        return super().api_key(variable)

    def pseudonym_key(self) -> bytes:
        if not self.resources.pseudonym_secret:
            raise InputError(f"environment {self.name} has no pseudonym secret; deploy its judging stack")
        return self.secret(self.resources.pseudonym_secret).encode()

    def invite(self, user_pool: str, email: str) -> None:
        """Cognito emails a first password, unless they have chosen their own. Only that mailbox can read it."""
        pools, user = self.client("cognito-idp"), {"UserPoolId": user_pool, "Username": email}
        known = [{"Name": "email", "Value": email}, {"Name": "email_verified", "Value": "true"}]
        try:
            pools.admin_create_user(**user, UserAttributes=known, DesiredDeliveryMediums=["EMAIL"])
        except pools.exceptions.UsernameExistsException:
            if pools.admin_get_user(**user)["UserStatus"] == "FORCE_CHANGE_PASSWORD":
                pools.admin_create_user(**user, MessageAction="RESEND", DesiredDeliveryMediums=["EMAIL"])

    def start_execution(self, kind: str, given: dict[str, Any]) -> str:
        """Returns its ARN. The definition that runs is the deployed one."""
        if kind not in self.resources.state_machines:
            raise InputError(f"this environment has no {kind} state machine; run: cdk deploy --all")
        started = self.client("stepfunctions").start_execution(
            stateMachineArn=self.resources.state_machines[kind], name=given["run_id"], input=json.dumps(given)
        )
        return str(started["executionArn"])

    def describe_execution(self, arn: str) -> ExecutionResult:
        states = self.client("stepfunctions")
        try:
            found = states.describe_execution(executionArn=arn)
        except states.exceptions.ExecutionDoesNotExist:
            return ExecutionResult("UNKNOWN", cause="Step Functions no longer has its execution")
        return ExecutionResult(found["status"], found.get("error"), found.get("cause"))

    def await_execution(self, arn: str) -> ExecutionResult:
        while (result := self.describe_execution(arn)).status == "RUNNING":
            time.sleep(_POLL_SECONDS)
        return result

    def stop_execution(self, arn: str, cause: str) -> None:
        if self.describe_execution(arn).status == "RUNNING":
            self.client("stepfunctions").stop_execution(executionArn=arn, error="Cancelled", cause=cause)

    def analytics(self) -> Analytics:
        with self._lock:
            self._analytics = self._analytics or AthenaAnalytics(self.client, self.resources, self.items)
            return self._analytics

    def purge_deleted(self) -> None:
        """DynamoDB's files are out of reach."""

    def close(self) -> None:
        if self._analytics:
            self._analytics.close()
