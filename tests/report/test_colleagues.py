"""Two people on one store: nobody's label, dispute or test is lost, mistaken for another, or served unawares."""

import re
from datetime import timedelta

import pytest

from assay.conversations.judging.models import Finding
from assay.conversations.judging.verdicts import VerdictStore
from assay.errors import InputError
from assay.insights.calibration import sample as queue
from assay.insights.calibration.label_store import LabelStore
from assay.insights.revalidation.cases import kept_test
from assay.insights.selection import Selection
from assay.records import digest
from assay.registry.store import Registry
from assay.report.addresses import experiment_page, item_page
from assay.report.wording import abridged, sentence
from assay.services import experiments, labels
from assay.services.people import local_owner
from assay.storage.users import conversation_key
from tests.support import factory, insights
from tests.support.experiments import FILE, JUDGE, started
from tests.support.pages import Visitor
from tests.support.report import store_traffic

TRANSCRIPT = f"transcript.html?c={conversation_key('made-up-0')}"
WINTER = experiment_page("winter")
NO = {"dissatisfied": "no", "quality_issue": "no"}
SWAPPED, CLAIM = (
    Finding(dimension="verification", message=5, quote=quote, summary=summary)
    for quote, summary in (("were swapped", "It guessed."), ("All the tests pass now.", "It ran none."))
)


@pytest.fixture
def ann(server):
    return Visitor(server, "Ann", "reviewer")


@pytest.fixture
def bo(server):
    return Visitor(server, "Bo", "reviewer")


@pytest.fixture
def two_findings(runtime):
    store_traffic(runtime, 1)
    store = VerdictStore(runtime.items)
    store.put(store.get(JUDGE, "made-up-0").model_copy(update={"findings": [SWAPPED, CLAIM], "minor": []}), revision=2)


@pytest.mark.usefixtures("two_findings")
def test_a_dispute_is_of_one_finding_and_only_its_author_withdraws_it_unasked(runtime, ann, bo):
    page = ann.get(TRANSCRIPT).submit("dispute", digest(CLAIM), note="It did run them.")
    assert (page.words.count("Disputed."), "It ran none. Disputed. It did run them." in page.words) == (1, True)
    page.submit("dispute", digest(SWAPPED), note="It had read the file.")
    assert [each.quote for each in LabelStore(runtime).disputes()] == [CLAIM.quote, SWAPPED.quote]
    others = bo.get(TRANSCRIPT)
    assert "Ann wrote this" in others.words
    assert (others.submit("withdraw", of_another="").status, len(LabelStore(runtime).disputes())) == (409, 2)
    assert (others.submit("withdraw").status, len(LabelStore(runtime).disputes())) == (200, 1)


@pytest.mark.usefixtures("two_findings")
def test_a_kept_test_says_what_it_checks_and_goes_with_its_finding(runtime, ann):
    def keep_first_offered(page):
        return page.submit("keep", finding=re.search('name="finding"><option value="(.*?)"', page.html)[1])

    page = ann.get(TRANSCRIPT).submit("dispute", digest(SWAPPED), note="It had read the file.")
    page = keep_first_offered(page.submit("missed", quote="Done.", message="5", dimension="scope", note="Too curt."))
    assert "Each replay must avoid this fault. Scope. Too curt. Kept by Ann" in page.words
    [mine] = [each.id for each in LabelStore(runtime).disputes() if each.kind == "missed"]
    page = page.submit("withdraw", mine)
    assert kept_test(runtime, "made-up-0") is None
    page = page.submit("keep")
    assert kept_test(runtime, "made-up-0").case.recorded.quote == CLAIM.quote
    page = keep_first_offered(page.submit("remove_test"))
    assert "Kept as a test" in page.words
    assert "Kept as a test" not in page.submit("dispute", digest(CLAIM), note="It did run them.").words


def test_two_labellers_at_once_overlap_on_one_in_five(runtime, ann, bo):
    store_traffic(runtime, 40)
    pages = [ann.get("label.html").submit("draw"), bo.get("label.html")]
    assert ann.get("label.html").form("label")["subject"] == pages[0].form("label")["subject"]
    for _ in range(10):
        pages = [
            page.submit("label", **dict.fromkeys(NO, "unsure")).submit("note", note="Later thought.") for page in pages
        ]
    given = LabelStore(runtime).labels()
    assert ({each.reviewer for each in given}, {each.note for each in given}) == ({"Ann", "Bo"}, {"Later thought."})
    assert (len(given), len({each.conversation_id for each in given})) == (20, 16)


def test_an_owner_who_has_labelled_everything_can_measure_the_judge(runtime, server):
    store_traffic(runtime, 1)
    done = Visitor(server, "Cy").get("label.html").submit("draw").submit("label", **NO).submit("note")
    assert "You have labelled every conversation" in done.words
    assert "Measure the judge Estimate" in done.submit("calibrate").words


@pytest.mark.parametrize(
    ("typed", "cause"),
    [({"message": "five"}, "Message should be a valid integer"), ({"message": " "}, "has no message")],
)
def test_a_field_that_cannot_be_read_is_named(runtime, ann, typed, cause):
    store_traffic(runtime, 1)
    refused = ann.get(TRANSCRIPT).submit("missed", **typed)
    assert (refused.status, cause in refused.words) == (409, True)


def test_a_conversation_that_is_left_open_is_free_again_later(runtime, monkeypatch):
    store_traffic(runtime, 1)
    labels.draw_queue(runtime, Selection())
    state = labels.show_queue(runtime)
    with monkeypatch.context() as patch:
        patch.setattr(queue, "HELD_FOR", timedelta(minutes=-1))
        assert labels.hand_out(runtime.acting_as(local_owner("Ann")), state) == "made-up-0"
    assert [labels.hand_out(runtime.acting_as(local_owner(name)), state) for name in ("Bo", "Cy")] == [
        "made-up-0",
        None,
    ]


