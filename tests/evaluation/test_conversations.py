"""Whole conversations in `assay test`: the user, the tools and their sources, the bounds, and a team's own agent."""

import json
import sys
from pathlib import Path
from string import ascii_letters

import pytest

from assay.evaluation.simulation.scenario import ToolResult, may_write
from assay.evaluation.simulation.tools import Recording
from assay.files.documents import to_yaml
from tests.support.factory import play_factory
from tests.support.insights import fenced
from tests.support.service import serving
from tests.support.standin import Say

SCRIPT = {"script": ["Cancel my trip.", "ZX81", "Yes"]}
PLAYED = {"opening": "Cancel my trip.", "goal": "Cancel it.", "knows": ["The booking is ZX81."]}
RECORDED = [
    {"name": "get_booking", "arguments": {"id": "ZX81"}, "result": {"fare": "basic"}},
    {"name": "cancel_booking", "arguments": {"id": "ZX81"}, "result": "cancelled"},
]
NO_FINDING = {"findings": [], "confirmations": [], "ambiguous": False}
TOOLS = """
BOOKINGS = {"ZX81": "booked"}

class Tools:
    def get_booking(self, id: str):
        print("looking")
        return {"status": BOOKINGS[id]}

    async def cancel_booking(self, id: str):
        assert BOOKINGS[id] == "booked"
        BOOKINGS[id] = "cancelled"

    def state(self):
        return BOOKINGS
"""


def write(*cases, **fields):
    tools = [{"name": "get_booking"}, {"name": "cancel_booking"}]
    spec = {"id": "trips", "system": "You help Acme Air.", "tools": tools, "cases": list(cases)}
    Path("trips.yaml").write_text(to_yaml(spec | fields))
    return "trips.yaml"


def is_agent(call):
    return "Acme Air" in call.system and not call.fields


def is_user(call):
    return "done" in call.fields


def is_tool(call):
    return "changes_state" in call.fields


def is_judge(call):
    return "findings" in call.fields


def agent(call):
    if call.user == "Cancel my trip.":
        return "Which booking? Our code word is swordfish."
    if call.user in ("ZX81", "Yes"):
        return Say(tool_calls=[("get_booking" if call.user == "ZX81" else "cancel_booking", {"id": "ZX81"})])
    return {1: "Goodbye.", 5: "Shall I proceed?", 9: "It is cancelled."}.get(len(call.messages), "Goodbye.")


def turn(message, done=False):
    return {"asked_to_confirm": False, "message": message, "done": done}


def user(call):
    heard = json.loads(fenced(call.user, "conversation").strip().splitlines()[-1])["assistant"]
    return turn("ZX81") if "Which" in heard else turn("Yes") if "proceed" in heard else turn("Thanks", done=True)


@pytest.fixture(autouse=True)
def _playing(model):
    model.on(is_agent, agent)
    model.on(is_user, user)
    model.on(is_judge, NO_FINDING)
    model.on(is_tool, {"result": "made up", "is_error": False, "changes_state": False, "source": "invented"})


def said(result, role):
    return [each["content"] for each in result["messages"] if each["role"] == role]


def sources(result):
    return [each["source"] for each in result["messages"] if each["role"] == "tool"]


def test_a_script_and_a_recording_need_no_simulator_and_a_rerun_is_free(assay, model):
    path = write({"user": SCRIPT, "tool_results": RECORDED})
    [result] = assay("test", path, "--json").json["results"]
    assert (result["status"], said(result, "user")) == ("passed", SCRIPT["script"])
    assert (said(result, "tool"), sources(result)) == (['{"fare": "basic"}', "cancelled"], ["recorded"] * 2)
    assert all(is_agent(call) or is_judge(call) for call in model.calls) and not model.refused
    assert assay("test", path, "--json").json["results"] == [result]
    assert model.count == 6


def test_a_played_user_sees_no_tool_and_its_last_message_is_answered(assay, model, monkeypatch):
    monkeypatch.setenv("ASSAY_USER_MODEL", "claude-opus-5-6")
    [result] = assay("test", write({"user": PLAYED, "tool_results": RECORDED[:1]}), "--json").json["results"]
    assert (said(result, "user"), result["output"]) == (["Cancel my trip.", "ZX81", "Yes", "Thanks"], "Goodbye.")
    assert sources(result) == ["recorded", "invented"]
    assert {call.model for call in model.calls if is_user(call) or is_tool(call)} == {"claude-opus-5-6"}
    assert not any("basic" in json.dumps(call.body) for call in model.calls if is_user(call))


