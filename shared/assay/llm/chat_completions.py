"""Any server that speaks OpenAI's chat completions: OpenAI, Azure OpenAI, Ollama, vLLM, llama-server."""

import json
import math
import re
from typing import Any

import httpx2

from assay.llm.calls import Reply, Request, Stop, ToolUse, Turn, Usage
from assay.llm.errors import Misconfigured, Rejected, Unavailable
from assay.llm.http_errors import reply_for_error
from assay.llm.schema import enforceable, is_strict, to_json, tool_schema

_STOPS: dict[str, Stop] = {
    "stop": "complete",
    "tool_calls": "complete",
    "length": "truncated",
    "content_filter": "refused",
}
_REASONING_MODEL = re.compile(r"(o\d|gpt-[5-9])")


class ChatCompletions:
    def __init__(
        self,
        base_url: str,
        api_key: str,
        key_hint: str = "",
        *,
        azure: bool = False,
        trust_env: bool = True,
    ) -> None:
        try:
            url = httpx2.URL(base_url)
        except httpx2.InvalidURL as error:
            raise Misconfigured(f"the provider's address is not a URL ({error}); check the settings") from None
        self._url = url.copy_with(path=f"{url.path.rstrip('/')}/chat/completions")
        self._key, self._key_hint = api_key, key_hint
        self._is_openai = azure or url.host.endswith(("api.openai.com", ".azure.com"))
        self._refuse_max_tokens: set[str] = set()
        header = {"api-key": api_key} if azure else {"authorization": f"Bearer {api_key}"}
        self._http = httpx2.Client(
            headers=header if api_key else {}, trust_env=trust_env, limits=httpx2.Limits(max_connections=None)
        )

    def send(self, request: Request, timeout: float) -> Reply:
        # Most of these servers constrain decoding by the schema, but do not show it to the model.
        system = request.instructions(spell_out_schema=True)
        payload = body(request, system, request.schema and enforceable(request.schema))
        model = request.to.model
        # Reasoning models refuse `max_tokens`, while Ollama ignores its newer name and would then have no limit.
        if not (self._is_openai or _REASONING_MODEL.match(model) or model in self._refuse_max_tokens):
            try:
                return self.post(payload, timeout)
            except Rejected as error:
                if not re.search("unsupported.*max_completion_tokens", error.reason, re.IGNORECASE | re.DOTALL):
                    raise
                self._refuse_max_tokens.add(model)
        payload["max_completion_tokens"] = payload.pop("max_tokens")
        return self.post(payload, timeout)

    def post(self, payload: dict[str, Any], timeout: float) -> Reply:
        try:
            response = self._http.post(self._url, json=payload, timeout=timeout)
        except httpx2.RequestError as error:
            sent = not isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
            raise Unavailable(f"no answer from {self._url.host}: {type(error).__name__}", maybe_billed=sent) from None
        if not response.is_success:
            code, message = _error_in(response)
            return reply_for_error(response.status_code, code, message, response.headers, self._key, self._key_hint)
        try:
            return _reply_from(response.json())
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Unavailable("the server's answer is not a chat completion; check ASSAY_BASE_URL") from None

    def close(self) -> None:
        self._http.close()


def body(request: Request, system: str, schema: dict[str, Any] | None) -> dict[str, Any]:
    tools = [tool.identity() | {"parameters": tool_schema(tool.parameters)} for tool in request.tools]
    payload: dict[str, Any] = {
        "model": request.model,
        "max_tokens": request.max_tokens,
        "reasoning_effort": request.effort,
        "messages": [{"role": "system", "content": system}, *map(_message, request.turns)],
        "tools": [{"type": "function", "function": tool} for tool in tools],
        "logprobs": request.top_tokens > 0,
        "top_logprobs": request.top_tokens,
    }
    if schema:
        form = {"name": "reply", "schema": schema, "strict": is_strict(schema)}
        payload["response_format"] = {"type": "json_schema", "json_schema": form}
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


def _error_in(response: httpx2.Response) -> tuple[str, str]:
    """The code and the message, which most servers put under `error`. A proxy may send a page instead."""
    try:
        document = response.json()
        error = document.get("error", document)
        return str(error.get("code") or error.get("type") or ""), str(error["message"])
    except (ValueError, KeyError, AttributeError):
        return "", response.text


def _reply_from(completion: dict[str, Any]) -> Reply:
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    message = choice["message"]
    stop = "refused" if message.get("refusal") else _STOPS.get(choice.get("finish_reason") or "stop", "interrupted")
    calls = (message.get("tool_calls") or []) if stop == "complete" else []
    tokens = (choice.get("logprobs") or {}).get("content")
    return Reply(
        text=message.get("content") or "",
        tool_calls=[_tool_use(call, number) for number, call in enumerate(calls)],
        first_token={each["token"]: math.exp(each["logprob"]) for each in tokens[0]["top_logprobs"]} if tokens else {},
        stop=stop,
        usage=Usage(
            input_tokens=usage.get("prompt_tokens") or 0,
            output_tokens=usage.get("completion_tokens") or 0,
            cache_read_tokens=(usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0,
        ),
    )


def _tool_use(call: dict[str, Any], number: int) -> ToolUse:
    """The model writes the arguments, so they may be empty or malformed. That is its outcome, for a judge to see."""
    written = call["function"].get("arguments") or {}
    try:
        arguments = json.loads(written.strip() or "{}") if isinstance(written, str) else written
    except ValueError:
        arguments = None
    if not isinstance(arguments, dict):
        arguments = {"malformed_arguments": written}
    return ToolUse(id=call.get("id") or f"call_{number}", name=call["function"]["name"], arguments=arguments)
