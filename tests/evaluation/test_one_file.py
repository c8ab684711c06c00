"""One file works in `test`, `factory run` and `revalidate`, and a case gets the same result in each."""

from itertools import count
from pathlib import Path

import pytest

from assay.core.messages import Message, ToolCall
from assay.evaluation.cases import Case, Check
from assay.evaluation.grid import Grid
from assay.evaluation.results import Output
from assay.evaluation.targets import NamedTarget, Recorded
from assay.files.documents import read_documents, to_yaml
from tests.support import factory
from tests.support.insights import (
    DONE,
    NEW,
    OLD,
    PLANTED,
    asks,
    everything_stored,
    fenced,
    land,
    play_insights,
    play_judge,
    traffic,
)

TICKETS = ["fine", "rude", "invents", "thin", "checked", "blank"]


def statuses(ran):
    return [each["status"] for each in ran.json["results"]]


def named_cases(reasons):
    return {int(reason.split()[1]) - 1 for reason in reasons if reason.startswith("case ")}


def test_a_spec_fails_the_same_cases_in_a_test_at_the_gate_and_in_a_rerun(assay, model):
    factory.play_factory(model)
    answer = {"summary": "", "priority": "low"}
    model.on(factory.asks("execute"), lambda call: answer | {"summary": call.user.replace("blank", "")})
    for ticket, ruling in {
        "rude": {"broken": [1]},
        "invents": {"invented": "low"},
        "thin": {"completeness": 20},
    }.items():
        model.on(factory.asks("judge", about=ticket), factory.graded(**ruling))
    cases = [{"input": {"ticket": ticket}} for ticket in TICKETS]
    path = factory.write_catalog(
        factory.spec(template="{{ticket}}", cases=cases, checks=["python: 'checked' not in output"])
    )
    tested = assay("test", path, "--json")
    assert statuses(tested) == ["passed"] + ["failed"] * 5
    assert 'it invents a fact ("low")' in tested.json["results"][2]["checks"][-1]["reason"]
    model.calls.clear()
    [item] = assay("factory", "run", path, "--repairs", 0, "--json").json["items"]
    assert (named_cases(item["reasons"]), factory.kinds(model)) == ({1, 2, 3, 4, 5}, ["consistency"])
    assay("review", "approve", "support/triage", "--reason", "To rerun it.")
    [rerun] = assay("revalidate", "--recipes", "--json").json["recipes"]
    assert (named_cases(rerun["reasons"]), factory.kinds(model)) == ({1, 2, 3, 4, 5}, ["consistency"])


@pytest.mark.parametrize("more", [[], ["--effort", "high"], ["--seed", 1]])
def test_an_estimate_counts_only_what_no_other_command_has_bought(assay, model, more):
    factory.play_factory(model)
    fresh = count()
    model.on(factory.asks("execute"), lambda call: {"summary": f"{call.user} {next(fresh)}", "priority": "low"})
    cases = [{"input": {"ticket": ticket}} for ticket in "abc"]
    path = factory.write_catalog(factory.spec(template="{{ticket}}", cases=cases))
    assay("test", path)
    rerun = ["revalidate", "--recipes", "--model", NEW, *more]
    for command, calls in ((["factory", "run", path], 1), (rerun[:2], 0), (rerun[:4], 7), (rerun, 7 if more else 0)):
        model.calls.clear()
        estimated = assay(*command, "--dry-run", "--json").json["calls"]
        assert (assay(*command).status, estimated, len(model.calls)) == (0, calls, calls)


@pytest.fixture
def exported(assay, model):
    play_insights(play_judge(factory.play_factory(model)))
    logs = traffic(4)
    for log in logs:
        log["messages"][0]["content"] += " Keep {{braces}}."
        log["system_prompt"] += "- Write {{name}} as it is.\n"
    land(assay, logs)
    sound = {"quality_issue": False, "dissatisfaction_risk": False}
    model.on(
        asks("dissatisfaction_risk"),
        lambda call: (
            sound
            | {
                "critique": fenced(call.user, "user"),
                "outcome": "pass" if DONE in call.user.split("new turn")[1] else "fail",
            }
        ),
    )
    replayed = assay("revalidate", "--samples", 1, "--json").json["cases"]
    assay("revalidate", "--export", "cases.yaml")
    model.calls.clear()
    return [each["cells"][f"{OLD}, control prompt"]["failed"] for each in replayed]


def test_an_exported_case_is_judged_as_before_its_export_and_nothing_is_bought_again(assay, model, exported):
    assert (statuses(assay("test", "cases.yaml", "--json")), model.calls) == (
        [("passed", "failed")[n] for n in exported],
        [],
    )
    [item] = assay("factory", "run", "cases.yaml", "--json").json["items"]
    assert named_cases(item["reasons"]) == {at for at, failed in enumerate(exported) if failed} != set()
    assert set(factory.kinds(model)) == {"judge", "consistency"}
    shown = assay("review", "show", "cases.yaml").out
    assert "Keep {{braces}}." in shown
    assert "input: {}" not in shown


