import json
import logging
import re
import subprocess
from pathlib import Path
from unittest.mock import patch

import pytest

from assay import AssayError, ExperimentClient, InputError, Prompts
from assay.experiments.design.variants import Definition
from assay.registry.store import Registry
from assay.services.experiment_notices import refresh
from tests.support.experiments import store_verdicts
from tests.support.rollout import (
    EXPERIMENT,
    USERS,
    divided,
    everybody,
    killed_after,
    roll_out_two_agents,
    served,
    store_gains,
    write_agent,
)
from tests.support.server import serving

AGENT, FILE = "airline/agent", EXPERIMENT.replace("NAME", "airline")
SECOND = """\
  - name: warn
    category: safety
    intended_behaviour: Knows what the tool does.
    regression_risk: Cancels too little.
    changes:
      - {tool: cancel, add: It cannot be undone.}
"""
HELLO = [{"role": "user", "content": "Hello"}]
SHIP = ("experiment", "decide", "airline", "ask", "ship")


def now_served():
    return served(Prompts(), [AGENT])


def promote(assay, file):
    added = assay("registry", "add", file, "--json").json
    assert assay("registry", "promote", added["id"], "--version", added["version"], "--reason", "Wanted").status == 0


@pytest.fixture
def start(assay, runtime):
    store_verdicts(runtime, "control", 0)
    promote(assay, write_agent("airline"))

    def start(text=FILE):
        Path("experiment.yaml").write_text(text)
        created = assay("experiment", "create", "experiment.yaml")
        return created if created.status else assay("experiment", "start", text.split()[1])

    return start


def test_two_agents_are_rolled_out_with_a_client_reading_and_every_command_killed(assay, runtime):
    roll_out_two_agents(assay, None, lambda experiments: store_gains(runtime, experiments))
    entry = Registry(runtime).entry("coding/agent")
    assert [change.version for change in entry.history] == [1, 2]
    [evidence] = entry.history[-1].evidence
    assert (evidence.kind, evidence.source, evidence.passed) == ("experiment", "coding", True)
    assert "fell from" in evidence.summary
    steps = [step["action"] for step in assay("experiment", "report", "airline", "--json").json["audit"]]
    assert steps == ["create", "start", "ramp", "ship"]
    assert "has since changed to 1" in assay(*SHIP).err


def test_a_ramp_moves_nobody_and_only_goes_up(assay, start):
    start()
    before = now_served()
    for given, message in (("10%", "lowering that"), ("50", "write 50%"), ("150%", "coverage"), ("half", "coverage")):
        assert message in assay("experiment", "ramp", "airline", given).err
    assay("experiment", "ramp", "airline", "0.7")
    after, client = now_served(), ExperimentClient(timeout=30)
    assert all(after[key] == got for key, got in before.items() if got[1])
    assert sum(bool(got[1]) for got in after.values()) > 2 * sum(bool(got[1]) for got in before.values())
    assert [client.choose("airline", user).assignments for user in USERS] == [got[1] for got in after.values()]
    assigned = assay("experiment", "assign", "airline", *USERS, "--json").json
    assert [each["variant"] for each in assigned] == [got[1].get("airline") for got in after.values()]
    assert Prompts().get(AGENT).assignments == {}
    assay("experiment", "pause", "airline")
    assert now_served() == everybody(AGENT, 1)


def test_of_two_winners_only_one_is_live_and_a_rollback_skips_the_loser(assay, runtime, start, monkeypatch):
    start(FILE.replace("20%", "100%") + SECOND)
    warned = next(each for user in USERS if (each := Prompts().get(AGENT, user)).assignments == {"airline": "warn"})
    assert warned.render(HELLO)["tools"][1]["description"] == "Cancels it.\nIt cannot be undone."
    # That client cannot serve a tool's description, so it must not say that it did.
    client, logged = ExperimentClient(timeout=30), []
    monkeypatch.setattr(logging.getLogger("assay"), "warning", lambda *message: logged.append(message))
    assert not any(client.choose("airline", user).assignments for user in USERS)
    assert [(name, "use assay.Prompts" in text) for text, name in logged] == [("airline", True)]
    store_gains(runtime, ["airline"], ("ask", "warn"))
    assert "airline/agent@3 is live" in assay("experiment", "decide", "airline", "warn", "ship").out
    assert "only one can be live" in assay(*SHIP).err
    assert assay("experiment", "decide", "airline", "ask", "reject", "--reason", "It lost.").status == 0
    assert now_served() == everybody(AGENT, 3)
    assay("registry", "rollback", AGENT)
    assert now_served() == everybody(AGENT, 1)


