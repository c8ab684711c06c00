import json
from pathlib import Path

import pytest
import yaml

from assay.report.cases import Sides
from assay.services.revalidation import replayed_case
from benchmarks.reruns import conclusive_share
from tests.support import box_office
from tests.support.box_office import FINDING, PROMISE, REFUSAL, play_box_office, start_example
from tests.support.insights import NEW, asks, replays
from tests.support.loop import play_loop
from tests.support.pages import words_of
from tests.support.standin import Fault, Say

FIX = ("revalidate", "--whole", "--prompt", "box-office@2", "--samples", "1")


@pytest.fixture
def model(model):
    return play_box_office(model)


def test_a_fix_is_proved_on_logged_conversations_and_kept_as_a_forecast(assay, model, runtime):
    start_example(assay, logs=36)
    counted = assay("query", "select count(*), count_if(quality_issue) from verdicts").out
    production = {call.system for call in model.calls}
    model.calls.clear()

    result = assay(*FIX, "--cases", "24", "--tools", "tools.py", "--json").json

    [compared] = result["comparisons"]
    assert compared["metrics"]["failed"]["conclusion"] == "better" and not compared["directional"]
    assert (compared["counts"]["fixed"], compared["counts"]["regressed"]) == (12, 0)
    assert result["reproduction"] == {"flagged": 12, "flagged_again": 12, "clean": 12, "clean_again": 12}
    assert [(cell["reruns"]["pass_k"], cell["reruns"]["invented"]) for cell in result["cells"]] == [(0.5, 0), (1, 0)]
    assert {call.system for call in model.calls if asks("confirmations")(call)} == production
    assert assay("query", "select count(*), count_if(quality_issue) from verdicts").out == counted
    assert "50% failed before and 0% after" in assay("registry", "show", "box-office", "--version", "2").out

    model.calls.clear()
    again = assay(*FIX, "--tools", "tools.py")
    assert "failed again in 12 of 12" in again.out and "is better than" in again.out and not model.calls

    beside = Sides(replayed_case(runtime, "chat-2").replays.items())
    assert beside.shared[-1].source == "own"
    assert [each.messages[len(beside.shared) :][-1].content for each in beside.shown] == [PROMISE, REFUSAL]
    assert "tool (own)" in assay("revalidate", "--case", "chat-2").out
    assay("report", "--out", "site")
    page = words_of(Path("site/revalidation.html").read_text())
    assert "They are the same for" in page and REFUSAL in page and FINDING in page
    assert "New prompt: box-office@2." in page


def test_a_harm_in_too_few_cases_for_the_paired_test_is_confirmed_by_fresh_samples(assay, model):
    start_example(assay, logs=9)
    harm = ("revalidate", "--whole", "--baseline-prompt", "box-office@2", "--prompt", "box-office@1", "--samples", 1)
    ran = assay(*harm, "--tools", "tools.py", "--json")
    [compared] = ran.json["comparisons"]
    assert (compared["counts"]["regressed"], compared["metrics"]["failed"]["conclusion"]) == (4, "inconclusive")
    assert (ran.status, len(compared["confirmed_breaks"]), compared["directional"]) == (1, 4, False)
    assert ran.json["reproduction"] is None  # The logs are of version 1, whose faults the baseline need not repeat.
    assert "breaks 4 cases" in assay(*harm, "--tools", "tools.py").out
    assert assay(*harm, "--tools", "tools.py", "--allow-broken", 4).status == 0


def test_an_edit_that_undoes_a_shipped_fix_regresses_on_logs_from_before_the_fix(assay, model):
    start_example(assay, logs=9)
    assay("registry", "promote", "box-office", "--version", 2, "--reason", "Shipped")
    Path("prompt.md").write_text(Path("prompt.md").read_text().replace(box_office.FIX, "Be kind."))
    assert assay("registry", "add", "agent.yaml", "--json").json["version"] == 3

    for stale in ("box-office@3", "prompt.md"):
        ran = assay("revalidate", "--whole", "--prompt", stale, "--samples", 1, "--tools", "tools.py", "--json")
        assert (ran.status, ran.json["comparisons"][0]["counts"]["regressed"]) == (1, 4)
        assert "The control is box-office@2" in ran.json["notes"][0] and ran.json["reproduction"] is None

    live = assay(*FIX, "--tools", "tools.py", "--json")
    assert (live.status, live.json["comparisons"][0]["counts"]["fixed"]) == (0, 4)


def test_a_new_model_is_tried_on_the_live_version_and_not_on_the_one_that_it_replaced(assay, model):
    start_example(assay, logs=9)
    assay("registry", "promote", "box-office", "--version", 2, "--reason", "Shipped")
    model.calls.clear()
    for options in ((), ("--whole", "--tools", "tools.py"), ("--ablate",)):
        ran = assay("revalidate", "--model", NEW, "--samples", 1, *options, "--json")
        assert "The control is box-office@2" in ran.json["notes"][0]
        assert [cell["model"] == NEW for cell in ran.json["cells"]] == [False, True]
        assert ran.json["ablations"] or {box_office.FIX in call.system for call in model.calls if replays(call)} == {
            True
        }
    assert box_office.FIX in " ".join(each["text"] for each in ran.json["ablations"])
    assert "The control is box-office@2" in assay("revalidate", "--export", "cases.yaml").out
    assert box_office.FIX in yaml.safe_load(Path("cases.yaml").read_text())["system"]


