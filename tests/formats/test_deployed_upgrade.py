"""While a deployed store is upgraded, nothing else uses it, and nothing that arrives is lost."""

import json
from datetime import timedelta
from importlib import import_module
from io import BytesIO
from types import SimpleNamespace
from unittest.mock import MagicMock

import boto3
import pytest

from assay.conversations.intake.deployed import TOKEN_SECRET_VARIABLE
from assay.conversations.intake.tickets import SqsQueue, Ticket
from assay.errors import AssayError, Upgrading
from assay.migrations import deployed as schedule
from assay.records import Record, now
from assay_functions import factory, receive, scheduled, upgrade
from tests.support.aws import mocked_aws
from tests.support.conversations import conversation, play_judge
from tests.support.stream import CONTEXT, deployed


@pytest.fixture
def stream(model, monkeypatch):
    """An environment with today's functions, whose store has had no step. Lambda's `invoke` calls the handlers."""

    def invoke(FunctionName, Payload, InvocationType=None):
        handler = import_module(f"assay_functions.{FunctionName.removeprefix('assay-test-')}").handler
        return {"Payload": BytesIO(json.dumps(handler(json.loads(Payload), CONTEXT)).encode())}

    play_judge(model)
    monkeypatch.setattr(upgrade, "boto3", SimpleNamespace(client=lambda *_, **__: SimpleNamespace(invoke=invoke)))
    monkeypatch.setattr(upgrade, "urlopen", MagicMock())
    with mocked_aws(upgraded=False) as resources:
        resources.failures_bucket = "failures"
        boto3.client("s3").create_bucket(Bucket="failures")
        token = boto3.client("secretsmanager").create_secret(Name="token", SecretString="made-up-token")
        monkeypatch.setenv(TOKEN_SECRET_VARIABLE, token["ARN"])
        with deployed(resources) as made:
            yield made


def deploy(kind="Create"):
    event = {"ResponseURL": "http://127.0.0.1:1/", "StackId": "s", "RequestId": "r", "LogicalResourceId": "l"}
    upgrade.handler(event | {"RequestType": kind}, CONTEXT)
    assert json.loads(upgrade.urlopen.call_args.args[0].data)["Status"] == "SUCCESS"


def later(monkeypatch):
    monkeypatch.setattr(schedule, "now", lambda: now() + timedelta(minutes=16))
    return upgrade.handler({}, CONTEXT)["upgraded"]


def post(name, token):
    event = {"routeKey": "POST /v1/conversations", "body": json.dumps(conversation(name, name))}
    return receive.handler(event | {"headers": {"Authorization": f"Bearer {token}"}}, CONTEXT)["statusCode"]


def held(stream):
    listed = stream.s3.list_objects_v2(Bucket="failures").get("Contents", [])
    return [stream.s3.get_object(Bucket="failures", Key=each["Key"])["Body"].read() for each in listed]


def test_a_new_environment_is_ready_when_its_deployment_ends(stream):
    deploy()
    assert not stream.runtime.is_upgrading()


def test_what_arrives_by_any_route_waits_and_is_then_judged(stream, monkeypatch):
    stream.runtime.blobs.put("replies/old.json", b"{}")
    deploy()
    stream.put(conversation("streamed", "ann"))
    stream.drop("day.jsonl", json.dumps(conversation("dropped", "bob")))
    assert (post("posted", "made-up-token"), post("refused", "wrong")) == (200, 401)
    SqsQueue(stream.runtime).send(Ticket(key="a" * 32, revision=1))
    stream.pump(6 * 3600)
    for handler in (scheduled.compact_warehouse, scheduled.monitor, scheduled.refresh_experiments):
        assert handler({}, CONTEXT) == {"upgrading": True}
    with pytest.raises(Upgrading, match="cdk deploy --all -c env=test"):
        factory.plan({}, CONTEXT)
    assert upgrade.handler({}, CONTEXT) == {"upgraded": False}  # An invocation of the old code may still be writing.
    assert (len(held(stream)), stream.dead_letters(), list(stream.runtime.blobs.keys("users"))) == (3, [], [])
    assert not any(b"made-up-token" in each for each in held(stream))

    with monkeypatch.context() as outage:
        outage.setattr(receive, "deployed_ingest", MagicMock(side_effect=OSError))
        with pytest.raises(AssayError, match="1 event that waited"):
            later(monkeypatch)
    assert later(monkeypatch)
    stream.pump()
    judged = {name: each.status for name, each in stream.verdicts().items()}
    assert (judged, held(stream)) == (dict.fromkeys(["streamed", "dropped", "posted"], "judged"), [])


def test_it_runs_only_after_a_deployment_that_stands_and_only_once_at_a_time(stream, monkeypatch):
    stream.runtime.blobs.put("replies/old.json", b"{}")
    assert not later(monkeypatch)
    monkeypatch.setattr(schedule, "now", now)
    deploy()
    deploy("Delete")  # A rollback
    assert not later(monkeypatch)
    monkeypatch.setattr(schedule, "now", now)
    deploy("Update")
    stream.runtime.items.put("store", "lock", Record())
    assert not later(monkeypatch)
    stream.runtime.items.delete("store", "lock")
    assert later(monkeypatch)
