from contextlib import closing
from types import SimpleNamespace
from typing import Literal

import boto3
import pytest
from pydantic import BaseModel, Field

from assay.core.messages import Message, ToolCall
from assay.core.prompts import Tool
from assay.llm import errors
from assay.llm.calls import Request
from assay.llm.ledger import run_spend
from assay.parallel import in_order
from assay.runtime import Runtime
from assay.settings import load_settings
from tests.support.standin import KEY, SPEND_LIMIT, TOO_LONG, Fault, Say

HELLO = Request(role="runner", user="Hello")


class Grade(BaseModel):
    verdict: Literal["good", "bad"]
    score: int = Field(ge=0, le=100)


def session(*, max_cost=None, seconds=float("inf"), run="run", **settings):
    return Runtime(load_settings(**settings)).gateway.session(run, max_cost=max_cost, seconds=seconds)


def in_turn(*answers):
    remaining = list(answers)
    return lambda call: remaining.pop(0)


@pytest.fixture
def sleeps(monkeypatch):
    waits = []
    monkeypatch.setattr("tenacity.nap.time", SimpleNamespace(sleep=waits.append))
    return waits


@pytest.mark.parametrize("provider", ["anthropic", "bedrock", "openai"])
def test_every_provider_fills_a_form(model, monkeypatch, provider):
    monkeypatch.setenv("ANTHROPIC_BEDROCK_BASE_URL", model.url)
    model.respond = lambda call: {"verdict": "Good", "score": 80}
    more = {"base_url": f"{model.url}/v1", "runner_model": "qwen"} if provider == "openai" else {}
    answer = session(provider=provider, **more).reply_as(HELLO, Grade)
    assert answer.value == Grade(verdict="good", score=80)
    assert answer.reply.usage.input_tokens > 0
    assert (answer.reply.cost_usd is None) == (provider == "openai")
    assert model.calls[0].system == HELLO.system


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_a_history_with_tools_reaches_the_model(model, provider):
    history = [
        Message(role="user", content="List the files"),
        Message(role="assistant", tool_calls=[ToolCall(id="t1", name="ls")]),
        Message(role="tool", tool_call_id="t1", content="a.py"),
    ]
    model.respond = lambda call: Say(tool_calls=[("cat", {"path": "a.py"})])
    request = Request(
        role="runner", model="m", history=history, user="Go on", tools=[Tool(name="ls"), Tool(name="cat")]
    )
    reply = session(provider=provider, base_url=f"{model.url}/v1").reply(request)
    assert [(call.name, call.arguments) for call in reply.tool_calls] == [("cat", {"path": "a.py"})]


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (Fault(0), errors.Unavailable),
        (Fault(503), errors.Unavailable),
        (Fault(200), errors.Unavailable),
        (Fault(401), errors.Misconfigured),
    ],
)
@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_providers_sort_their_faults_alike(model, provider, fault, error):
    model.respond = lambda call: fault
    with pytest.raises(error):
        session(provider=provider, base_url=f"{model.url}/v1", runner_model="m", call_attempts=2).reply(HELLO)
    assert model.count == (2 if error is errors.Unavailable else 1)


def test_a_reply_is_paid_for_once_per_model_and_sample(model):
    session().reply(HELLO)
    again = session()
    again.reply(HELLO)
    assert (model.count, again.spent.calls) == (1, 0)
    session(runner_model="claude-opus-5-6").reply(HELLO)
    session().reply(Request(role="runner", user="Hello", sample=1))
    assert model.count == 3


@pytest.mark.parametrize(
    ("answer", "stop"),
    [(Say(stop="refusal"), "refused"), (Say("{", "max_tokens"), "truncated"), (TOO_LONG, "overflow")],
)
def test_a_runners_bad_ending_is_a_stored_outcome(model, answer, stop):
    model.respond = lambda call: answer
    assert [session().reply(HELLO).stop for _ in range(2)] == [stop, stop]
    assert model.count == 1


@pytest.mark.parametrize(
    "answer",
    [
        "I would say 80.",
        Say('{"verdict": "good", "score": 8', "max_tokens"),
        Say('{"verdict": "good", "score": 80}', "schema_enforcement_failed"),
        Say(stop="refusal"),
        {"verdict": "good", "score": 101},
        {"verdict": "good", "score": True},
        '{"verdict": "good", "score": NaN}',
    ],
)
def test_an_unusable_reply_is_tried_three_times_paid_for_and_not_stored(model, answer):
    model.respond = lambda call: answer
    calls = session()
    with pytest.raises(errors.Unusable):
        calls.reply_as(HELLO, Grade)
    assert model.count == run_spend(calls.gateway.items, "run").calls == 3
    model.respond = lambda call: {"verdict": "bad", "score": 3}
    assert calls.reply_as(HELLO, Grade).value.score == 3


