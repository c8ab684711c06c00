"""While a deployed store is upgraded, nothing else uses it, and nothing that arrives is lost."""

import json
from datetime import timedelta
from unittest.mock import MagicMock

import boto3
import pytest

from assay.conversations.intake.deployed import TOKEN_SECRET_VARIABLE
from assay.conversations.intake.ingest import Ingest
from assay.conversations.intake.tickets import SqsQueue, Ticket
from assay.conversations.logs.naming import opening_id
from assay.conversations.models import Conversation
from assay.errors import AssayError, Upgrading
from assay.migrations import deployed as schedule
from assay.records import Record, now
from assay.services.conversations import forget_user
from assay_functions import app, factory, receive, scheduled, upgrade
from tests.support.aws import mocked_aws
from tests.support.conversations import conversation, play_judge, turns
from tests.support.stream import CONTEXT, deployed


@pytest.fixture
def stream(model, monkeypatch):
    """An environment with today's functions, whose store has had no step."""
    play_judge(model)
    monkeypatch.setattr(upgrade, "urlopen", MagicMock())
    with mocked_aws(upgraded=False) as resources:
        resources.failures_bucket = "failures"
        boto3.client("s3").create_bucket(Bucket="failures")
        token = boto3.client("secretsmanager").create_secret(Name="token", SecretString="made-up-token")
        monkeypatch.setenv(TOKEN_SECRET_VARIABLE, token["ARN"])
        with deployed(resources) as made:
            yield made


def deploy(kind="Create", status="SUCCESS"):
    event = {"ResponseURL": "http://127.0.0.1:1/", "StackId": "s", "RequestId": "r", "LogicalResourceId": "l"}
    upgrade.handler(event | {"RequestType": kind}, CONTEXT)
    assert json.loads(upgrade.urlopen.call_args.args[0].data)["Status"] == status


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


@pytest.mark.parametrize(("kind", "status"), [("Create", "FAILED"), ("Update", "FAILED"), ("Delete", "SUCCESS")])
def test_cloudformation_hears_of_a_failure_unless_that_would_block_a_deletion(stream, monkeypatch, kind, status):
    monkeypatch.setattr(upgrade, "opened", MagicMock(side_effect=OSError))
    deploy(kind, status)


def test_the_app_asks_people_to_come_back(stream):
    assert app.handler({}, CONTEXT)["statusCode"] == 503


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

    def fails_for_one(ingest, incoming, store=Ingest.store):
        if incoming.record.conversation_id == "posted":
            raise OSError
        return store(ingest, incoming)

    with monkeypatch.context() as outage:
        outage.setattr(Ingest, "store", fails_for_one)
        with pytest.raises(AssayError, match="1 event that waited"):
            later(monkeypatch)
    assert len(held(stream)) == 1
    assert later(monkeypatch)
    stream.pump()
    judged = {name: each.status for name, each in stream.verdicts().items()}
    assert (judged, held(stream)) == (dict.fromkeys(["streamed", "dropped", "posted"], "judged"), [])


def test_what_waits_is_redacted_keeps_its_id_and_its_loss_and_is_reached_by_forget(stream, monkeypatch):
    stream.runtime.blobs.put("replies/old.json", b"{}")
    deploy()
    said = turns("Mail me at ann@example.org, or call +1 212 555 0199.", "Will do.")
    without_id = {"user_id": "ann-17", "messages": said, "ended": True}
    cut = json.dumps(conversation("cut", "ann-17", variant="new", messages=said))[:-30].encode()
    stream.put(without_id, cut, conversation("erased", "bob-18", messages=turns("Sell the yak.", "Sold.")))
    stream.pump(0)
    waiting = b"".join(held(stream))
    assert b"Mail me" in waiting
    assert [raw for raw in (b"ann@example", b"555 0199", b"ann-17", b"bob-18") if raw in waiting] == []

    with monkeypatch.context() as delay:
        delay.setattr(upgrade, "store_held", MagicMock())
        assert later(monkeypatch)
    forget_user(stream.runtime, "bob-18")
    stream.pump()
    statuses = {name: each.status for name, each in stream.verdicts().items()}
    assert (statuses, held(stream)) == ({opening_id(Conversation(**without_id)): "judged", "cut": "unjudged"}, [])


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


def test_forget_reaches_an_unreadable_record_that_still_waits_and_names_no_owner(stream, monkeypatch):
    stream.runtime.blobs.put("replies/old.json", b"{}")
    deploy()
    stream.put({"who": "bob-18", "traj": turns("Sell the yak.", "Sold.")})
    stream.pump(0)
    with monkeypatch.context() as delay:
        delay.setattr(upgrade, "store_held", MagicMock())
        assert later(monkeypatch)
    assert forget_user(stream.runtime, "bob-18").quarantined == 1
    assert (held(stream), list(stream.runtime.blobs.keys("quarantine"))) == ([], [])