def test_a_recorded_prompt_is_no_policy_once_prompts_are_compared(assay, model, exported):
    [document] = read_documents(Path("cases.yaml"))
    Path("fixed.yaml").write_text(to_yaml(document | {"system": "Carry the task out."}))
    ran = assay("test", "fixed.yaml", "--against", "cases.yaml", "--json")
    assert (ran.status, ran.json["comparisons"][0]["fixed"]) == (0, 2)
    assert not any(PLANTED in call.system for call in model.calls if call.schema)


def test_a_promoted_export_is_rerun_and_keeps_no_word_of_a_forgotten_user(assay, model, exported):
    [document] = read_documents(Path("cases.yaml"))
    for name, system in (("old", document["system"]), ("new", "Carry the task out."), ("newer", "Do it.")):
        Path(f"{name}.yaml").write_text(to_yaml(document | {"id": "agent", "system": system}))
    ran = [assay("factory", "run", f"{name}.yaml", "--json").json["items"][0] for name in ("new", "newer", "old")]
    assert [item["status"] for item in ran] == ["promoted", "promoted", "review"]
    assert assay("test", "new.yaml", "--against", "current").status == 0
    model.on(lambda call: call.model == NEW, "I like turtles")
    assert [assay("revalidate", "--recipes", *more).status for more in ([], ["--model", NEW])] == [0, 1]
    assay("conversations", "forget", "person-0-x")
    assert "holds 1 case of erased users" in assay("factory", "run", "new.yaml").err
    assert "task c0" not in everything_stored() + Path(".assay/items.sqlite").read_text(errors="replace")
    assert "4 cases of users are gone" in assay("revalidate", "--recipes").err
    for command in (["registry", "show", "agent"], ["review", "show", "agent"], ["report", "--out", "site"]):
        assert assay(*command).status == 0
    Path("prompt.md").write_text("Act.")
    assay("revalidate", "--export", "new.yaml", "--prompt", "prompt.md")
    assert assay("factory", "run", "new.yaml", "--json").json["items"][0]["version"] == 3


def test_a_teams_own_conversation_is_a_case_also_from_a_file(assay, model):
    model.on(lambda call: True, lambda call: f"{call.system} {len(call.body['messages'])}")
    said = [{"role": role, "content": "Hm."} for role in ("user", "assistant", "user")]
    Path("chats.yaml").write_text(to_yaml([{"messages": said, "name": "Jo", "checks": ["equals: Greet Jo. 3"]}]))
    Path("chat.yaml").write_text("id: chat\nsystem: Greet {{name}}.\ncases: chats.yaml\n")
    assert statuses(assay("test", "chat.yaml", "--json")) == ["passed"]


def test_outputs_are_matched_to_conversations_in_any_order(assay):
    chats = [[{"role": "user", "content": text}] for text in "ab"]
    cases = [{"messages": chat, "checks": [f"equals: {chat[0]['content']}"]} for chat in chats]
    Path("chat.yaml").write_text(to_yaml({"id": "chat", "system": "Echo.", "cases": cases}))
    Path("out.yaml").write_text(to_yaml([{"messages": chat, "output": chat[0]["content"]} for chat in chats[::-1]]))
    assert statuses(assay("test", "chat.yaml", "--outputs", "out.yaml", "--json")) == ["passed", "passed"]


def test_a_transcripts_earlier_calls_are_checked_and_stored(runtime):
    earlier = [Message(role="assistant", tool_calls=[ToolCall(name="cancel")]), Message(role="tool", content="ok")]
    grid = Grid([Case(checks=[Check(type="not-tool-call", value="cancel")])])
    grid.add_target(
        NamedTarget(prompt="p", model="m", target=Recorded(lambda _: Output(earlier=earlier, text="Done.")))
    )
    [result] = grid.run(runtime.gateway.session("run"))
    assert (result.status, result.messages) == ("failed", [*earlier, Message(role="assistant", content="Done.")])


def test_the_gates_own_scoring_fails_no_exported_case_that_a_test_passes(assay, model, exported):
    model.on(factory.asks("judge"), factory.graded(40, invented="task"))
    [item] = assay("factory", "run", "cases.yaml", "--json").json["items"]
    assert named_cases(item["reasons"]) == {at for at, failed in enumerate(exported) if failed}
    assert "completeness 40 is under 50" in item["reasons"]


def test_a_round_at_the_gate_is_stored_as_the_test_stores_it(assay, model):
    factory.play_factory(model).on(factory.asks("judge", about="twice"), factory.graded(broken=[1]))
    path = factory.write_catalog(factory.spec(template="{{ticket}}", cases=factory.CASES, checks=["not-contains: zq"]))
    tested = assay("test", path, "--json").json["results"]
    assay("factory", "run", path, "--repairs", 0)
    [trial] = assay("review", "show", "support/triage", "--json").json["trials"]
    assert [result | {"score": 85} for result in tested] == trial["results"]
