import copy
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay.errors import InputError
from assay.factory.specs.catalog import parse_catalog
from assay.llm.errors import OutOfTime
from assay.llm.gateway import Session
from assay.report.addresses import item_page
from assay.storage.users import EXPORTED
from tests.support.factory import CASES, asks, kinds, spec, traced, write_catalog

RECIPES = [
    spec(template="Triage: {{ticket}}", cases=CASES),
    spec(
        "reply",
        inputs=[{"name": "text"}],
        outputs=[{"name": "body"}],
        template="Reply to: {{text}}",
        cases=[{"input": {"text": text}} for text in "abc"],
    ),
]
WORKFLOW = spec(
    "flow",
    kind="workflow",
    inputs=[
        {"name": "ticket"},
        {"name": "plan", "required": False},
        {"name": "questions", "type": "array", "items": "string"},
    ],
    outputs=[{"name": "message"}, {"name": "answers", "type": "array", "items": "string"}],
    recipes=["support/triage", "support/reply"],
    steps=[
        {"id": "triage", "recipe": "support/triage", "with": {"ticket": "input.ticket", "plan": "input.plan"}},
        {
            "id": "urgent",
            "recipe": "support/reply",
            "when": "steps.triage.priority == 'high'",
            "with": {"text": "steps.triage.summary"},
        },
        {"id": "calm", "recipe": "support/reply", "otherwise": "urgent", "with": {"text": "input.ticket"}},
        {
            "id": "answer",
            "recipe": "support/reply",
            "for_each": "input.questions",
            "max_items": 3,
            "with": {"text": "item"},
        },
    ],
    returns={"message": "steps.urgent.body || steps.calm.body", "answers": "steps.answer[*].body"},
    cases=[
        {"input": {"ticket": "The site is down!", "questions": ["Why?", "Until when?"]}},
        {"input": {"ticket": "A typo", "questions": []}},
        {"input": {"ticket": "A slow page", "questions": ["Is it me?"]}},
    ],
)
NO_REPAIR = ["--repairs", "0"]


def changed(step=None, **changes):
    workflow = copy.deepcopy(WORKFLOW)
    (workflow if step is None else workflow["steps"][step]).update({k.rstrip("_"): v for k, v in changes.items()})
    return workflow


def one_step_returning(path):
    step = {"id": "t", "recipe": "support/triage", "inputs": [{"name": "ticket", "value": "input.ticket"}]}
    returns = [{"name": "message", "value": path}, {"name": "answers", "value": "input.questions"}]
    return {"steps": [{**step, "when": "", "otherwise": "", "for_each": "", "max_items": 0}], "returns": returns}


def checked(workflow):
    return parse_catalog([("flow.json", json.dumps([*RECIPES, workflow]).encode())], "flow.json", lambda name: None)


@pytest.fixture
def model(model):
    model.on(
        asks("execute", about="Triage:"),
        lambda c: {"summary": c.user, "priority": "high" if "down" in c.user else "low"},
    )
    model.on(asks("execute", about="Reply to:"), lambda call: {"body": call.user})
    return model


