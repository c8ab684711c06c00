"""Each service's own rules, and faults that only the settings can cure."""

import json

import boto3
import pytest

from assay.core.messages import Message, ToolCall
from assay.core.prompts import Tool
from assay.errors import InputError
from assay.llm import batches, errors, prices
from assay.llm.calls import Request, Usage
from assay.runtime import Runtime
from assay.settings import load_settings
from tests.support.chat_rules import prompt_tokens
from tests.support.standin import KEY, Fault, Say

FORM = {"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"]}
PRIVATE = Request(role="judge", system="Judge it.", user="My private words", schema=FORM)
LOG = {"conversation_id": "c1", "ended": True, "messages": [{"role": "user", "content": "My private words"}]}


def session(max_cost=None, **settings):
    return Runtime(load_settings(**settings)).gateway.session("run", max_cost=max_cost)


def long(words):
    return Request(role="runner", user="word " * words)


@pytest.fixture
def chat(model, monkeypatch):
    """The stand-in as the openai provider's server."""
    monkeypatch.setenv("ASSAY_PROVIDER", "openai")
    monkeypatch.setenv("ASSAY_BASE_URL", f"{model.url}/v1")
    for role in ("AUTHOR", "RUNNER", "JUDGE"):
        monkeypatch.setenv(f"ASSAY_{role}_MODEL", "mine")
    return model


@pytest.fixture
def bedrock(model, monkeypatch):
    monkeypatch.setenv("ASSAY_PROVIDER", "bedrock")
    monkeypatch.setenv("ANTHROPIC_BEDROCK_BASE_URL", model.url)
    return model


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
@pytest.mark.parametrize("code", ["organization_on_hold", "inference_geo_required", "never_heard_of"])
def test_a_refusal_of_every_request_is_a_fault_of_the_settings_and_quotes_nobody(chat, provider, code):
    chat.respond = lambda call: Fault(400, f"Cannot take: {call.user}", error_code=code)
    calls = session(provider=provider)
    for _ in range(3):
        with pytest.raises(errors.Misconfigured, match=code) as raised:
            calls.reply(PRIVATE)
        assert "private" not in str(raised.value)
    assert chat.count == 2


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
@pytest.mark.parametrize("status", [400, 403])
def test_a_refusal_of_one_request_fails_it_alone(chat, provider, status):
    chat.on(lambda call: "private" in call.user, Fault(status, "Blocked"))
    calls = session(provider=provider)
    with pytest.raises(errors.Rejected, match="Blocked"):
        calls.reply(PRIVATE)
    assert calls.reply(long(1)).stop == "complete"


def test_conversations_wait_while_the_provider_refuses_everything(model, assay, tmp_path):
    (tmp_path / "log.jsonl").write_text(json.dumps(LOG))
    model.respond = lambda call: Fault(400, "This organization is disabled", error_code="organization_on_hold")
    ran = assay("conversations", "ingest", "log.jsonl")
    assert (ran.status, "This organization is disabled" in ran.err) == (2, True)
    assert "organization_on_hold" in assay("doctor").out
    assert "unjudged" not in assay("conversations", "verdicts", "--json").out
    model.respond = lambda call: None
    assert assay("conversations", "ingest", "log.jsonl").status == 0
    assert json.loads(assay("conversations", "verdicts", "--json").out)["status"] == "judged"


def test_a_batch_that_the_settings_doom_says_so(model):
    with pytest.raises(errors.Misconfigured, match="effort"):
        batches.prefetch(session(judge_model="claude-haiku-4-5", judge_effort="high"), [PRIVATE])


@pytest.mark.parametrize("name", ["claude-haiku-4-5", "claude-sonnet-4-5-20250929", "claude-3-5-haiku-latest"])
def test_an_older_claude_can_judge(model, name):
    reply = session(judge_model=name, max_cost=1).reply(Request(role="judge", user="Hi", schema=FORM, max_tokens=16000))
    assert json.loads(reply.text).keys() == {"ok"} and reply.cost_usd > 0