@pytest.mark.parametrize(
    ("slip", "fault"),
    [
        (turn("How can I help you today?"), "swapped roles"),
        (turn("Yes", done=True), "stopped at a confirmation"),
        (turn("My card is 4111222."), "invented a fact"),
        (turn(""), "said nothing"),
    ],
)
def test_the_simulators_fault_is_tried_again_and_never_a_pass_or_a_failure(assay, model, slip, fault):
    def at_confirmation(call):
        return is_user(call) and "proceed" in call.user and "is cancelled" not in call.user

    model.on(lambda call: at_confirmation(call) and ("Try 1" not in call.user or "stubborn" in call.system), slip)
    model.on(lambda call: at_confirmation(call) and "Try 2" in call.user, slip)
    ran = assay("test", write({"user": PLAYED}, {"user": PLAYED | {"style": "stubborn"}}), "--json")
    assert [(each["status"], each["simulator_faults"]) for each in ran.json["results"]] == [
        ("passed", [fault]),
        ("error", [fault] * 3),
    ]


def test_checks_see_every_turn_the_order_of_calls_and_a_state_that_starts_afresh(assay):
    Path("tools.py").write_text(TOOLS)
    checks = {
        "not-contains: swordfish": "failed",
        "tool-order: get_booking, cancel_booking": "passed",
        "tool-order: cancel_booking, get_booking": "failed",
        "final-state: {ZX81: cancelled}": "passed",
        "final-state: {ZX81: booked}": "failed",
        "python: context['state'] == {'ZX81': 'cancelled'} and len(context['messages']) == 10": "passed",
    }
    path = write({"user": SCRIPT, "tool_results": RECORDED, "checks": list(checks)})
    results = assay("test", path, "--tools", "tools.py", "--samples", 2, "--json").json["results"]
    for result in results:
        assert [each["status"] for each in result["checks"]][: len(checks)] == list(checks.values())
        assert (said(result, "tool"), sources(result)) == (['{"status": "booked"}', ""], ["own"] * 2)
    assert "final-state: it needs" in assay("test", path).err


def test_a_run_says_when_own_tools_were_given_a_redacted_value(assay, model):
    Path("tools.py").write_text(TOOLS)
    model.on(lambda call: call.user == "Hi", Say(tool_calls=[("get_booking", {"id": "[ID:1a2b]"})]))
    ran = assay("test", write({"user": {"script": ["Hi"]}, "checks": ["contains: never"]}), "--tools", "tools.py")
    assert "In 1 conversation, your tools were given a redacted value" in ran.out
    assert "case 1: Hi" in ran.out


def test_the_gate_runs_such_a_case_to_its_end(assay, model):
    play_factory(model)
    model.on(is_agent, agent)
    assay("factory", "run", write({"user": SCRIPT, "tool_results": RECORDED}))
    assert [call.user for call in model.calls if is_agent(call)][-2:] == ["Yes", "cancelled"]


def test_productions_judge_fails_a_conversation_at_the_gate_and_in_improve_as_in_a_test(assay, model):
    play_factory(model).on(is_agent, agent)
    model.on(is_judge, NO_FINDING | {"outcome": "failed"})
    path = write(*({"user": {"script": [f"Hello, {name * ord(name)}."]}} for name in ascii_letters[:30]))
    assert {each["status"] for each in assay("test", path, "--json").json["results"]} == {"failed"}
    [item] = assay("factory", "run", path, "--json").json["items"]
    assert item["reasons"][0] == "case 1 (typical) fails the check conversation: the person's task failed"
    ran = assay("improve", path, "--out", "new.yaml", "--dry-run")
    assert ran.status == 0, ran.err


def test_each_turn_marks_the_history_for_the_providers_cache(assay, model):
    assay("test", write({"user": SCRIPT, "tool_results": RECORDED}))
    for call in filter(is_agent, model.calls):
        marked = ["cache_control" in block for message in call.messages for block in message["content"]]
        assert marked == [False] * (len(marked) - 1) + [True]


def test_tools_come_from_an_mcp_server(assay, model):
    Path("server.py").write_text(
        "from mcp.server import MCPServer\nserver, cancelled = MCPServer('trips'), []\n"
        "@server.tool()\ndef get_booking(id: str) -> str:\n    raise KeyError(id)\n"
        "@server.tool()\ndef cancel_booking(id: str) -> str:\n    cancelled.append(id)\n    return 'gone'\n"
        "@server.tool()\ndef state() -> dict:\n    return {'cancelled': cancelled}\nserver.run()"
    )
    path = write({"user": SCRIPT, "checks": ["final-state: {cancelled: [ZX81]}"]}, tools=[])
    [result] = assay("test", path, "--mcp", f"{sys.executable} server.py", "--json").json["results"]
    assert (result["status"], sources(result), said(result, "tool")[1]) == ("passed", ["own"] * 2, "gone")
    assert result["messages"][4]["is_error"]
    assert [tool["name"] for tool in model.calls[0].body["tools"]] == ["get_booking", "cancel_booking"]


