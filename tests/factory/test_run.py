import os
import signal
import subprocess
import sys
import threading
from collections import Counter

import pytest

from tests.support.factory import CASES, asks, graded, kinds, spec, write_catalog
from tests.support.standin import SPEND_LIMIT, TOO_LONG, Fault, Say

SUPPLIED = spec(template="Triage this ticket: {{ticket}}", cases=CASES)


def test_a_spec_goes_through_five_stages_to_the_registry(factory, model, assay):
    model.on(asks("judge"), graded(85, 80, 85))
    ran = factory()
    assert (ran.status, ran.item["status"], ran.item["overall"], ran.item["reasons"]) == (0, "promoted", 85.25, [])
    assert ran.item["scores"] == {
        "schema": 100,
        "completeness": 85,
        "actionability": 80,
        "format": 85,
        "consistency": 85,
    }
    assert Counter(kinds(model)) == {"generate": 1, "synthesize": 1, "execute": 5, "judge": 5, "consistency": 1}
    assert (ran.json["calls"], ran.json["cost_usd"] > 0) == (13, True)
    assert {call.model for call in model.calls if asks("execute")(call)} == {"claude-haiku-5-5"}
    cases = assay("registry", "show", "support/triage", "--json").json["trial"]["cases"]
    assert [case["kind"] for case in cases] == ["typical", "minimal", "long", "ambiguous", "department"]
    assert ["plan" in case["input"] for case in cases] == [True, False, True, True, True]


def test_the_terminal_shows_scores_cost_and_the_next_command(assay, model, monkeypatch):
    monkeypatch.setenv("ASSAY_RUNNER_MODEL", "claude-sonnet-5-6")
    ran = assay("factory", "run", write_catalog(spec()))
    assert "promoted v1" in ran.out and "86.5" in ran.out and "13 model calls, $0." in ran.out
    assert ran.out.endswith("Next: assay registry show support/triage\n")
    assert "the judge is the runner" in ran.err


def test_only_what_a_change_determines_is_redone(factory, model, monkeypatch):
    factory(spec("a"), spec("b"))
    ran = factory(spec("a"), spec("b"))
    assert (model.calls, ran.json["cost_usd"], [item["version"] for item in ran.items]) == ([], 0, [1, 1])

    ran = factory(spec("a"), spec("b", title="Another title"))
    assert model.calls and not any("Ticket a" in call.user for call in model.calls)
    assert [item["version"] for item in ran.items] == [1, 2]

    monkeypatch.setenv("ASSAY_JUDGE_MODEL", "claude-opus-5-6")
    ran = factory(spec("a"))
    assert (set(kinds(model)), ran.item["version"]) == ({"judge", "consistency"}, 1)

    monkeypatch.setenv("ASSAY_GATE__MIN_OVERALL", "90")
    assert (factory(spec("a"), options=["--repairs", "0"]).item["status"], model.calls) == ("review", [])


def test_promote_alone_applies_other_limits_to_the_stored_scores(factory, model, monkeypatch):
    factory()
    monkeypatch.setenv("ASSAY_GATE__MIN_CASE", "90")
    item = factory(stage="promote").item
    assert (item["reasons"][0], model.calls) == ("case 1 (typical) scores 85, under 90", [])


def test_each_stage_runs_alone_on_stored_results(factory, model):
    early = factory(stage="execute")
    assert (early.status, model.calls) == (2, [])
    assert "run `assay factory generate` first" in early.err
    for stage, status, calls in [
        ("generate", "generated", {"generate"}),
        ("synthesize", "synthesized", {"synthesize"}),
        ("execute", "executed", {"execute"}),
        ("judge", "judged", {"judge", "consistency"}),
        ("promote", "promoted", set()),
    ]:
        assert (factory(stage=stage).item["status"], set(kinds(model))) == (status, calls)
    factory(stage="judge", options=["--force"])
    assert len(model.calls) == 6
    assert (factory().item["status"], model.calls) == ("promoted", [])


def test_a_supplied_template_and_cases_need_no_author(factory, model):
    assert factory(SUPPLIED).item["status"] == "promoted"
    assert Counter(kinds(model)) == {"execute": 3, "judge": 3, "consistency": 1}
    assert "Triage this ticket: I was charged twice." in [call.user for call in model.calls]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (TOO_LONG, "overflows the model's context"),
        (Say('{"summary": "cut', "max_tokens"), "cut short"),
        (Say(stop="refusal"), "refused"),
        ("Sure! Here you go.", "not JSON"),
        ({"summary": "x", "priority": "urgent"}, "breaks the output schema: priority"),
    ],
)
def test_a_runners_failure_fails_that_case_with_the_reason(factory, model, answer, reason):
    model.on(asks("execute", about="site is down"), answer)
    ran = factory(SUPPLIED, options=["--repairs", "0", "--fail-on-reject"])
    assert (ran.status, ran.item["status"], round(ran.item["scores"]["schema"])) == (1, "review", 67)
    assert any(each.startswith("case 2") and reason in each for each in ran.item["reasons"])
    assert (factory(SUPPLIED, options=["--repairs", "0"]).status, model.calls) == (0, [])


