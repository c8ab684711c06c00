"""The current judge comes from the settings, whatever ran last."""

import json
from pathlib import Path

import pytest

from assay.insights.selection import Selection
from assay.report.site import Site
from tests.support.conversations import conversation, play_judge, write_log

RUBRIC = "ASSAY_CONVERSATIONS__RUBRIC"


def shown(assay):
    """The version that the list of verdicts and the monitor use, which must be one."""
    listed = {
        json.loads(line)["judge_version"] for line in assay("conversations", "verdicts", "--json").out.splitlines()
    }
    assert listed == {assay("monitor", "--json").json["judge_version"]}
    return listed.pop()


@pytest.fixture
def usual(assay, model, monkeypatch):
    """The version of the usual judge, after another rubric was tried once."""
    play_judge(model)
    write_log(conversation("c1"), conversation("c2", "u2"))
    assert assay("conversations", "ingest", "log.jsonl").status == 0
    version = shown(assay)
    monkeypatch.setenv(RUBRIC, "support")
    assert assay("conversations", "rejudge").status == 0
    assert shown(assay) != version
    monkeypatch.delenv(RUBRIC)
    return version


def test_a_rubric_that_was_tried_once_does_not_become_the_current_judge(usual, assay, runtime):
    assert {shown(assay), Selection().judge(runtime).version, Site(runtime).judges[0].version} == {usual}
    Path("assay.toml").write_text('[conversations]\nrubric = "research"')
    assert shown(assay) == usual  # The settings' judge has no verdict yet.
    Path("assay.toml").write_text('[conversations]\nrubric = "support"')
    assert shown(assay) != usual


def test_nor_does_one_that_took_in_a_conversation(usual, assay, monkeypatch):
    monkeypatch.setenv(RUBRIC, "support")
    write_log(conversation("c3", "u3"))
    assay("conversations", "ingest", "log.jsonl")
    monkeypatch.delenv(RUBRIC)
    assert shown(assay) == usual


def test_a_query_counts_a_conversation_once_unless_it_asks_about_judges(usual, assay):
    assert assay("query", "SELECT count(*) AS n FROM verdicts", "--json").json == [{"n": 2}]
    assert {row["judge_version"] for row in assay("query", "SELECT * FROM verdicts", "--json").json} == {usual}
    assert len(assay("query", "SELECT judge_version, count(*) FROM verdicts GROUP BY 1", "--json").json) == 2
