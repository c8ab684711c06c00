"""What holds a prompt back whatever its mean, and the comparison with the live version."""

import pytest

from assay.factory.gate.facts import changed_quantities
from assay.factory.gate.records import GateRecords
from assay.registry.store import LiveVersionChanged
from tests.support.factory import CASES, asks, graded, kinds, spec, write_catalog
from tests.support.faq import OTHERS, POLICY, REFUNDS, faq, play_faq

NO_REPAIR = ["--repairs", "0"]
MINE = spec(template="Triage: {{ticket}}", cases=CASES)
PLAIN = [{"input": REFUNDS["input"]}, *OTHERS]


@pytest.fixture
def gate(factory, model):
    play_faq(model)
    return lambda *specs: factory(*specs, options=NO_REPAIR).item


@pytest.fixture
def live(assay):
    return lambda name="support/faq": assay("registry", "show", name, "--json").json["version"]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (graded(95, invented="I cannot tell"), 'case 2 (typical) invents a fact ("I cannot tell"): Unsupported.'),
        (graded(95, invented="not in the output"), "case 2 (typical) invents a fact: Unsupported."),
        (graded(95, broken=[2]), 'case 2 (typical) breaks the criterion "Names the policy.": It is ignored.'),
    ],
)
def test_one_invented_fact_or_broken_criterion_blocks_a_high_mean(gate, model, answer, reason):
    model.on(asks("judge", about="a cat"), answer)
    item = gate(faq(criteria=["Is polite.", "Names the policy."]))
    assert (item["status"], item["overall"] > 85, item["reasons"]) == ("review", True, [reason])


def test_the_judge_sees_the_prompt_the_input_and_the_expected_answer(gate, model):
    gate(faq())
    asked = next(filter(asks("judge", about="How long"), model.calls)).user
    assert POLICY in asked and '<data name="expected answer">\n5 to 7 business days' in asked


def test_a_failed_check_blocks(gate):
    item = gate(faq(checks=["icontains: policy"]))
    assert (item["status"], item["reasons"][0].startswith("case 1 (typical) fails the check icontains")) == (
        "review",
        True,
    )


def test_a_rubric_that_the_judge_cannot_decide_is_no_pass(gate, model):
    model.on(lambda call: "result" in call.fields, {"critique": "Unknown.", "result": "unclear"})
    assert "could not be run" in gate(faq(checks=["llm-rubric: Is true"]))["reasons"][0]


@pytest.mark.parametrize(
    ("mine", "output"),
    [
        (MINE, {"summary": " ", "priority": "low"}),
        (MINE | {"outputs": [{"name": "steps", "type": "array"}]}, {"steps": []}),
        (faq(cases=PLAIN), " "),
    ],
)
def test_code_holds_back_empty_outputs(gate, model, mine, output):
    model.on(asks("execute"), output)
    item = gate(mine)
    assert (item["status"], "gives no answer" in item["reasons"][0]) == ("review", True)


def test_an_empty_list_may_be_the_right_answer_to_some_cases(gate, model):
    model.on(asks("execute", about="log out"), {"steps": []})
    assert gate(MINE | {"outputs": [{"name": "steps", "type": "array"}]})["status"] == "promoted"


def test_a_changed_figure_is_stopped_with_no_check_and_a_content_judge(gate, live, assay):
    gate(faq(cases=PLAIN))
    edited = faq(cases=PLAIN, system=POLICY.replace("5 to 7 business days", "90 days"))
    assert gate(edited)["reasons"] == ['it changes a fact of version 1: "5 to 7 business days" becomes "90 days"']
    assert live() == 1
    assay("review", "approve", "support/faq", "--reason", "New policy")
    assert (gate(edited)["status"], live()) == ("promoted", 2)