def test_a_conclusion_that_needs_invented_data_is_directional(assay, model):
    start_example(assay, logs=36)

    def reads_what_was_not_recorded(call):
        if call.schema is None and len(call.messages) == 1:
            return Say(tool_calls=[("list_performances", {"show": "Another"})])
        return None

    model.on(lambda call: True, reads_what_was_not_recorded)
    ran = assay(*FIX, "--cases", "24")

    assert "is better than" in ran.out and "(directional)" in ran.out and "24 of 24" in ran.out
    assert "forecast passed" not in assay("registry", "show", "box-office", "--version", "2").out


def test_an_exported_case_holds_nothing_from_the_agent_or_the_verdict(assay, model):
    start_example(assay, logs=6)

    def careless(call):
        """It copies a price that only the agent named, until it is told not to."""
        person = box_office.person(call)
        return person if "could not be used" in call.user else person | {"insists": ["Getting 112 dollars back."]}

    model.on(asks("insists"), careless)
    model.calls.clear()
    ran = assay("revalidate", "--whole", "--export", "whole.yaml")

    assert ran.status == 0, ran.err
    text = Path("whole.yaml").read_text()
    [case] = [each for each in yaml.safe_load(text)["cases"] if each["user"]["knows"] == ["The code is LT101."]]
    assert [each["name"] for each in case["tool_results"]] == ["get_booking", "cancel_booking"]
    assert case["user"]["opening"] in Path("logs.jsonl").read_text()
    assert not [word for word in ("112 dollars", FINDING, "complaint", "claim_accuracy", "chat-") if word in text]
    assert not [call for call in model.calls if FINDING in call.user or '"fare"' in call.user]

    tested = assay("test", "whole.yaml", "--json").json
    assert (tested["targets"][0]["passed"], tested["targets"][0]["failed"]) == (3, 3)
    assert "A saver booking is never refunded" in model.calls[-1].system
    assay("report", "--out", "site")
    assert PROMISE in words_of(Path("site/tests.html").read_text())


def test_options_that_cannot_work_are_refused(assay, model):
    assay("init", "--example")

    assert "add --whole" in assay("revalidate", "--tools", "tools.py").err
    assert "assay registry add" in assay("revalidate", "--whole", "--prompt", "agent.yaml").err
    assert not model.calls


def test_a_noisy_agent_is_called_worse_only_when_it_is():
    assert conclusive_share(cases=12, samples=1, rounds=20) == 0
    assert conclusive_share(cases=20, samples=1, rounds=2, harm=1) == 1


def test_a_request_that_the_provider_rejects_is_not_blamed_on_the_model(assay, model):
    start_example(assay, logs=36)
    model.on(asks("insists"), Fault(400, "blocked by policy"))
    for command in (FIX, ("improve", "box-office", "--whole")):
        ran = assay(*command)
        assert ran.status == 3 and "blocked by policy" in ran.err and "stronger" not in ran.err, ran.err


@pytest.mark.parametrize("live", [1, 2])
def test_a_rerun_says_when_own_tools_were_given_a_redacted_value(assay, model, live):
    start_example(assay, logs=3)
    if live == 2:
        assay("registry", "promote", "box-office", "--version", 2, "--reason", "Shipped")
    Path("prompt.md").write_text("Be kind.")
    lookup = Say(tool_calls=[("get_booking", {"code": "[ID:1a2b]"})])
    model.on(lambda call: call.schema is None and len(call.messages) == 1, lookup)
    ran = assay("revalidate", "--whole", "--prompt", "prompt.md", "--samples", 1, "--tools", "tools.py")
    assert "your tools were given a redacted value" in ran.out


def test_logs_that_only_name_a_version_get_its_tools_in_an_export_and_advice_when_too_few(assay, model):
    assay("init", "--example")
    logs = [json.loads(each) for each in Path("logs.jsonl").read_text().splitlines()[:6]]
    Path("logs.jsonl").write_text("\n".join(json.dumps({**each, "tools": []}) for each in logs))
    assay("registry", "add", "agent.yaml")
    assay("registry", "promote", "box-office", "--version", 1, "--reason", "Live")
    assay("conversations", "ingest", "logs.jsonl")
    registered = yaml.safe_load(Path("agent.yaml").read_text())["tools"]

    for whole in ([], ["--whole"]):
        assert assay("revalidate", *whole, "--export", "cases.yaml").status == 0
        assert yaml.safe_load(Path("cases.yaml").read_text())["tools"] == registered
    assert "give --cases" in assay("improve", "box-office").err


def test_a_diagnosed_fix_does_not_claim_the_cases_of_a_version_that_has_none(assay, model):
    play_loop(model)
    start_example(assay, logs=18)
    assay("registry", "promote", "box-office", "--version", 1, "--reason", "Live")
    assay("diagnose")
    ran = assay("test", *Path("draft-experiment-prompts").iterdir())
    assert "Passed" in ran.out and "were run" not in ran.out + ran.err