def test_effort_can_be_turned_off_and_is_never_lowered_unnoticed(model, assay, monkeypatch):
    session(judge_effort="none").reply(long(1))
    session(judge_effort="none").reply(PRIVATE)
    assert not any("effort" in call.body.get("output_config", {}) for call in model.calls)
    monkeypatch.setenv("ASSAY_AUTHOR_MODEL", "claude-sonnet-4-5")
    monkeypatch.setenv("ASSAY_JUDGE_MODEL", "claude-sonnet-4-5")
    monkeypatch.setenv("ASSAY_JUDGE_EFFORT", "high")
    ran = assay("doctor")
    assert (ran.status, "does not support the effort" in ran.out) == (1, True)


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_an_empty_error_and_a_choice_of_arguments_can_be_replayed(chat, provider):
    chat.software = "openai"
    shapes = [{"properties": {name: {"type": "string"}}, "required": [name]} for name in ("id", "email")]
    history = [
        Message(role="user", content="Find me"),
        Message(role="assistant", tool_calls=[ToolCall(id="t1", name="find")]),
        Message(role="tool", tool_call_id="t1", is_error=True),
    ]
    tools = [Tool(name="find", parameters={"anyOf": shapes})]
    assert session(provider=provider).reply(Request(role="runner", history=history, tools=tools)).stop == "complete"
    [tool] = chat.calls[-1].body["tools"]
    assert (tool.get("input_schema") or tool["function"]["parameters"])["properties"].keys() == {"id", "email"}


@pytest.mark.parametrize(
    ("region", "profile"),
    [("us-west-2", "us"), ("eu-central-1", "eu"), ("ap-northeast-1", "jp")],
)
def test_bedrocks_default_profile_follows_the_region(bedrock, monkeypatch, region, profile):
    monkeypatch.setenv("AWS_DEFAULT_REGION", region)
    assert session().reply(long(1)).model == f"{profile}.anthropic.claude-haiku-5-5"


def test_bedrock_sends_nothing_to_another_geography_unless_told_to(bedrock, monkeypatch):
    monkeypatch.setenv("AWS_DEFAULT_REGION", "sa-east-1")
    with pytest.raises(InputError, match="sa-east-1"):
        session().reply(long(1))
    assert bedrock.count == 0
    assert session(runner_model="global.anthropic.claude-haiku-5-5").reply(long(1)).stop == "complete"


def test_an_older_model_on_bedrock_gets_the_version_that_it_knows(bedrock):
    calls = session(runner_model="us.anthropic.claude-sonnet-4-5-20250929-v1:0")
    assert [calls.reply(long(words)).stop for words in (1, 2)] == ["complete"] * 2
    assert len(bedrock.refused) == 1


def test_the_doctor_gives_bedrocks_reasons(bedrock, assay, monkeypatch):
    monkeypatch.setenv("ASSAY_RUNNER_MODEL", "anthropic.claude-haiku-5-5")
    bedrock.respond = lambda call: Fault(403, "Not authorized to perform aws-marketplace:Subscribe")
    said = assay("doctor").out
    assert "Name an inference profile" in said
    assert "Not authorized to perform aws-marketplace:Subscribe" in said and "use-case form" in said


@pytest.mark.parametrize(
    ("provider", "name", "dollars"),
    [
        ("anthropic", "claude-sonnet-5-6", 2),
        ("bedrock", "global.anthropic.claude-sonnet-5-6", 2),
        ("bedrock", "us.anthropic.claude-sonnet-5-6", 2.2),
        ("bedrock", "arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-sonnet-5-6", 2.2),
        ("bedrock", "us.anthropic.claude-sonnet-4-5-20250929-v1:0", 3.3),
        ("anthropic", "claude-3-5-haiku-20241022", 0.8),
        ("openai", "gpt-5", 1.25),
        ("azure", "gpt-5-mini", 0.25),
        ("openai", "gpt-4o", 7),
        ("openai", "qwen3:8b", None),
    ],
)
def test_a_million_input_tokens_cost(provider, name, dollars):
    settings = load_settings(prices={"gpt-4o": {"input": 7, "output": 7}})
    cost = prices.cost(settings, name, Usage(input_tokens=1000), provider)
    assert (cost and round(cost * 1000, 6)) == dollars