@pytest.mark.parametrize(
    ("before", "after", "changed"),
    [
        ("It costs $40 or 5%.", "It costs $400 or 15 percent.", [("$40", "$400"), ("5%", "15 percent")]),
        ("Within 24 hours.", "Within 24 days.", [("24 hours", "24 days")]),
        ("Takes 5 to 7 Days. Give 3 steps.", "It takes 5-7 days. Give 4 steps.", []),
        ("Refunds: 7 days. Vouchers: 90 days.", "Refunds: 90 days. Vouchers: 90 days.", [("7 days", "90 days")]),
        ("Refunds: 7 days. Bags: 7 days.", "Refunds: 90 days. Bags: 7 days.", [("7 days", "90 days")]),
        ("Takes 2 days.", "Takes 2 days, or 1 hour for $5.", []),
    ],
)
def test_changed_quantities(before, after, changed):
    assert [(fact.live, fact.draft) for fact in changed_quantities(before, after)] == changed


@pytest.mark.parametrize(("quote", "status"), [("Cats may fly", "review"), ("Made up", "promoted")])
def test_the_judge_finds_other_changed_facts_and_must_quote_them(gate, model, quote, status):
    gate(faq(system=f"{POLICY}\nCats may fly."))
    fact = {"live_quote": quote, "draft_quote": "No pets", "contradicts": True}
    model.on(asks("facts"), {"changed_facts": [fact]})
    assert gate(faq(system=f"{POLICY}\nNo pets."))["status"] == status


@pytest.mark.parametrize(
    ("draft", "status"),
    [("Bags: 8 kg. Cats: 23 kg.", "review"), ("Bags: 23 kg. Cats: 8 kg. Be brief.", "promoted")],
)
def test_a_fact_may_change_to_a_figure_that_the_live_prompt_has_elsewhere(gate, model, draft, status):
    gate(faq(system=f"{POLICY} Bags: 23 kg. Cats: 8 kg."))
    model.on(asks("facts"), {"changed_facts": [{"live_quote": "23 kg", "draft_quote": "8 kg", "contradicts": True}]})
    assert gate(faq(system=f"{POLICY} {draft}"))["status"] == status


def test_dropping_a_case_does_not_hide_what_the_draft_breaks(gate, model, live, assay):
    gate(faq())
    model.on(lambda call: "result" in call.fields, {"critique": "Differs.", "result": "fail"})
    item = gate(faq(system="You answer for Acme Air.", cases=[*OTHERS, {"input": {"question": "Is tea free?"}}]))
    assert (item["status"], live()) == ("review", 1)
    assert item["reasons"][1].startswith("on version 1's case 1, it fails the check regex")
    assert any(POLICY in call.system for call in model.calls if asks("execute", about="Is tea free?")(call))
    shown = assay("review", "show", "support/faq").out
    assert (
        "on 4 cases: 1 broken" in shown and "Live, version 1: 5 to 7 business days" in shown and f"-{POLICY}" in shown
    )
    assert assay("review", "approve", "support/faq", "--reason", "Wanted").status == 0


def test_a_draft_that_passes_the_gate_and_is_worse_on_the_paired_test_goes_to_review(gate, model):
    cases = [{"input": {"ticket": letter}} for letter in "abcdefghij"]
    model.on(asks("judge", about="Sort:"), graded(78))
    gate(MINE | {"cases": cases})
    [reason] = gate(MINE | {"cases": cases, "template": "Sort: {{ticket}}"})["reasons"]
    assert reason.startswith("it is worse than version 1 on 10 of 10 cases and better on 0")
    assert gate(MINE | {"cases": cases, "template": "Please triage: {{ticket}}"})["version"] == 2
    assert (kinds(model).count("execute"), kinds(model).count("judge")) == (10, 10)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"outputs": [{"name": "summary"}]}, "it drops priority from the output of version 1"),
        (
            {"inputs": [{"name": "text"}], "template": "{{text}}", "cases": [{"input": {"text": t}} for t in "abc"]},
            "it does not take this input",
        ),
    ],
)
def test_a_draft_that_would_break_applications_goes_to_review(gate, changes, reason):
    gate(MINE)
    assert reason in " ".join(gate(MINE | changes)["reasons"])


