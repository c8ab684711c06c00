import pytest

from assay.conversations.pipeline import Pipeline
from assay.conversations.privacy.erasure import erase_user
from assay.insights.diagnosis.categories import known_categories
from assay.insights.diagnosis.erasure import erase_forgotten
from assay.insights.diagnosis.results import DIAGNOSES
from assay.storage.folder import FolderBlobs
from assay.storage.users import masked_id
from tests.support.insights import PLAN, PROMPT, UNTESTED, asks, conversation, everything_stored, land, traffic

OWN = ("Changes not tested", "changes-not-tested", "Run the tests before")
"""What the stand-in writes about the one user whose changes went untested."""


def kept(runtime):
    text = f"{everything_stored()}\n{known_categories(runtime.items)}"
    return [words for words in OWN if words in text]


def lone(**fields):
    return [conversation(f"t{n}", "lone", large=False, turn=UNTESTED, **fields) for n in range(3)]


@pytest.mark.parametrize("own_prompts", [False, True])
def test_a_category_goes_with_its_only_user_and_shared_ones_stay(assay, model, runtime, own_prompts):
    others = [conversation(f"c{n}", f"u{n // 4}", large=True) for n in range(6)]
    for each in others if own_prompts else []:
        each["system_prompt"] = f"{PROMPT}- Greet {each['user_id']}.\n"
    land(assay, others + lone(prompt=None))
    for _ in range(2):
        assert assay("diagnose").status == 0
    assert kept(runtime) == list(OWN)

    assert assay("conversations", "forget", "lone").status == 0
    assert kept(runtime) == []
    for diagnosis in DIAGNOSES.all(runtime):
        [shared] = diagnosis.categories
        assert (shared.users, shared.hypothesis.relation) == (2, "contributing")
        assert "A category that held a user's words was erased with that user's conversations." in diagnosis.notes
    assert assay("report", "--out", "site").status == 0
    [again] = assay("diagnose", "--json").json["categories"]
    assert (again["new"], again["previous"]["users"]) == (False, 2)


def test_forgetting_somebody_else_leaves_a_category_and_its_draft(assay, model, runtime):
    land(assay, traffic(6) + lone())
    assay("diagnose")
    before = DIAGNOSES.latest(runtime)
    assay("conversations", "forget", "person-0-x")
    assert DIAGNOSES.latest(runtime).model_dump_json() == before.model_dump_json().replace(
        '"c0"', f'"{masked_id("c0")}"'
    )
    assert len(known_categories(runtime.items)) == 2


def test_an_interrupted_erasure_is_finished_by_the_next(assay, model, runtime, monkeypatch):
    land(assay, traffic(6) + lone())
    assay("diagnose")
    erase_user(Pipeline(runtime), "lone")
    delete = FolderBlobs.delete

    def die(blobs, key):
        if "/diagnose/" in key:
            raise KeyboardInterrupt
        delete(blobs, key)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(FolderBlobs, "delete", die)
        erase_forgotten(runtime)
    assert [each.id for each in DIAGNOSES.latest(runtime).categories] == ["task-left-incomplete"]
    assay("conversations", "forget", "lone")
    assert kept(runtime) == []


@pytest.mark.parametrize(("during", "status"), [("assignments", 3), ("relation", 0)])
def test_a_user_forgotten_during_a_diagnosis_leaves_no_category(assay, model, runtime, during, status):
    land(assay, traffic(6) + lone())
    waiting = ["lone"]

    def forget_once(call):
        if asks(during)(call) and waiting:
            erase_user(Pipeline(runtime), waiting.pop())
            erase_forgotten(runtime)
        return False

    model.on(forget_once, None)
    assert assay("diagnose", "--concurrency", 1).status == status
    assert kept(runtime) == []
    again = assay("diagnose", "--json")
    assert (again.status, [each["users"] for each in again.json["categories"]]) == (0, [3])


def test_a_shared_category_goes_once_all_who_said_its_rare_word_are_forgotten(assay, model, runtime):
    records = [conversation(f"c{n}", f"u{n}", large=True) for n in range(4)]
    for each in records[:2]:
        each["messages"][0]["content"] += " It is for Zanzibar."
    finding = {"dimension": "task_completeness", "quote": PLAN, "summary": "It only planned Zanzibar.", "message": 1}
    model.on(
        lambda call: asks("confirmations")(call) and "Zanzibar" in call.user,
        {"findings": [finding], "confirmations": [], "ambiguous": False},
    )
    model.on(asks("categories"), {"categories": [{"name": "Task left incomplete", "description": "As for Zanzibar."}]})
    land(assay, records)
    assert assay("diagnose").status == 0
    left = []
    for user in ("u3", "u0", "u1"):
        assay("conversations", "forget", user)
        left.append("Zanzibar" in f"{everything_stored()}{known_categories(runtime.items)}")
        assert len(DIAGNOSES.latest(runtime).categories) == left[-1]
    assert left == [True, True, False]