def test_haikus_long_prompts_cost_five_times_as_much():
    assert prices.cost(load_settings(), "claude-haiku-5-5", Usage(input_tokens=200_000), "anthropic") == 0.1


@pytest.mark.parametrize(("name", "refusals"), [("gpt-5", 0), ("o3", 0), ("our-deployment", 1), ("gpt-4o", 0)])
def test_openais_models_get_their_output_limit_and_a_strict_schema(chat, name, refusals):
    chat.software = "openai"
    calls = session(judge_model=name)
    calls.reply(PRIVATE)
    calls.reply(Request(role="judge", user="Hi", schema=FORM | {"required": []}))
    assert [call.body["response_format"]["json_schema"]["strict"] for call in chat.calls] == [True, False]
    assert len(chat.refused) == refusals


def test_a_runner_on_azure_is_judged_by_claude(model, monkeypatch):
    model.software = "openai"
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", f"{model.url}/")
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", KEY)
    calls = session(runner_provider="Azure", runner_model="ours", runner_effort="minimal")
    assert [calls.reply(request).provider for request in (long(1), PRIVATE)] == ["azure", "anthropic"]
    assert (model.calls[0].body["max_completion_tokens"], model.refused) == (8000, [])
    assert model.calls[0].body["store"] is False


def test_openai_without_a_key_or_a_server_says_so():
    with pytest.raises(errors.Misconfigured, match=r"OPENAI_API_KEY.*ASSAY_BASE_URL"):
        session(provider="openai", runner_model="gpt-5").reply(long(1))


def test_in_aws_one_providers_key_never_goes_to_another(model, aws):
    secrets = boto3.client("secretsmanager")
    aws.api_key_secret = secrets.create_secret(Name="key", SecretString=KEY)["ARN"]
    mixed = {"resources": aws, "runner_provider": "azure", "runner_model": "ours", "azure_endpoint": model.url}
    with pytest.raises(errors.Misconfigured, match="a key each"):
        session(**mixed).reply(long(1))
    assert model.count == 0
    keys = {"ANTHROPIC_API_KEY": KEY, "AZURE_OPENAI_API_KEY": KEY}
    secrets.put_secret_value(SecretId=aws.api_key_secret, SecretString=json.dumps(keys))
    calls = session(**mixed)
    assert [calls.reply(request).stop for request in (long(1), PRIVATE)] == ["complete"] * 2


@pytest.mark.parametrize("written", ["", " ", '{"path": "a', "[1]", "null"])
def test_empty_or_malformed_tool_arguments_are_the_models_outcome(chat, written):
    chat.respond = lambda call: Say(tool_calls=[("cat", written)])
    [call] = session().reply(long(1)).tool_calls
    assert (call.arguments, chat.count) == ({"malformed_arguments": written} if written.strip() else {}, 1)


@pytest.mark.parametrize("context", [2048, 4096, 6000])
@pytest.mark.parametrize("excess", [1.02, 4])
def test_a_prompt_that_was_silently_shortened_gives_no_reply(chat, context, excess):
    chat.software, chat.context = "ollama", context
    request = long(round(context * excess * 0.8))
    with pytest.raises(errors.Misconfigured, match="OLLAMA_CONTEXT_LENGTH"):
        session().reply(request)
    with pytest.raises(errors.Overflow):
        session(context_tokens=context).reply(request)
    chat.context = 32_768
    assert session().reply(request).usage.input_tokens > context


def test_a_whole_prompt_with_a_round_count_is_not_taken_for_a_shortened_one(chat):
    chat.software, chat.context = "ollama", 4096
    calls = session()
    counts = [calls.reply(long(words)).usage.input_tokens for words in range(1626, 1638)]
    assert min(counts) < 2048 < max(counts) and chat.count > len(counts)


