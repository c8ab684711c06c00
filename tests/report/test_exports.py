import csv
import json
import re
from collections import Counter
from xml.etree import ElementTree

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from assay.files.tables import spreadsheet_text
from assay.report.junit import JunitCase, suite
from assay.report.markdown import code, markdown
from assay.report.view import Bullets, Section, Table, Text
from tests.support.report import HOSTILE

ANY_TEXT = st.text(st.characters(exclude_categories=[]) | st.sampled_from("`<>[]()!@#*\\\n\r&\ufffe"))


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_scores_are_the_same_in_both_formats(written):
    rows, records = table(written / "exports/scores.csv"), lines(written / "exports/scores.jsonl")
    assert [(row["id"], row["status"], float(row["overall"])) for row in rows] == [
        (record["id"], record["status"], record["overall"]) for record in records
    ]
    [weak] = [row for row in rows if row["id"] == "support/weak"]
    assert (weak["status"], float(weak["completeness"]), weak["integrity"]) == ("review", 40, "")


def test_verdicts_are_exact_in_json_and_inert_in_a_spreadsheet(written):
    rows, records = table(written / "exports/verdicts.csv"), lines(written / "exports/verdicts.jsonl")
    assert len(rows) == len(records) == 25
    assert sum(int(row["task_completeness"]) for row in rows) == 13
    assert HOSTILE in {record["conversation_id"] for record in records}
    assert sum(row["conversation_id"].startswith("'=1+1") for row in rows) == 1
    assert len(table(written / "exports/findings.csv")) == 26
    assert not any("\x1b" in path.read_text() for path in (written / "exports").iterdir())


def test_an_unjudged_conversation_has_blanks_and_not_zeros(written):
    [older] = (written / "exports").glob("verdicts-*.csv")
    unjudged = [row for row in table(older) if row["status"] == "unjudged"]
    assert [(row["dissatisfied"], row["scope"]) for row in unjudged] == [("", "")] * 5


@pytest.mark.parametrize("text", ["=A1", "+1", "-1", "@SUM(A1)", " =A1", "\t=A1", "\r\n=A1", "＝A1"])
def test_no_cell_is_a_formula(text):
    assert spreadsheet_text(text).startswith("'")


def test_junit_fails_what_failed_the_gate_or_regressed(written):
    gate, rerun = (ElementTree.parse(written / f"exports/{name}.xml").getroot() for name in ("gate", "revalidation"))
    assert (gate.get("tests"), gate.get("failures"), gate.get("errors")) == ("4", "3", "0")
    assert {case.get("name") for case in gate.findall(".//testcase[failure]")} == {
        "support/weak",
        "support/flow",
        "support/triage",
    }
    assert len(rerun.findall(".//failure[@message='regressed']")) == 12
    failed = rerun.findall(".//testcase[@classname='assay.revalidation.recipes'][failure]")
    assert {case.get("name").split()[0] for case in failed} == {"support/mended", "support/triage"}


@given(ANY_TEXT)
def test_junit_is_well_formed_whatever_the_text(text):
    root = ElementTree.fromstring(suite("s", [JunitCase(text, text, "failure", text)]).encode())
    assert [element.tag for element in root.iter()] == ["testsuites", "testsuite", "testcase", "failure"]


@given(ANY_TEXT)
@example(HOSTILE)
def test_any_text_is_one_code_span_in_markdown(text):
    [inline] = [token for token in MarkdownIt().parse(f"- {code(text)} end") if token.type == "inline"]
    assert [token.type for token in inline.children] == ["code_inline", "text"]


@given(ANY_TEXT | st.text("1.-+ a:/w$_|~=", max_size=8))
@example(HOSTILE)
@example("www.example.com, https://example.com and @ann on #12")
def test_any_text_stays_text_in_every_part_of_a_view(text):
    table = Table("", ["a", "b"], [[text, Text(text, detail=text)]])
    tokens = MarkdownIt().enable("table").parse(markdown("T", [text, Section("S", [table, Bullets("", [[text]])])]))
    inline = [child for token in tokens for child in token.children or []]
    assert {child.type for child in inline} <= {"text", "code_inline"}
    assert not any(re.search(r"@|#|://|www\.[a-z]", child.content) for child in inline if child.type == "text")
    opened = Counter(token.tag for token in tokens if token.nesting >= 0 and token.tag != "p" and token.tag)
    assert opened == {"h2": 1, "h3": 1, "table": 1, "thead": 1, "tbody": 1, "tr": 2, "th": 2, "td": 2, "ul": 1, "li": 1}


def test_the_summary_gives_denominators_and_recommendations(written):
    summary = (written / "exports/summary.md").read_text()
    for expected in (
        "2 of 4 items promoted.",
        "| 13 of 25 | 52.0% |",
        "`act`\n\n**Recommended: REJECT**, **Harmful**",
        "small local model",
    ):
        assert expected in summary
