"""One deployment, used as a team would use it. The tests run in order, and later ones build on earlier ones."""

import json
from base64 import b64encode
from pathlib import Path

import boto3
import pytest

from assay.conversations.sending.producer import Producer
from tests.support.experiments import FILE
from tests.support.factory import CASES, spec, write_catalog
from tests.support.insights import NEW, conversation, traffic
from tests.support.ministack import eventually
from tests.support.ministack_warehouse import settle

pytestmark = pytest.mark.rehearsal


def judged(dev, *names):
    def look():
        rows = map(json.loads, dev("conversations", "verdicts", "--json").out.splitlines())
        found = {row["conversation_id"]: row for row in rows if row["status"] == "judged"}
        return set(names) <= set(found) and found

    return eventually(look, f"verdicts on {names}", seconds=300)


def test_the_factory_promotes_through_the_bundled_functions(dev):
    [item] = dev("factory", "run", write_catalog(spec()), "--json").json["items"]
    assert (item["id"], item["status"]) == ("support/triage", "promoted")
    assert "support/triage" in dev("registry", "list").out
    assert "Ticket triage" in dev("registry", "show", "support/triage").out
    assert "priority" in dev("registry", "run", "support/triage", "--set", "ticket=Charged twice.").out
    assert dev("review", "list", "--json").json == []
    dev("pack", "list")


def test_people_act_on_the_environments_registry_and_review_queue(dev):
    given = write_catalog(spec(starter=True, template="Sort: {{ticket}}", cases=CASES))
    dev("catalog", "check", given)
    assert dev("factory", "judge", write_catalog(spec(), path="first.yaml"), "--json").json["calls"] == 0
    assert dev("factory", "run", given, "--json").json["items"][0]["version"] == 2
    assert "Wrote 1 promoted item" in dev("pack", "export", "support", "--catalog", given).out
    assert dev("registry", "rollback", "support/triage", "--json").json["version"] == 1
    weak = write_catalog(spec("weak", template="Sort: {{ticket}}", cases=CASES))
    dev("factory", "run", weak, "--repairs", 0)
    assert "did not pass" in dev("review", "show", "support/weak").out
    dev("review", "dismiss", "support/weak")
    assert dev("review", "approve", "support/weak", "--reason", "Good enough.", "--json").json["version"] == 1


def test_streamed_and_dropped_conversations_get_verdicts(dev, deployment, monkeypatch):
    monkeypatch.setenv("ASSAY_JUDGE_MODEL", "only-on-this-machine")
    Producer(deployment.stream).send(conversation("streamed", "ann", large=True, ended=True))
    dropped = json.dumps(conversation("dropped", "bob", large=False, ended=True))
    boto3.client("s3").put_object(Bucket=deployment.drop_bucket, Key="logs/day 1.jsonl", Body=dropped)
    verdicts = judged(dev, "streamed", "dropped")
    assert (verdicts["streamed"]["dissatisfied"], verdicts["dropped"]["dissatisfied"]) == (True, False)
    assert "Stop planning" in dev("conversations", "show", "streamed").out
    settle(deployment)
    assert dev("conversations", "rejudge", "--json").json["judge_version"] == verdicts["streamed"]["judge_version"]
    assert dev("conversations", "forget", "bob", "--json").json["conversations"] == 1


def test_a_functions_role_is_refused_what_it_was_not_granted(deployment):
    """Shows that the emulator enforces the roles, without which the other tests would say nothing about them."""
    boto3.client("s3").put_object(Bucket=deployment.published_bucket, Key="specs.yaml", Body=json.dumps(spec()))
    given = {"input": {"catalog": f"s3://{deployment.published_bucket}/specs.yaml"}, "id": "x:denied"}
    event = json.dumps({**given, "started": "2026-12-01T10:00:00Z"})
    reply = json.load(boto3.client("lambda").invoke(FunctionName="assay-dev-plan", Payload=event)["Payload"])
    assert "cannot be read" in reply["errorMessage"]