@pytest.mark.parametrize("software", ["ollama", "vllm", "llama.cpp"])
def test_the_doctor_finds_a_context_smaller_than_the_setting(chat, assay, monkeypatch, software):
    chat.software, chat.context = software, 4096
    ran = assay("doctor")
    assert (ran.status, "context_tokens" in ran.out) == (1, True)
    monkeypatch.setenv("ASSAY_PROVIDER_CONTEXT_TOKENS__OPENAI", "4096")
    assert assay("doctor").status == 0


def test_the_output_limit_shrinks_to_what_vllm_has_room_for(chat):
    chat.software, chat.context = "vllm", 4096
    assert session(context_tokens=4096).reply(long(900)).stop == "complete"
    assert chat.refused == []
    assert session().reply(long(1000)).stop == "complete"
    assert chat.calls[-1].body["max_tokens"] == 2000


@pytest.mark.parametrize(("words", "answer"), [(5000, "Done."), (3200, "Done."), (1000, Say("Do", "max_tokens"))])
def test_a_lack_of_room_on_ones_own_server_is_not_stored(chat, words, answer):
    chat.software, chat.context, chat.respond = "vllm", 4096, lambda call: answer
    with pytest.raises(errors.Overflow, match="max-model-len"):
        session().reply(long(words))
    chat.context, chat.respond = 32_768, lambda call: "Done."
    assert session().reply(long(words)).stop == "complete"


def test_instructions_that_overflow_by_themselves_stop_the_run(chat):
    chat.context = 2048
    with pytest.raises(errors.Misconfigured, match="instructions"):
        session().reply(Request(role="judge", system="rule " * 3000, user="Hi"))


def test_the_doctor_tries_the_screen_and_reads_the_policy(model, assay, monkeypatch):
    monkeypatch.setenv("ASSAY_CONVERSATIONS__SCREEN_MODEL", "claude-haiku-4-5")
    assert "ok      claude-haiku-4-5 (screen)" in assay("doctor").out
    monkeypatch.setenv("ASSAY_CONVERSATIONS__POLICY", "missing.md")
    ran = assay("doctor")
    assert (ran.status, "the policy file missing.md" in ran.out) == (1, True)


def test_the_doctor_finds_a_narrow_judge_without_probabilities(model, assay, monkeypatch):
    monkeypatch.setenv("ASSAY_CONVERSATIONS__METHOD", "narrow")
    ran = assay("doctor")
    assert (ran.status, "gives no token probabilities" in ran.out) == (1, True)


def test_what_a_narrow_judge_does_not_check_is_null_and_not_zero(chat, assay, monkeypatch):
    monkeypatch.setenv("ASSAY_CONVERSATIONS__METHOD", "narrow")
    chat.respond = lambda call: Say("No", first_token={"No": 0.99, "Yes": 0.01})
    assert assay("doctor").status == 0
    assert "calls, cost unknown" in assay("conversations", "ingest", "--samples", "--dry-run").out
    counts = assay("conversations", "ingest", "--samples", "--json").json
    assert (counts["signals"]["dissatisfied"], counts["signals"]["quality_issue"]) == (0, None)
    assert set(counts["dimensions"].values()) == {None}


def test_a_cap_without_a_price_stops_only_its_own_run(chat):
    gateway = Runtime(load_settings()).gateway
    with pytest.raises(errors.Misconfigured, match="price of mine"):
        gateway.session("capped", max_cost=1).reply(long(1))
    assert gateway.session("free").reply(long(1)).stop == "complete"


def test_a_reply_that_ran_into_the_end_of_the_context_is_not_stored(chat):
    chat.respond = lambda call: Say("word" * (4095 - prompt_tokens(call.body)), "max_tokens")
    with pytest.raises(errors.Overflow, match="no room"):
        session().reply(long(1))
    chat.respond = lambda call: Say("word" * 100, "max_tokens")
    assert session().reply(long(1)).stop == "truncated"


def test_a_refusal_never_repeats_a_credential(model):
    model.respond = lambda call: Fault(403, f"Bad signature for {KEY}. The Canonical String was x-amz-security-token:T")
    with pytest.raises(errors.Misconfigured, match="Bad signature") as raised:
        session().reply(long(1))
    assert KEY not in str(raised.value) and "security-token" not in str(raised.value)
