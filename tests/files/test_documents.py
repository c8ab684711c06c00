import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from assay.errors import InputError
from assay.files.documents import parse_documents, to_yaml
from assay.files.tables import spreadsheet_text


def loaded(text):
    [document] = parse_documents(text.encode(), "spec.yaml")
    return document


WORDS = st.sampled_from(["no", "007", "1e3", "2026-01-31", "10:30", "<<", "=", "~", "0x1F", " a\n b ", "\na", "a\n\n"])
TEXT = WORDS | st.text(max_size=12) | st.text(" \n\t#:-'\"\\a\x85\u2028😀", max_size=8)
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(10**20), 10**20)
    | st.floats(allow_nan=False, allow_infinity=False)
    | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)


@given(VALUES)
@example([0.00005, 1e22, "word  " * 60 + "\x07"])
def test_what_is_written_is_read_back(value):
    assert loaded(to_yaml({"value": value})) == {"value": value}


def test_prompts_are_written_as_blocks_with_keys_in_their_order():
    assert to_yaml({"z": "Hi 😀\nthere\n", "a": [1]}) == "z: |\n  Hi 😀\n  there\na:\n- 1\n"


def test_numbers_are_numbers_unless_that_would_change_them():
    assert loaded("[5e-05, 1.5, -3, true, ~]") == [0.00005, 1.5, -3, True, None]
    words = ["no", "on", "007", "+4930123456", "0x1F", "1_000", "1e3", ".inf", "2026-01-31", "10:30", "="]
    assert loaded("".join(f"- {word}\n" for word in words)) == words


def test_a_merged_key_may_be_overridden_but_not_given_twice():
    base = "a: &a {x: 1, y: 2}\nb: &b {<<: *a, x: 3}\n"
    assert loaded(base + "c: {<<: *b, y: 4}")["c"] == {"x": 3, "y": 4}
    with pytest.raises(InputError, match=r"line 3: .*'y' is given twice"):
        loaded(base + "c: {<<: *b, y: 4, y: 5}")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 20_000}]", "characters once its aliases are expanded"),
        (f"a: &a [{'x' * 100_000}]\nb: &b [{'*a, ' * 50}]\nc: [*b, *b]", "characters once its aliases are expanded"),
        ("a: &a [*a]", "inside its own anchor"),
        ("a: {{name}}", "quote text that holds"),
    ],
    ids=["one long text", "text in lists", "a cycle", "a bare placeholder"],
)
def test_what_cannot_be_built_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        loaded(text)


@pytest.mark.parametrize("text", ["=1+1", " +1", "-1", "@a", "\ta", "＝1", "'quoted"])
def test_a_formula_is_guarded_in_a_way_that_can_be_undone(text):
    assert spreadsheet_text(text) == f"'{text}"
    assert spreadsheet_text(f"a{text}") == f"a{text}"
