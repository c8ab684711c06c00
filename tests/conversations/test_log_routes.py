"""Logs whose complaint must reach a verdict, and count once, by the route that they really take."""

import json
from contextlib import closing

from assay.runtime import Runtime
from assay.settings import load_settings
from tests.support import logs
from tests.support.conversations import COMPLAINT, conversation, play_judge, write_log
from tests.support.logs import exchanges, log_export, log_record
from tests.support.server import serving, until
from tests.support.stream import deployed

TALK = exchanges("Fix it.", "Done.", COMPLAINT, "Sorry.")


def test_a_fork_that_was_judged_first_gives_up_the_complaint_to_its_parent(assay, model):
    def flagged_after(lines):
        assert assay("conversations", "ingest", write_log(*lines)).status == 0
        verdicts = map(json.loads, assay("conversations", "verdicts", "--json").out.splitlines())
        return {each["conversation_id"]: each["dissatisfied"] for each in verdicts}

    play_judge(model)
    fork = logs.claude_code([*TALK, *exchanges("Add a test.", "Added.")], "fork", forkedFrom={"sessionId": "c1"})
    assert flagged_after(fork) == {"fork": True}
    assert flagged_after(logs.claude_code(TALK)) == {"c1": True, "fork": False}


def test_a_kpl_aggregate_on_the_stream_gives_a_verdict_for_each_good_record(model, aws):
    play_judge(model)
    with deployed(aws) as stream:
        stream.put(logs.kpl_aggregate(conversation("a", dissatisfied=True), {"what": 1}, conversation("b")))
        stream.pump()
        assert {name: each.dissatisfied for name, each in stream.verdicts().items()} == {"a": True, "b": False}


def test_log_records_in_separate_exports_give_one_verdict(model):
    play_judge(model)
    runtime = Runtime(load_settings(conversations={"quiet_seconds": 0}))
    identity = {"session.id": "c1", "user.id": "u1", "assignments.winter": "verify"}
    request = [
        log_record(f"gen_ai.{role}.message", values=identity, body={"content": text}, span=1, at=at / 1000)
        for at, (role, text) in enumerate(TALK[:3])
    ]
    reply = log_record("gen_ai.choice", values=identity, body={"message": {"content": "Sorry."}}, span=1, at=1)
    with closing(runtime), serving(runtime, judge=True) as server:
        for export in (log_export(reply), log_export(*request)):
            assert server.post(json.dumps(export).encode(), "/v1/logs", content_type="application/json").status == 200
        until(lambda: server.verdicts()["c1"].dissatisfied)
        assert [each.assignments for each in server.verdicts().values()] == [{"winter": "verify"}]
