"""Records that come after their conversation: metrics, identity, another cohort, and two thousand more messages."""

import json
import random
from datetime import timedelta
from itertools import permutations
from pathlib import Path

import boto3
import pytest

from assay.conversations.intake.ingest import Ingest
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.models import Conversation
from assay.conversations.pipeline import Pipeline
from assay.conversations.store import ConversationStore
from assay.records import now
from assay.storage.folder import FolderBlobs
from tests.conversations.test_commands import ingest, stored, verdicts
from tests.conversations.test_schedules import Inbox
from tests.support.conversations import COMPLAINT, CONFIRMATION, conversation, is_judging, play_judge, turns, write_log
from tests.support.spans import call, export, root

SAID = ("Fix the zebra.", "Done.", COMPLAINT, "Sorry.")


@pytest.fixture
def run(assay, model):
    play_judge(model)
    return lambda *arguments: assay("conversations", *arguments)


def intake(runtime):
    taking = Ingest(Pipeline(runtime), Inbox(), FieldMapping())
    return lambda **fields: taking.take(("test", Conversation(**fields)))


def test_late_metrics_cost_no_judging_and_reach_every_verdict_and_the_warehouse(run, assay, model, monkeypatch):
    ingest(run, conversation(metrics={"resolved": False, "cost": 0.5}))
    monkeypatch.setenv("ASSAY_JUDGE_MODEL", "claude-haiku-5-5")
    run("rejudge")
    assay("query", "SELECT count(*) FROM verdicts")
    monkeypatch.setenv("ASSAY_JUDGE_MODEL", "claude-opus-5-6")
    ingest(run, {"conversation_id": "c1", "metrics": {"resolved": True, "latency_ms": 840}})
    assert model.count == 2
    sql = "SELECT status, metrics['resolved'] AS r, metrics['latency_ms'] AS l, metrics['cost'] AS c FROM verdicts"
    expected = [{"status": "judged", "r": 1, "l": 840, "c": 0.5}]
    assert assay("query", f"{sql} WHERE judge_version <> ''", "--json").json == expected * 2
    assert assay("query", sql, "--json").json == expected  # The third judge has no verdict, so it is not current.


def test_metrics_that_come_first_make_no_verdict_and_wait_for_the_messages(run):
    ingest(run, {"conversation_id": "c1", "metrics": {"thumbs": True}})
    assert (verdicts(run), run("rejudge", "--json").json["conversations"]) == ({}, 0)
    ingest(run, conversation())
    assert verdicts(run)["c1"]["metrics"] == {"thumbs": True, "turns": 1}


def test_metrics_that_come_during_the_judges_call_are_not_lost(run, model, runtime):
    model.on(is_judging, lambda call: (intake(runtime)(conversation_id="c1", metrics={"thumbs": False}), None)[1])
    ingest(run, conversation())
    assert (verdicts(run)["c1"]["status"], verdicts(run)["c1"]["metrics"]["thumbs"]) == ("judged", False)


@pytest.mark.parametrize("named", [{}, {"session.id": "s1"}], ids=["derived id", "id on the root"])
@pytest.mark.parametrize("order", list(permutations(range(3)))[::2])
def test_identity_in_another_export_is_joined_and_erasure_finds_everything(run, named, order):
    exports = [export(call(*SAID[:2]), root(**named)), export(call(*SAID, trace=2)), export(root(trace=2, **named))]
    for at in order:
        ingest(run, exports[at])
    [verdict] = verdicts(run).values()
    assert (verdict["dissatisfied"], verdict["assignments"]) == (True, {"winter": "verify"})
    assert run("forget", "u1", "--json").json["user_id"] == verdict["user_id"]
    assert "zebra" not in stored() and COMPLAINT not in stored()


@pytest.mark.parametrize("rule", ['exclude = {user_id = ["u1"]}', "sample_rate = 0", ""])
@pytest.mark.parametrize("root_first", [False, True])
def test_calls_go_the_way_of_a_user_who_is_named_apart_and_left_out(run, model, rule, root_first):
    Path("assay.toml").write_text(f"[conversations]\n{rule}")
    if not rule:
        run("forget", "u1")
    exports = [export(call(*SAID)), export(root())]
    for each in reversed(exports) if root_first else exports:
        ingest(run, each)
    assert verdicts(run) == {} and "zebra" not in stored()
    assert model.count == (0 if root_first or "sample" in rule else 1)


