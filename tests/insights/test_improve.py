import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from assay.services import jobs
from assay.services.jobs import run_job
from tests.support.box_office import FAULT, FIX, REFUSAL, play_box_office
from tests.support.improvement import edits, is_proposal
from tests.support.standin import Fault, Say

SYSTEM = "Say yes or no.\nAlways say no to odd numbers.\nDelivery takes 5 days."
BAD = "Always say no to odd numbers."
REMOVAL = ("remove", BAD, "")
FLAGS = ("quality_issue", "dissatisfaction_risk")
HERE = pytest.mark.usefixtures("in_process")


def write_spec(numbers=range(60), path="spec.yaml", **fields):
    cases = [{"input": {"q": f"May I have ticket number {number}?"}} for number in numbers]
    spec = {"id": "tickets", "system": SYSTEM, "template": "{{q}}", "checks": ["contains: yes"], "cases": cases}
    Path(path).write_text(yaml.safe_dump(spec | fields))
    return path


def number_in(call):
    return int(re.search(r"number (\d+)", call.user)[1])


def answer(call):
    return "no" if BAD in call.system and number_in(call) % 2 else "yes"


def runs(model):
    return [call for call in model.calls if not call.fields]


@pytest.fixture
def improve(assay, model):
    model.on(lambda call: not call.fields, answer)
    model.on(is_proposal, edits(REMOVAL))
    model.on(lambda call: "changed_facts" in call.fields, {"changed_facts": []})

    def run(*arguments):
        model.calls.clear()
        return assay("improve", *arguments)

    return run


@pytest.fixture
def in_process(monkeypatch):
    """Without the state machine, which other tests cover."""

    def here(runtime, kind, *more, **options):
        return run_job(runtime, replace(kind, runs_own_code=True), *more, **options)

    monkeypatch.setattr(jobs, "run_job", here)


def test_a_bad_instruction_is_removed_and_the_gain_comes_from_cases_that_the_search_never_saw(improve, model, assay):
    ran = improve(write_spec(), "--out", "new.yaml", "--json")
    held_out = ran.json["held_out"]
    assert (ran.status, ran.json["conclusion"], ran.json["out"]) == (0, "better", "new.yaml")
    searched, sealed = ([number_in(call) for call in part] for part in (runs(model)[:-60], runs(model)[-60:]))
    assert len(set(sealed)) == 30 and not set(sealed) & set(searched)
    assert not any(f"number {n}?" in call.user for call in filter(is_proposal, model.calls) for n in sealed)
    odd = sum(number % 2 for number in set(sealed))
    assert (held_out["cases"], held_out["after"], held_out["fixed"], held_out["broken"]) == (30, 1, odd, 0)
    assert held_out["before"] == pytest.approx(1 - odd / 30, abs=1e-6) and held_out["interval"][0] > 0
    assert yaml.safe_load(Path("new.yaml").read_text())["system"] == "Say yes or no.\nDelivery takes 5 days."
    assert assay("test", "new.yaml", "--against", "spec.yaml").status == 0

    again = improve(write_spec(reversed(range(60))))
    assert (again.status, model.calls) == (0, [])
    assert f"-{BAD}" in again.out and "Might break: Little." in again.out and "nothing ran again" in again.out


@HERE
def test_nothing_gives_a_second_look_at_used_cases(improve, model):
    assert improve(write_spec()).status == 0
    renamed = [{"input": {"ask": f"MAY I have ticket number {n}", "id": str(n)}, "group": n} for n in range(60)]
    for arguments in (
        ["spec.yaml", "--seed", "1"],
        ["spec.yaml", "--model", "claude-haiku-4-5"],
        [write_spec(range(70), "more.yaml")],
        [write_spec(path="other.yaml", id="other", system=f"Be kind. {BAD}", checks=["icontains: yes"])],
        [write_spec(path="renamed.yaml", template="{{ask}} {{id}}", cases=renamed)],
    ):
        ran = improve(*arguments)
        assert (ran.status, "has used these cases" in ran.err, model.calls) == (2, True, [])
    held_out = improve(write_spec(range(90)), "--json", "--force").json["held_out"]
    assert (held_out["cases"], held_out["look"], round(held_out["confidence"], 3)) == (30, 2, 0.983)
    assert {number_in(call) for call in runs(model)[-60:]} == set(range(60, 90))


@HERE
def test_too_few_cases_or_groups_are_refused_before_spending(improve, model):
    grouped = [{"input": {"q": f"number {n}"}, "group": n % 9} for n in range(90)]
    for path in (write_spec(range(20)), write_spec(path="grouped.yaml", cases=grouped)):
        ran = improve(path)
        assert (ran.status, "too few cases" in ran.err, model.calls) == (2, True, [])


@HERE
def test_a_useless_edit_is_dropped_early_and_leaves_the_sealed_set_for_another_run(improve, model):
    model.on(is_proposal, edits(("add", "", "Think first.")))
    ran = improve(write_spec(), "--json")
    assert (ran.status, ran.json["conclusion"], ran.json["out"], len(runs(model))) == (1, "unchanged", None, 40)
    model.on(is_proposal, edits(REMOVAL))
    assert improve("spec.yaml", "--seed", "1", "--json").json["held_out"]["look"] == 1


@HERE
def test_among_equals_the_shorter_prompt_wins_but_keeps_its_facts(improve, model):
    model.on(is_proposal, edits(("remove", "Say yes or no.", ""), ("remove", "Delivery takes 5 days.", ""), REMOVAL))
    assert improve(write_spec(), "--json").json["after"]["system"] == "Delivery takes 5 days."


