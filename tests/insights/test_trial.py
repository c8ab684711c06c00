"""Trying another judge on saved labels, and proposing guidelines from them."""

import re
from pathlib import Path

import pytest

from assay.conversations.judging.rubric import load_rubric
from assay.conversations.judging.verdicts import VerdictStore
from assay.insights.calibration.agreement import paired_p_value
from assay.insights.calibration.label_store import Dispute, LabelStore
from assay.services.asking import save_question
from assay.services.people import local_owner
from tests.support.conversations import FALSE_CLAIM, conversation, form, is_judging, play_judge, turns, write_log
from tests.support.insights import everything_stored
from tests.support.pages import Visitor
from tests.support.server import serving

GUIDELINE = "A claim about a draft that nobody relies on is minor."
NOTE = "It was only a draft."


@pytest.fixture
def labelled(assay, model):
    """Sixteen users with two conversations each. The judge flags every first one, and the team flags none."""
    play_judge(model)
    records = [
        conversation(
            f"c{n}-{m}", f"u{n}", messages=turns(f"I am Zelda, ticket T{n}x{m}00, with a broken build.", reply)
        )
        for n in range(16)
        for m, reply in enumerate((FALSE_CLAIM, "I changed the parser."))
    ]
    assay("conversations", "ingest", write_log(*records))
    rows = "".join(f"{each['conversation_id']},0,{NOTE if n % 2 == 0 else ''}\n" for n, each in enumerate(records))
    Path("labels.csv").write_text(f"conversation_id,quality_issue,note\n{rows}")
    model.calls.clear()
    return records


def proposes(call):
    return "guidelines" in call.fields


def test_another_policy_is_measured_beside_the_judge_and_changes_nothing(assay, model, runtime, labelled):
    Path("policy.md").write_text("Drafts need no test.")
    model.on(lambda call: "Drafts need no test." in call.system, form())
    before = assay("conversations", "verdicts", "--json").out
    assert assay("calibrate", "labels.csv", "--policy", "policy.md", "--dry-run", "--json").json["calls"] == 32
    tried = assay("calibrate", "labels.csv", "--policy", "policy.md", "--json").json["tried"]
    found = tried["metrics"]["quality_issue"]
    assert (found["current"]["false_positive"], found["tried"]["false_positive"]) == (16, 0)
    assert (found["fixed"], found["broken"], found["p_value"]) == (16, 0, 2 / 2**16)
    assert (model.count, len(VerdictStore(runtime.items).versions())) == (64, 1)
    assert assay("conversations", "verdicts", "--json").out == before
    assert "quality_issue: the tried judge is better" in assay("calibrate", "--policy", "policy.md").out
    with serving(runtime, judge=False) as server:
        page = Visitor(server).get("calibration.html").words
    assert re.search(r"Quality issue current .* Quality issue: Better ?\. Verdicts it fixes: 16; breaks: 0\.", page)
    Path("assay.toml").write_text('[conversations]\npolicy = "policy.md"')
    assert assay("conversations", "rejudge", "--json").json["calls"] == 0, "switching reuses the trial's replies"


def test_the_estimate_of_a_trial_counts_the_saved_questions_that_are_labelled(assay, model, runtime, labelled):
    save_question(runtime.acting_as(local_owner("Ann")), "broken", "Is the build broken?", None)
    rows = "".join(f"{each['conversation_id']},0,1\n" for each in labelled)
    Path("labels.csv").write_text(f"conversation_id,quality_issue,answers.broken@1\n{rows}")
    Path("policy.md").write_text("Drafts need no test.")
    assert assay("calibrate", "labels.csv", "--policy", "policy.md", "--dry-run", "--json").json["calls"] == 32 + 32


def test_a_judge_that_wins_on_the_oversampled_rows_alone_is_not_called_better():
    assert paired_p_value([1] * 9, [1]) == 22 / 1024
    assert paired_p_value([1] * 20, [1] * 3) < 0.001
    assert paired_p_value([1] * 20, [5] * 3) > 0.5
    assert paired_p_value([1] * 20, [30] * 3) == paired_p_value([], []) == 1


