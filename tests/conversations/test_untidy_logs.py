"""An application's log, with a sign-in or a cut line, is counted as its owner would count it."""

import json
from pathlib import Path

import pytest

from tests.conversations.test_commands import ingest, stored, verdicts
from tests.support.conversations import COMPLAINT, json_lines, play_judge, turns

SAID = ("Where is my zebra?", "Please sign in.", COMPLAINT, "Sorry.")
GUEST = {"conversation_id": "c1", "user_id": "guest", "messages": turns(*SAID[:2]), "ended": True}
MEMBER = GUEST | {"user_id": "member", "messages": turns(*SAID)}


@pytest.fixture
def run(assay, model):
    play_judge(model)
    return lambda *arguments: assay("conversations", *arguments)


@pytest.mark.parametrize("order", [1, -1])
def test_a_sign_in_after_the_end_is_judged_whole_and_erased_with_its_user(run, order):
    assert ingest(run, *[GUEST, MEMBER][::order])["quarantined"] == 0
    assert verdicts(run)["c1"]["dissatisfied"] is True
    run("forget", "member")
    assert (verdicts(run), "zebra" in stored()) == ({}, False)


def test_a_shared_greeting_does_not_reopen_another_users_conversation(run):
    greeting = [{"role": "assistant", "content": "How can I help?"}]
    records = GUEST | {"messages": greeting}, MEMBER | {"messages": greeting + turns(*SAID)}
    assert ingest(run, *records)["quarantined"] == 1


def test_a_conversation_whose_only_line_is_cut_is_unjudged_outside_an_experiment_too(run):
    for line, status in [(json.dumps(MEMBER)[:100], "unjudged"), (json.dumps(MEMBER), "judged")]:
        Path("log.jsonl").write_text(json_lines(GUEST | {"conversation_id": "c2"}) + line + "\n")
        run("ingest", "log.jsonl")
        assert verdicts(run)["c1"]["status"] == status
