"""Retention, erasure and damage: what the store must keep, and what it must not."""

import json
import signal
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import pytest

from assay.conversations.privacy.pseudonyms import Pseudonyms
from assay.storage.users import user_folder
from tests.conversations.test_commands import ANN, ingest, stored, verdicts
from tests.support.conversations import conversation, is_judging, json_lines, play_judge, turns, write_log
from tests.support.retention import age_files

KEY = Path(".assay/blobs/keys/pseudonym")


@pytest.fixture
def run(assay, model):
    play_judge(model)
    return lambda *arguments: assay("conversations", *arguments)


def blobs():
    return sorted(Path(".assay/blobs").rglob("*.json"))


def test_reading_or_estimating_deletes_nothing_within_its_stored_expiry(run, monkeypatch):
    Path("assay.toml").write_text("[conversations]\nretention_days = 365\nquarantine_days = 365")
    ingest(run, conversation(), {"note": "unreadable"})
    Path("assay.toml").unlink()
    age_files(100)
    before = blobs()
    for command in (["ingest", "log.jsonl", "--dry-run"], ["verdicts"], ["show", "c1"], ["quarantine"], ["rejudge"]):
        assert (run(*command).status, blobs()) == (0, before)


def test_a_lost_database_does_not_cost_the_transcripts(run):
    ingest(run, conversation())
    age_files(2)
    before = blobs()
    for path in Path(".assay").glob("items.sqlite*"):
        path.unlink()
    run("verdicts")
    assert blobs() == before


def test_a_quarantined_record_expires_on_its_own_date(run):
    ingest(run, conversation(), {"note": "unreadable"})
    [path] = Path(".assay/blobs/quarantine").iterdir()
    long_ago = "2020-01-01T00:00:00Z"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"at": long_ago, "expires": long_ago}))
    run("verdicts")
    assert not path.exists()


def test_forget_reaches_quarantined_records_however_they_name_the_user(run):
    theirs = [
        '{"user_id": "ann@example.org", "messages": [{"content": "zebra "broken"}]}',
        '{"conversation_id": "a", "timestamp": "soon", "messages": [{"role": "user", "content": "zebra"}]}',
        "{'user_id': 'ann@example.org', 'text': 'zebra'}",
        json.dumps({"metadata": json.dumps({"user_id": ANN}), "text": "zebra"}),
        '{"from": "Ann@Example.org", "text": "zebra"}',
        json.dumps(conversation("b", "ANN@example.org", messages=turns("A zebra.", "Yes."))),
    ]
    others = json_lines({"user_id": "bob", "text": f"Mail {ANN}."}, {"conversation_id": "z"})
    Path("log.jsonl").write_text(json_lines(conversation("a", ANN)) + "\n".join(theirs) + "\n" + others)
    assert run("ingest", "log.jsonl", "--json").json["quarantined"] == 7
    erased = run("forget", ANN, "--json").json
    assert (erased["conversations"], erased["quarantined"]) == (2, 5)
    assert "zebra" not in stored() and len(run("quarantine", "--json").out.splitlines()) == 2
    assert run("ingest", "log.jsonl", "--json").json["skipped"] == {"forgotten": 7}
    assert ingest(run, conversation("c", "Ann@example.ORG"))["skipped"] == {"forgotten": 1}
    assert "zebra" not in stored()


@pytest.mark.parametrize(("user", "key"), [(7, "customer_id"), (48213, "who")])
def test_forget_finds_a_number_under_a_key_of_the_teams_own(run, user, key):
    ingest(run, conversation(), {"meta": {key: user}, "text": "zebra"}, {"meta": {key: user * 10}, "index": 7})
    assert run("forget", user, "--json").json["quarantined"] == 1
    assert "zebra" not in stored()


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_text("")])
@pytest.mark.parametrize("erased", [False, True])
def test_a_store_with_users_refuses_to_go_on_without_its_pseudonym_key(assay, run, lose, erased):
    ingest(run, conversation())
    if erased:
        run("forget", "u1")
    lose(KEY)
    for command in (["forget", "u1"], ["ingest", "log.jsonl"]):
        refused = run(*command)
        assert refused.status == 2 and "pseudonym key is missing or empty" in refused.err
    examined = assay("doctor")
    assert examined.status == 1 and "pseudonym key is missing or empty" in examined.out
    assert not KEY.exists() or KEY.read_text() == ""


def test_an_empty_key_is_replaced_while_there_are_no_users(run):
    KEY.parent.mkdir(parents=True)
    KEY.touch()
    assert ingest(run, conversation())["judged"] == 1 and KEY.read_text()


def test_an_empty_transcript_is_named_and_the_rest_goes_on(run, monkeypatch, caplog):
    ingest(run, conversation("a"), conversation("b", "u2"))
    [damaged] = [path for path in Path(".assay").rglob("conversation-*") if "in a." in path.read_text()]
    damaged.write_text("")
    monkeypatch.setenv("ASSAY_JUDGE_MODEL", "claude-haiku-5-5")
    assert run("rejudge", "--json").json["judged"] == 1
    assert damaged.name in caplog.text and damaged.name in run("show", "a").err
    assert run("ingest", "log.jsonl", "--json").json["judged"] == 2
    assert run("show", "a").status == 0 and sorted(verdicts(run)) == ["a", "b"]


def test_ctrl_c_does_not_wait_for_the_calls_in_flight(model):
    asked, released = threading.Event(), threading.Event()
    model.on(is_judging, lambda call: (asked.set(), released.wait(), None)[-1])
    log = write_log(*(conversation(f"c{n}") for n in range(20)))
    command = [sys.executable, "-m", "assay", "conversations", "ingest", log]
    # A shell that runs the tests in the background has them ignore Ctrl-C, and a child inherits that.
    hears = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=hears) as process:
        try:
            assert asked.wait(600)
            process.send_signal(signal.SIGINT)
            _, said = process.communicate(timeout=200)
        finally:
            released.set()
    assert process.returncode == 130 and "Stopped." in said


def test_pseudonyms_and_folders_keep_the_names_that_the_first_release_gave_them():
    pseudonyms = Pseudonyms(b"made-up-key")
    assert pseudonyms.user("Ann@example.org") == "8dcdd33bb4530b27de0e9060227c0990"
    assert pseudonyms.conversation("ann@example.org/1") == "[EMAIL]/1-784496058ae322c9"
    assert user_folder(None, "c1") == "users/anonymous-9348b34ff2eff87de477ea3c2d1689b3"