def test_the_model_is_told_what_was_wrong(model):
    model.respond = in_turn({"verdict": "good", "score": 400}, {"verdict": "good", "score": 40})
    assert session().reply_as(HELLO, Grade).value.score == 40
    assert "score: should be less than or equal to 100" in model.calls[1].user


def test_a_schema_beyond_the_api_goes_in_the_prompt(model):
    schema = {"type": "object", "properties": {"anything": {"type": "object"}}, "required": ["anything"]}
    session().reply(Request(role="runner", user="Hello", schema=schema))
    assert "output_config" not in model.calls[0].body
    assert model.calls[0].schema == schema


def test_cached_input_is_counted_and_priced(model):
    model.respond = lambda call: Say("ok", output_tokens=100)
    calls = session()
    first, second = (calls.reply(Request(role="judge", system="rubric " * 2000, user=user)) for user in "ab")
    prefix, fresh = first.usage.cache_write_tokens, first.usage.input_tokens - first.usage.cache_write_tokens
    assert second.usage.cache_read_tokens == prefix > 3000
    assert first.cost_usd == pytest.approx((prefix * 2.5 + fresh * 2 + 1000) / 1e6)
    assert second.cost_usd == pytest.approx((prefix * 0.1 + fresh * 2 + 1000) / 1e6)


def test_transient_errors_are_retried_after_the_wait_that_was_asked_for(model, sleeps):
    model.respond = in_turn(Fault(429, retry_after=7), Fault(529), Fault(0), "ok")
    assert session().reply(HELLO).text == "ok"
    assert sleeps == [7, 0, 0]


def test_a_wait_that_would_outlive_the_lambda_is_handed_back(model, sleeps):
    model.respond = lambda call: Fault(429, retry_after=90)
    with pytest.raises(errors.Unavailable) as raised:
        session(seconds=60).reply(HELLO)
    assert (raised.value.seconds, sleeps) == (90, [])


def test_no_call_starts_near_the_deadline(model):
    with pytest.raises(errors.OutOfTime):
        session(seconds=5).reply(HELLO)
    assert model.count == 0


@pytest.mark.parametrize(("fault", "error"), [(Fault(401), errors.Misconfigured), (SPEND_LIMIT, errors.CapReached)])
def test_an_error_that_every_call_would_meet_is_met_once(model, fault, error):
    model.respond = lambda call: fault
    calls = session()
    for sample in range(5):
        with pytest.raises(error):
            calls.reply(Request(role="runner", user="Hello", sample=sample))
    assert model.count == 1


def test_a_missing_key_is_named(model, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with pytest.raises(errors.Misconfigured, match="ANTHROPIC_API_KEY"):
        session().reply(HELLO)


def test_in_aws_the_key_comes_from_secrets_manager(model, aws, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    aws.api_key_secret = boto3.client("secretsmanager").create_secret(Name="key", SecretString=f"{KEY}\n")["ARN"]
    with closing(Runtime(load_settings(resources=aws))) as runtime:
        assert runtime.gateway.session("run").reply(HELLO).stop == "complete"


@pytest.mark.parametrize("cap", [{"max_cost": 0.1}, {"daily_cap": 0.1}, {"daily_cap": 0.1, "ledger_shards": 2}])
def test_a_cap_holds_at_any_concurrency_and_is_nearly_used_up(model, cap):
    model.respond = lambda call: Say("ok", output_tokens=1000)
    calls = session(concurrency=32, **cap)

    def call(sample):
        try:
            return calls.reply(Request(role="judge", user="Hello", max_tokens=1000, sample=sample)).cost_usd
        except (errors.BudgetSpent, errors.CapReached):
            return 0

    spent = sum(in_order(call, range(40), 32))
    assert 0.07 < spent <= 0.1
    assert run_spend(calls.gateway.items, "run").cost_usd == pytest.approx(spent)


def test_a_reply_cut_short_by_the_budget_is_not_an_outcome(model):
    model.respond = lambda call: Say("Long", "max_tokens" if call.body["max_tokens"] < 8000 else "end_turn")
    request = Request(role="judge", user="Hello")
    with pytest.raises(errors.BudgetSpent):
        session(max_cost=0.03).reply(request)
    assert session().reply(request).stop == "complete"
    assert [call.body["max_tokens"] for call in model.calls] == [2000, 8000]


def test_an_unknown_price_is_a_setting_and_not_zero(model):
    request = Request(role="runner", user="Hello", model="new-model")
    with pytest.raises(errors.Misconfigured, match="price of new-model"):
        session(max_cost=1).reply(request)
    reply = session(max_cost=1, prices={"new-model": {"input": 1, "output": 0}}).reply(request)
    assert reply.cost_usd == reply.usage.input_tokens / 1e6