def test_a_new_live_version_reaches_everybody_and_is_not_undone_by_a_ship(assay, runtime, start):
    start()
    store_gains(runtime, ["airline"])
    assert "already divides the users" in start(FILE.replace("id: airline", "id: other")).err
    promote(assay, write_agent("airline", "An urgent fix."))
    assert "the live version has changed to 3" in assay(*SHIP).err
    assert "is not being served" in assay("experiment", "report", "airline").out
    assert now_served() == everybody(AGENT, 3)
    assert {ExperimentClient(timeout=30).choose("airline", user).prompt for user in USERS} == {None}
    assert "everybody gets the live version" in assay("experiment", "start", "airline").err
    assert "version 3 is live" in assay("experiment", "start", "other").err
    assay("registry", "rollback", AGENT)
    assert now_served() == divided(AGENT, 0.2)
    assay("experiment", "close", "airline")
    assert now_served() == everybody(AGENT, 1)


def test_a_promotion_or_a_rollback_says_when_it_stalls_an_experiment(assay, start):
    promote(assay, write_agent("airline", "Second."))
    start()
    stalled = "The experiment airline is not being served: the live version of airline/agent is now 1"
    assert stalled in assay("registry", "rollback", AGENT).err
    assert not assay("registry", "promote", AGENT, "--version", 2, "--reason", "Back").err
    assert stalled in assay("registry", "promote", AGENT, "--version", 1, "--reason", "Again").err


def test_a_rollback_after_an_unfinished_ship_leaves_nobody_on_the_winner(assay, runtime, start):
    start()
    store_gains(runtime, ["airline"])
    assay("experiment", "report", "airline")
    with killed_after(1):
        assay(*SHIP)
    assert (Registry(runtime).entry(AGENT).current, now_served()) == (2, divided(AGENT, 0.2))
    assay("registry", "rollback", AGENT)
    assert now_served() == everybody(AGENT, 1)


def test_repeating_a_rollback_that_was_killed_goes_back_only_once(assay, start):
    for system in ("Second.", "Third."):
        promote(assay, write_agent("airline", system))
    with killed_after(1):
        assay("registry", "rollback", AGENT)
    assay("registry", "rollback", AGENT)
    assert now_served() == everybody(AGENT, 2)


def test_versions_that_differ_only_in_their_template_or_effort_are_different_cohorts(assay, start):
    spec = {"id": "support/faq", "system": "Help.", "inputs": [{"name": "question", "type": "string"}]}
    for number, template in enumerate(("Answer {{question}}", "Solve {{question}}"), start=1):
        Path(f"{number}.yaml").write_text(json.dumps(spec | {"template": template}))
    promote(assay, "1.yaml")
    assay("registry", "add", "2.yaml")
    text = FILE.replace(AGENT, "support/faq").replace("20%", "100%").partition("    changes")[0]
    assert start(text + "    registry: support/faq@2\n    settings: {effort: high}").status == 0
    prompts = Prompts()
    requests = {(each := prompts.get("support/faq", user)).cohort: each.render(question="it") for user in USERS}
    assert requests["control"]["messages"][0]["content"] == "Answer it"
    assert (requests["ask"]["messages"][0]["content"], requests["ask"]["output_config"]) == (
        "Solve it",
        {"effort": "high"},
    )
    own = text.replace("id: airline", "id: own") + "    registry: support/faq@2\n    settings: {temperature: 1}"
    assert "cannot hold the setting temperature" in start(own).err
    typed = own.replace("registry: support/faq}", "prompt: Help.}").partition("    settings")[0]
    assert "control and ask get the same prompt" in start(typed).err
    live = text.replace("id: airline", "id: live") + "    registry: support/faq"
    assert "control and ask get the same prompt" in start(live).err


def test_identical_cohorts_that_were_stored_without_that_check_are_pointed_out(assay, runtime, start):
    text = FILE.replace(f"registry: {AGENT}", f"prompt: {json.dumps(Prompts().get(AGENT).system)}")
    with patch.object(Definition, "identical_cohorts", return_value=None):
        assert start(text.partition("    changes")[0] + f"    registry: {AGENT}").status == 0
    assert "control and ask get the same prompt" in assay("experiment", "report", "airline").out
    assert refresh(runtime, print) == ["airline has identical cohorts"]


