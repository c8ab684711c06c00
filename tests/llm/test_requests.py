"""What is sent for a request: its mark, its temperature, its schema, and which of OpenAI's APIs gets it."""

import json
from dataclasses import replace
from typing import Literal

import pytest
from jsonschema import Draft202012Validator
from pydantic import BaseModel

from assay.core.messages import Message, ToolCall
from assay.core.prompts import Tool
from assay.llm import errors
from assay.llm.calls import OWN_CALL_MARK, Request
from assay.llm.schema import enforceable
from tests.llm.test_providers import FORM, PRIVATE, bedrock, chat, session  # noqa: F401
from tests.support.standin import Fault, Say

pytestmark = pytest.mark.usefixtures("chat", "bedrock")

ASK = Request(role="runner", system="Be brief.", user="Hi")
HISTORY = [
    Message(role="user", content="Find me"),
    Message(role="assistant", tool_calls=[ToolCall(id="t1", name="find", arguments={"id": 1})]),
    Message(role="tool", tool_call_id="t1", content="Ann"),
]
WITH_TOOLS = Request(role="runner", history=HISTORY, tools=[Tool(name="find")])
TOO_LARGE = Fault(429, "Request too large for gpt-4o in organization org-1 on tokens per min (TPM): Limit 3000")


@pytest.mark.parametrize("provider", ["anthropic", "bedrock", "openai"])
def test_the_runners_prompt_is_untouched_and_its_logs_are_still_skipped(model, assay, tmp_path, provider):
    calls = session(provider=provider)
    for request in (ASK, replace(ASK, system=""), replace(ASK, schema=FORM), PRIVATE):
        calls.reply(request)
    assert [call.system for call in model.calls[:3]] == ["Be brief.", "", "Be brief."]
    assert model.calls[3].system.endswith(OWN_CALL_MARK)

    def logged(call):
        if provider != "bedrock":
            return call.body
        metadata = json.loads(call.headers["x-amzn-bedrock-request-metadata"])
        return {"schemaType": "ModelInvocationLog", "requestMetadata": metadata, "input": {"inputBodyJson": call.body}}

    (tmp_path / "log.jsonl").write_text("".join(f"{json.dumps(logged(call))}\n" for call in model.calls))
    for options in ([], ["--set", "user_id=ours"]):
        assert assay("conversations", "ingest", "log.jsonl", "--json", *options).json["skipped"] == {"own_call": 4}


def test_a_server_that_refuses_the_user_field_goes_without(model):
    model.on(lambda call: "user" in call.body, Fault(422, "{'type': 'extra_forbidden', 'loc': ['body', 'user']}"))
    assert session(provider="openai").reply(ASK).stop == "complete"


@pytest.mark.parametrize(
    ("provider", "name", "sent", "keyed"),
    [
        ("openai", "gpt-4o", 0, True),
        ("openai", "gpt-5", None, False),
        ("openai", "our-reasoning-deployment", None, True),
        ("anthropic", "claude-haiku-4-5", 0, True),
        ("bedrock", "us.anthropic.claude-haiku-4-5", 0, True),
        ("anthropic", "claude-haiku-5-5", None, False),
    ],
)
def test_a_temperature_goes_to_the_models_that_take_one(model, provider, name, sent, keyed):
    model.software = "openai"
    calls, cold = session(provider=provider, runner_model=name), replace(ASK, temperature=0)
    assert calls.reply(cold).stop == "complete"
    assert model.calls[-1].body.get("temperature") == sent
    assert (calls.gateway.key(cold) != calls.gateway.key(ASK)) == keyed


def test_json_mode_leaves_the_prompt_alone(model):
    calls = session(provider="openai")
    calls.reply(ASK)
    calls.reply(replace(ASK, json_object=True))
    assert (model.calls[1].body["response_format"], model.calls[1].system) == ({"type": "json_object"}, ASK.system)