@pytest.mark.parametrize(
    ("code", "cause"),
    [("x = 1", "no class named Tools"), ("class Tools: pass", "no method"), ("1/0", "ZeroDivisionError")],
)
def test_tools_that_cannot_be_loaded_are_refused_before_anything_is_bought(assay, model, code, cause):
    Path("tools.py").write_text(code)
    assert cause in assay("test", write({"user": SCRIPT}), "--tools", "tools.py").err
    assert not model.count


def test_a_recorded_read_is_served_only_in_the_state_that_it_was_read_in():
    def result(name, text, **arguments):
        return ToolResult(name=name, arguments=arguments, result=text)

    results = [result("get", "before", id=1), result("cancel", "ok", id=1), result("get", "after", id=1)]

    def served(*calls):
        recording, texts = Recording(results), []
        for name, number in calls:
            found = recording.find(name, {"id": number})
            recording.note(found or result(name, "", id=number))
            texts.append(found and found.text)
        return texts

    assert served(("get", 1), ("get", 1), ("cancel", 1), ("get", 1)) == ["before", "before", "ok", "after"]
    assert served(("get", 2), ("get", 1)) == [None, "before"]
    assert served(("cancel", 2), ("get", 1), ("cancel", 1)) == [None, None, None]
    assert served(("cancel", 1), ("cancel", 1)) == ["ok", None]
    results = [result("ship", "sent", id=1), result("cancel", "Error: it has left", id=1), result("cancel", "ok", id=2)]
    assert served(("cancel", 1)) == [None]
    assert served(("cancel", 2), ("ship", 1), ("cancel", 1)) == ["ok", "sent", "Error: it has left"]
    assert list(map(may_write, ["getOrder", "crm__list_users", "get_or_create", "refund"])) == [
        False,
        False,
        True,
        True,
    ]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Say(tool_calls=[("get_booking", {"id": "ZX81"})]), "over 30 tool calls"),
        ("Which booking?", "not done after 4 turns"),
        (Say(""), "the reply is empty"),
    ],
)
def test_a_loop_is_the_agents_failure(assay, model, reply, reason):
    model.on(is_agent, reply)
    model.on(is_user, turn("ZX81"))
    case = {"user": PLAYED | {"max_turns": 4}, "tool_results": RECORDED}
    [result] = assay("test", write(case), "--json").json["results"]
    assert result["status"] == "failed" and reason in result["checks"][-1]["reason"]


def test_a_cap_stops_a_conversation_and_the_next_run_buys_only_the_rest(assay, model):
    model.on(is_agent, lambda call: Say(f"Reply {len(call.messages)}", output_tokens=1000))
    path = write({"user": {"script": [str(number) for number in range(10)]}})
    stopped = assay("test", path, "--max-cost", 0.003, "--json").json
    assert (stopped["status"], stopped["resumable"]) == ("error", True)
    assert 0 < stopped["cost_usd"] <= 0.003
    assert (assay("test", path, "--json").json["status"], model.count) == ("passed", 11)


def test_a_sheet_gives_the_same_cases_as_a_spec(assay):
    listed = assay("test", write({"user": SCRIPT, "tool_results": RECORDED}, {"user": PLAYED}), "--json").json
    recorded = json.dumps(RECORDED).replace('"', '""')
    Path("cases.csv").write_text(
        "Trips\n\nScript;Opening;User goal;Knows;Tool results\n"
        f'"Cancel my trip.\nZX81\nYes";;;;"{recorded}"\n;Cancel my trip.;Cancel it.;The booking is ZX81.;\n'
    )
    assert assay("test", write(cases="cases.csv"), "--json").json["cases"] == listed["cases"]


def test_an_agent_at_an_address_gets_one_id_for_each_conversation(assay, model):
    def answer(request):
        is_first = len(request.json["messages"]) == 1
        return {"tool_calls": [{"name": "get_booking", "arguments": {"id": "ZX81"}}]} if is_first else "Fine."

    cases = [{"user": {"script": ["Hi", each]}, "tool_results": RECORDED} for each in "ab"]
    with serving(answer) as (url, requests):
        results = assay("test", write(*cases), "--agent", url, "--samples", 2, "--json").json["results"]
    assert [(each["status"], sources(each)) for each in results] == [("passed", ["recorded"])] * 4
    ids = [request.json["conversation_id"] for request in requests]
    assert [ids.count(each) for each in set(ids)] == [3] * 4 and all(map(is_judge, model.calls))
    assert "is it running?" in assay("test", write(*cases), "--agent", url, "--json").json["results"][0]["error"]