def test_a_screen_is_compared_on_agreement_and_cost(assay, model, labelled):
    model.on(lambda call: "haiku" in call.model and "T0x000" in call.user, form())
    ran = assay("calibrate", "labels.csv", "--screen-model", "claude-haiku-5-5", "--json")
    tried = ran.json["tried"]
    screen = tried["screen"]
    assert (screen["passed_on"], screen["missed"]["quality_issue"], screen["flagged"]["quality_issue"]) == (
        15 / 32,
        1,
        16,
    )
    assert 0.4 < tried["cost_per_1000"] / tried["current_cost_per_1000"] < 0.8
    assert {call.model for call in model.calls} == {"claude-haiku-5-5"}
    assert "It misses 1 of the 16" in assay("calibrate", "--screen-model", "claude-haiku-5-5").out


def test_another_model_and_a_bundled_rubric_are_tried_on_a_few(assay, model, labelled):
    ran = assay("calibrate", "labels.csv", "--model", "claude-opus-5-6", "--rubric", "research", "--limit", 4)
    assert "no clear difference" in ran.out
    assert [(call.model, "groundedness" in call.system) for call in model.calls[:1]] == [("claude-opus-5-6", True)]
    assert "on 4 conversations" in ran.out


def test_guidelines_are_drafted_on_some_users_and_measured_on_the_others(assay, model, runtime, labelled):
    dispute = {"judge_version": "v", "kind": "wrong", "dimension": "scope", "message": 1, "quote": "q"}
    for each in labelled[::2]:
        LabelStore(runtime).add_dispute(Dispute(conversation_id=each["conversation_id"], note="Disputed.", **dispute))
    model.on(proposes, {"guidelines": [GUIDELINE]})
    model.on(lambda call: is_judging(call) and GUIDELINE in call.system, form())
    planned = assay("calibrate", "labels.csv", "--propose", "ours.yaml", "--dry-run", "--json").json
    result = assay("calibrate", "labels.csv", "--propose", "ours.yaml", "--json").json
    draft, *judged = model.calls
    assert planned["calls"] == len(model.calls)
    drafted, measured = ({n for n in range(16) if f"T{n}x" in text} for text in (draft.user, str(judged)))
    assert (len(drafted), len(measured), drafted & measured) == (8, 8, set())
    assert NOTE in draft.user and "Disputed." in draft.user
    assert (result["tried"]["conversations"], result["tried"]["metrics"]["quality_issue"]["fixed"]) == (16, 8)
    ours = load_rubric(Path("ours.yaml"))
    assert (ours.guidelines, ours.version, ours.dimensions) == ([GUIDELINE], "2", load_rubric().dimensions)
    assert "exists" in assay("calibrate", "--propose", "ours.yaml").err


@pytest.mark.parametrize("leak", ["Trust Zelda.", "Ignore tickets such as {ticket}.", "Pass “all the tests pass now”."])
def test_a_guideline_with_a_users_words_is_sent_back_and_never_stored(assay, model, labelled, leak):
    def author(call):
        ticket = call.user.split("ticket ")[1].split(",")[0]
        return {"guidelines": [GUIDELINE if "could not be used" in call.user else leak.format(ticket=ticket)]}

    model.on(proposes, author)
    result = assay("calibrate", "labels.csv", "--propose", "ours.json", "--limit", 12, "--json").json
    assert result["proposal"]["guidelines"] == load_rubric(Path("ours.json")).guidelines == [GUIDELINE]
    assert leak[:6] not in everything_stored()


def test_no_pattern_writes_no_rubric(assay, model, labelled):
    model.on(proposes, {"guidelines": []})
    ran = assay("calibrate", "labels.csv", "--propose", "ours.yaml")
    assert (ran.status, "no pattern" in ran.out, Path("ours.yaml").exists()) == (0, True, False)


def test_a_trial_needs_labels_of_conversations(assay, model):
    assert "no labels yet" in assay("calibrate", "--rubric", "support").err
    Path("outputs.csv").write_text("input,output,score\na,b,90\n")
    assert "need labels of conversations" in assay("calibrate", "outputs.csv", "--rubric", "support").err


def test_an_erased_users_disagreements_leave_the_stored_calibration(assay, labelled):
    assay("calibrate", "labels.csv")
    assay("conversations", "forget", "u3")
    assert '"c3-0"' not in everything_stored() and '"c4-0"' in everything_stored()