@pytest.mark.parametrize("answer", ["Looks great, 95!", Say('{"comp', "max_tokens"), Say(stop="refusal"), graded(140)])
def test_an_unusable_judge_gives_an_error_never_a_score_and_stops_no_other(factory, model, assay, answer):
    broken = [True]
    model.on(lambda call: broken and asks("judge", about="Ticket a")(call), answer)
    ran = factory(spec("a"), spec("b"), options=["--concurrency", "1"])
    assert (ran.status, [item["status"] for item in ran.items]) == (3, ["error", "promoted"])
    assert (ran.item["overall"], ran.item["scores"]) == (None, {})
    assert sum(map(asks("judge", about="Ticket a"), model.calls)) == 3
    assert assay("review", "list", "--json").json == []
    broken.clear()
    assert factory(spec("a"), spec("b")).status == 0
    assert set(kinds(model)) == {"judge", "consistency"}


def test_a_wrong_key_stops_the_run_with_one_message(assay, model, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "wrong")
    ran = assay("factory", "run", write_catalog(*(spec(f"s{n}") for n in range(20))), "--concurrency", "2")
    assert (ran.status, ran.out, ran.err.count("ANTHROPIC_API_KEY")) == (2, "", 1)
    assert model.count <= 2


def test_the_providers_spend_limit_stops_the_run_as_incomplete(factory, model):
    model.on(asks("judge"), SPEND_LIMIT)
    ran = factory(spec("a"), spec("b"))
    assert (ran.status, ran.err.count("spend limit is reached")) == (3, 1)


def test_one_items_rejected_request_stops_no_other(factory, model):
    model.on(asks("execute", about="Ticket a"), Fault(400, "Output blocked"))
    assert [item["status"] for item in factory(spec("a"), spec("b")).items] == ["error", "promoted"]


def test_a_capped_run_resumes_until_it_is_done(factory, model):
    specs, costs = [spec(f"s{n}") for n in range(3)], []
    for _ in range(10):
        ran = factory(*specs, options=["--max-cost", "0.04", "--concurrency", "32"])
        costs.append(ran.json["cost_usd"])
        if ran.status == 0:
            break
        assert (ran.status, "--max-cost" in ran.err) == (3, True)
    assert (ran.status, model.count) == (0, 3 * 13)
    assert len(costs) > 1 and max(costs) <= 0.04


def test_concurrency_bounds_the_calls_in_flight(factory, model):
    model.latency = 0.02
    factory(*(spec(f"s{n}") for n in range(2)), options=["--concurrency", "4"])
    assert 2 < model.most_in_flight <= 4


def test_a_dry_run_counts_the_calls_that_are_left(factory, model, assay):
    def left():
        return assay("factory", "run", write_catalog(spec()), "--dry-run", "--json").json

    assert (left()["calls"], left()["cost_usd"] > 0, model.count) == (13, True, 0)
    factory(stage="generate")
    assert left()["calls"] == 12
    factory()
    assert (left()["calls"], left()["cost_usd"]) == (0, 0)


def test_after_kill_9_only_the_call_in_flight_is_repeated(factory, model):
    reached, released = threading.Event(), threading.Event()

    def hold(call):
        if model.count == 9:
            reached.set()
            released.wait(60)

    model.on(lambda call: True, hold)
    command = [sys.executable, "-m", "assay", "factory", "run", write_catalog(spec()), "--concurrency", "1"]
    with subprocess.Popen(command) as process:
        assert reached.wait(120)
        os.kill(process.pid, signal.SIGKILL)
    released.set()
    assert factory().item["status"] == "promoted"
    assert model.count == 13 + 1


def test_the_whole_bundled_catalog_goes_through_in_one_command(assay, model):
    ran = assay("factory", "run", "--json", "--repairs", "0")
    statuses = Counter((item["kind"], item["status"]) for item in ran.json["items"])
    assert ran.status == 0
    assert statuses["recipe", "promoted"] >= 150
    assert statuses["workflow", "promoted"] + statuses["workflow", "review"] >= 40
    # The stand-in's made-up values cannot steer every condition, and nothing else may hold a workflow back.
    reasons = [reason for item in ran.json["items"] for reason in item["reasons"]]
    assert [reason for reason in reasons if not reason.startswith("no case took the branch")] == []
