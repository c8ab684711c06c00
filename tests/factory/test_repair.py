from collections import Counter

from tests.support.factory import CASES, asks, graded, kinds, spec
from tests.support.improvement import edits, is_proposal


def echo_version(model):
    """Outputs name the template that made them, so that the judge can tell the rounds apart."""
    model.on(asks("execute"), lambda call: {"summary": call.user.partition("\n")[0], "priority": "low"})


def good_from(model, mark):
    echo_version(model)
    model.on(asks("judge"), lambda call: graded(85 if mark in call.user else 60))


def test_a_failed_recipe_is_rewritten_from_its_critiques_and_tested_on_old_and_fresh_cases(factory, model):
    good_from(model, "Rewrite 1")
    item = factory().item
    assert (item["status"], item["repairs"], item["cases"]) == ("promoted", 1, 8)
    rewrite = [call for call in model.calls if asks("generate")(call)][1]
    assert "The completeness is worth 60." in rewrite.user
    assert (factory().item["status"], model.calls) == ("promoted", [])
    assert factory(stage="promote").item["repairs"] == 1


def test_two_repairs_at_most_then_review_with_the_evidence(factory, model, assay):
    good_from(model, "never")
    item = factory().item
    assert (item["status"], item["repairs"], Counter(kinds(model))["generate"]) == ("review", 2, 3)
    shown = assay("review", "show", "support/triage").out
    assert "overall 69 is under 75" in shown and "The format is worth 60." in shown and "Rewrite 2" in shown
    assert (factory().item["status"], model.calls) == ("review", [])


def test_old_cases_cannot_carry_a_rewrite_that_fails_the_fresh_ones(factory, model):
    echo_version(model)
    old = [case["input"]["ticket"] for case in CASES]

    def judge(call):
        return graded(60 if "Rewrite" not in call.user else 100 if any(text in call.user for text in old) else 62)

    model.on(asks("judge"), judge)
    item = factory(spec(cases=CASES), options=["--repairs", "1"]).item
    assert item["overall"] > 75
    assert (item["status"], item["reasons"]) == ("review", ["overall on the fresh cases, 70.4, is under 75"])


def test_a_rewrite_that_copies_a_test_input_is_refused(factory, model):
    good_from(model, "never")
    model.on(is_proposal, edits(("add", "", "If i WAS charged twice, say high.")))
    item = factory(spec(cases=CASES)).item
    assert (item["status"], item["repairs"]) == ("review", 0)
    assert "copies text from the input of case 1" in item["reasons"][-1]
    assert (factory(spec(cases=CASES)).item["status"], model.calls) == ("review", [])


def test_a_rewrite_may_not_learn_an_expected_answer_by_heart(factory, model):
    model.on(
        lambda call: "result" in call.fields, {"critique": "It should say: refund the second charge.", "result": "fail"}
    )
    model.on(is_proposal, edits(("add", "", "Say: refund the second charge.")))
    item = factory(spec(cases=[{**CASES[0], "expected": "Refund the second charge"}, *CASES[1:]])).item
    assert (item["status"], "copies text from the expected answer of case 1" in item["reasons"][-1]) == ("review", True)


def test_a_teams_own_template_gets_a_suggestion_and_stays_as_it_is(factory, model, assay):
    good_from(model, "Rewrite 1")
    assert factory(spec(template="Mine: {{ticket}}", cases=CASES)).item["status"] == "review"
    review = assay("review", "show", "support/triage", "--json").json
    assert [trial["body"]["template"] for trial in review["trials"]] == ["Mine: {{ticket}}"]
    assert "Rewrite 1" in review["suggestion"]["template"]
