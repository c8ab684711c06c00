from pathlib import Path

import pytest
import yaml

from assay import InputError
from assay.core.changes import PromptChange, apply_changes
from assay.experiments.design.variants import define, read_design
from tests.support.experiments import FILE
from tests.support.factory import play_factory, spec, write_catalog

PROMPT = "You help.\n- Plan first. Then act.\n- Use the latest test\n  runner.\n1. Be brief.\n"
BOTH = "combined: [{name: both, candidates: [verify, act]}]\n"


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"add": "New."}, PROMPT + "New.\n"),
        ({"add": "New.", "after": "Plan first."}, PROMPT.replace("act.\n", "act.\nNew.\n")),
        ({"reword": "test runner", "to": r"tool \1"}, PROMPT.replace("test\n  runner", r"tool \1")),
        ({"reword": "test", "to": "task"}, PROMPT.replace(" test", " task")),
        ({"remove": "Plan first."}, PROMPT.replace("Plan first. ", "")),
        ({"remove": "Then act."}, PROMPT.replace(" Then act.", "")),
        ({"remove": "Be brief."}, PROMPT.replace("1. Be brief.\n", "")),
    ],
)
def test_a_change_touches_only_its_instruction(change, expected):
    assert apply_changes(PROMPT, [PromptChange(**change)]) == expected
    assert apply_changes(PROMPT.replace("\n", "\r\n"), [PromptChange(**change)]).replace("\r\n", "\n") == expected


@pytest.mark.parametrize(("quote", "message"), [("Be kind.", "is not in the prompt"), ("-", "2 times")])
def test_a_quote_must_occur_exactly_once(quote, message):
    with pytest.raises(InputError, match=message):
        apply_changes(PROMPT, [PromptChange(remove=quote)])


def create(assay, text, *options):
    Path("winter.yaml").write_text(text)
    return assay("experiment", "create", "winter.yaml", *options)


def test_the_spelling_of_a_key_does_not_matter(assay):
    typed = FILE
    for key, spelt in {
        "effect_of_interest": "Effect of interest",
        "tolerable_harm": "tolerable-harm",
        "intended_behaviour": "intendedBehavior",
        "candidates": "CANDIDATES",
        "add": "Add",
    }.items():
        typed = typed.replace(f"{key}:", f"{spelt}:")
    assert create(assay, typed, "--json").json == create(assay, FILE, "--json").json


def test_a_combined_cohort_gets_the_changes_of_all_its_parts(assay):
    assert create(assay, FILE + BOTH, "--json").json["variants"][-1] == {
        "name": "both",
        "prompt": "You are a coding agent.\n- Be brief.\n- Run the tests.\n",
        "model": "small",
        "settings": {"effort": "high"},
    }


def test_a_candidate_can_be_a_registry_version_with_changes(assay, model):
    play_factory(model)
    promoted = spec()
    assert assay("factory", "run", write_catalog(promoted)).status == 0
    text = FILE.replace("name: verify", f"name: verify\n    registry: {{id: {promoted['id']}, version: 1}}")
    prompt = create(assay, text, "--json").json["variants"][1]["prompt"]
    assert "{{" in prompt
    assert prompt.rstrip().endswith("\n- Run the tests.")
    assert "has no version 2" in create(assay, text.replace("version: 1", "version: 2")).err


def test_the_plan_grows_as_the_question_gets_harder(assay):
    def plan(text):
        return create(assay, text, "--json").json["plan"]

    base = plan(FILE)
    assert base["enrol"] > 3 * base["users"] / 0.9
    for harder in (FILE.replace("60%", "30%"), FILE.replace("20 points", "2 points"), FILE + BOTH):
        assert plan(harder)["users"] > base["users"]
    assert plan(FILE + "coverage: 10%")["traffic"] == 10 * base["enrol"]


BAD = [
    (FILE.replace("60%", "0.6"), "effect_of_interest: give a size above 0 with its unit"),
    (FILE.replace("60%", "40 points"), "too low to drop by 40 points"),
    (FILE.replace("60%", "0.0001%"), "would need over"),
    (FILE.replace("name: act", "name: Control"), "two cohorts are named control"),
    (FILE.replace("category: behaviour", "category: speed"), "candidates[1].category"),
    (FILE.replace("remove: Explain", "remove: Describe"), "act: 'Describe your plan.' is not in the prompt"),
    (FILE.replace("remove:", "reword:"), "`reword` with `to`"),
    (FILE.replace("model: small", "weight: 0.5"), "give every cohort one"),
    (FILE.replace("model: small", "prompt_file: p.md"), "only one of"),
    (FILE + BOTH.replace("act]", "acts]"), "did you mean act?"),
    (FILE.replace("name: verify", "name: verify\n    settings: {effort: max}") + BOTH, "disagree on effort"),
    (FILE + "coverage: 50", "write 50% if you mean percent"),
    ("", "should hold one experiment"),
]


@pytest.mark.parametrize(("text", "message"), BAD, ids=[message for _, message in BAD])
def test_a_faulty_file_is_explained(assay, text, message):
    ran = create(assay, text)
    assert ran.status == 2
    assert "winter.yaml" in ran.err
    assert message in ran.err


def test_american_spelling_and_letter_case_are_understood(assay):
    typed = FILE.replace("category: behaviour", "category: Behavior").replace("behaviour", "behavior")
    assert create(assay, typed.replace("20 points", "20pp"), "--json").json == create(assay, FILE, "--json").json


def test_the_worked_example_has_27_candidates_and_a_combined_cohort():
    folder = Path(__file__).parents[2] / "examples/screening"
    definition = define(read_design(folder / "screen.yaml"), folder, str)
    assert (len(definition.design.candidates), len(definition.design.combined)) == (27, 1)
    assert len({each.model_dump_json(exclude={"name"}) for each in definition.variants}) == 29


def test_one_conversation_a_user_is_singular(assay):
    design = yaml.safe_load(FILE) | {"traffic": {"conversations_per_user": 1}}
    assert "assumes 1 conversation a user" in create(assay, yaml.safe_dump(design)).out
