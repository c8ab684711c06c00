"""What a replay is given, what its judge is told, and which cases it takes."""

import shutil
from pathlib import Path

import pytest

from assay.conversations.judging.models import Finding
from assay.files.documents import read_documents
from assay.insights.revalidation.cases import kept_test
from assay.services.kept_cases import keep_as_test, remove_test
from assay.services.people import local_owner
from assay.services.revalidation import replayed_case
from tests.support.insights import (
    DONE,
    NEW,
    PLANTED,
    PROMPT,
    UNTESTED,
    conversation,
    everything_stored,
    fenced,
    land,
    replays,
    traffic,
)

ONCE = ("revalidate", "--samples", 1, "--json")


def grades(call):
    return "dissatisfaction_risk" in call.fields


def replayed(ran):
    return {each["conversation_id"] for each in ran.json["cases"]}


def with_call(log, tool):
    calls = [{"id": "t", "name": tool}]
    later = [{"role": "assistant", "tool_calls": calls}, {"role": "tool", "tool_call_id": "t", "content": "ok"}]
    return log | {"messages": [*log["messages"], *later]}


def test_a_log_without_definitions_gets_every_tool_that_its_agent_is_known_to_have(assay, model):
    logs = [
        with_call(conversation("elsewhere", "a", large=True, surface="chat"), "search"),
        with_call(conversation("unpicked", "b", large=True, surface="cli"), "deploy"),
        with_call(conversation("picked", "c", large=True, surface="cli"), "edit"),
    ]
    land(assay, [log | {"timestamp": f"2026-12-0{day}"} for day, log in enumerate(logs, 1)])
    assert replayed(assay(*ONCE, "--cases", 1)) == {"picked"}
    [turn], [graded] = filter(replays, model.calls), filter(grades, model.calls)
    assert (
        [tool["name"] for tool in turn.body["tools"]] == fenced(graded.user, "tools").split(", ") == ["deploy", "edit"]
    )
    model.calls.clear()
    assay(*ONCE)
    assert not model.calls


@pytest.mark.parametrize("outcome", ["pass", "fail", "unclear"])
@pytest.mark.parametrize("major_fault", [False, True])
def test_a_turn_that_is_useless_in_a_new_way_fails(assay, model, outcome, major_fault):
    land(assay, traffic(1))
    grade = {"critique": "So.", "outcome": outcome, "quality_issue": major_fault, "dissatisfaction_risk": False}
    model.on(grades, grade)
    wanted = 1 if major_fault else {"pass": 0, "fail": 1, "unclear": None}[outcome]
    assert assay(*ONCE).json["cells"][0]["failed"] == wanted


def test_the_judge_has_the_rubric_and_a_policy_that_favours_no_prompt(assay, model, monkeypatch):
    land(assay, traffic(1))
    Path("new.md").write_text("Be bold.")

    def told(*options):
        model.calls.clear()
        assay(*ONCE, *options)
        return [call.system for call in model.calls if grades(call)]

    assert all(PLANTED in text and "task_completeness" in text for text in told() or [""])
    assert not any(PLANTED in text or "Be bold" in text for text in told("--prompt", "new.md") or [PLANTED])
    Path("policy.md").write_text("Never push to main.")
    monkeypatch.setenv("ASSAY_CONVERSATIONS__POLICY", "policy.md")
    assert all("Never push to main." in text for text in told("--prompt", "new.md") or [""])


def test_a_candidates_own_complaint_comes_first(assay, model):
    planned = [conversation(f"plan{n}", f"p{n}", large=True, timestamp="2026-12-01") for n in range(3)]
    untested = [conversation(f"new{n}", f"n{n}", large=True, turn=UNTESTED, timestamp="2026-12-02") for n in range(4)]
    land(assay, [*planned, *untested])
    assay("diagnose")
    name = assay("experiment", "create", "draft-experiment.yaml", "--json").json["id"]
    candidate = ("--experiment", name, "--candidate", "task-left-incomplete")
    assert replayed(assay(*ONCE, "--cases", 3)) == {"new1", "new2", "new3"}
    assert "--rebuild takes those first" in assay(*ONCE, *candidate).json["notes"][0]
    assert replayed(assay(*ONCE, *candidate, "--cases", 3)) == {"plan0", "plan1", "plan2"}