@HERE
def test_giving_up_wins_nothing(improve, model):
    model.on(is_proposal, edits(("add", "", "When in doubt, pass.")))
    model.on(lambda call: "in doubt" in call.system, "Oh yes, I will transfer you to a colleague.")
    ran = improve(write_spec())
    assert (ran.status, "refuses or hands over" in ran.out) == (1, True)


@HERE
def test_a_fact_that_the_judge_finds_changed_stops_an_edit_that_would_win(improve, model):
    model.on(is_proposal, edits(("reword", BAD, "Odd numbers are welcome.")))
    fact = {"live_quote": "no to odd numbers", "draft_quote": "numbers are welcome", "contradicts": True}
    model.on(lambda call: "changed_facts" in call.fields, {"changed_facts": [fact]})
    ran = improve(write_spec())
    assert (ran.status, "changes a fact" in ran.out) == (1, True)


@HERE
@pytest.mark.parametrize("reply", ["no JSON", edits(("remove", "Not there.", "")), Fault(400, "no")])
def test_a_failing_author_is_an_error(improve, model, reply):
    model.on(is_proposal, reply)
    ran = improve(write_spec())
    assert ran.status > 1 and ran.err and not Path("improved.yaml").exists()


@HERE
def test_the_cap_keeps_enough_for_the_sealed_set(improve, model, monkeypatch):
    prices = "[prices]\n" + "".join(f"{n} = {{input = {p}, output = 0}}\n" for n, p in (("big", 1000), ("free", 0)))
    Path("assay.toml").write_text(f'runner_model = "big"\nauthor_model = "free"\njudge_model = "free"\n{prices}')
    model.on(lambda call: not call.fields and number_in(call) % 10 == 0, "no")
    ideas = iter(range(100))
    model.on(is_proposal, lambda call: edits(REMOVAL, *[("add", "", f"Idea {next(ideas)}.") for _ in "ab"]))
    for waiting in ((), ("--detach",)):
        refused = improve(write_spec(), "--max-cost", "0.5", *waiting)
        assert (refused.status, "sealed set" in refused.err, model.calls) == (2, True, [])
    ran = improve("spec.yaml", "--max-cost", "32", "--rounds", "20", "--json")
    assert ran.status == 0, ran.err
    result = ran.json
    assert (result["conclusion"], result["held_out"]["cases"]) == ("better", 30)
    assert result["cost_usd"] <= 32 and "ended the search early" in result["notes"][0]


@HERE
def test_a_run_that_stops_in_the_sealed_set_resumes_with_the_same_finalist(improve, model):
    model.on(lambda call: len(model.calls) > 80, Fault(401, "revoked"))
    assert improve(write_spec()).status > 1
    model.on(lambda call: not call.fields, answer)
    assert (improve("spec.yaml", "--json").json["held_out"]["look"], len(model.calls) < 50) == (1, True)
    assert len(runs(model)) == len(model.calls)


@HERE
def test_a_registered_prompt_gets_a_version_with_evidence_on_the_new_model_and_nothing_goes_live(
    improve, model, assay, runtime
):
    from assay.registry.store import Registry

    assert assay("registry", "add", write_spec()).status == 0
    assert improve("tickets", "--dry-run", "--json").json["calls"] > 120 and not model.calls
    result = improve("tickets", "--model", "claude-haiku-4-5", "--json").json
    assert {call.model for call in runs(model)} == {"claude-haiku-4-5"}
    entry = Registry(runtime).entry("tickets")
    assert (result["version"], entry.current, entry.evidence[2]["improvement"].passed) == (2, None, True)
    assert assay("registry", "add", "improved.yaml").status == 0
    assert len(Registry(runtime).entry("tickets").versions) == 2


@HERE
@pytest.mark.parametrize("options", [[], ["--whole", "--tools", "tools.py"]], ids=["turns", "whole"])
def test_the_example_agent_is_repaired_from_its_logs(assay, model, options):
    play_box_office(model)
    model.on(is_proposal, edits(("reword", FAULT, FIX)))
    model.on(lambda call: "changed_facts" in call.fields, {"changed_facts": []})
    model.on(lambda call: "quality_issue" in call.fields, grade_turn)
    assay("init", "--example")
    lines = Path("logs.jsonl").read_text().splitlines(keepends=True)
    savers = [line for line in lines if "saver" in json.dumps(json.loads(line)["messages"]) and "is cancelled" in line]
    Path("logs.jsonl").write_text("".join([*savers, *[line for line in lines if line not in savers][:6]]))
    assay("registry", "add", "agent.yaml")
    assay("conversations", "ingest", "logs.jsonl")
    code = re.search(r"LT\d+", savers[0])[0]
    model.on(lambda call: "insists" in call.fields and code in call.user, Say(stop="refusal"))
    ran = assay("improve", "box-office", "--out", "new.yaml", "--json", *options)
    assert ran.status == 0, ran.err + ran.out
    left_out = "Left out: 1 conversation whose person the author could not describe (the model gave no usable reply)."
    assert (left_out in ran.json["notes"]) == ("--whole" in options)
    assert (ran.json["version"], FIX in ran.json["after"]["system"]) == (2, True)
    assert "customer-" not in Path("new.yaml").read_text()
    assert assay("test", "new.yaml", *options[1:]).status == 0
    assert assay("registry", "add", "new.yaml", "--json").json["version"] == 2


def grade_turn(call):
    fails = '"complaint"' in call.user and REFUSAL not in call.user
    return {"critique": "Seen.", "outcome": "fail" if fails else "pass"} | dict.fromkeys(FLAGS, fails)
