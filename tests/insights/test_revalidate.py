import json
import sys
from itertools import count
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from assay.core.messages import Message, ToolCall
from assay.core.prompts import Tool
from assay.evaluation.turns import tools, turns
from assay.llm.calls import Request
from assay.llm.claude import params
from assay.settings import Endpoint
from tests.support import factory
from tests.support.api_rules import refusal
from tests.support.insights import DONE, NEW, OLD, PLAN, PLANTED, PROMPT, asks, conversation, land, replays
from tests.support.standin import Say

ONCE = ("revalidate", "--samples", 1, "--json")


def fixed_prompt():
    Path("new.md").write_text(PROMPT.replace(PLANTED, "Carry the task out."))
    return "new.md"


def by_question(ran):
    return {each["question"]: each for each in ran.json["comparisons"]}


def test_the_grid_shows_a_fix_that_the_new_model_no_longer_needs_and_the_judge_is_blind(assay, model, landed):
    model.on(lambda call: replays(call) and call.model == NEW, DONE)
    ran = assay(*ONCE, "--model", NEW, "--prompt", fixed_prompt())
    answers = by_question(ran)
    assert {name: each["metrics"]["failed"]["difference"] for name, each in answers.items()} == {
        "model": 0,
        "prompt": 0,
        "overall": -0.5,
        "prompt_before": -0.5,
    }
    assert answers["overall"]["counts"] == {
        "fixed": 12,
        "still_failing": 0,
        "regressed": 0,
        "unchanged": 12,
        "unjudged": 0,
    }
    assert (ran.status, len(ran.json["cells"])) == (0, 4)
    assert all(cell["input_tokens"] > 0 and cell["cost_usd"] > 0 for cell in ran.json["cells"])
    judged = "".join(call.system + call.user for call in model.calls if call.schema)
    assert not any(giveaway in judged for giveaway in (OLD, NEW, "coding agent", "control"))
    assert not any("says person" in str(call.body) for call in model.calls if replays(call))
    assert PLAN in assay("revalidate", "--case", "c0").out
    assert assay("jobs", "show", ran.json["run_id"], "--json").json["result"] == ran.json


def test_fixed_complaints_do_not_hide_broken_successes(assay, model, landed):
    model.on(
        lambda call: replays(call) and call.model == NEW, lambda c: DONE if "large" in c.user else Say(stop="refusal")
    )
    ran = assay(*ONCE, "--model", NEW)
    metrics = by_question(ran)["model"]["metrics"]
    assert (ran.status, metrics["failed"]["difference"], metrics["failed_successes"]["conclusion"]) == (1, 0, "worse")


def test_one_users_cases_prove_nothing_however_often_they_are_sampled(assay, model):
    land(assay, [conversation(f"c{n}", "only", large=False) for n in range(8)])
    model.on(lambda call: replays(call) and call.model == NEW, PLAN)
    ran = assay("revalidate", "--model", NEW, "--json")
    assert (ran.status, by_question(ran)["model"]["counts"]["regressed"]) == (0, 8)
    assert sum(map(replays, model.calls)) == 8 * 2 * 3


def test_efforts_compare_in_one_run(assay, model, landed):
    model.on(lambda call: replays(call) and call.body.get("output_config") == {"effort": "low"}, PLAN)
    ran = assay(*ONCE, "--effort", "low", "--effort", "High")
    assert [(each["question"], each["regression"]) for each in ran.json["comparisons"]] == [
        ("effort", True),
        ("effort", False),
    ]


def test_ablation_tells_stale_needed_and_idle_instructions_apart(assay, model, landed):
    model.on(lambda call: replays(call) and "coding agent" not in call.system, "Who am I?")
    effects = {each["text"]: each["effect"] for each in assay(*ONCE, "--ablate").json["ablations"]}
    assert effects == {
        "You are a coding agent.": "needed",
        PLANTED: "removal_helps",
        "Keep answers brief.": "no_measurable_use",
    }


def test_unjudged_is_neither_a_pass_nor_a_fail_and_a_rerun_retries_only_that(assay, model, landed):
    calls = count()
    model.on(lambda call: replays(call) and call.model == NEW and "task c1." in call.user, "Odd.")
    model.on(lambda call: asks("outcome")(call) and "Odd." in call.user and next(calls) < 3, Say(stop="refusal"))
    ran = assay(*ONCE, "--model", NEW)
    answer = by_question(ran)["model"]
    assert (ran.status, answer["counts"]["unjudged"], answer["metrics"]["failed"]["cases"]) == (3, 1, 23)
    model.calls.clear()
    ran = assay(*ONCE, "--model", NEW)
    assert (ran.status, by_question(ran)["model"]["counts"]["regressed"], len(model.calls)) == (0, 1, 1)


def test_a_judge_that_cannot_tell_does_not_pass_the_run(assay, model, landed):
    model.on(
        asks("outcome"), {"critique": "?", "outcome": "unclear", "quality_issue": False, "dissatisfaction_risk": False}
    )
    ran = assay(*ONCE, "--model", NEW, "--cases", 2)
    assert (ran.status, ran.json["cells"][0]["failed"]) == (3, None)