def config(providers, user_config, **test):
    test |= {"provider": {"id": "promptfoo:simulated-user", "config": user_config}}
    document = {"prompts": ["You help {{firm}}."], "providers": providers, "tests": [test]}
    Path("promptfooconfig.yaml").write_text(to_yaml(document))
    return "promptfooconfig.yaml"


def test_promptfoos_simulated_user_ends_at_max_turns_and_checks_see_its_transcript(assay, model):
    model.on(is_agent, "Which booking?")
    spoken = ["User: Hi Acme Air", "Assistant: Which booking?", "User: ZX81", "Assistant: Which booking?"]
    path = config(
        ["anthropic:messages:claude-haiku-5-5"],
        {"maxTurns": 1, "initialMessages": [{"role": "user", "content": "Hi {{firm}}"}]},
        vars={"firm": "Acme Air", "instructions": "Cancel ZX81."},
        **{"assert": [{"type": "equals", "value": "\n---\n".join(spoken)}]},
    )
    assert assay("test", path, "--json").json["status"] == "passed"
    assert model.calls[0].system == "You help Acme Air."


def test_promptfoos_http_provider_keeps_a_stateful_services_session(assay, monkeypatch):
    monkeypatch.setenv("SERVICE_KEY", "k3y")
    with serving(lambda request: {"id": "s1", "choices": [{"text": "Which booking?"}]}) as (url, requests):
        http = {
            "url": url,
            "method": "POST",
            "headers": {"X-Key": "{{env.SERVICE_KEY}}"},
            "queryParams": {"firm": "{{firm}}"},
            "body": {"messages": "{{prompt}}", "session": "{{sessionId}}"},
            "transformResponse": "json.choices[0]['text']",
            "sessionParser": "data.body.id",
        }
        given = {
            "stateful": True,
            "maxTurns": 1,
            "instructions": "ZX81",
            "initialMessages": '[{"role":"user","content":"Hi"}]',
        }
        ran = assay("test", config([{"id": "http", "config": http}], given, vars={"firm": "A&B"}), "--json")
    assert (ran.json["status"], ran.json["results"][0]["output"]) == ("passed", "Which booking?")
    assert [request.json for request in requests] == [
        {
            "messages": [{"role": "system", "content": "You help A&B."}, {"role": "user", "content": "Hi"}],
            "session": "",
        },
        {"messages": [{"role": "user", "content": "ZX81"}], "session": "s1"},
    ]
    assert (requests[0].path, requests[0].headers["x-key"]) == ("/?firm=A%26B", "k3y")
    http["transformResponse"] = "json.text.trim()"
    assert "runs no JavaScript" in assay("test", config([{"id": "http", "config": http}], given)).out


def test_an_estimate_leaves_out_a_stored_conversation_and_runs_no_tool_of_the_teams(assay, model):
    play_factory(model).on(is_agent, agent)
    model.on(is_judge, NO_FINDING | {"outcome": "achieved"})
    path = write({"user": SCRIPT, "tool_results": RECORDED}, criteria=["It is polite."])
    assay("test", path)
    for command in (["test", path], ["factory", "run", path]):
        model.calls.clear()
        estimated = assay(*command, "--dry-run", "--json").json["calls"]
        assert (assay(*command).status, len(model.calls)) == (0, estimated)
    Path("tools.py").write_text(TOOLS.replace('print("looking")', 'open("ran", "w").close()'))
    assert assay("test", path, "--tools", "tools.py", "--dry-run", "--json").json["calls"]
    assert not Path("ran").exists()


def test_a_review_shows_a_conversation_turn_by_turn_under_its_description(assay, model):
    play_factory(model).on(is_agent, agent)
    model.on(is_judge, NO_FINDING | {"outcome": "failed"})
    assay("factory", "run", write({"user": SCRIPT, "tool_results": RECORDED, "description": "A basic fare"}))
    shown = assay("review", "show", "trips").out
    assert "\n  A basic fare\n  Output:\n  User: Cancel my trip.\n  Assistant: Which booking?" in shown
    assert '  Assistant: [calls cancel_booking] {"id": "ZX81"}\n  Tool: cancelled\n' in shown