def test_the_improvement_jobs_run_in_their_state_machines(dev, deployment):
    conversations = traffic(6, ended=True)
    Path("log.jsonl").write_text("\n".join(map(json.dumps, conversations)))
    assert dev("conversations", "ingest", "log.jsonl", "--json").json["queued"] == 6
    judged(dev, *(each["conversation_id"] for each in conversations))
    settle(deployment)
    assert "0 records in quarantine" in dev("conversations", "quarantine").err
    assert dev("calibrate", "--export", "sample.csv", "--json").json["rows"] == 7
    assert "Task left incomplete" in dev("diagnose").out
    assert NEW in dev("revalidate", "--model", NEW, "--samples", "1").out
    Path("labels.csv").write_text("conversation_id,dissatisfied\n" + "".join(f"c{n},{1 - n % 2}\n" for n in range(6)))
    assert dev("calibrate", "labels.csv", "--json").json["metrics"]["dissatisfied"]["recall"] == 1
    started = dev("calibrate", "labels.csv", "--detach", "--json").json["run_id"]
    shown = dev("jobs", "show", started, "--watch", "--json").json
    assert (shown["status"], shown["result"]["metrics"]["dissatisfied"]["recall"]) == ("succeeded", 1)
    assert [job["kind"] for job in dev("jobs", "list", "--json").json[:4]] == [
        *["calibrate"] * 2,
        "revalidate",
        "diagnose",
    ]


def test_an_experiment_is_published_and_refreshed(dev, deployment):
    Path("winter.yaml").write_text(FILE.replace("judge_version: made-up-judge\n", ""))
    dev("experiment", "create", "winter.yaml")
    dev("experiment", "start", "winter")
    s3, document = boto3.client("s3"), {"Bucket": deployment.published_bucket, "Key": "experiments.json"}
    s3.delete_object(**document)
    reply = boto3.client("lambda").invoke(FunctionName="assay-dev-refresh-experiments", Payload="{}")
    assert json.load(reply["Payload"]) == {"notified": []}
    assert list(json.load(s3.get_object(**document)["Body"])["experiments"]) == ["winter"]
    assert "user-7" in dev("experiment", "assign", "winter", "user-7").out
    assert "verify" in dev("experiment", "report", "winter").out
    dev("experiment", "pause", "winter", "--reason", "Enough.")
    dev("experiment", "decide", "winter", "act", "reject", "--reason", "Too blunt.")
    assert dev("experiment", "list", "--json").json[0]["decisions"] == {"act": "reject"}


def test_redrive_sends_on_what_lambda_gave_up_on(dev, deployment):
    record = b64encode(json.dumps(conversation("set-aside", "cy", large=False, ended=True)).encode()).decode()
    event = {"Records": [{"kinesis": {"partitionKey": "cy", "sequenceNumber": "1", "data": record}}]}
    kept = json.dumps({"payload": json.dumps(event)})
    boto3.client("s3").put_object(Bucket=deployment.failures_bucket, Key="aws/lambda/batch", Body=kept)
    dropped = {"bucket": {"name": deployment.drop_bucket}, "object": {"key": "logs/day+1.jsonl"}}
    file = {"requestPayload": {"Records": [{"eventName": "ObjectCreated:Put", "s3": dropped}]}}
    for letter in (file, {"key": "0" * 32, "revision": 1}):
        boto3.client("sqs").send_message(QueueUrl=deployment.dead_letter_url, MessageBody=json.dumps(letter))
    one, none = {"redriven": 1, "left": 0}, {"redriven": 0, "left": 0}
    assert dev("redrive", "--json").json == {"tickets": one, "files": one, "stream_batches": one, "quarantined": none}
    assert "dropped" not in judged(dev, "set-aside")  # Its user was erased.
    assert all(count == none for count in dev("redrive", "--json").json.values())


def test_doctor_and_the_report_see_the_environment(dev, deployment, assay):
    settle(deployment)
    assert "failed" not in dev("doctor").out
    dev("report", "--out", "report")
    assert any("support/triage" in page.read_text() for page in Path("report").rglob("*.html"))
    missing = assay("--env", "staging", "registry", "list")
    assert (missing.status, "cdk deploy --all -c env=staging" in missing.err) == (2, True)
