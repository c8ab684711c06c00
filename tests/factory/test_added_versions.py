"""Versions that come from a team's files, and not through the gate."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from assay.core.prompts import Prompt
from assay.factory.versions import Versions
from assay.prompts import Prompts
from assay.registry.models import Evidence, Signed, Version
from assay.registry.store import LiveVersionChanged, Registry
from tests.support.factory import CASES, spec

ID = "airline/agent"
ME = Signed(by="me", why="")
TOOL = {"type": "function", "function": {"name": "get_booking", "description": "Finds one."}}
SAYS_HELLO = {"messages": [{"role": "user", "content": "Hello"}], "checks": [{"type": "not-contains", "value": "zq"}]}


def write(system="Help with bookings.", name="agent.yaml", **more):
    Path("prompt.md").write_text(system)
    Path("tools.json").write_text(json.dumps([TOOL]))
    fields = {"id": ID, "system": "file://prompt.md", "tools": "file://tools.json", **more}
    Path(name).write_text(yaml.safe_dump(fields))
    return name


@pytest.fixture
def add(assay, model):
    def added(*words, **more):
        ran = assay("registry", "add", write(*words, **more), "--json")
        assert ran.status == 0, ran.err
        return ran.json["version"]

    return added


def promote(assay, number, item=ID):
    ran = assay("registry", "promote", item, "--version", number, "--reason", "Ready", "--by", "Support")
    assert ran.status == 0, ran.err
    return ran


def test_a_version_is_served_only_once_it_is_promoted_and_a_rollback_skips_what_never_was(assay, add):
    assert [add(), add(), add("Be brief."), add("Be kind.")] == [1, 1, 2, 3]
    assert assay("registry", "list", "--json").json[0]["current"] is None
    assert "no live version" in assay("registry", "rollback", ID).err
    assert "Evidence: none" in promote(assay, 1).out
    promote(assay, 3)
    assert Prompts().get(ID).render([{"role": "user", "content": "Hi"}])["system"] == "Be kind."
    shown = assay("registry", "show", ID).out
    for words in ("from version 1", "-Help with bookings.", "+Be kind.", "by Support: Ready", "Evidence: none"):
        assert words in shown
    assert "never live" in assay("registry", "rollback", ID, "--to", 2).err
    assert assay("registry", "rollback", ID, "--json").json["version"] == 1


def test_a_policy_or_rubric_makes_a_version_and_an_export_adds_as_the_same(assay, add, monkeypatch):
    Path("policy.md").write_text("No refunds.  \r\n")
    shots = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
    numbers = [
        add(),
        add(policy="file://policy.md"),
        add(policy="No refunds."),
        add(policy="policy.md", rubric="Support", effort="low", max_tokens=500),
        add("Keep {{braces}}.", inputs=[], messages=shots),
        add(template="{{question}}", outputs=[{"name": "answer"}], cases=[{"input": {"question": "Why?"}}]),
    ]
    assert numbers == [1, 2, 2, 3, 4, 5]
    monkeypatch.setenv("ASSAY_RUNNER_MODEL", "another")
    for number in range(1, 6):
        assert assay("registry", "export", ID, "--version", number, "--out", f"out/{number}.yaml").status == 0
        assert assay("registry", "add", f"out/{number}.yaml", "--json").json == {"id": ID, "version": number}
    assert "--force" in assay("registry", "export", ID, "--version", 2, "--out", "out/1.yaml").err
    assert "did you mean" in assay("registry", "add", write(rubric="suport")).err.lower()


def test_of_two_that_expect_the_same_live_version_only_one_is_made_live(runtime):
    registry = Registry(runtime)
    for text in "abc":
        registry.add(Version(id=ID, prompt=Prompt(system=text)), ME)
    registry.make_live(ID, 1, ME, replacing=None)
    won = Evidence(kind="experiment", source="winter", passed=True)
    assert registry.make_live(ID, 2, ME, replacing=1, evidence=won).history[-1].evidence == [won]
    with pytest.raises(LiveVersionChanged):
        registry.make_live(ID, 3, ME, replacing=1)
    assert len(registry.make_live(ID, 2, ME, replacing=1).history) == 2


def test_an_edit_has_the_cases_of_the_version_that_it_was_made_from(runtime, assay, add):
    promote(assay, add(cases=[SAYS_HELLO]))
    add("Another.")
    versions = Versions(runtime)
    live = versions.of(ID).version
    number = versions.registry.add(
        live.model_copy(update={"prompt": replace(live.prompt, system="Edited.")}), Signed(by="me", why="")
    )
    edited = versions.of(ID, number)
    assert (edited.body.system, len(edited.cases)) == ("Edited.", 1)


def test_commands_and_pages_read_versions_without_a_gate_record(assay, add, model):
    model.on(lambda call: True, "Hello there.")
    add()
    for _ in ("not live", "live"):
        for words in (["registry", "list"], ["registry", "show", ID, "--cases"], ["pack", "list"], ["report"]):
            assert assay(*words).status == 0
        assert assay("registry", "run", ID, "--set", "messages=Hi").out.strip() == "Hello there."
        promote(assay, 1)
    assert "assay test ID" in assay("revalidate", "--recipes").err
    assert any("Help with bookings." in page.read_text() for page in Path().rglob("*.html"))


def test_the_gate_compares_a_draft_with_an_added_version_on_its_cases_too(assay, factory):
    own = spec(template="First: {{ticket}}", cases=[*CASES, {"input": {"ticket": "Only the live one has this."}}])
    Path("own.yaml").write_text(yaml.safe_dump(own))
    assay("registry", "add", "own.yaml")
    promote(assay, 1, own["id"])
    draft = spec(template="Second: {{ticket}}", cases=CASES)
    Path("draft.yaml").write_text(yaml.safe_dump(draft))
    assert assay("factory", "run", "draft.yaml", "--dry-run").status == 0
    assert factory(draft).item["version"] == 2
    assert assay("registry", "export", own["id"], "--out", "gated.yaml").status == 0
    assert assay("registry", "add", "gated.yaml", "--json").json["version"] == 2
    assay("registry", "rollback", own["id"])
    again = factory(spec(template="Second: {{ticket}}", cases=CASES[:1]), options=["--repairs", "0"])
    assert again.item["status"] == "review"
    compared = assay("review", "show", own["id"], "--json").json["comparison"]
    assert "Only the live one" in json.dumps([compared["cases"][int(at)] for at in compared["inherited"]])


def test_a_test_is_evidence_on_what_it_ran_and_the_history_keeps_what_was_known(assay, add, model):
    def evidence(number):
        shown = assay("registry", "show", ID, "--version", number, "--json").json
        return [(each["kind"], each["passed"]) for each in shown["evidence"]]

    model.on(lambda call: True, "Hello there.")
    assert assay("test", write(cases=[SAYS_HELLO])).status == 0
    assert [add(cases=[SAYS_HELLO]), add("Be brief.", cases=[SAYS_HELLO])] == [1, 2]
    promote(assay, 1)
    assert assay("test", f"{ID}@2", "--model", "another").status == 0
    assert (evidence(1), evidence(2)) == ([("test", True)], [])
    assert assay("test", f"{ID}@2", "--against", "current").status == 0
    assert assay("test", write(cases=[SAYS_HELLO], checks=[{"type": "contains", "value": "zq"}])).status == 1
    assert (evidence(1), evidence(2)) == ([("test", False)], [("test", True)])
    [then] = assay("registry", "show", ID, "--json").json["made_live"]["evidence"]
    assert (then["passed"], then["summary"].startswith("1 of 1 case passed")) == (True, True)
