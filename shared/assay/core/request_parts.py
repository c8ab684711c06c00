"""What a tested request and a served one must spell alike. Applications import it, so it needs no library."""

import json
import re
from typing import Any

RESPONSES_PREFIX = "responses:"
"""Before a model's name, it asks for OpenAI's Responses API, as in `openai:responses:gpt-5.6`."""
_CLAUDE_WITHOUT_EFFORT = re.compile(r"claude-(3|haiku-4|sonnet-4-[05]|opus-4-[01]|(sonnet|opus)-4-20)")


def claude_effort(model: str, effort: str | None) -> str | None:
    """A model without effort does not think, which is as low as effort goes. A higher level must not vanish."""
    return None if effort == "none" or (effort == "low" and _CLAUDE_WITHOUT_EFFORT.search(model)) else effort


def schema_instruction(schema: dict[str, Any]) -> str:
    """For the system prompt, where the provider cannot enforce the schema."""
    written = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
    return f"Reply with one JSON object and nothing else. It must match this JSON Schema:\n{written}"


def response_format(schema: dict[str, Any]) -> dict[str, Any]:
    """An enforceable schema, as chat completions take it."""
    strict = schema.get("type") == "object" and _requires_everything(schema)
    return {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema, "strict": strict}}


def _requires_everything(node: dict[str, Any]) -> bool:
    """OpenAI's strict mode allows no optional property."""
    properties = node.get("properties", {})
    children = [*properties.values(), *node.get("anyOf", []), *filter(None, [node.get("items")])]
    return set(node.get("required", [])) == set(properties) and all(map(_requires_everything, children))


def for_responses_api(chat: dict[str, Any]) -> dict[str, Any]:
    """The arguments of a chat completion, as those of the Responses API."""
    # Unless told otherwise, this API keeps every request for 30 days and makes a tool's optional arguments required.
    body = {"store": False, **chat}
    body["input"] = [item for message in body.pop("messages") for item in _input_items(message)]
    body["max_output_tokens"] = body.pop("max_completion_tokens")
    if tools := body.get("tools"):
        body["tools"] = [{"type": "function", **tool["function"], "strict": False} for tool in tools]
    if effort := body.pop("reasoning_effort", None):
        body["reasoning"] = {"effort": effort}
    if form := body.pop("response_format", None):
        body["text"] = {"format": {"type": form["type"], **form.get("json_schema", {})}}
    if body.pop("logprobs", None):
        body["include"] = ["message.output_text.logprobs"]
    return body


def _input_items(message: Any) -> list[Any]:
    if not isinstance(message, dict) or "type" in message:  # An application's history may hold this API's own items.
        return [message]
    if message["role"] == "tool":
        return [{"type": "function_call_output", "call_id": message["tool_call_id"], "output": message["content"]}]
    text = [{"role": message["role"], "content": message["content"]}] if message["content"] else []
    calls = message.get("tool_calls") or []
    return text + [{"type": "function_call", "call_id": call["id"], **call["function"]} for call in calls]