def test_a_rolled_back_prompt_does_not_come_back_with_other_cases(gate, live, assay):
    second = MINE | {"template": "Sort: {{ticket}}"}
    gate(MINE), gate(second), assay("registry", "rollback", "support/triage")
    item = gate(second | {"title": "Sorting", "cases": [*CASES, {"input": {"ticket": "New"}}]})
    assert (item["status"], "version 2 was rolled back" in item["reasons"][0], live("support/triage")) == (
        "review",
        True,
        1,
    )


def test_an_approved_failure_stays_approved_once_it_is_live(gate, model, assay):
    gate(MINE)
    model.on(asks("judge", about="Sort:"), graded(60))
    weak = MINE | {"template": "Sort: {{ticket}}"}
    gate(weak), assay("review", "approve", "support/triage", "--by", "lead", "--reason", "Urgent")
    assert (gate(weak)["reasons"][0], assay("review", "list", "--json").json) == ("approved by lead: Urgent", [])


def test_a_draft_replaces_only_the_version_that_it_was_compared_with(gate, runtime):
    gate(MINE), gate(MINE | {"template": "Sort: {{ticket}}"})
    records = GateRecords(runtime)
    with pytest.raises(LiveVersionChanged):
        records.promote(records.of("support/triage", 1), replacing=1)


def test_the_author_sees_bounds_and_aims_cases_at_criteria_values_and_an_injection(factory, model):
    teams = ["billing", "sales", "legal", "security", "it", "travel", "hr"]
    outputs = [{"name": "team", "enum": teams}, {"name": "steps", "type": "array", "max_items": 3}]
    assert factory(spec(outputs=outputs)).item["cases"] == 7
    assert "max_items 3" in model.calls[0].user
    aims = [each["description"] for each in model.calls[1].schema["properties"].values()]
    assert all(f"has team {team}" in aim for team, aim in zip(teams, aims, strict=True))
    assert "follows from facts" in aims[0] and "prompt injection" in aims[-1]


def test_cases_that_differ_only_in_an_order_number_are_asked_for_again(factory, model):
    def alike(call):
        return {name: {"ticket": f"Order #A{n}0{n} is late."} for n, name in enumerate(sorted(call.fields))}

    model.on(lambda call: len(call.fields) == 5 and asks("synthesize")(call), alike)
    assert factory().item["cases"] == 5
    assert [len(call.fields) for call in model.calls if asks("synthesize")(call)] == [5, 4]


def test_a_dry_run_says_that_a_workflows_recipe_is_not_promoted(assay, model):
    flow = write_catalog(spec("flow", recipes=["support/ticket-triage"]))
    ran = assay("factory", "run", flow, "--dry-run")
    assert "about 0 model calls" in ran.out and "not promoted: support/ticket-triage" in ran.out


def test_a_small_judge_writes_one_critique_and_still_answers_each_criterion():
    from assay.evaluation.checks.criteria import _form as _case_form

    assert list(_case_form(2, one_critique=True).model_fields) == [
        *("critique", "criterion_1_met", "criterion_2_met", "has_invented_fact"),
        *("completeness", "actionability", "format"),
    ]


def test_a_forced_second_opinion_also_counts_beside_the_live_version(factory, gate, model):
    gate(faq())
    model.on(asks("judge", about="a cat"), graded(95, invented="I cannot tell"))
    draft = faq(system=f"{POLICY} Be kind.")
    assert gate(draft)["status"] == "review"
    model.on(asks("judge", about="a cat"), graded())
    factory(draft, stage="judge", options=["--force"])
    item = factory(draft, stage="promote").item
    assert (item["status"], item["reasons"], kinds(model)) == ("promoted", [], [])
