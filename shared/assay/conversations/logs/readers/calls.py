"""A request to a model and its reply, in any provider's shape, as the fields of a conversation."""

import re
from typing import Any

from assay.conversations.logs.readers import cline
from assay.conversations.logs.readers.messages import body_of, convert, is_turn, plain, role_of
from assay.conversations.logs.readers.values import Json, NotUnderstood, amount, decoded, first, text_of, tokens, tools
from assay.files.documents import as_list

TURN_LISTS = ("messages", "contents", "conversations", "input")
"""What the providers call a request's messages."""
_PROMPTS = ("system", "instructions", "systemInstruction", "system_instruction")
WITHHELD = {"__REDACTED__", "redacted-by-litellm", "<REDACTED>", "[REDACTED]"}
"""What producers log in place of a message when they are told to keep none."""
_FLATTENED = re.compile(r"(?:system|developer|user|human): .*\n(?:user|human|assistant|ai|tool): ", re.I | re.S)
_BESIDE_A_REPLY = {"error", "usage", "usageMetadata", "usage_metadata", "promptFeedback", "object", "model"}
_REPLIES = ("message", "output", "content", "text", "completion")


class Flattened(NotUnderstood):
    """Such text cannot be taken apart safely, since a person may type "assistant:" too."""


def exchange(request: Any, response: Any = None, *, opens: bool = True) -> Json:
    """`opens` says that this is a conversation's beginning, where a system message is its prompt."""
    given = request if isinstance(request, dict) and not is_turn(request) else {"messages": request}
    answer = response if isinstance(response, dict) else {}
    config = given["config"] if isinstance(given.get("config"), dict) else {}
    if isinstance(listed := given.get("messages"), list) and any(isinstance(each, str) for each in listed):
        raise NotUnderstood("its messages are bare text, which does not say who said it")
    turns = turns_of(first(given, *TURN_LISTS, "prompt"), "user")
    prompts = [first(config | given, *_PROMPTS) or answer.get("instructions")]
    while opens and turns and role_of(turns[0]) == "system":
        prompts.append(body_of(turns.pop(0)))
    turns += _reply(response)
    plain_messages = [each for turn in turns for each in convert(turn)]
    messages = cline.convert_all(turns) if cline.wrote(turns) else plain_messages
    call_id, timing = answer.get("id"), answer.get("metrics")
    latency = amount(timing.get("latencyMs")) if isinstance(timing, dict) else None
    used = tokens(first(answer, "usage", "usageMetadata", "usage_metadata"))
    fields = {
        "messages": messages,
        "plain_messages": None if messages is plain_messages else plain_messages,
        "system_prompt": "\n".join(filter(None, map(prompt_text, prompts))),
        "tools": tools(given.get("tools") or config.get("tools") or (given.get("toolConfig") or {}).get("tools")),
        "call": used | {"id": call_id if isinstance(call_id, str) else None, "latency_ms": latency},
    }
    return {name: value for name, value in fields.items() if value or name == "messages"} | _withheld(messages)


def roles_in(fields: Json | None) -> set[str]:
    """Who speaks in what `exchange` gave."""
    return {each["role"] for each in fields["messages"]} if fields else set()


def _withheld(messages: list[Json]) -> Json:
    """Judged as they stand, such conversations would all pass."""
    hidden = {each["role"] for each in messages if len(each["content"]) < 20 and each["content"] in WITHHELD}
    if "user" in hidden and all(each["content"] in WITHHELD for each in messages if each["role"] == "user"):
        return {"messages": [], "incomplete": "no_bodies"}
    return {"incomplete": "no_replies"} if "assistant" in hidden else {}


def turns_of(given: Any, role: str) -> list[Json]:
    """Bare text is one turn of `role`."""
    if given is None:
        return []
    if isinstance(given, str):
        if _FLATTENED.match(given):
            raise Flattened("its messages were flattened into one text, which does not say who said what")
        return [{"role": role, "content": given}]
    items = as_list(given)
    if len(items) == 1 and isinstance(items[0], list):
        items = items[0]  # LangChain's batch of one.
    return [{"role": role, "content": each} if isinstance(each, str) else plain(each) for each in items]


def prompt_text(prompt: Any) -> str:
    if isinstance(prompt, str):
        return prompt
    blocks = body_of(prompt) if isinstance(prompt, dict) and ("parts" in prompt or "role" in prompt) else prompt
    return text_of([each["content"] for each in convert({"role": "system", "content": blocks})])


def _reply(response: Any) -> list[Json]:
    """Several choices or candidates are alternatives, of which the first is taken."""
    if not response:
        return []
    if isinstance(response, str):
        return [{"role": "assistant", "content": response}]
    if isinstance(response, list):
        if not all(map(is_turn, response)):
            inner = response[0]
            if isinstance(inner, dict) and "choices" in inner:
                raise NotUnderstood("its response is a list of streamed chunks; log the whole reply")
            wrapped = isinstance(inner, list) or (isinstance(inner, dict) and "message" in inner)
            return _reply(inner) if wrapped else [{"role": "assistant", "content": response}]
        turns = list(map(plain, response))
        return turns[:1] if all("finish_reason" in turn for turn in turns) else turns
    if is_turn(response):
        return [plain(response)]
    for key in ("choices", "candidates", "generations"):
        if key in response:
            return _reply((response[key] or [None])[0])
    inner = first(response, *_REPLIES)
    if isinstance(inner, dict) and not {"content", "parts", "tool_calls"}.isdisjoint(inner) and "type" not in inner:
        inner = {"role": "assistant", **inner}
    if inner is not None:
        return _reply(inner)
    if response.get("tool_calls"):
        return [{"role": "assistant", **response}]
    if isinstance(response.get("messages"), list):
        return _reply(response["messages"][-1:])
    is_structured_output = response.keys().isdisjoint((*_BESIDE_A_REPLY, *_REPLIES))
    return [{"role": "assistant", "content": text_of(response)}] if is_structured_output else []


def as_given(value: Any) -> Any:
    """JSON in a string is decoded, but text that happens to be a number stays text."""
    if isinstance(value, str) and value.startswith(('{"', "[{", "[[")):
        return json_in(value)
    return parsed if isinstance(parsed := decoded(value), dict | list | str) else value


def json_in(value: Any) -> Any:
    """A value that should be JSON, and may be in a string that an exporter cut."""
    if isinstance(parsed := decoded(value), str):
        advice = "If they were cut, raise OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT"
        raise NotUnderstood(f"its messages are not valid JSON. {advice}")
    return parsed