@pytest.mark.parametrize("order", [1, -1])
def test_a_log_and_a_trace_of_one_conversation_without_an_id_are_joined(run, order):
    who = {"user.id": "u1", "assignments.winter": "verify"}
    logged = {"user_id": "u1", "assignments": {"winter": "verify"}, "messages": turns(*SAID[:2])}
    for record in [logged, export(call(*SAID, **who), root())][::order]:
        ingest(run, record)
    assert [each["dissatisfied"] for each in verdicts(run).values()] == [True]


def test_a_call_waits_for_the_user_that_an_include_asks_for(run):
    Path("assay.toml").write_text('[conversations]\ninclude = {user_id = ["u1"]}')
    ingest(run, export(call(*SAID)))
    assert verdicts(run) == {}
    ingest(run, export(root()))
    assert [each["dissatisfied"] for each in verdicts(run).values()] == [True]


def test_another_run_under_the_same_id_is_a_conflict_and_is_not_filed_under_the_first(run):
    ingest(run, conversation(variant="control"))
    other = conversation(variant="new", messages=turns("Fix it.", "No.", COMPLAINT))
    ran = run("ingest", write_log(other))
    assert "conflict" in ran.out and "assay conversations assign" in ran.err
    assert (verdicts(run)["c1"]["assignments"], verdicts(run)["c1"]["dissatisfied"]) == ({"winter": "control"}, False)
    assert run("quarantine", "--redrive", "--set", "conversation_id=c2", "--json").json["judged"] == 1
    assert verdicts(run)["c2"]["user_id"] == verdicts(run)["c1"]["user_id"]


def test_a_person_corrects_a_cohort_for_good(run, model):
    records = [conversation(variant="control"), conversation(variant="new")]
    assert ingest(run, *records)["conflicts"] == 1
    assert run("show", "c1", "--json").json["conflicts"] == {"winter": ["control", "new"]}
    assert "no record of this conversation names" in run("assign", "c1", "winter=nwe").err
    assert run("assign", "c1", "winter=new").status == 0
    assert ingest(run, *records)["conflicts"] == 0
    assert (verdicts(run)["c1"]["assignments"], verdicts(run)["c1"]["status"]) == ({"winter": "new"}, "judged")
    assert model.count == 1
    assert run("assign", "absent", "winter=new").status == run("assign", "c1", "winter=").status == 2


def test_ingest_opens_with_the_complaint_and_the_success(run):
    log = write_log(conversation("glad", confirmed=True), conversation("cross", dissatisfied=True))
    assert run("ingest", log).out.splitlines()[:4] == [
        "Complaint in cross, message 2:",
        f'  "{COMPLAINT}"',
        "Confirmed success in glad, message 2:",
        f'  "{CONFIRMATION}"',
    ]


@pytest.mark.parametrize("whole", [False, True], ids=["a message a record", "the history in each"])
def test_a_growing_conversation_writes_a_small_multiple_of_its_size(runtime, monkeypatch, whole):
    written, put, chance = [], FolderBlobs.put, random.Random(1)
    monkeypatch.setattr(FolderBlobs, "put", lambda blobs, key, data: written.append(len(data)) or put(blobs, key, data))
    take, said = intake(runtime), turns(*(chance.randbytes(300).hex() for _ in range(100)))
    for n in range(len(said)):
        start = 0 if whole else n
        take(conversation_id="c1", user_id="u1", offset=start, messages=said[start : n + 1])
        if n % 17 == 0 or n == len(said) - 1:
            fresh = ConversationStore(runtime.blobs, runtime.items).load("c1")
            assert [each.model_dump() for each in fresh.messages] == said[: n + 1]
    assert sum(written) < 10 * len(json.dumps(said))
    assert len(list(runtime.blobs.keys("users"))) <= 8


def test_a_transcript_is_written_whole_on_a_new_day_so_that_its_parts_expire_together(runtime, monkeypatch):
    take = intake(runtime)
    take(conversation_id="c1", messages=turns("Hi " * 500))
    take(conversation_id="c1", offset=1, messages=turns("More."))
    assert len(list(runtime.blobs.keys("users"))) == 2
    monkeypatch.setattr("assay.conversations.store.now", lambda: now() + timedelta(days=1))
    take(conversation_id="c1", offset=2, messages=turns("Again."))
    assert len(list(runtime.blobs.keys("users"))) == 1


