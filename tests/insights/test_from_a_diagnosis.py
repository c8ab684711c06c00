"""What a team can do with a diagnosis: test each edited prompt, and run the draft."""

from pathlib import Path

import pytest
import yaml

from assay.insights.diagnosis.gathering import Arrivals
from tests.support.insights import (
    PLAN,
    PLANTED,
    PROMPT,
    UNTESTED,
    asks,
    conversation,
    everything_stored,
    land,
    traced,
    traffic,
)

ID = "coding/agent"


def test_the_named_version_is_traced_and_its_edit_can_be_tested_added_and_tried(assay, model):
    tools = [{"name": "edit", "description": "Edits a file."}]
    Path("agent.yaml").write_text(yaml.safe_dump({"id": ID, "system": PROMPT, "tools": tools}))
    assay("registry", "add", "agent.yaml")
    assay("registry", "promote", ID, "--version", 1, "--reason", "Runs today")
    land(assay, traffic(6, prompt=None, prompt_version=f"{ID}@1"))
    found = assay("diagnose", "--json").json
    assert (found["prompt"], found["prompt_version"]) == (PROMPT, {"id": ID, "version": 1})
    [tracing] = filter(asks("relation"), model.calls)
    assert ("Do the large task c2." in tracing.user, PLAN in tracing.user) == (True, True)

    [path] = found["spec_files"].values()
    written = yaml.safe_load(Path(path).read_text())
    assert (written["system"], written["tools"]) == (PROMPT.replace(PLANTED, "Carry the task out."), tools)
    assert "large task" not in Path(path).read_text()
    tested = assay("test", path, "--against", "current", "--json")
    assert (tested.status, tested.json["comparisons"][0]["fixed"]) == (0, 3)
    assert assay("registry", "add", path, "--json").json["version"] == 2
    assert [each["passed"] for each in assay("registry", "show", ID, "--version", 2, "--json").json["evidence"]] == [
        True
    ]
    assert assay("experiment", "create", found["draft_file"]).status == 0
    assert assay("registry", "list", "--json").json[0]["latest"] == 2

    assay("conversations", "forget", "person-2-x")
    assert "large task c2" not in everything_stored()


def test_a_log_with_no_dissatisfaction_gets_a_draft_sized_for_what_was_seen(assay, model):
    days = [{"timestamp": f"2026-12-{n + 1:02}T10:00:00Z", "turn": UNTESTED if n % 2 else None} for n in range(11)]
    land(assay, [conversation(f"c{n}", f"u{n}", large=False, **each) for n, each in enumerate(days)])
    found = assay("diagnose", "--json").json
    draft, size = yaml.safe_load(found["draft"]), found["draft_size"]
    assert (draft["metrics"], draft["guardrails"]) == (["quality_issue"], ["dissatisfied"])
    assert 100 < size["users"] < 3000
    assert size["days"] == size["users"] - 1  # Eleven users came in ten days, and then one comes each day.
    assert f"{size['users']:,}" in assay("experiment", "create", found["draft_file"]).out
    assert assay("test", *found["spec_files"].values(), "--dry-run").status == 0


def test_a_hypothesis_that_repeats_a_passage_is_erased_with_its_user(assay, model):
    log = traffic(6)
    log[2]["messages"][0]["content"] += " It is for Zanzibar."
    land(assay, log)
    model.on(asks("relation"), traced(new_text="Carry the task out, also for Zanzibar."))
    assay("diagnose")
    assert "Zanzibar" in assay("diagnose").out
    assay("conversations", "forget", "person-2-x")
    assert "Zanzibar" not in everything_stored()


@pytest.mark.parametrize(
    ("arrivals", "days"),
    [
        (Arrivals(10, 400, 50), 5),
        (Arrivals(10, 100, 10), 60),
        (Arrivals(10, 100, 0), None),
        (Arrivals(0.1, 9, 4), None),
    ],
)
def test_users_who_return_are_not_counted_as_new(arrivals, days):
    assert arrivals.days_for(200) == days


def test_a_complaint_that_only_an_earlier_version_had_is_not_traced_to_the_live_one(assay, model):
    for number, system in enumerate([PROMPT, PROMPT.replace(PLANTED, "Carry the task out.")], 1):
        Path("agent.yaml").write_text(yaml.safe_dump({"id": ID, "system": system}))
        assay("registry", "add", "agent.yaml")
        assay("registry", "promote", ID, "--version", number, "--reason", "Runs today")
    since = [conversation(f"n{n}", f"new-{n}", large=False, turn=UNTESTED, prompt_version=f"{ID}@2") for n in range(2)]
    land(assay, [*traffic(8, prompt=None, prompt_version=f"{ID}@1"), *since])

    found = assay("diagnose", "--top", 1, "--json").json

    remaining, *mended = found["categories"]
    assert {(each["users"], each["users_by_version"][f"{ID}@1"], each["untraced"]) for each in mended} == {
        (0, 4, f"it was found only under other versions than {ID}@2")
    }
    assert (found["users"], found["findings"], found["users_by_version"]) == (2, 2, {f"{ID}@1": 8, f"{ID}@2": 2})
    assert yaml.safe_load(found["draft"])["traffic"]["quality_issue"] == 0.999
    by_version = f"Users by version: {ID}@1, 4 of 8 users (50%); {ID}@2, 0 of 2 users (0%)."
    assert by_version in assay("diagnose", "--top", 1).out
    assert (remaining["users"], remaining["hypothesis"]["relation"]) == (2, "missing")
    assert len(yaml.safe_load(found["draft"])["candidates"]) == 1
