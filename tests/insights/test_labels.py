import csv
from pathlib import Path

import pytest
from statsmodels.stats.inter_rater import fleiss_kappa

from assay.errors import InputError
from assay.experiments.judge_errors import load_judge_errors
from assay.insights.calibration import labels as stored
from assay.insights.calibration.agreement import between_reviewers
from assay.insights.calibration.files import read_labels
from assay.insights.calibration.label_store import Label, LabelStore
from assay.insights.calibration.sample import Sample
from assay.insights.selection import Selection
from assay.records import digest
from assay.services import labels
from assay.services.conversations import forget_user
from assay.services.people import local_owner
from assay.storage.users import conversation_key
from tests.support.experiments import JUDGE
from tests.support.report import store_traffic
from tests.warehouse.verdicts import store
from tests.warehouse.verdicts import verdict as made_up

CLAIM = "All the tests pass now."


def read(text):
    Path("labels.csv").write_text(text)
    return read_labels(Path("labels.csv"), [])


def handed(runtime, by):
    return labels.hand_out(runtime.acting_as(local_owner(by)), labels.show_queue(runtime))


def label(runtime, name, by, **answers):
    queue = labels.show_queue(runtime).queue
    return labels.give_label(runtime.acting_as(local_owner(by)), queue.sample, conversation_key(name), answers)


def test_a_file_keeps_each_reviewer_and_note_and_the_majority_counts(runtime):
    store_traffic(runtime, 2)
    rows = "made-up-0,1,Ann,'=rude\nmade-up-0,0,Bo,\nmade-up-0,0,Cy,\nmade-up-1,1,Ann,\nmade-up-1,0,Bo,fine\n"
    found = stored.get_labels(
        runtime, stored.put_labels(runtime, read(f"Conversation ID,dissatisfied,Reviewer,Notes\n{rows}"))
    )
    assert found.rows == {"made-up-0": {"dissatisfied": False}, "made-up-1": {"dissatisfied": True}}
    assert [(each.reviewer, each.note) for each in found.given if each.note] == [("Ann", "=rude"), ("Bo", "fine")]


def test_a_corrected_file_is_measured_alone(runtime):
    store_traffic(runtime, 2)
    stored.put_labels(runtime, read("conversation_id,dissatisfied\nmade-up-0,1\nmade-up-1,1\n"))
    again = stored.put_labels(runtime, read("conversation_id,dissatisfied\nmade-up-0,0\n"))
    assert stored.get_labels(runtime, again).rows == {"made-up-0": {"dissatisfied": False}}


def test_agreement_between_people_is_fleiss_kappa():
    table = [(3, 0), (2, 1), (0, 3), (0, 3), (1, 2), (3, 0)]
    given = [
        Label(conversation_id=str(row), reviewer=str(who), answers={"dissatisfied": who < yes})
        for row, (yes, _) in enumerate(table)
        for who in range(3)
    ]
    found = between_reviewers([*given, Label(conversation_id="alone", answers={"dissatisfied": True})])["dissatisfied"]
    assert (found.conversations, found.unanimous, found.kappa) == (6, 4, pytest.approx(fleiss_kappa(table)))


def test_the_queue_counts_down_and_gives_every_fifth_a_second_opinion(runtime):
    store_traffic(runtime, 12)
    labels.draw_queue(runtime, Selection())
    first = handed(runtime, "Ann")
    label(runtime, first, "Ann", dissatisfied=True)
    seen = []
    for _ in range(5):
        seen.append(handed(runtime, "Bo"))
        label(runtime, seen[-1], "Bo", dissatisfied=False)
    state = labels.show_queue(runtime)
    assert (seen.index(first), state.labelled, state.needed) == (4, 5, 6)
    assert state.between_people["dissatisfied"].unanimous == 0
    with pytest.raises(InputError, match="has labelled this"):
        label(runtime, first, "ann", dissatisfied=False)
    with pytest.raises(InputError, match="somebody has drawn"):
        labels.draw_queue(runtime, Selection())


