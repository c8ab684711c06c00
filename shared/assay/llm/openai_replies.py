"""Reads the answers of OpenAI's two APIs: chat completions and Responses."""

import json
import math
from typing import Any

from assay.core.messages import ToolCall
from assay.llm.calls import Reply, Stop, Usage

Json = dict[str, Any]

_STOPS: dict[str, Stop] = {
    "stop": "complete",
    "tool_calls": "complete",
    "completed": "complete",
    "length": "truncated",
    "max_output_tokens": "truncated",
    "content_filter": "refused",
}


def from_completion(completion: Json) -> Reply:
    choice = completion["choices"][0]
    message = choice["message"]
    stop = "refused" if message.get("refusal") else _STOPS.get(choice.get("finish_reason") or "stop", "interrupted")
    calls = (message.get("tool_calls") or []) if stop == "complete" else []
    return Reply(
        text=message.get("content") or "",
        tool_calls=[_tool_call(call.get("id") or f"call_{n}", call["function"]) for n, call in enumerate(calls)],
        first_token=_first_token((choice.get("logprobs") or {}).get("content")),
        stop=stop,
        usage=_usage(completion.get("usage") or {}, "prompt_tokens", "completion_tokens"),
    )


def from_response(response: Json) -> Reply:
    items = response["output"]
    parts = [part for item in items if item["type"] == "message" for part in item["content"]]
    texts = [part for part in parts if part["type"] == "output_text"]
    reason = (response.get("incomplete_details") or {}).get("reason") or response["status"]
    stop = "refused" if any(part["type"] == "refusal" for part in parts) else _STOPS.get(reason, "interrupted")
    calls = [item for item in items if item["type"] == "function_call"] if stop == "complete" else []
    return Reply(
        text="".join(part["text"] for part in texts),
        tool_calls=[_tool_call(call["call_id"], call) for call in calls],
        first_token=_first_token(texts[0].get("logprobs") if texts else None),
        stop=stop,
        usage=_usage(response.get("usage") or {}, "input_tokens", "output_tokens"),
    )


def _usage(usage: Json, input_name: str, output_name: str) -> Usage:
    details = usage.get(f"{input_name}_details") or {}
    return Usage(
        input_tokens=usage.get(input_name) or 0,
        output_tokens=usage.get(output_name) or 0,
        cache_read_tokens=details.get("cached_tokens") or 0,
        cache_write_tokens=details.get("cache_write_tokens") or 0,
    )


def _first_token(tokens: list[Json] | None) -> dict[str, float]:
    return {each["token"]: math.exp(each["logprob"]) for each in tokens[0]["top_logprobs"]} if tokens else {}


def _tool_call(call_id: str, function: Json) -> ToolCall:
    """The model writes the arguments, so they may be empty or malformed. That is its outcome, for a judge to see."""
    written = function.get("arguments") or {}
    try:
        arguments = json.loads(written.strip() or "{}") if isinstance(written, str) else written
    except ValueError:
        arguments = None
    if not isinstance(arguments, dict):
        arguments = {"malformed_arguments": written}
    return ToolCall(id=call_id, name=function["name"], arguments=arguments)
