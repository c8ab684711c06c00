import json
import re
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from assay.errors import InputError
from assay.factory.specs.catalog import parse_catalog, read_catalog
from assay.llm.schema import violations
from tests.support.factory import TRIAGE, spec, write_catalog

CLEAN = yaml.safe_dump({**TRIAGE, "title": "Tri des réclamations"}, allow_unicode=True, sort_keys=False)


def parsed(data, name="spec.yaml"):
    return parse_catalog([(name, data if isinstance(data, bytes) else data.encode())], name, lambda name: None)


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("department: support", "Department: Support "),
        CLEAN.replace("type: string", "type: Text").replace("required: false", "required: No"),
        f"# Our spec\n\n---\nkind: Recipe\n{CLEAN}cases:\n---\n",
    ],
)
def test_a_spec_as_people_type_it_reads_like_a_clean_one(typed):
    assert parsed(typed) == parsed(CLEAN)


def test_json_with_a_bom_reads_like_yaml():
    assert parsed(json.dumps([yaml.safe_load(CLEAN)]).encode("utf-8-sig"), "spec.JSON") == parsed(CLEAN)


def test_words_that_yaml_would_convert_stay_text():
    text = (
        CLEAN.replace("- low", "- no").replace("- normal", "- 007")
        + "cases:\n- input: {ticket: 2026-01-31, plan: 10:30}"
    )
    [read] = parsed(text)
    assert read.outputs[1].enum == ["no", "007", "high"]
    assert read.cases[0].input == {"ticket": "2026-01-31", "plan": "10:30"}


@pytest.mark.parametrize(
    ("specs", "message"),
    [
        ([spec(department="../x")], "support/triage: department: '../x' is not a name"),
        ([spec(critera=["x"])], "critera: unknown field"),
        ([spec(inputs=[])], "inputs: "),
        ([spec(inputs=[{"name": "a", "type": "money"}])], "inputs[0].type: should be"),
        ([spec(inputs=[{"name": "first name"}])], "inputs[0].name: 'first name' is not a name"),
        ([spec(inputs=[{"name": "a"}, {"name": "a"}])], "inputs: 'a' is given twice"),
        ([spec(outputs=[{"name": "a", "$ref": "https://example.com/s"}])], "outputs[0].$ref: unknown field"),
        ([spec(outputs=[{"name": "a", "type": "integer", "enum": ["x"]}])], "enum holds values"),
        ([spec(template="{{tikcet}}")], "template: {{tikcet}} is not an input (did you mean ticket?)"),
        ([spec(template="{{ticket}} {{ plan }}")], "write {{plan}} without spaces"),
        ([spec(cases=[{"input": {"plan": "x"}}])], "cases[0].input: top level: 'ticket' is a required property"),
        ([spec(id="../escape")], "id: '../escape' is not an id"),
        ([spec(), spec(id="Support/Triage")], "id: duplicate support/triage"),
        (["just words"], "spec 1: should be a set of"),
        ([], "no specs"),
    ],
)
def test_a_bad_spec_is_refused_by_file_and_field_before_any_call(assay, model, specs, message):
    ran = assay("factory", "run", write_catalog(*specs))
    assert (ran.status, model.count) == (2, 0)
    assert ran.err.startswith("error: specs.yaml: ") and message in ran.err


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (CLEAN + "title: Again\n", r"line \d+: .*'title' is given twice"),
        ("id: a\n\ttitle: b", "line 2"),
        (CLEAN.encode("cp1252"), "save it as UTF-8"),
        ("[" * 60 + "]" * 60, "nested more than"),
        ("a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "aliases"),
        ("id: !!python/object/apply:os.getcwd []", "not valid YAML"),
    ],
    ids=["repeated key", "tab", "encoding", "depth", "alias bomb", "tag"],
)
def test_an_unreadable_file_names_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        parsed(data)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "type", "input", "id"]), inner)
    ),
    max_leaves=6,
)


@given(
    st.sampled_from(
        [*TRIAGE, "kind", "cases", "template", "system", "messages", "tools", "checks", "steps", "recipes"]
    ),
    VALUES,
)
def test_any_value_in_any_field_is_read_or_refused_with_a_message(key, value):
    try:
        assert len(parsed(json.dumps({**TRIAGE, key: value}), "s.json")) == 1
    except InputError as error:
        assert str(error).startswith("s.json")


def test_a_schema_never_fetches_a_remote_reference(model):
    with pytest.raises(Exception, match="Unresolvable"):
        violations({}, {"$ref": f"{model.url}/v1/messages/batches"})


def test_an_unknown_id_gets_a_hint(assay, model):
    ran = assay("factory", "run", "--only", "support/ticket-triag")
    assert (ran.status, "did you mean support/ticket-triage?" in ran.err) == (2, True)


def test_listing_the_catalog_stores_nothing(assay):
    listed = assay("catalog", "list", "--json").json
    counts = Counter(each["kind"] for each in listed)
    assert counts["recipe"] >= 150 and counts["workflow"] >= 40
    assert list(Path().iterdir()) == []


def test_every_department_has_a_starter_pack_that_is_complete_in_itself():
    specs = read_catalog()
    departments = {each.department for each in specs}
    assert len(departments) == 9
    for department in departments:
        pack = [each for each in specs if each.starter and each.department == department]
        recipes = {each.id for each in pack if each.kind == "recipe"}
        workflows = [each for each in pack if each.kind == "workflow"]
        assert 7 <= len(recipes) <= 10 and 2 <= len(workflows) <= 5
        assert all(set(each.recipes) <= recipes for each in workflows)


def test_no_bundled_spec_is_another_with_the_nouns_changed():
    specs = read_catalog()
    words = {each.id: set(re.findall(r"\w+", each.task().lower())) for each in specs}
    alike = [(a, b) for a, b in combinations(words, 2) if len(words[a] & words[b]) > 0.5 * len(words[a] | words[b])]
    assert alike == []
    assert max(Counter(criterion for each in specs for criterion in each.criteria).values()) == 1


def test_a_listed_case_may_give_its_inputs_beside_its_other_keys():
    flat = f"{CLEAN}cases:\n- {{ticket: Down, plan: pro, Expected: high}}"
    assert parsed(flat) == parsed(f"{CLEAN}cases:\n- {{input: {{ticket: Down, plan: pro}}, expected: high}}")
    with pytest.raises(InputError, match=r"cases\[0\].*expectd"):
        parsed(flat.replace("Expected", "expectd"))
