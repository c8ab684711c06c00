"""Any server that speaks OpenAI's chat completions: Ollama, vLLM, llama-server."""

import json
from typing import Any

import httpx2

from assay.llm.calls import Reply, Request, Stop, ToolUse, Turn, Usage
from assay.llm.errors import Unavailable
from assay.llm.http_errors import reply_for_error
from assay.llm.schema import enforceable, to_json

_STOPS: dict[str, Stop] = {
    "stop": "complete",
    "tool_calls": "complete",
    "length": "truncated",
    "content_filter": "refused",
}


class ChatCompletions:
    def __init__(self, base_url: str, api_key: str | None, *, trust_env: bool = True) -> None:
        self.base_url = base_url.rstrip("/")
        headers = {"authorization": f"Bearer {api_key}"} if api_key else {}
        self._http = httpx2.Client(headers=headers, trust_env=trust_env, limits=httpx2.Limits(max_connections=None))

    def send(self, request: Request, timeout: float) -> Reply:
        # These servers constrain decoding by the schema, but do not show it to the model.
        system = request.instructions(spell_out_schema=True)
        return self.post(body(request, system, request.schema and enforceable(request.schema)), timeout)

    def post(self, payload: dict[str, Any], timeout: float) -> Reply:
        try:
            response = self._http.post(f"{self.base_url}/chat/completions", json=payload, timeout=timeout)
        except httpx2.RequestError as error:
            sent = not isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
            message = f"no answer from {httpx2.URL(self.base_url).host}: {type(error).__name__}"
            raise Unavailable(message, maybe_billed=sent) from None
        if not response.is_success:
            return reply_for_error(response.status_code, "", response.text, response.headers, "Check OPENAI_API_KEY")
        try:
            return _reply_from(response.json())
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Unavailable("the server's answer is not a chat completion; check ASSAY_BASE_URL") from None

    def close(self) -> None:
        self._http.close()


def body(request: Request, system: str, schema: dict[str, Any] | None) -> dict[str, Any]:
    payload = {
        "model": request.model,
        "max_tokens": request.max_tokens,
        "reasoning_effort": request.effort,
        "messages": [{"role": "system", "content": system}, *map(_message, request.turns)],
        "tools": [{"type": "function", "function": tool.model_dump()} for tool in request.tools],
        "response_format": schema and {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}},
    }
    return {name: value for name, value in payload.items() if value}


def _message(turn: Turn) -> dict[str, Any]:
    message: dict[str, Any] = {"role": turn.role, "content": turn.content}
    if turn.role == "tool":
        message["tool_call_id"] = turn.tool_call_id
    if turn.tool_calls:
        message["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": to_json(call.arguments)}}
            for call in turn.tool_calls
        ]
    return message


def _reply_from(completion: dict[str, Any]) -> Reply:
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    message = choice["message"]
    stop = "refused" if message.get("refusal") else _STOPS.get(choice.get("finish_reason") or "stop", "interrupted")
    return Reply(
        text=message.get("content") or "",
        tool_calls=[
            ToolUse(id=call["id"], name=call["function"]["name"], arguments=json.loads(call["function"]["arguments"]))
            for call in (message.get("tool_calls") or [] if stop == "complete" else [])
        ],
        stop=stop,
        usage=Usage(
            input_tokens=usage.get("prompt_tokens", 0),
            output_tokens=usage.get("completion_tokens", 0),
            cache_read_tokens=(usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0,
        ),
    )