@pytest.mark.parametrize(
    ("provider", "name", "render"),
    [
        ("anthropic", "claude-haiku-5-5", "render"),
        ("openai", "gpt-5", "render_openai"),
        ("openai", "responses:gpt-5.6", "render_openai_responses"),
    ],
)
def test_a_history_is_served_as_a_test_sends_it(assay, model, monkeypatch, provider, name, render):
    for setting, value in {"RUNNER_PROVIDER": provider, "RUNNER_MODEL": name, "BASE_URL": f"{model.url}/v1"}.items():
        monkeypatch.setenv(f"ASSAY_{setting}", value)
    history = [
        {"role": "assistant", "content": "Welcome. "},
        {"role": "user", "content": "Cancel {{it}}, Zoë."},
        {"role": "assistant", "tool_calls": [{"id": "a", "name": "lookup", "arguments": {"who": "Zoë"}}]},
        {"role": "tool", "tool_call_id": "a", "content": "Found."},
        {"role": "system", "content": "It is Monday."},
    ]
    file = Path(write_agent("airline", "Keep {braces}.\n"))
    cases = [{"messages": history, "checks": [{"type": "not-contains", "value": "xyzzy"}]}]
    file.write_text(f"{file.read_text()}cases: {json.dumps(cases)}")
    model.on(lambda call: True, "Done.")
    assay("test", file)
    promote(assay, file)
    [tested] = [
        {key: value for key, value in call.body.items() if key not in ("user", "metadata")} for call in model.calls
    ]
    request = getattr(Prompts().get(AGENT), render)(history)
    assert request.pop("extra_headers") == {"assay-prompt-version": "airline/agent@1"}
    if provider == "anthropic":  # A string is short for one text block.
        tested["system"] = tested["system"][0]["text"]
        for message in request["messages"]:
            if isinstance(message["content"], str):
                message["content"] = [{"type": "text", "text": message["content"]}]
    assert request == tested


def test_a_history_in_a_providers_own_form_is_left_alone(start):
    prompt = Prompts().get(AGENT)
    blocks = [
        {"type": "thinking", "thinking": "Hm.", "signature": "s"},
        {"type": "tool_use", "id": "t", "name": "find"},
    ]
    history = [*HELLO, {"role": "assistant", "content": blocks}]
    assert prompt.render(history)["messages"] == history
    items = [*HELLO, {"type": "function_call_output", "call_id": "t", "output": "Found."}]
    assert prompt.render_openai_responses(items)["input"][1:] == items
    assert prompt.render(HELLO)["messages"] == HELLO
    for mistake in ((), ("Hello",), (["Hello"],)):
        with pytest.raises(InputError, match="history"):
            prompt.render(*mistake)


def test_the_server_gives_both_documents_to_python_and_to_the_manuals_node_application(runtime, start, monkeypatch):
    start(FILE.replace("20%", "70%") + SECOND + "    weight: 2\n")
    manual = Path(__file__).parents[2].joinpath("docs/guides/serving.md").read_text()
    Path("prompts.mjs").write_text(re.search(r'```js title="prompts.mjs"\n(.*?)```', manual, re.DOTALL)[1])
    users = [*USERS, "Zoë", "😀", 42, 0, "", None]
    Path("app.mjs").write_text(
        'import { getPrompt, refresh } from "./prompts.mjs"; await refresh();'
        f'console.log(JSON.stringify({json.dumps(users)}.map((user) => getPrompt("{AGENT}", user))));'
    )
    with serving(runtime, token="made-up", judge=False) as server:
        for path in ("/prompts.json", "/experiments.json"):
            assert server.request("GET", path).status == 401
            reply = server.request("GET", path, authorization="Bearer made-up")
            assert reply.body == Path(f".assay{path}").read_bytes()
            again = server.request("GET", path, authorization="Bearer made-up", if_none_match=reply.headers["etag"])
            assert (again.status, again.body) == (304, b"")
        with pytest.raises(AssayError, match="set ASSAY_TOKEN"):
            Prompts(server.url, timeout=30).get(AGENT)
        monkeypatch.setenv("ASSAY_TOKEN", "made-up")
        monkeypatch.setenv("ASSAY_URL", server.url)
        prompts = Prompts(server.url, timeout=30)
        in_python = [prompts.get(AGENT, user_id=user) for user in users]
        assert prompts._document._fetch() is None
        in_node = json.loads(subprocess.run(["node", "app.mjs"], capture_output=True, check=True, timeout=60).stdout)
    assert [(each["label"], each["assignments"], each["system"]) for each in in_node] == [
        (each.label, each.assignments, each.system) for each in in_python
    ]
    assert {each.cohort for each in in_python} == {"control", "ask", "warn", None}
    prompts._document._read()
    assert prompts._document.last_error
    assert [prompts.get(AGENT, user_id=user) for user in users] == in_python
