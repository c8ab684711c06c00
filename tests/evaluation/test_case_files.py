import csv
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.errors import InputError
from assay.evaluation import case_files
from assay.evaluation.case_files import read_cases
from assay.evaluation.checks.cells import expectation

ONE = {"properties": {"question": {"type": "string"}}, "required": ["question"]}
TYPED = {
    "properties": {"n": {"type": "integer"}, "vip": {"type": "boolean"}, "tags": {"type": "array"}},
    "required": ["n"],
}
CASE = {"input": {"question": "Why, though?"}, "expected": "Because", "checks": [{"type": "contains", "value": "B"}]}


def read(name, text, schema=ONE):
    Path(name).write_bytes(text.encode())
    return [case.model_dump(exclude={"kind"}) for case in read_cases(Path(name), schema)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'question,expected,checks\n"Why, though?",Because,contains: B\n'),
        ("a.csv", "\ufeffOur cases;;\r\n;;\r\nQuestion ;Expected answer;Contains\r\nWhy, though?;Because;B\r\n;;\r\n"),
        ("a.tsv", "input\texpected\t__expected1\t__expected2\nWhy, though?\tBecause\tcontains:B\t\n"),
        ("a.csv", 'question,reference,checks\n"Why, though?",Because,"[{type: Contains, value: B}]"\n'),
        ("a.csv", '```csv\nquestion,expected,checks\n"Why, though?",Because,contains: B\n```\n'),
        ("a.jsonl", json.dumps(CASE) + "\n\n"),
        ("a.jsonl", '{"question": "Why, though?", "expected": "Because", "checks": ["contains: B"]}'),
        ("a.json", json.dumps([CASE])),
        ("a.yaml", "- vars: {question: 'Why, though?'}\n  expected: Because\n  assert:\n  - contains: B\n"),
    ],
)
def test_one_case_however_it_is_saved(name, text):
    assert read(name, text) == [CASE]


def test_a_row_with_only_its_number_is_no_case_but_an_empty_input_can_be_tested():
    cases = read("a.csv", "No.,question,expected\n1,Total,\n2,,Asks what is wanted\n3,,\n4, ,\n")
    assert [case["input"]["question"] for case in cases] == ["Total", ""]


def test_a_column_that_numbers_conversations_or_turns_is_a_note():
    [case] = read("a.csv", "Conversation,Turn,question\nc7,2,Why?\n")
    assert case == {"input": {"question": "Why?"}, "metadata": {"Conversation": "c7", "Turn": "2"}}


def test_a_table_inside_a_cell_is_not_the_header():
    table = "Explain:\n| Input | Output | Description |\n| a | b | c |"
    assert read("a.csv", f'question\n"{table}"\n') == [{"input": {"question": table}}]


def test_cells_take_their_inputs_types_and_other_columns_are_kept():
    assert read("a.csv", 'n,VIP,tags,Owner\n3.0,Yes,"[""a""]",Ops\n4,,,\n', TYPED) == [
        {"input": {"n": 3, "vip": True, "tags": ["a"]}, "metadata": {"Owner": "Ops"}},
        {"input": {"n": 4}},
    ]


@pytest.mark.parametrize(
    ("text", "schema", "message"),
    [
        ("question,expcted\nWhy?,So\n", ONE, "did you mean expected"),
        ("question,expected result\nWhy?,So\n", ONE, "did you mean expected"),
        ("questoin,expected\nWhy?,So\n", ONE, "row 2: there is no question"),
        ("question,output\nWhy?,So\n", ONE, "name it expected"),
        ("question,expected,reference\nWhy?,So,Thus\n", ONE, "two columns give expected"),
        ("question,checks\nWhy?,[{\n", ONE, "row 2: checks"),
        ("question,points\nWhy?,2\nTotal:,2.0\n", ONE, "row 3: looks like a row of totals"),
        ("question,Must not contain\nWhy?,So\n", ONE, "did you mean icontains or not-icontains"),
        ("question,checks\nWhy?,not-contains: a; not-contains: b\n", ONE, "each check on a line of its own"),
        ("question,expected\n", ONE, "holds no case"),
        ("question,weight\n(text),(kg)\nWhy?,2\n", ONE, "row 2: looks like a row of units"),
        ("question,weight_kg\n,kg\nWhy?,2\n", ONE, "row 2: looks like a row of units"),
        ('question,checks\nWhy?,"not-icontains: ""turtles"""\n', ONE, "row 2: .*quotation marks"),
        ('question,__expected\nWhy?,"not-icontains: ""turtles"""\n', ONE, "quotation marks"),
        ("question,not-contains\nWhy?,“turtles”\n", ONE, "quotation marks"),
        ("question,not-contains-any\nWhy?,\"'a', 'b'\"\n", ONE, "quotation marks"),
        ("question,not-contains-any\nWhy?,cats; turtles\n", ONE, "put commas between items"),
        ('n,vip\n"1,250",\n', TYPED, "row 2: n is '1,250'"),
        ("question\n" + "Why?\n" * 4, ONE, "more than 3 cases"),
    ],
)
def test_a_file_that_would_lose_something_is_refused(text, schema, message, monkeypatch):
    monkeypatch.setattr(case_files, "MAX_CASES", 3)
    with pytest.raises(InputError, match=message):
        read("a.csv", text, schema)


@pytest.mark.parametrize(
    ("cell", "wanted"),
    [
        ("Paris", ("equals", "Paris")),
        ("Cost: $5", ("equals", "Cost: $5")),
        ("quote", ("equals", "quote")),
        ("conversation", ("equals", "conversation")),
        ("not-icontains: a: b", ("not-icontains", "a: b")),
        ("is-json", ("is-json", None)),
        ("grade: Polite", ("llm-rubric", "Polite")),
        ("similar(0.8): Hi", ("similar", "Hi")),
        ("file://mine.py:f", ("python", "file://mine.py:f")),
    ],
)
def test_a_cell_under_expected(cell, wanted):
    fields = expectation(cell)
    assert (fields["type"], fields["value"]) == wanted


def test_a_list_in_a_cell_may_have_brackets():
    [case] = read("a.csv", 'question,checks\nWhy?,"not-contains-any: [cats, turtles]"\n')
    assert case["checks"] == [{"type": "not-contains-any", "value": ["cats", "turtles"]}]


CELLS = st.text('ab,;\t"\n é{', max_size=8).map(lambda text: f"x{text}x")


@settings(max_examples=40)
@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=3), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_writes_comes_back(rows, separator):
    with Path("a.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("question", "expected"), *rows])
    assert [(case.input["question"], case.expected) for case in read_cases(Path("a.csv"), ONE)] == rows
