"""Paid replies stay where a release stored them, and each server keeps its own."""

import pytest

from assay.core.messages import Message, ToolCall
from assay.core.prompts import Tool
from assay.llm.calls import PlannedCall, Request
from assay.llm.errors import Misconfigured
from assay.runtime import Runtime
from assay.settings import Endpoint, load_settings
from tests.support.standin import StandIn

HELLO = Request(role="judge", user="Hello")
EVERY_FIELD = Request(
    role="runner",
    system="Be brief.",
    user="Go on, café",
    history=[
        Message(role="user", content="List"),
        Message(role="assistant", tool_calls=[ToolCall(id="t1", name="ls", arguments={"all": True})]),
        Message(role="tool", tool_call_id="t1", content="no", is_error=True),
    ],
    tools=[Tool(name="ls")],
    schema={"type": "object"},
    max_tokens=500,
    model="m",
    effort="high",
    sample="a",
    scope="users/u",
)


def gateway(**settings):
    return Runtime(load_settings(**settings)).gateway


@pytest.mark.parametrize(
    ("settings", "sent", "key"),
    [
        ({"provider": "anthropic"}, HELLO, "replies/0ee42fa6beb102904810e568e84ef473.json"),
        (
            {"provider": "openai", "base_url": "http://127.0.0.1:9/v1"},
            EVERY_FIELD,
            "users/u/439d1a7e225e6d492073eaf29c742c37.json",
        ),
        (
            {"judge_model": "HuggingFaceTB/SmolLM2-1.7B-Instruct"},
            HELLO,
            "replies/12cfda6445f9d11d71d6ddd952955315.json",
        ),
    ],
)
def test_keys_are_those_of_the_first_release(settings, sent, key):
    assert gateway(**settings).key(sent) == key


@pytest.mark.parametrize(
    ("provider", "variable", "path"),
    [
        ("anthropic", "ANTHROPIC_BASE_URL", ""),
        ("openai", "OPENAI_BASE_URL", "/v1"),
        ("openai", "ASSAY_BASE_URL", "/v1"),
    ],
)
def test_two_servers_with_one_model_name_share_no_reply(model, monkeypatch, provider, variable, path):
    def ask(address):
        monkeypatch.setenv(variable, address)
        door = gateway(provider=provider, judge_model="m")
        return door.session("run").reply(HELLO).text, door.servers.name(door.settings.provider)

    with StandIn() as other:
        model.respond, other.respond = (lambda call: "first"), (lambda call: "second")
        for ending in ("", "/"):
            assert ask(model.url + path + ending) == ("first", provider)
            assert ask(other.url + path + ending) == ("second", f"{provider} at {other.url}{path}")
        assert (model.count, other.count) == (1, 1)


def test_a_server_that_moved_keeps_its_replies(model, monkeypatch):
    gateway().session("run").reply(HELLO)
    with StandIn() as moved:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", moved.url)
        gateway(moved_servers={moved.url: model.url}).session("run").reply(HELLO)
        assert moved.count == 0


def test_neither_an_estimate_nor_the_doctor_makes_a_server_the_first(model, assay):
    assert gateway().estimate([HELLO, PlannedCall(role="judge", input_tokens=10, output_tokens=5)]).calls == 2
    assert assay("doctor").status == 0
    assert list(gateway().items.query("servers")) == []


def test_of_two_servers_that_start_at_once_only_one_is_the_first():
    one, two = (gateway(provider="openai", base_url=f"http://me:secret@127.0.0.1:{port}/v1") for port in (8, 9))
    assert one.servers.name("openai") == two.servers.name("openai")
    one.session("run")
    with pytest.raises(Misconfigured, match="run again"):
        two.session("run")
    assert "secret" not in one.items.get("servers", "openai").data


def test_a_pinned_endpoint_outranks_the_roles_settings(model):
    pinned = Endpoint(provider="anthropic", model="claude-haiku-5-5", context=200_000)
    gateway(provider="local", judge_effort="high").session("run").reply(
        Request(role="judge", user="Hi", endpoint=pinned)
    )
    assert model.calls[0].model == "claude-haiku-5-5"
    assert "output_config" not in model.calls[0].body


def test_a_damaged_reply_is_bought_again(runtime, model):
    runtime.blobs.put(runtime.gateway.key(HELLO), b"")
    assert [runtime.gateway.session("run").reply(HELLO).text for _ in range(2)] == ["Done."] * 2
    assert model.count == 1


def test_the_doctor_names_a_store_that_is_cut_short(model, assay, tmp_path):
    assert assay("doctor").status == 0
    store = tmp_path / "cut" / "items.sqlite"
    store.parent.mkdir()
    store.write_bytes((tmp_path / ".assay" / "items.sqlite").read_bytes()[:200])
    (tmp_path / "assay.toml").write_text('home = "cut"')
    ran = assay("doctor")
    assert ran.status in (2, 3) and "items.sqlite" in ran.err
