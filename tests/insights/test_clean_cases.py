"""A regression set needs cases that could have regressed."""

import json
from pathlib import Path

import pytest

from assay.conversations.models import Conversation
from assay.insights.revalidation.picking import cases_from
from assay.services.kept_cases import keep_as_test
from assay.services.people import local_owner
from assay.services.revalidation import replayed_case
from tests.support.insights import DONE, NEW, OLD, PROMPT, asks, fenced, land, replays, traffic
from tests.support.standin import Say

ONCE = ("revalidate", "--samples", 1, "--model", NEW)
REFUNDED = "I have refunded order 7 to your card."


def support_chat(number):
    """It goes well, and nobody says so."""
    messages = [
        {"role": "user", "content": f"Refund order 7, ticket {number}."},
        {"role": "assistant", "content": "Is the card that you paid with still valid, or should it go elsewhere?"},
        {"role": "user", "content": "Same card."},
        {"role": "assistant", "tool_calls": [{"id": "t", "name": "refund", "arguments": {"order": 7}}]},
        {"role": "tool", "tool_call_id": "t", "content": "ok"},
        {"role": "assistant", "content": REFUNDED},
        {"role": "user", "content": "Bye."},
        {"role": "assistant", "content": "Goodbye."},
    ]
    names = {"conversation_id": f"chat{number}", "user_id": f"member{number}"}
    return names | {"model": OLD, "system_prompt": PROMPT, "messages": messages}


@pytest.fixture
def turtles(model):
    model.on(
        lambda call: asks("confirmations")(call) and "Refund order" in call.user,
        {"findings": [], "confirmations": [], "ambiguous": False},
    )
    model.on(lambda call: replays(call) and call.model == NEW, "I like turtles")
    return model


def test_a_useless_model_regresses_where_nobody_confirms_success(assay, turtles):
    land(assay, [*traffic(8)[::2], *map(support_chat, range(12))])
    ran = assay(*ONCE)
    assert (ran.status, ran.out.splitlines()[-1].startswith("Regression:")) == (1, True)
    recorded = {fenced(call.user, "recorded turn") for call in turtles.calls if asks("dissatisfaction_risk")(call)}
    assert recorded == {"", "[calls refund]\norder: 7", REFUNDED}


def test_a_set_takes_one_turn_of_each_conversation_before_a_second_of_any(assay, turtles):
    land(assay, list(map(support_chat, range(12))))
    cases = assay(*ONCE, "--cases", 12, "--json").json["cases"]
    assert len({each["conversation_id"] for each in cases}) == len(cases) == 12
    recorded = {fenced(call.user, "recorded turn") for call in turtles.calls if asks("dissatisfaction_risk")(call)}
    assert recorded == {"[calls refund]\norder: 7", REFUNDED}


def test_a_baseline_that_passes_nothing_is_no_pass_and_the_set_takes_clean_conversations_later(assay, turtles):
    land(assay, traffic(8)[::2])
    ran = assay(*ONCE)
    assert (ran.status, "the baseline passes no case" in ran.out.splitlines()[-1]) == (3, True)
    land(assay, [support_chat(0)])
    ran = assay(*ONCE)
    assert ran.out.splitlines()[-1].startswith("2 of 6 cases regressed")


def test_any_row_that_says_worse_is_a_regression(assay, turtles):
    def grade(call):
        rude = fenced(call.user, "new turn") != DONE
        return {"critique": "So.", "outcome": "pass", "quality_issue": False, "dissatisfaction_risk": rude}

    land(assay, traffic(24)[1::2])
    turtles.on(asks("dissatisfaction_risk"), grade)
    ran = assay(*ONCE, "--json")
    rows = {name: each["conclusion"] for name, each in ran.json["comparisons"][0]["metrics"].items()}
    assert (ran.status, rows["failed"], rows["dissatisfaction_risk"]) == (1, "inconclusive", "worse")


def test_a_conversation_with_no_verdict_can_be_kept(assay, model, runtime):
    land(assay, traffic(2))
    model.on(asks("confirmations"), Say(stop="refusal"))
    Path("log.jsonl").write_text(json.dumps(support_chat(0)))
    assay("conversations", "ingest", "log.jsonl")
    assert keep_as_test(runtime.acting_as(local_owner("ana")), "chat0").ref.kind == "clean"
    assay(*ONCE)
    assert replayed_case(runtime, "chat0").case.recorded.turn.tool_calls[0].name == "refund"


def test_a_turn_that_is_logged_as_several_messages_is_replayed_as_one():
    parts = [{"role": "assistant", "content": text} for text in ("One moment.", REFUNDED, "Goodbye.")]
    logged = Conversation(conversation_id="c", messages=[{"role": "user", "content": "Refund order 7."}, *parts])
    [stored] = cases_from(logged, [], None)
    assert (len(stored.case.messages), stored.case.recorded_text) == (1, f"One moment.\n{REFUNDED}\nGoodbye.")