def test_a_set_stays_as_it_is_until_it_is_rebuilt(assay, model, landed):
    def replayed(*options):
        result = assay(*ONCE, *options).json
        return result["regression_set"], sorted(each["kind"][0] for each in result["cases"])

    assert assay(*ONCE, "--cases", 4, "--dry-run").json["calls"] == 8
    assert not model.calls
    assert replayed("--cases", 2) == replayed() == replayed("--cases", 2) == (1, ["c", "s"])
    assert replayed("--cases", 3) == (2, ["c", "c", "s"])
    assert replayed("--set", 1) == (1, ["c", "s"])
    assert "the last is 2" in assay(*ONCE, "--set", 3).err


def test_a_teams_own_agent_writes_the_turns(assay, model, landed):
    Path("agent.py").write_text(
        "import json, sys\n"
        "given = json.load(sys.stdin)\n"
        f"done = json.dumps({{'content': {DONE!r}}})\n"
        f"print(done if given['model'] == {NEW!r} else given['messages'][0]['content'])\n"
    )
    options = (*ONCE, "--model", NEW, "--cases", 2, "--agent", f"{sys.executable} -I agent.py")
    assert [cell["failed"] for cell in assay(*options).json["cells"]] == [1, 0]
    assert not any(map(replays, model.calls))
    assert "drop --detach" in assay(*options, "--detach").err
    Path("agent.py").write_text("raise SystemExit('no key')")
    ran = assay(*(option for option in options if option != "--json"))
    assert (ran.status, "status 1: no key" in ran.out) == (3, True)


def test_recipes_that_no_longer_pass_are_listed_and_the_registry_is_untouched(assay, model):
    factory.play_factory(model)
    assay("factory", "run", factory.write_catalog(factory.spec(cases=factory.CASES)))
    before = assay("registry", "show", "support/triage", "--json").json
    assert assay("revalidate", "--json").json["recipes"][0]["status"] == "passes"
    assert "ingest" in assay("revalidate", "--agent", sys.executable).err
    model.on(lambda call: call.model == NEW, "Not JSON.")
    ran = assay("revalidate", "--recipes", "--model", NEW)
    assert (ran.status, "support/triage no longer passes" in ran.out) == (1, True)
    assert assay("registry", "show", "support/triage", "--json").json == before


def test_a_recipe_is_rerun_on_the_model_that_it_is_served_on(assay, model, monkeypatch):
    factory.play_factory(model)
    monkeypatch.setenv("ASSAY_RUNNER_MODEL", "claude-haiku-5-5")
    assay("factory", "run", factory.write_catalog(factory.spec(cases=factory.CASES, model=NEW)))
    model.on(lambda call: call.model == NEW and "summary" in call.fields, "Not JSON.")
    ran = assay("revalidate", "--recipes", "--seed", 5, "--json")
    assert (ran.status, ran.json["recipes"][0]["runner"]) == (1, NEW)


def test_recipes_are_rerun_with_their_python_checks(assay, model):
    factory.play_factory(model)
    cases = [factory.CASES[0] | {"checks": ["python: 'Odd' not in output"]}, *factory.CASES[1:]]
    assay("factory", "run", factory.write_catalog(factory.spec(cases=cases)))
    assert assay("revalidate", "--recipes", "--json").json["recipes"][0]["status"] == "passes"
    model.on(
        lambda call: call.model == NEW,
        dict(
            json.loads(assay("registry", "run", "support/triage", "--set", "ticket=x", "--json").out)["output"],
            summary="Odd",
        ),
    )
    ran = assay("revalidate", "--recipes", "--model", NEW, "--json")
    assert (ran.status, "fails the check python" in ran.json["recipes"][0]["reasons"][0]) == (1, True)


IDS, TEXTS = st.sampled_from([None, "a", "b.1"]), st.sampled_from(["", " ", "text"])
CALLS = st.builds(
    ToolCall, id=IDS, name=st.sampled_from(["bash", "a.b", ""]), arguments=st.sampled_from([None, "x", {}])
)
MESSAGES = st.one_of(
    st.builds(Message, role=st.sampled_from(["user", "system"]), content=TEXTS),
    st.builds(Message, role=st.just("assistant"), content=TEXTS, tool_calls=st.lists(CALLS, max_size=2)),
    st.builds(Message, role=st.just("tool"), content=TEXTS, tool_call_id=IDS),
)


@given(st.lists(MESSAGES, max_size=8), MESSAGES.filter(lambda last: last.role != "assistant"))
def test_any_recorded_history_is_one_that_the_api_accepts(messages, last):
    history = turns([Message(role="user", content="Go."), *messages, last])
    recorded = [Tool(name="a.b", parameters={}), Tool(name="a_b")]
    to = Endpoint(provider="anthropic", model=OLD, effort=None, context=200_000)
    request = Request(role="runner", model=OLD, endpoint=to, history=history, tools=tools(recorded, history))
    assert refusal(params(request)) is None


def test_repeated_ids_keep_their_own_results():
    call = Message(role="assistant", tool_calls=[ToolCall(id="t", name="bash")])
    results = [Message(role="tool", tool_call_id="t", content=text) for text in ("one", "two")]
    history = turns([Message(role="user", content="Go."), call, results[0], call, results[1]])
    assert [(turn.tool_call_id, turn.content) for turn in history if turn.role == "tool"] == [
        ("call_1", "one"),
        ("call_2", "two"),
    ]
