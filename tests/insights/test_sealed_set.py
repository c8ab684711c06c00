import pytest

from assay.errors import InputError
from assay.evaluation.cases import Case
from assay.insights.improvement.sealed import CaseMemory
from tests.support.improvement import ItemsInMemory, World


def test_false_gains_are_rare_however_often_it_runs_and_a_real_one_is_found():
    assert sum(World(seed, 0, 1).claims_within(5) for seed in range(20)) <= 1
    assert sum(World(seed, 0.2, 0.3).claims_within(1) for seed in range(20)) >= 16


def test_a_group_and_a_repeated_question_stay_on_one_side_in_any_order():
    cases = [
        Case(input={"q": f"question {n // 2}"}, group=f"g{(n + 1) // 2}" if n % 6 in (1, 2) else "") for n in range(180)
    ]
    sides = []
    for order in (cases, cases[::-1]):
        split = CaseMemory(ItemsInMemory(), order, []).split("study")
        searched, sealed = (
            {x for at in side for x in (order[at].input["q"], order[at].group) if x}
            for side in (split.search, split.sealed)
        )
        assert searched.isdisjoint(sealed) and len(split.search) + len(split.sealed) == 180
        sides.append(sealed)
    assert sides[0] == sides[1]


def test_of_two_runs_at_once_only_one_opens_the_sealed_set():
    memory = CaseMemory(ItemsInMemory(), World(0, 0, 0).cases, [])
    first, second = memory.split("first"), memory.split("second")
    memory.note_search(first)
    assert memory.open(first, "first") == memory.open(memory.split("first"), "first") == 1
    with pytest.raises(InputError, match="another run used"):
        memory.open(second, "second")


def test_a_users_other_conversations_are_used_too():
    def said(text):
        return [Case(input={"q": f"{text} {n}"}, source="a").stored_in(f"users/u{n}/cases/{text}") for n in range(40)]

    def without_ids(cases, offset):
        return [case.model_copy(update={"source": f"{offset + n:x}"}) for n, case in enumerate(cases)]

    items = ItemsInMemory()
    memory = CaseMemory(items, without_ids(said("monday"), 0), [])
    memory.note_search(split := memory.split("first"))
    memory.open(split, "first")
    with pytest.raises(InputError, match="has used these cases"):
        CaseMemory(items, without_ids(said("friday"), 100), []).split("second")


@pytest.mark.parametrize("opening", ["Hi", "I would like to talk to somebody"])
def test_played_people_who_open_alike_are_told_apart(opening):
    def played(knows, **fields):
        return Case(user={"opening": opening, "goal": "A refund.", "knows": knows}, **fields)

    written = [played([f"The code is LT{n}."]) for n in range(40)]
    logged = [played([], source=f"{n:016x}") for n in range(40)]
    for cases in (written, logged):
        memory = CaseMemory(items := ItemsInMemory(), cases, [])
        memory.note_search(split := memory.split("first"))
        memory.open(split, "first")
        assert (len(split.search), len(split.sealed)) == (20, 20)
        with pytest.raises(InputError, match="has used these cases") as refusal:
            CaseMemory(items, cases[::-1], []).split("second")
        assert ("--since" in str(refusal.value)) == (cases is logged)
    with pytest.raises(InputError, match="1 independent case"):
        CaseMemory(ItemsInMemory(), written[:1] * 40, []).split("copies")