@pytest.mark.parametrize("order", [1, -1])
def test_a_conversation_with_a_quarantined_part_is_unjudged_until_that_is_sent_again(run, order):
    part = {"conversation_id": "c1", "offset": 2, "messages": turns(COMPLAINT)}
    assert ingest(run, *[conversation(), part | {"timestamp": "soon"}][::order])["unjudged"] == 1
    assert ingest(run, part)["signals"]["dissatisfied"] == 1


OPENING = {"conversation_id": "c1", "user_id": "guest", "messages": turns(*SAID[:2])}
SESSION = {"session.id": "c1"}
TRACED = export(call(*SAID[:2], **SESSION), root("guest"))


@pytest.mark.parametrize(
    "records",
    [
        [OPENING, OPENING | {"user_id": "u1", "offset": 2, "messages": turns(*SAID[2:])}],
        [OPENING, OPENING | {"user_id": "u1", "messages": turns(*SAID)}],
        [TRACED, export(call(*SAID, trace=2, **SESSION), root(trace=2))],
        [TRACED, export(call(*SAID, trace=2, **SESSION)), export(root(trace=2))],
    ],
    ids=["by offset", "with the history", "a call with the history", "the user in a later export"],
)
def test_a_conversation_that_goes_on_under_another_user_is_judged_whole_and_erased_with_them(run, records):
    for record in records:
        run("ingest", write_log(record))
    assert (verdicts(run)["c1"]["dissatisfied"], run("quarantine", "--json").out) == (True, "")
    run("forget", "u1")
    assert verdicts(run) == {}


def test_another_users_turn_that_shares_no_history_leaves_the_opening_unjudged(run):
    ingest(run, TRACED, export(call(*SAID[2:], trace=2, **SESSION), root(trace=2)))
    assert (verdicts(run)["c1"]["status"], "another user_id" in verdicts(run)["c1"]["reason"]) == ("unjudged", True)
    run("quarantine", "--redrive", "--set", "user_id=guest")
    assert (verdicts(run)["c1"]["dissatisfied"], run("quarantine", "--json").out) == (True, "")


@pytest.mark.parametrize("said", [("Sell the yak.", "Sold.", COMPLAINT), SAID[:2], SAID[:1]])
def test_another_users_own_conversation_under_the_same_id_leaves_the_first_judged(run, said):
    assert ingest(run, OPENING, OPENING | {"user_id": "u1", "messages": turns(*said)})["quarantined"] == 1
    assert verdicts(run)["c1"]["dissatisfied"] is False


def test_a_conversation_that_outgrows_the_limit_is_not_judged_on_its_opening(run, monkeypatch):
    monkeypatch.setattr("assay.conversations.store.MAX_RECORD", 20_000)
    rest = {"conversation_id": "c1", "offset": 2, "messages": turns("word " * 5000)}
    assert ingest(run, conversation(), rest)["quarantined"] == 1
    assert verdicts(run)["c1"]["status"] == "unjudged"


@pytest.mark.parametrize(("key", "status"), [("bedrock/2", "judged"), ("bedrock-2", "unjudged"), ("", "unjudged")])
def test_a_bedrock_body_is_fetched_only_from_the_named_folder(run, aws, key, status):
    def logged(body, reply):
        output = {"outputBodyJson": {"role": "assistant", "content": [{"type": "text", "text": reply}]}}
        named = {"requestMetadata": {"conversation_id": "c1"}, "requestId": reply}
        return {"schemaType": "ModelInvocationLog", "input": body, "output": output, **named}

    Path("assay.toml").write_text('[conversations]\nbedrock_bodies = "s3://artifacts/bedrock"')
    if key:
        boto3.client("s3").put_object(Bucket="artifacts", Key=key, Body=json.dumps({"messages": turns(*SAID[:3])}))
    moved = logged({"inputBodyS3Path": f"s3://artifacts/{key or 'bedrock/absent'}"}, SAID[3])
    ingest(run, logged({"inputBodyJson": {"messages": turns(SAID[0])}}, SAID[1]), moved)
    verdict = verdicts(run)["c1"]
    assert (verdict["status"], verdict["dissatisfied"]) == (status, True if status == "judged" else None)


def test_an_opening_is_not_judged_alone_when_the_rest_names_a_user_who_is_left_out(run):
    Path("assay.toml").write_text('[conversations]\nexclude = {user_id = ["u1"]}')
    ingest(run, conversation(user=None, ended=False))
    ingest(run, conversation(dissatisfied=True))
    assert verdicts(run) == {}