@pytest.mark.parametrize(
    ("workflow", "message"),
    [
        (changed(1, recipe="support/nope"), "step urgent: unknown recipe support/nope"),
        (changed(recipes=["support/flow"]), "support/flow is a workflow"),
        (
            changed(0, with_={"ticket": "steps.urgent.body"}),
            "step triage: with.ticket: step urgent has not run yet: a cycle",
        ),
        (changed(0, with_={"ticket": "steps.triage.summary"}), "a cycle"),
        (changed(3, max_items=None), "step answer: for_each: an unbounded loop"),
        (changed(3, for_each="input.ticket"), "it is string, where array is needed"),
        (changed(1, with_={"text": "steps.triage.sumary"}), "unknown field sumary (did you mean summary?)"),
        (changed(1, with_={"text": "input.ticket", "tone": "'kind'"}), "step urgent: with: unknown field tone"),
        (changed(1, with_={"text": "input.questions"}), "it is array of string, where string is needed"),
        (changed(1, with_={}), "step urgent: with.text: required, and nothing fills it"),
        (changed(1, with_={"text": "input.plan"}), "may be absent or null"),
        (changed(1, with_={"text": "input.questions[0]"}), "may be absent or null"),
        (changed(3, with_={"text": "steps.urgent.body"}), "step urgent, which may not have run"),
        (changed(2, otherwise=None, when="input.plan"), "returns.message: it comes from step"),
        (changed(1, when="steps.triage.priority == 'critical'"), "unreachable"),
        (changed(1, when="`false`"), "unreachable"),
        (changed(1, when="!input.plan"), "write !(steps.name.field)"),
        (changed(2, when="steps.triage.priority == 'high'"), "step calm: unreachable"),
        (changed(1, when="length(input.questions) > '1'"), "compares integer with string"),
        (changed(1, when="steps.triage.priority = 'high'"), "not valid JMESPath"),
        (changed(1, when="__import__('os')"), "__import__() is not supported"),
        (
            changed(returns={"message": "input.ticket", "answers": "steps.answer[*].body"}),
            "step calm: its result reaches",
        ),
        (changed(2, id="urgent"), "another step has this id"),
    ],
)
def test_bad_wiring_is_refused_by_file_and_step(workflow, message):
    with pytest.raises(InputError, match=rf"(?m)^flow\.json: support/flow: .*{re.escape(message)}"):
        checked(workflow)


@pytest.mark.parametrize(
    "workflow",
    [
        changed(2, otherwise=None, when="steps.triage.priority != 'high'"),
        changed(1, when="input.plan && steps.triage.priority == 'high'", with_={"text": "input.plan"}),
        changed(1, with_={"text": "input.plan || join(', ', input.questions)"}),
        changed(
            3, for_each="input.questions[?length(@) > `3`]", with_={"text": "to_string({q: item, t: steps.triage})"}
        ),
    ],
)
def test_sound_wiring_is_accepted(workflow):
    assert len(checked(workflow)) == 3


PIECES = [
    "input",
    "steps",
    "triage",
    "questions",
    "priority",
    ".",
    "[*]",
    "[0]",
    "[]",
    "[1:]",
    "||",
    "&&",
    "!",
    "==",
    "<",
]
PIECES += [
    "'a'",
    "`1`",
    "`null`",
    "length(",
    "join(",
    "not_null(",
    ")",
    "(",
    ",",
    "*",
    "@",
    "|",
    "&",
    "{a:",
    "}",
    "[?",
    "]",
]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map("".join), st.sampled_from(["when", "for_each"]))
def test_any_expression_is_accepted_or_refused_with_a_message(expression, key):
    try:
        assert len(checked(changed(3, **{key: expression}))) == 3
    except InputError as error:
        assert str(error).startswith("flow.json: support/flow")


def test_a_workflow_follows_its_recipes_through_the_same_gate(factory, model, assay):
    item = factory(WORKFLOW, *RECIPES).item
    assert (item["kind"], item["status"], list(item["scores"])[-2:]) == (
        "workflow",
        "promoted",
        ["integrity", "coherence"],
    )
    shown = assay("registry", "show", "support/flow", "--json").json
    assert shown["trial"]["coverage"] == dict.fromkeys(
        [
            "urgent: condition true",
            "urgent: condition false",
            *(f"answer: {n}" for n in ("many items", "zero items", "one item")),
        ],
        True,
    )
    assert "when1 -->|false| step2" in shown["mermaid"] and "step2 --> step3" in shown["mermaid"]

    given = {"ticket": "All is down", "questions": ["Où?"]}
    ran = assay("registry", "run", "support/flow", "--input", json.dumps(given))
    assert ran.json == {"message": "Reply to: Triage: All is down", "answers": ["Reply to: Où?"]}
    ran = assay("registry", "run", "support/flow", "--input", json.dumps({**given, "questions": list("abcd")}))
    assert ran.status == 2 and "has 4 items, over the loop's bound of 3" in ran.err


def test_good_steps_are_rejected_for_a_broken_hand_off(factory, model, assay):
    model.on(
        asks("trace"),
        lambda c: traced(20, "urgent", "The site  is down") if 'given: {"text": "high"}' in c.user else None,
    )
    ran = factory(*RECIPES, changed(1, with_={"text": "steps.triage.priority"}), options=NO_REPAIR)
    assert [item["status"] for item in ran.items] == ["promoted", "promoted", "review"]
    assert ran.items[2]["reasons"] == [
        "case 1 (typical) loses data at the hand-off to urgent (integrity 20): A fact is lost."
    ]
    shown = assay("review", "show", "support/flow").out
    assert "first lost at the hand-off to urgent" in shown and 'lost fact "The site  is down"' in shown


