"""`assay.Prompts`: what an application gets from the registry."""

import json
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import anthropic
import pytest

from assay.errors import AssayError, InputError
from assay.experiments.client import ExperimentClient
from assay.prompts import Prompts
from tests.formats.stores import FOLDER, restore
from tests.support.experiments import store_verdicts
from tests.support.factory import CASES, asks, graded, spec
from tests.support.faq import POLICY, faq, play_faq
from tests.support.rollout import EXPERIMENT, USERS
from tests.support.standin import Call

NO_REPAIR = ["--repairs", "0"]


def current(prompts, name="support/faq"):
    """Once a fresh read has ended."""
    for _ in range(2):
        prompts.get(name)
        prompts._document._reader.join()
    return prompts.get(name)


def test_an_application_follows_promotions_approvals_and_rollbacks_and_outlasts_an_outage(factory, model, assay):
    play_faq(model).on(asks("judge", about="Be curt."), graded(60))
    factory(faq())
    prompts = Prompts(refresh=0)
    assert current(prompts).label == "support/faq@1"
    factory(faq(system=f"{POLICY} Be kind."))
    assert current(prompts).version == 2
    factory(faq(system=f"{POLICY} Be curt."), options=NO_REPAIR)
    assert current(prompts).version == 2
    assay("review", "approve", "support/faq", "--reason", "Wanted")
    assert current(prompts).version == 3
    assay("registry", "rollback", "support/faq", "--to", 1)
    assert current(prompts).render(question="Hi")["system"] == POLICY
    document = Path(".assay/prompts.json")
    for damage in (document.read_text().replace('"content"', '"text"'), "{", '{"format_version": 2}'):
        document.write_text(damage)
        assert current(prompts).version == 1
    document.unlink()
    assert current(prompts).version == 1


@pytest.mark.parametrize("by", ["approval", "gate", "end of the run"])
def test_a_promotion_stops_serving_the_experiment_that_it_stalls(factory, model, assay, runtime, monkeypatch, by):
    def enrolled():
        client = ExperimentClient(timeout=30)
        return any(client.choose("faq", user).assignments for user in USERS)

    play_faq(model).on(asks("judge", about="Be curt."), graded(60))
    factory(faq())
    store_verdicts(runtime, "control", 0)
    Path("experiment.yaml").write_text(EXPERIMENT.replace("NAME/agent", "support/faq").replace("NAME", "faq"))
    assay("experiment", "create", "experiment.yaml")
    assay("experiment", "start", "faq")
    factory(faq(system=f"{POLICY} Be curt."), options=NO_REPAIR)
    assert enrolled()
    if by == "approval":
        assay("review", "approve", "support/faq", "--reason", "Wanted")
    else:
        silenced = "run.summary" if by == "gate" else "gate.promote"  # Each must publish although the other does not.
        monkeypatch.setattr(f"assay.factory.{silenced}.ExperimentStore", Mock())
        factory(faq(system=f"{POLICY} Be kind."))
    assert Prompts().get("support/faq").version == 3
    assert not enrolled()


def test_it_sends_what_was_tested_without_the_mark_of_assays_own_calls(factory, model):
    turns = [{"role": "user", "content": "On {{plan}}"}, {"role": "assistant", "content": "Noted."}]
    factory(spec(system="Triage.", messages=turns, template="{{ticket}}", tools=[{"name": "page"}], cases=CASES))
    tested = next(filter(asks("execute", about="charged"), model.calls))
    prompt = Prompts(".assay/experiments.json").get("Support/Triage")
    with anthropic.Anthropic() as client:
        client.messages.create(**prompt.render(**CASES[0]["input"]))
    sent = model.calls[-1]
    for name in ("model", "max_tokens", "tools", "output_config"):
        assert sent.body[name] == tested.body[name]
    texts = [message["content"][0]["text"] for message in tested.body["messages"]]
    assert [message["content"] for message in sent.body["messages"]] == texts
    assert (tested.system, sent.system, texts[0]) == ("Triage.", "Triage.", "On (not provided)")

    openai = prompt.render_openai(ticket="Help")
    assert [message["role"] for message in openai["messages"]] == ["system", "user", "assistant", "user"]
    assert (openai["tools"][0]["function"]["name"], openai["response_format"]["type"]) == ("page", "json_schema")


@pytest.mark.parametrize(
    ("provider", "name", "render"),
    [
        ("anthropic", "claude-haiku-5-5", "render"),
        ("openai", "gpt-5", "render_openai"),
        ("openai", "responses:gpt-5.6", "render_openai_responses"),
    ],
)
def test_every_field_that_is_served_is_the_one_that_was_tested(factory, model, monkeypatch, provider, name, render):
    settings = {"RUNNER_PROVIDER": provider, "RUNNER_MODEL": name, "RUNNER_EFFORT": "none"}
    for setting, value in (settings | {"BASE_URL": f"{model.url}/v1"}).items():
        monkeypatch.setenv(f"ASSAY_{setting}", value)
    either = {"type": "object", "anyOf": [{"properties": {key: {"type": "string"}}} for key in ("id", "email")]}
    factory(spec(system="Triage.", template="{{ticket}}", tools=[{"name": "find", "parameters": either}], cases=CASES))
    served = getattr(Prompts().get("support/triage"), render)(**CASES[0]["input"])
    tested = next(call for call in model.calls if "tools" in call.body and call.user == Call(served).user)
    assert tested.system == Call(served).system == "Triage."
    # Anthropic's texts go as blocks, which allows caching.
    beside = {"user", "metadata", "extra_headers", *(("system", "messages") if provider == "anthropic" else ())}
    assert {key: served[key] for key in served.keys() - beside} == {
        key: tested.body[key] for key in tested.body.keys() - beside
    }


def test_another_effort_is_another_version_and_is_served(factory, model, monkeypatch):
    play_faq(model)
    factory(faq())
    monkeypatch.setenv("ASSAY_RUNNER_EFFORT", "high")
    assert factory(faq()).item["version"] == 2
    assert Prompts().get("support/faq").render(question="Hi")["output_config"] == {"effort": "high"}


def test_mistakes_get_a_message(factory, model):
    with pytest.raises(AssayError, match="assay registry publish"):
        Prompts().get("support/faq")
    play_faq(model)
    factory(faq())
    with pytest.raises(InputError, match="has no prompt support/fax"):
        Prompts(".assay").get("support/fax")
    with pytest.raises(InputError, match="takes no qestion and needs question"):
        Prompts().get("support/faq").render(qestion="Hi")


def test_a_store_of_the_first_release_is_published(assay, model):
    restore(FOLDER / "in-use-1.json.gz")
    assert assay("registry", "publish").status == 0
    assert Prompts().get("support/written").render(ticket="Hi")["messages"] == [
        {"role": "user", "content": "Triage: Hi"}
    ]


def test_it_is_light_to_import():
    code = "import json, sys; from assay.prompts import Prompts; Prompts(); print(json.dumps(list(sys.modules)))"
    loaded = json.loads(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout)
    assert {"pydantic", "boto3", "anthropic", "sqlite3", "duckdb", "yaml"}.isdisjoint(loaded)
