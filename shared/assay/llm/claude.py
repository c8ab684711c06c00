"""Claude through the anthropic SDK, at Anthropic or on Bedrock."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import anthropic
import httpx2

from assay.core.messages import ToolCall
from assay.core.prompts import Schema
from assay.core.request_parts import claude_effort
from assay.core.turns import for_claude
from assay.llm.calls import OWN_USER, Reply, Request, Stop, Usage
from assay.llm.capabilities import OptionalFeatures
from assay.llm.errors import Misconfigured, Unavailable
from assay.llm.http_errors import error_for
from assay.llm.schema import enforceable, to_json, tool_schema
from assay.settings.endpoints import aws_region

_STOPS: dict[str, Stop] = {
    "end_turn": "complete",
    "stop_sequence": "complete",
    "tool_use": "complete",
    "max_tokens": "truncated",
    "refusal": "refused",
    "model_context_window_exceeded": "overflow",
}
_FIRST_BEDROCK_VERSION = "bedrock-2023-05-31"
_REFUSALS = {
    "effort": re.compile(r"does not support the effort|output_config(\.effort)?: Extra inputs"),
    "format": re.compile(r"does not support output format|output_config(\.format)?: Extra inputs"),
    "temperature": re.compile(r"temperature.* (deprecated|not supported)"),
    "version": re.compile(r"Invalid API version|anthropic_version"),
}


class Claude:
    """The SDK's own retries are off: it obeys any `retry-after`, even one that outlives the Lambda."""

    def __init__(self, client: anthropic.Anthropic | anthropic.AnthropicBedrock, key_hint: str) -> None:
        self.client = client
        self._key_hint = key_hint
        self._features = OptionalFeatures(_REFUSALS)

    def send(self, request: Request, timeout: float) -> Reply:
        model = request.to.model
        return self._features.negotiate(model, lambda without: self._create(params(request, without), timeout))

    def _create(self, body: dict[str, Any], timeout: float) -> Reply:
        # The SDK has no arguments for what only older models take.
        body["extra_body"] = {name: body.pop(name) for name in ("temperature", "anthropic_version") if name in body}
        if isinstance(self.client, anthropic.AnthropicBedrock):
            body["extra_headers"] = {"X-Amzn-Bedrock-Request-Metadata": json.dumps(body.pop("metadata"))}
        with self.sorted_errors():
            response = self.client.messages.with_raw_response.create(**body, timeout=timeout)
        try:
            return reply_from(json.loads(response.http_response.content))
        except (ValueError, KeyError, TypeError, AttributeError):
            raise Unavailable("the provider's answer is not a message; check ANTHROPIC_BASE_URL") from None

    @contextmanager
    def sorted_errors(self) -> Iterator[None]:
        """Turns the SDK's errors into those of `assay.llm.errors`."""
        try:
            yield
        except anthropic.APIStatusError as error:
            # Bedrock puts its message at the top of the body.
            at_top = error.body.get("message") if isinstance(error.body, dict) else None
            message, code = str(error.api_message or at_top or error.message), error.error_code or ""
            key, headers = self.client.api_key or "", error.response.headers
            raise error_for(error.status_code, code, message, headers, key, self._key_hint) from None
        except anthropic.APIConnectionError as error:
            sent = not isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout)
            message = f"no answer from {self.client.base_url.host}: {error.message.rstrip('.')}"
            raise Unavailable(message, maybe_billed=sent) from None

    def close(self) -> None:
        self.client.close()


def at_anthropic(api_key: str, key_hint: str) -> Claude:
    return Claude(anthropic.Anthropic(api_key=api_key, max_retries=0), key_hint)


def on_bedrock() -> Claude:
    import boto3

    hint = "Check the AWS credentials and region, and that they allow bedrock:InvokeModel on the model"
    client = anthropic.AnthropicBedrock(aws_region=aws_region(), max_retries=0)
    if client.api_key is None and boto3.Session().get_credentials() is None:
        raise Misconfigured(f"no AWS credentials for Bedrock. {hint}")
    return Claude(client, hint)


@lru_cache(maxsize=64)
def _enforceable(schema: str) -> Schema | None:
    return enforceable(json.loads(schema))


def params(request: Request, unsupported: frozenset[str] = frozenset()) -> dict[str, Any]:
    """`unsupported` names the features that the model has refused."""
    schema = _enforceable(to_json(request.schema)) if request.schema and "format" not in unsupported else None
    system = request.instructions(spell_out_schema=schema is None)
    config: dict[str, Any] = {}
    effort = claude_effort(request.to.model, request.effort)
    if effort and not (effort == "low" and "effort" in unsupported):
        config["effort"] = effort
    if schema:
        config["format"] = {"type": "json_schema", "schema": schema}
    messages = for_claude(turn.identity() for turn in request.turns)
    if request.is_continued and messages:
        messages[-1]["content"][-1]["cache_control"] = {"type": "ephemeral"}
    tools = [
        {"name": t.name, "description": t.description, "input_schema": tool_schema(t.parameters)} for t in request.tools
    ]
    body: dict[str, Any] = {
        "model": request.model,
        "max_tokens": request.max_tokens,
        "system": [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}] if system else None,
        "messages": messages,
        "output_config": config,
        "tools": tools,
        "metadata": {"user_id": OWN_USER},
        "anthropic_version": _FIRST_BEDROCK_VERSION if "version" in unsupported else None,
    }
    body = {name: value for name, value in body.items() if value}
    if request.temperature is not None and "temperature" not in unsupported:
        body["temperature"] = request.temperature
    return body


def reply_from(message: dict[str, Any]) -> Reply:
    """The first block may be thinking, and a refusal may have no block at all."""
    blocks, usage = message["content"] or [], message["usage"]
    read, written = usage.get("cache_read_input_tokens") or 0, usage.get("cache_creation_input_tokens") or 0
    calls = (block for block in blocks if block["type"] == "tool_use")
    return Reply(
        text="".join(block["text"] for block in blocks if block["type"] == "text"),
        tool_calls=[ToolCall(id=call["id"], name=call["name"], arguments=call["input"]) for call in calls],
        stop=_STOPS.get(message["stop_reason"], "interrupted"),
        usage=Usage(
            input_tokens=usage["input_tokens"] + read + written,
            output_tokens=usage["output_tokens"],
            cache_read_tokens=read,
            cache_write_tokens=written,
        ),
    )