@pytest.mark.parametrize(
    ("ruling", "reason"),
    [
        (traced(49), "loses data (integrity 49): All survives."),
        (traced() | {"coherence": 49}, "has parts that disagree (coherence 49): Agrees."),
    ],
)
def test_a_test_of_a_workflow_fails_the_cases_that_the_gate_does(factory, model, assay, ruling, reason):
    model.on(asks("trace", about="A typo"), ruling)
    assert factory(*RECIPES, WORKFLOW, options=NO_REPAIR).items[2]["reasons"] == [f"case 2 (typical) {reason}"]
    model.calls.clear()
    results = assay("test", write_catalog(WORKFLOW), "--json").json["results"]
    assert ([each["status"] for each in results], model.calls) == (["passed", "failed", "passed"], [])


def test_a_test_of_a_workflow_is_evidence_on_its_version(factory, assay):
    factory(*RECIPES, WORKFLOW)
    assert assay("test", write_catalog(WORKFLOW)).status == 0
    evidence = assay("registry", "show", WORKFLOW["id"], "--json").json["evidence"]
    assert {each["kind"]: each["passed"] for each in evidence} == {"gate": True, "test": True}


def test_the_steps_of_a_users_case_store_their_replies_where_erasure_finds_them(factory, assay, runtime):
    factory(*RECIPES)
    case = {"input": {"ticket": "My husband broke his hip", "questions": []}, "source": "ab12"}
    assert assay("test", write_catalog(changed(cases=[case], criteria=[]))).status == 0
    stored = [key for folder in ("replies", EXPORTED) for key in runtime.blobs.keys(folder)]
    holders = [key for key in stored if b"his hip" in runtime.blobs.get(key)]
    assert holders and all(key.startswith(EXPORTED) for key in holders)


def test_a_hand_off_that_breaks_a_schema_is_caught_in_code(factory):
    short = {**RECIPES[1], "inputs": [{"name": "text", "max_length": 12}]}
    item = factory(WORKFLOW, RECIPES[0], short, options=NO_REPAIR).item
    assert any("at the hand-off to urgent, the input breaks the schema of support/reply" in r for r in item["reasons"])


def test_a_missed_branch_gets_further_cases_and_then_blocks_by_name(factory, model):
    calm = changed(1, when="contains(steps.triage.summary, 'fire')")
    item = factory(calm, *RECIPES, options=NO_REPAIR).item
    assert (item["status"], item["reasons"]) == ("review", ["no case took the branch urgent: condition true"])
    assert (kinds(model).count("synthesize"), item["cases"]) == (2, 5)

    model.on(asks("synthesize"), {"branch_1": {"ticket": "On fire", "plan": "pro", "questions": []}})
    item = factory(calm, *RECIPES, options=[*NO_REPAIR, "--force"]).item
    assert (item["status"], item["cases"]) == ("promoted", 4)


def test_synthesis_aims_at_loops_of_zero_one_and_many(factory, model):
    factory(changed(cases=[]), *RECIPES, options=NO_REPAIR)
    asked = next(call for call in model.calls if asks("synthesize")(call)).schema["properties"]
    wishes = [case["description"] for case in asked.values()]
    assert all(any(wish in each for each in wishes) for wish in ("is True", "is False", "has 0", "has 1", "has 2"))


def test_generated_wiring_is_checked_and_the_author_told_its_faults(factory, model):
    def wire(call):
        path = "steps.t.summary" if "unknown field sumary" in call.user else "steps.t.sumary"
        return one_step_returning(path)

    model.on(asks("wire"), wire)
    assert factory(changed(steps=None, returns=None), *RECIPES).item["status"] == "promoted"
    assert kinds(model).count("wire") == 2