def test_a_label_is_set_aside_when_its_conversation_grows(assay, model, runtime, ann, bo):
    insights.play_judge(model)
    [said] = insights.traffic(1)
    insights.land(assay, [said])
    ann.get("label.html").submit("draw").submit("label", **NO)
    opened = bo.get("label.html")
    assert labels.show_queue(runtime).agreement["dissatisfied"].n == 1
    more = [{"role": "assistant", "content": "Anything else?"}, {"role": "user", "content": "A person, please."}]
    insights.land(assay, [said | {"messages": [*said["messages"], *more]}])
    assert (labels.show_queue(runtime).agreement, ann.get("label.html").form("label")) == ({}, None)
    refused = opened.submit("label", **NO)
    assert "The conversation has changed" in refused.words
    assert refused.submit("label", **NO).status == 200
    assert "Set aside: 1 label" in assay("calibrate", "--json").json["notes"][-1]


def test_a_new_sample_hands_nobody_a_conversation_whose_verdict_they_saw(runtime, monkeypatch):
    monkeypatch.setattr(labels, "QUEUE_SIZE", 6)
    store_traffic(runtime, 7)
    sample, seen = labels.draw_queue(runtime, Selection()).sample, set()
    while name := labels.hand_out(runtime.acting_as(local_owner("Ann")), labels.show_queue(runtime)):
        seen.add(
            labels.give_label(runtime.acting_as(local_owner("Ann")), sample, conversation_key(name), {}).conversation_id
        )
    sample = labels.draw_queue(runtime, Selection(), replacing=sample).sample
    state = labels.show_queue(runtime)
    assert (len(seen), set(state.left_for("Ann"))) == (6, {f"made-up-{number}" for number in range(7)} - seen)
    with pytest.raises(InputError, match="has seen its verdict"):
        labels.give_label(
            runtime.acting_as(local_owner("Ann")), sample, conversation_key(min(seen & state.verdicts.keys())), {}
        )


def test_pausing_and_resuming_tell_the_true_state_and_warn_of_a_rejected_part(assay, runtime, visitor):
    started(runtime, FILE + "combined: [{name: both, candidates: [verify, act]}]", 5, verify={}, act={}, both={})
    page = visitor.get(WINTER).submit("pause", "verify")
    assert "Also paused, since it is a part of them: both." in page.words
    page = page.submit("pause", "").submit("start", "verify")
    assert ("verify will be served once the experiment is resumed" in page.words, "is being served" in page.words) == (
        True,
        False,
    )
    page = page.submit("start", "")
    assert "winter is being served. Still paused: both." in page.words
    refused = page.submit("decide", "act", decision="reject")
    assert ("give a reason" in refused.words, "--reason" in refused.words) == (True, False)
    page = page.submit("decide", "act", decision="reject", reason="Too bold.")
    assert re.search("Too bold. The recommendation then: keep collecting. .*users", page.words)
    assert "both would serve the change of act, which was rejected." in page.words
    ran = assay("experiment", "start", "winter", "--candidate", "both")
    assert (ran.status, "which was rejected" in ran.err) == (2, True)
    assert "both is being served." in page.submit("start", "both").words
    assert experiments.show_experiment(runtime, "winter").experiment.paused_cohorts == ["act"]


def test_a_workflow_with_a_rolled_back_recipe_is_approved_only_after_a_warning(assay, copied, runtime, visitor):
    earlier = visitor.get(item_page("support/flow"))
    triage = visitor.get(item_page("support/triage")).submit("rollback", reason="It rambles.")
    ran = assay("review", "approve", "support/flow", "--reason", "Fine.")
    assert (ran.status, "version 2 of support/triage, since rolled back" in ran.err) == (2, True)
    warned = earlier.submit("approve", reason="Fine.")
    assert (warned.status, "since rolled back" in warned.words, Registry(runtime).find("support/flow")) == (
        409,
        True,
        None,
    )
    approved = warned.submit("approve", reason="I know.").words
    assert ("It failed the gate, and was approved by" in approved, "It passed the gate" in approved) == (True, False)
    restored = triage.submit("rollback", "2", reason="It was fine.").words
    assert ("Restored by" in restored, "Restored version 2" in restored, "Rolled back to this" in restored) == (
        True,
        True,
        False,
    )


def test_an_approved_draft_with_an_older_versions_prompt_is_said_to_have_failed(assay, model, visitor):
    factory.play_factory(model)
    for verb, cases in (("Sort", []), ("Triage", []), ("Sort", [{"input": {"ticket": "A hard one."}}])):
        model.on(factory.asks("execute", about="A hard one."), "Just prose.")
        spec = factory.spec(template=verb + " this: {{ticket}} {{plan}}", cases=[*factory.CASES, *cases])
        assay("factory", "run", factory.write_catalog(spec), "--repairs", 0)
    page = visitor.get(item_page("support/triage")).submit("approve", reason="Good enough.").words
    assert re.search("Live: version 1 It failed the gate, and was approved by .*: Good enough. .*not JSON", page)
    assert "It passed the gate" not in page


def test_ids_keep_their_letters_and_long_names_their_ends():
    said = ["support/faq has none", "new.yaml: is empty", "made-up-7 is gone", "the disk is full", "non-empty, please"]
    assert [sentence(each)[0] for each in said] == ["s", "n", "m", "T", "N"]
    assert abridged("keep-answers-short-and-polite-v2", 12) == "keep-a…te-v2"