@pytest.mark.parametrize(
    ("name", "effort", "responses"),
    [
        ("gpt-5.6", None, True),
        ("gpt-5.6", "none", False),
        ("gpt-5.4", "high", True),
        ("gpt-5.4", None, False),
        ("responses:gpt-4o", None, True),
    ],
)
def test_tools_reach_openai_at_the_effort_that_was_asked_for(model, name, effort, responses):
    model.software, model.respond = "openai", lambda call: Say(tool_calls=[("find", {"id": 2})])
    calls = session(provider="openai", runner_model=name, runner_effort=effort)
    for sample in (0, 1):
        reply = calls.reply(replace(WITH_TOOLS, sample=sample))
        assert [(call.name, call.arguments) for call in reply.tool_calls] == [("find", {"id": 2})]
    sent = model.calls[-1].body
    assert ("input" in sent, sent["model"]) == (responses, name.removeprefix("responses:"))
    assert sent.get("reasoning_effort", sent.get("reasoning", {}).get("effort")) == effort
    assert len(model.refused) <= 1 and reply.cost_usd > 0
    if responses:
        assert (sent["store"], sent["tools"][0]["strict"], sent["input"][-1]["output"]) == (False, False, "Ann")


@pytest.mark.parametrize(
    ("said", "stop"), [("end_turn", "complete"), ("max_tokens", "truncated"), ("refusal", "refused")]
)
def test_the_responses_api_takes_a_schema_and_says_why_it_stopped(model, said, stop):
    model.respond = lambda call: Say("{}", said)
    reply = session(provider="openai", runner_model="responses:gpt-5.6").reply(replace(ASK, schema=FORM))
    assert (reply.text, reply.stop, model.calls[0].body["text"]["format"]["strict"]) == ("{}", stop, True)


@pytest.mark.parametrize("name", ["gpt-5.6", "responses:gpt-5.6"])
def test_openais_cache_writes_cost_a_quarter_more(model, name):
    calls, request = session(provider="openai", runner_model=name), replace(ASK, user="word " * 900)
    plain = calls.reply_uncached(request)
    model.respond = lambda call: Say("Done.", cache_writes=1000)
    assert calls.reply_uncached(request).cost_usd - plain.cost_usd == pytest.approx(1000 * 0.25 * 5 / 1e6)


def test_a_request_above_the_limit_for_a_minute_is_made_smaller_and_never_waited_for(model):
    model.on(lambda call: len(call.user) // 4 + call.body["max_tokens"] > 3000, TOO_LARGE)
    calls = session(provider="openai")
    assert calls.reply(ASK).stop == "complete"
    with pytest.raises(errors.Overflow, match="tokens per minute"):
        calls.reply(replace(ASK, user="word " * 3000))


class Address(BaseModel):
    kind: Literal["home", "work"]


class Person(BaseModel):
    address: Address
    others: list[Address] | None


def holding(field, **more):
    return {"type": "object", "properties": {"x": field}, "required": ["x"], **more}


@pytest.mark.parametrize(
    ("schema", "right", "wrong"),
    [
        (Person.model_json_schema(), {"address": {"kind": "home"}, "others": None}, {"address": {}, "others": None}),
        (holding({"enum": ["a", "b"]}), {"x": "a"}, {"x": "c"}),
        (holding({"enum": ["a", 1, 2.5, None]}), {"x": 1}, {"x": 3}),
        (holding({"const": True}), {"x": True}, {"x": False}),
        (holding({"$ref": "#/definitions/n"}, definitions={"n": {"type": "integer"}}), {"x": 1}, {"x": "1"}),
    ],
)
def test_references_and_bare_enums_are_enforced(model, schema, right, wrong):
    session(provider="anthropic").reply(replace(ASK, schema=schema))
    sent = Draft202012Validator(model.calls[0].body["output_config"]["format"]["schema"])
    assert (sent.is_valid(right), sent.is_valid(wrong)) == (True, False)


@pytest.mark.parametrize(
    "field",
    [{}, True, {"$ref": "#"}, {"$ref": "#/nowhere"}, {"$ref": "other.json"}, {"oneOf": [FORM]}, {"type": "array"}],
)
def test_a_schema_that_cannot_be_enforced_is_spelt_out(model, field):
    assert enforceable(holding(field)) is None
    model.respond = lambda call: "{}"
    session(provider="anthropic").reply(replace(ASK, schema=holding(field)))
    assert model.calls[0].schema == holding(field)