def test_a_broken_hand_off_is_repaired_and_the_report_shows_both_rounds(factory, model, assay):
    def wire(call):
        path = "steps.t.summary" if "earlier workflow" in call.user else "steps.t.priority"
        return one_step_returning(path)

    model.on(asks("wire"), wire)
    model.on(asks("trace", about='"message": "high"'), traced(20, "returns", "The site is down"))
    item = factory(changed(steps=None, returns=None), *RECIPES).item
    assert (item["status"], item["repairs"], item["cases"]) == ("promoted", 1, 6)
    assay("report")
    page = Path("assay-report", item_page("support/flow")).read_text()
    assert "Data is first lost at the hand-off to returns." in page and "“The site is down”" in page


def test_a_step_without_a_valid_output_fails_its_case_at_that_step(factory, model):
    model.on(asks("execute", about="Reply to: Until when?"), "Prose.")
    reasons = factory(WORKFLOW, *RECIPES, options=NO_REPAIR).item["reasons"]
    cause = "at the hand-off to answer, support/reply gave no valid output: the reply is not JSON"
    assert f"case 1 (typical) failed: {cause}" in reasons


def test_a_case_for_a_nested_branch_is_told_the_conditions_on_the_way(factory, model):
    nested = changed(3, otherwise="urgent", when="input.plan")
    nested["returns"]["answers"] += " || `[]`"
    factory(nested, *RECIPES, options=NO_REPAIR)
    asked = next(call for call in model.calls if asks("synthesize")(call)).schema["properties"]
    wish = "`input.questions` has 2 items; `input.plan` is True; `steps.triage.priority == 'high'` is False"
    assert any(wish in case["description"] for case in asked.values())


def test_a_workflow_whose_recipe_is_not_promoted_goes_to_review_naming_it(assay, model):
    ran = assay(
        "factory",
        "run",
        write_catalog(WORKFLOW, *RECIPES),
        "--only",
        "support/flow",
        "--only",
        "support/triage",
        "--json",
    )
    assert ran.json["items"][0]["reasons"] == ["it needs recipes that are not promoted: support/reply"]
    assert (ran.status, ran.json["items"][0]["status"]) == (0, "review")
    assert "never tested" in assay("review", "approve", "support/flow", "--reason", "Fine").err


def test_a_new_recipe_version_marks_its_workflows_for_retesting(factory, assay):
    def flow():
        return assay("registry", "show", "support/flow", "--json").json

    factory(WORKFLOW, *RECIPES)
    assert not flow()["needs_retest"]
    factory({**RECIPES[1], "template": "Kindly. Reply to: {{text}}"})
    assert (flow()["outdated_recipes"], flow()["trial"]["body"]["pins"]["support/reply"]["version"]) == (
        ["support/reply"],
        1,
    )
    factory(WORKFLOW)
    assert (flow()["version"], flow()["needs_retest"]) == (2, False)


def test_a_workflow_longer_than_a_lambda_continues_from_its_stored_steps(factory, model, monkeypatch):
    factory(*RECIPES)
    send = Session.reply_uncached

    def two_calls_a_lambda(session, request):
        if session.spent.calls >= 2:
            raise OutOfTime("no time", 0)
        return send(session, request)

    monkeypatch.setattr(Session, "reply_uncached", two_calls_a_lambda)
    assert factory(WORKFLOW, options=["--concurrency", "1"]).item["status"] == "promoted"
    asked = [call.user for call in model.calls]
    assert len(asked) == len(set(asked)) > 10


def test_an_estimate_leaves_out_stored_steps_unless_their_recipe_is_about_to_change(factory, model, assay):
    def estimate(*specs):
        return assay("factory", "run", write_catalog(*specs), "--dry-run", "--json").json["calls"]

    factory(*RECIPES)
    ran = assay("test", write_catalog(WORKFLOW))
    assert ran.status == 0, ran.err
    model.calls.clear()
    assert estimate(WORKFLOW, *RECIPES) == 1
    assert (factory(WORKFLOW, *RECIPES).item["status"], kinds(model)) == ("promoted", ["consistency"])
    assert assay("revalidate", "--recipes", "--dry-run", "--json").json["calls"] == 0
    edited = {**RECIPES[1], "template": "Answer: {{text}}"}
    assert estimate(WORKFLOW, edited) > estimate(edited) + len(WORKFLOW["cases"])
