import gzip
import json
from collections import Counter
from io import BytesIO
from itertools import chain, repeat
from types import SimpleNamespace

import pytest

from assay import Producer
from assay.conversations.intake.dropped import Unfinished
from assay.services import redrive
from assay_functions import ingest
from tests.support.conversations import COMPLAINT, conversation, json_lines, play_judge, turns
from tests.support.stream import deployed


@pytest.fixture
def stream(model, aws):
    play_judge(model)
    with deployed(aws) as stream:
        yield stream


def test_records_on_kinesis_and_a_file_in_s3_become_verdicts_by_cohort(stream, model, capsys, caplog):
    logged = {"messageType": "DATA_MESSAGE", "logEvents": [{"message": json.dumps(conversation("b", variant="new"))}]}
    control = {"messageType": "CONTROL_MESSAGE", "logEvents": [{"message": "CWL CONTROL MESSAGE"}]}
    envelopes = [gzip.compress(json.dumps(each).encode()) for each in (control, logged)]
    Producer(stream.resources.stream).send(conversation("a", "u2", variant="control", dissatisfied=True))
    stream.put(*envelopes)
    in_file = [conversation("c", "u3", variant="control", issue=True), conversation("d", "u4", variant="new")]
    stream.drop("logs/day 1+2.jsonl.gz", gzip.compress(json_lines(*in_file).encode()))
    stream.pump()
    assert Counter((v.assignments["winter"], v.dissatisfied, v.quality_issue) for v in stream.verdicts().values()) == {
        ("control", True, False): 1,
        ("control", False, True): 1,
        ("new", False, False): 2,
    }
    assert model.count == 4
    printed = "".join(capsys.readouterr()) + caplog.text
    assert '"judged"' in printed and COMPLAINT not in printed


def test_a_file_that_outlasts_the_lambda_goes_on_where_it_stopped(stream, model):
    def invoke_with_time_for(records):
        left = chain(repeat(60_000, records), repeat(0))
        s3 = {"bucket": {"name": stream.resources.drop_bucket}, "object": {"key": "big.jsonl"}}
        event = {"Records": [{"eventName": "ObjectCreated:Put", "s3": s3}]}
        ingest.handler(event, SimpleNamespace(get_remaining_time_in_millis=lambda: next(left)))

    stream.drop("big.jsonl", json_lines(*(conversation(f"c{n}", f"u{n}") for n in range(10))))
    for stored in (4, 8):
        with pytest.raises(Unfinished):
            invoke_with_time_for(4)
        assert len(stream.verdicts()) == stored
    invoke_with_time_for(4)
    assert sorted(stream.verdicts()) == [f"c{n}" for n in range(10)]


def test_a_conversation_is_judged_once_it_is_quiet_and_again_after_a_late_turn(stream, model):
    first, second = turns("Fix the parser.", "It is fixed.")
    stream.put(conversation(ended=False, variant="new", messages=[first]))
    stream.pump(400)
    stream.put({"conversation_id": "c1", "offset": 1, "messages": [second]})
    stream.pump(590)
    assert (stream.verdicts()["c1"].status, model.count) == ("pending", 0)
    stream.pump(20)
    assert (stream.verdicts()["c1"].dissatisfied, model.count) == (False, 1)
    stream.pump(3 * 86_400)
    late = {"conversation_id": "c1", "offset": 2, "ended": True, "messages": turns(COMPLAINT)}
    stream.put(late, late)
    stream.pump(5)
    [verdict] = stream.verdicts().values()
    assert (verdict.dissatisfied, verdict.assignments) == (True, {"winter": "new"})
    stream.put(late)
    stream.pump()
    assert model.count == 2


def test_a_quiet_period_may_be_longer_than_the_longest_delay_of_sqs(model, aws):
    play_judge(model)
    with deployed(aws, conversations={"quiet_seconds": 86_400}) as stream:
        stream.put(conversation(ended=False))
        stream.pump(86_000)
        assert model.count == 0
        stream.pump(500)
        assert stream.verdicts()["c1"].status == "judged"


def test_redrive_sends_on_each_kind_and_leaves_what_still_fails(stream, monkeypatch):
    invoked = []

    def invoke(FunctionName, Payload, InvocationType=None):
        invoked.append(Payload)
        return {"Payload": BytesIO(json.dumps({"batchItemFailures": [1] if Payload == "bad" else []}).encode())}

    monkeypatch.setattr(redrive, "boto3", SimpleNamespace(client=lambda *_, **__: SimpleNamespace(invoke=invoke)))
    monkeypatch.setattr(redrive, "_POLL_SECONDS", 0)
    stream.put({"text": "Hi"})
    stream.pump()
    stream.resources.failures_bucket = "failures"
    stream.s3.create_bucket(Bucket="failures")
    for name in ("good", "bad"):
        stream.s3.put_object(Bucket="failures", Key=f"aws/lambda/{name}", Body=json.dumps({"payload": name}))
    for body in ('{"key": "a", "revision": 1}', '{"requestPayload": {}}', "no ticket"):
        stream.sqs.send_message(QueueUrl=stream.resources.dead_letter_url, MessageBody=body)
    counts = {kind: (each.redriven, each.left) for kind, each in redrive.redrive_all(stream.runtime).items()}
    assert counts == {"tickets": (1, 1), "files": (1, 0), "stream_batches": (1, 1), "quarantined": (0, 1)}
    assert (invoked, stream.dead_letters()) == (["{}", "bad", "good"], ["no ticket"])
    assert [each["Key"] for each in stream.s3.list_objects_v2(Bucket="failures")["Contents"]] == ["aws/lambda/bad"]
