"""An application's log, with a sign-in or a cut line, is told what became of it."""

import json
from pathlib import Path

import pytest

from tests.conversations.test_commands import ingest, stored
from tests.support.conversations import COMPLAINT, json_lines, play_judge, turns

SAID = ("Where is my zebra?", "Please sign in.", COMPLAINT, "Sorry.")
GUEST = {"conversation_id": "c1", "user_id": "guest", "messages": turns(*SAID[:2]), "ended": True}
MEMBER = GUEST | {"user_id": "member", "messages": turns(*SAID)}


@pytest.fixture
def run(assay, model):
    play_judge(model)
    return lambda *arguments: assay("conversations", *arguments)


def test_a_sign_in_after_the_end_is_quarantined_with_its_remedy(run):
    assert ingest(run, GUEST, MEMBER)["quarantined"] == 1
    assert "send `ended` only with the last record" in run("quarantine").out


@pytest.mark.parametrize("erased_first", [False, True])
def test_forget_reaches_the_opening_of_a_chat_whose_sign_in_came_after_the_end(run, erased_first):
    stranger = GUEST | {"conversation_id": "c2", "messages": turns("Sell the yak.", "Sold.")}
    if erased_first:
        run("forget", "member")
    for _ in range(2):
        ingest(run, GUEST, MEMBER, stranger, MEMBER | {"conversation_id": "c2"})
    assert COMPLAINT not in run("show", "c1").out
    if not erased_first:
        assert run("forget", "member", "--json").json["conversations"] == 1
    assert ("zebra" in stored(), "yak" in stored()) == (False, True)


def test_a_conversation_whose_only_line_is_cut_says_why_it_has_no_verdict(run):
    Path("log.jsonl").write_text(json_lines(GUEST | {"conversation_id": "c2"}) + json.dumps(MEMBER)[:100] + "\n")
    run("ingest", "log.jsonl")
    assert "incomplete: " in run("show", "c1").out
    assert "incomplete: " not in run("show", "c2").out
