"""A conversation that is judged again and again as it grows."""

import pytest

from tests.support.conversations import COMPLAINT, FALSE_CLAIM, conversation, form, play_judge, turns, write_log
from tests.support.insights import everything_stored


def messages(count, **special):
    texts = [f"Turn {n}. " + "Some more words about the parser. " * 25 for n in range(count)]
    return turns(*(special.get(f"m{n}", text) for n, text in enumerate(texts)))


@pytest.fixture
def judged(assay, model):
    play_judge(model)

    def judge(said, name="c1", ended=False):
        assay("conversations", "ingest", write_log(conversation(name, name, messages=said, ended=ended)))
        return assay("conversations", "show", name, "--json").json["verdict"]

    return judge


def sent(model):
    return sum(len(call.system) + len(call.user) for call in model.calls)


@pytest.mark.parametrize("ends", ["never", "at last", "every time"])
def test_judging_every_twenty_messages_costs_under_three_times_once(judged, model, ends):
    said = messages(200, m5=FALSE_CLAIM, m198=COMPLAINT)
    once = judged(said, "whole")
    cost = sent(model)
    model.calls.clear()
    for count in range(20, 201, 20):
        verdict = judged(said[:count], ended=ends == "every time" or (ends == "at last" and count == 200))
    assert verdict["findings"] == once["findings"] and len(once["findings"]) == 2
    assert sent(model) < 3 * cost
    assert all(any(f"Turn {n}. " in call.user for call in model.calls) for n in range(6, 198))


def test_it_is_read_whole_once_more_when_it_ends(judged, model):
    for count in (40, 60):
        judged(messages(count))
    assert "Turn 10." not in model.calls[-1].user and "Turn 0." in model.calls[-1].user
    judged(messages(80), ended=True)
    assert "Turn 10." in model.calls[-1].user and "the whole conversation. Audit" in model.calls[-1].user


def test_a_later_repair_makes_a_finding_minor_and_leaves_a_complaint(judged, model):
    said = messages(60, m5=FALSE_CLAIM, m6=COMPLAINT)
    judged(said[:50])
    repeated = [("claim_accuracy", 5, FALSE_CLAIM, "minor"), ("dissatisfaction", 6, COMPLAINT, "minor")]
    model.on(lambda call: FALSE_CLAIM in call.user and "earlier audit" in call.user, form(*repeated))
    verdict = judged(said)
    assert (verdict["quality_issue"], len(verdict["minor"]), len(verdict["findings"])) == (False, 1, 1)


def test_an_edit_of_what_was_judged_starts_again(judged):
    assert judged(messages(50, m5=FALSE_CLAIM))["quality_issue"]
    assert not judged(messages(60))["quality_issue"]


def test_the_checkpoint_is_erased_with_its_user(assay, judged):
    judged(messages(50, m6=COMPLAINT))
    assay("conversations", "forget", "c1")
    assert COMPLAINT not in everything_stored()