def test_a_sample_begun_in_a_file_goes_on_in_the_app(assay, runtime):
    store_traffic(runtime, 7)
    assay("calibrate", "--export", "sample.csv")
    with Path("sample.csv").open(encoding="utf-8-sig", newline="") as file:
        row = next(csv.DictReader(file))
    assert {"reviewer", "note"} <= row.keys()
    text = f"conversation_id,dissatisfied,reviewer,sample\n{row['conversation_id']},1,Ann,{row['sample']}\n"
    stored.put_labels(runtime, read(text))
    label(runtime, handed(runtime, "Ann"), "Ann", dissatisfied=False)
    assert len(stored.get_labels(runtime, stored.last_labels(runtime)).rows) == 2


def test_a_samples_strata_shrink_to_the_prompt_that_is_measured(runtime):
    made = [made_up(f"c{n}", prompt_version="faq@1" if n < 3 else None, found=["scope"] * (n % 2)) for n in range(8)]
    store(runtime, made)
    strata = {each.conversation_id: "flagged" if each.findings else "clean" for each in made}
    sample = Sample(
        sizes={"flagged": 40, "clean": 400, "unlabelled": 7},
        drawn={conversation_key(name): each for name, each in strata.items()},
    )
    given = stored.Labels([Label(conversation_id=name, answers={"scope": True}) for name in strata], sample)
    scope = Selection(prompt_id="faq").scope(runtime)
    assert given.beside(runtime, scope).sample.sizes == {"flagged": 10, "clean": 200, "unlabelled": 7}


def test_a_dispute_changes_no_verdict_and_no_measure(runtime):
    store_traffic(runtime, 16)
    labels.draw_queue(runtime, Selection())
    verdicts = labels.show_queue(runtime).verdicts
    for name, verdict in verdicts.items():
        label(runtime, name, "Ann", quality_issue=verdict.quality_issue)
    flagged = next(each for each in verdicts.values() if each.quality_issue)
    key, finding = conversation_key(flagged.conversation_id), flagged.findings[0]
    labels.dispute_finding(runtime.acting_as(local_owner("Bo")), JUDGE, key, digest(finding), note="It had passed.")
    missed = labels.add_missed_finding(
        runtime.acting_as(local_owner("Bo")), JUDGE, key, "scope", 5, "All the\ntests pass now.", note="No."
    )
    assert (missed.quote, [each.kind for each in LabelStore(runtime).disputes()]) == (CLAIM, ["wrong", "missed"])
    scope = Selection().scope(runtime)
    given = stored.get_labels(runtime, stored.last_labels(runtime)).beside(runtime, scope)
    assert stored.against_labels(runtime, given, scope.judge, "run").disagreements == []
    assert not any(each.false_positive for each in load_judge_errors(runtime.items, JUDGE)["quality_issue"].strata)
    assert labels.show_queue(runtime).verdicts == verdicts


@pytest.mark.parametrize(
    ("dimension", "message", "quote", "note", "cause"),
    [
        ("scope", 0, CLAIM, "Why.", "not in message 0"),
        ("scope", 99, CLAIM, "Why.", "not in message 99"),
        ("dissatisfaction", 5, CLAIM, "Why.", "the user's own words"),
        ("nonsense", 5, CLAIM, "Why.", "what kind"),
        ("scope", 5, " ", "Why.", "select the words"),
        ("scope", 5, CLAIM, " ", "say why"),
    ],
)
def test_a_missed_finding_needs_checked_evidence(runtime, dimension, message, quote, note, cause):
    store_traffic(runtime, 1)
    with pytest.raises(InputError, match=cause):
        labels.add_missed_finding(runtime, JUDGE, conversation_key("made-up-0"), dimension, message, quote, note=note)


def test_forget_erases_labels_and_notes_and_refuses_later_ones(runtime):
    store_traffic(runtime, 5)
    text = "conversation_id,dissatisfied,note\nmade-up-0,1,hers\nmade-up-4,0,his\n"
    name = stored.put_labels(runtime, read(text))
    labels.add_missed_finding(runtime, JUDGE, conversation_key("made-up-0"), "scope", 5, CLAIM, note="hers")
    forget_user(runtime, digest(0))
    stored.put_labels(runtime, read(text.replace("hers", "hers again")))
    store = LabelStore(runtime)
    assert ({each.conversation_id for each in store.every_label()}, store.disputes()) == ({"made-up-4"}, [])
    assert stored.get_labels(runtime, name).rows == {"made-up-4": {"dissatisfied": False}}
    assert not any(b"made-up-0" in runtime.blobs.get(key) for key in runtime.blobs.keys("insights/inputs"))