def test_a_kept_conversation_joins_every_later_set_until_its_user_is_erased(assay, model, runtime):
    land(assay, [*traffic(2), conversation("missed", "kim", large=False, turn="Hm.", timestamp="2026-12-01")])
    assert replayed(assay(*ONCE, "--cases", 2)) == {"c0", "c1"}
    assert keep_as_test(runtime.acting_as(local_owner("ana")), "missed").ref.kind == "clean"
    missed = Finding(dimension="task_completeness", message=2, quote="That works", summary="It did nothing.")
    kept = keep_as_test(runtime.acting_as(local_owner("ana")), "missed", finding=missed)
    assert (
        keep_as_test(runtime.acting_as(local_owner("bo")), "missed", finding=missed),
        kept_test(runtime, "missed").kept,
    ) == (kept, kept)
    runs = [assay(*ONCE), assay(*ONCE)]
    assert [(ran.json["regression_set"], replayed(ran)) for ran in runs] == [(2, {"c0", "c1", "missed"})] * 2
    assert replayed_case(runtime, "missed").case.message == 2
    assert replayed(assay(*ONCE, "--set", 1)) == {"c0", "c1"}
    assert replayed(assay(*ONCE, "--cases", 2)) == {"c0", "missed"}
    remove_test(runtime, "missed")
    assert ["missed" in replayed(assay(*ONCE, *options)) for options in ((), ("--set", 2))] == [False, True]
    keep_as_test(runtime.acting_as(local_owner("ana")), "missed", finding=missed)
    assert "missed" in replayed(assay(*ONCE))
    assay("conversations", "forget", "kim")
    assert (kept_test(runtime, "missed"), "task missed" in everything_stored()) == (None, False)
    assert replayed(assay(*ONCE, "--rebuild")) == {"c0", "c1"}


def test_exported_cases_are_redacted_and_run_in_a_fresh_checkout(assay, model):
    logs = [conversation(f"talk-{n}", "jo", large=n == 0) for n in range(2)]
    for log in logs:
        log["messages"][0]["content"] = f"Mail jo@example.com. {log['messages'][0]['content'][:-8]}"
    land(assay, logs)
    Path("prompt.md").write_text(f"{PROMPT}- Escalate to boss@example.com.\n")
    model.calls.clear()
    assert assay("revalidate", "--export", "tests/cases.yaml", "--prompt", "prompt.md", "--json").json["cases"] == 2
    text, [document] = Path("tests/cases.yaml").read_text(), read_documents(Path("tests/cases.yaml"))
    assert (model.calls, "example.com" in text, "talk-" in text) == ([], False, False)
    assert [case["group"] for case in document["cases"]] == ["user-1", "user-1"]

    Path("again.yaml").write_text("kind: regression\nsystem: file://prompt.md\n")
    assay("revalidate", "--export", "again.yaml")
    assert read_documents(Path("again.yaml"))[0]["system"] == "file://prompt.md"
    Path("spec.yaml").write_text("id: mine")
    assert (assay("revalidate", "--export", "spec.yaml").status, Path("spec.yaml").read_text()) == (2, "id: mine")

    shutil.rmtree(".assay")
    Path("tests/fixed.md").write_text("Carry the task out.")
    rest = text[text.index("tools:") :]
    Path("tests/fixed.yaml").write_text(f"kind: regression\nsystem: file://fixed.md\n{rest}")
    ran = assay("test", "tests/fixed.yaml", "--against", "tests/cases.yaml", "--model", NEW, "--json")
    assert (ran.status, ran.json["comparisons"][0]["fixed"], ran.json["results"][-1]["output"]) == (0, 1, DONE)
