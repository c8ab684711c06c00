"""Claude through the anthropic SDK, at Anthropic or on Bedrock."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

import anthropic
import httpx2

from assay.llm.calls import Reply, Request, Stop, ToolUse, Turn, Usage
from assay.llm.errors import Misconfigured, Unavailable
from assay.llm.http_errors import reply_for_error
from assay.llm.schema import enforceable

Result = TypeVar("Result")

_STOPS: dict[str, Stop] = {
    "end_turn": "complete",
    "stop_sequence": "complete",
    "tool_use": "complete",
    "max_tokens": "truncated",
    "refusal": "refused",
    "model_context_window_exceeded": "overflow",
}


class Claude:
    """The SDK's own retries are off: it obeys any `retry-after`, even one that outlives the Lambda."""

    def __init__(self, client: anthropic.Anthropic | anthropic.AnthropicBedrock, key_hint: str) -> None:
        self.client = client
        self._key_hint = key_hint

    @staticmethod
    def at_anthropic(api_key: str, key_hint: str) -> "Claude":
        if not (api_key.isascii() and api_key.isprintable()):
            raise Misconfigured(f"the API key holds characters that no key has. {key_hint}")
        return Claude(anthropic.Anthropic(api_key=api_key, max_retries=0), key_hint)

    @staticmethod
    def on_bedrock() -> "Claude":
        import boto3

        hint = "Check the AWS credentials and region, and that they allow bedrock:InvokeModel on the model"
        session = boto3.Session()
        client = anthropic.AnthropicBedrock(aws_region=session.region_name or "us-east-1", max_retries=0)
        if client.api_key is None and session.get_credentials() is None:
            raise Misconfigured(f"no AWS credentials for Bedrock. {hint}")
        return Claude(client, hint)

    def send(self, request: Request, timeout: float) -> Reply:
        response = self.guarded(
            lambda: self.client.messages.with_raw_response.create(**params(request), timeout=timeout)
        )
        if isinstance(response, Reply):
            return response
        try:
            return reply_from(json.loads(response.http_response.content))
        except (ValueError, KeyError, TypeError, AttributeError):
            raise Unavailable("the provider's answer is not a message; check ANTHROPIC_BASE_URL") from None

    def guarded(self, call: Callable[[], Result]) -> Result | Reply:
        """Run an SDK call, with its errors sorted into ours."""
        try:
            return call()
        except anthropic.APIStatusError as error:
            message = error.api_message or error.message
            headers = error.response.headers
            return reply_for_error(error.status_code, error.error_code or "", message, headers, self._key_hint)
        except anthropic.APIConnectionError as error:
            sent = not isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout)
            message = f"no answer from {self.client.base_url.host}: {error.message.rstrip('.')}"
            raise Unavailable(message, maybe_billed=sent) from None

    def close(self) -> None:
        self.client.close()


def params(request: Request) -> dict[str, Any]:
    schema = enforceable(request.schema) if request.schema else None
    system = request.instructions(spell_out_schema=schema is None)
    config: dict[str, Any] = {"effort": request.effort} if request.effort else {}
    if schema:
        config["format"] = {"type": "json_schema", "schema": schema}
    body = {
        "model": request.model,
        "max_tokens": request.max_tokens,
        "system": [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}],
        "messages": _messages(request.turns),
        "output_config": config,
        "tools": [{"name": t.name, "description": t.description, "input_schema": t.parameters} for t in request.tools],
    }
    return {name: value for name, value in body.items() if value}


def _messages(turns: list[Turn]) -> list[dict[str, Any]]:
    """Tool results travel under the user role, and neighbours of one role make one message."""
    messages: list[dict[str, Any]] = []
    for turn in turns:
        blocks: list[dict[str, Any]] = []
        if turn.role == "tool":
            result = {"tool_use_id": turn.tool_call_id, "content": turn.content, "is_error": turn.is_error}
            blocks.append({"type": "tool_result", **result})
        elif turn.content.strip():
            blocks.append({"type": "text", "text": turn.content})
        blocks += [{"type": "tool_use", "id": c.id, "name": c.name, "input": c.arguments} for c in turn.tool_calls]
        role = "assistant" if turn.role == "assistant" else "user"
        if messages and messages[-1]["role"] == role:
            messages[-1]["content"] += blocks
        elif blocks:
            messages.append({"role": role, "content": blocks})
    return messages


def reply_from(message: dict[str, Any]) -> Reply:
    """The first block may be thinking, and a refusal may have no block at all."""
    blocks, usage = message["content"] or [], message["usage"]
    read, written = usage.get("cache_read_input_tokens") or 0, usage.get("cache_creation_input_tokens") or 0
    return Reply(
        text="".join(block["text"] for block in blocks if block["type"] == "text"),
        tool_calls=[
            ToolUse(id=block["id"], name=block["name"], arguments=block["input"])
            for block in blocks
            if block["type"] == "tool_use"
        ],
        stop=_STOPS.get(message["stop_reason"], "interrupted"),
        usage=Usage(
            input_tokens=usage["input_tokens"] + read + written,
            output_tokens=usage["output_tokens"],
            cache_read_tokens=read,
            cache_write_tokens=written,
        ),
    )
