"""Any server that speaks OpenAI's chat completions: OpenAI, Azure OpenAI, Ollama, vLLM, llama-server.

What a model takes only through the Responses API is sent there.
"""

import json
import math
import re
from typing import Any

import httpx2

from assay.core.messages import ToolCall
from assay.core.request_parts import RESPONSES_PREFIX, for_responses_api, response_format
from assay.core.turns import for_chat_completions
from assay.llm.calls import OWN_USER, Reply, Request, Stop, Usage
from assay.llm.capabilities import OptionalFeatures, is_openai_reasoning_model
from assay.llm.errors import Misconfigured, Unavailable
from assay.llm.http_errors import error_for
from assay.llm.schema import enforceable, tool_schema

Json = dict[str, Any]

_STOPS: dict[str, Stop] = {
    "stop": "complete",
    "tool_calls": "complete",
    "completed": "complete",
    "length": "truncated",
    "max_output_tokens": "truncated",
    "content_filter": "refused",
}
_REFUSALS = {
    "max_tokens": re.compile(r"unsupported.*max_completion_tokens", re.IGNORECASE | re.DOTALL),
    "temperature": re.compile(r"unsupported (parameter|value)\W+temperature", re.IGNORECASE),
    "user": re.compile(r"(unknown|unrecognized|unsupported) [\w ]+\W+user\b|\Wbody\W+user\W", re.IGNORECASE),
    "chat": re.compile(r"v1/responses"),
}


class ChatCompletions:
    def __init__(
        self, base_url: str, api_key: str, key_hint: str = "", *, azure: bool = False, trust_env: bool = True
    ) -> None:
        try:
            self._url = httpx2.URL(base_url)
        except httpx2.InvalidURL as error:
            raise Misconfigured(f"the provider's address is not a URL ({error}); check the settings") from None
        self._key, self._key_hint = api_key, key_hint
        self._is_openai = azure or self._url.host.endswith(("api.openai.com", ".azure.com"))
        self._features = OptionalFeatures(_REFUSALS)
        header = {"api-key": api_key} if azure else {"authorization": f"Bearer {api_key}"}
        self._http = httpx2.Client(
            headers=header if api_key else {}, trust_env=trust_env, limits=httpx2.Limits(max_connections=None)
        )

    def send(self, request: Request, timeout: float) -> Reply:
        # GPT-5.4 and later refuse only some combinations of effort and tools.
        kind = (request.to.model, request.effort, bool(request.tools))
        return self._features.negotiate(kind, lambda unsupported: self._send_without(unsupported, request, timeout))

    def _send_without(self, unsupported: frozenset[str], request: Request, timeout: float) -> Reply:
        schema = enforceable(request.schema) if request.schema else None
        # Most of these servers constrain decoding by the schema, but do not show it to the model. The runner is told
        # no more than an application will tell it.
        system = request.instructions(spell_out_schema=request.role != "runner" or schema is None)
        payload = body(request, system, schema)
        model = request.to.model
        responses = "chat" in unsupported or model.startswith(RESPONSES_PREFIX)
        # Reasoning models refuse `max_tokens`, while Ollama ignores its newer name and would then have no limit.
        if responses or self._is_openai or is_openai_reasoning_model(model) or "max_tokens" in unsupported:
            payload["max_completion_tokens"] = payload.pop("max_tokens")
        if self._is_openai:
            payload["store"] = False  # A project's settings may otherwise keep every transcript in OpenAI's logs.
        payload = {name: value for name, value in payload.items() if name not in unsupported}
        return self.post(for_responses_api(payload) if responses else payload, timeout, responses=responses)

    def post(self, payload: Json, timeout: float, *, responses: bool = False) -> Reply:
        path, read = ("responses", _from_response) if responses else ("chat/completions", _from_completion)
        url = self._url.copy_with(path=f"{self._url.path.rstrip('/')}/{path}")
        try:
            response = self._http.post(url, json=payload, timeout=timeout)
        except httpx2.RequestError as error:
            sent = not isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
            raise Unavailable(f"no answer from {self._url.host}: {type(error).__name__}", maybe_billed=sent) from None
        if not response.is_success:
            code, message = _error_in(response)
            raise error_for(response.status_code, code, message, response.headers, self._key, self._key_hint)
        try:
            return read(response.json())
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Unavailable("the server's answer is not a chat completion; check ASSAY_BASE_URL") from None

    def close(self) -> None:
        self._http.close()


def body(request: Request, system: str, schema: Json | None) -> Json:
    tools = [tool.identity() | {"parameters": tool_schema(tool.parameters)} for tool in request.tools]
    opening = [{"role": "system", "content": system}] if system else []
    payload: Json = {
        "model": request.to.model.removeprefix(RESPONSES_PREFIX),
        "max_tokens": request.max_tokens,
        "reasoning_effort": request.effort,
        "messages": [*opening, *(for_chat_completions(turn.identity()) for turn in request.turns)],
        "tools": [{"type": "function", "function": tool} for tool in tools],
        "logprobs": request.top_tokens > 0,
        "top_logprobs": request.top_tokens,
        "user": OWN_USER,
    }
    payload = {name: value for name, value in payload.items() if value}
    if schema:
        payload["response_format"] = response_format(schema)
    elif request.json_object:
        payload["response_format"] = {"type": "json_object"}
    if request.temperature is not None:
        payload["temperature"] = request.temperature
    return payload


def _from_completion(completion: Json) -> Reply:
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


def _from_response(response: Json) -> Reply:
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


def _error_in(response: httpx2.Response) -> tuple[str, str]:
    """The code and the message, which most servers put under `error`. A proxy may send a page instead."""
    try:
        document = response.json()
        error = document.get("error", document)
        return str(error.get("code") or error.get("type") or ""), str(error["message"])
    except (ValueError, KeyError, AttributeError):
        return "", response.text
