"""One turn, in any provider's or framework's shape, as Assay's messages.

A turn may be several messages, since tool results and injected context travel under the user's role.
"""

import json
from dataclasses import dataclass, field
from typing import Any

from assay.conversations.logs.readers.speakers import refusal, user_text
from assay.conversations.logs.readers.values import MEDIA, Json, NotUnderstood, decoded, first, message, text_of
from assay.files.documents import as_list

_NOTICES = ("error", "warning", "info", "notice", "notification", "event", "status", "log", "debug", "data")
"""Roles that only software has. Any other unknown role may be the person's, so it is not guessed at."""
_ROLES = {
    **dict.fromkeys(("user", "human", "customer", "client", "visitor"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "gpt", "chatgpt", "agent", "bot", "chatbot"), "assistant"),
    **dict.fromkeys(("tool", "function", "observation", "ipython", "tool-response", "function_response"), "tool"),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(_NOTICES, "system"),
    "function_call": "assistant",
    "tool-call": "assistant",
}
_LANGCHAIN = ("human", "ai", "tool", "system", "function")
_BODIES = ("content", "parts", "value", "text", "refusal")
_CALLS = ("tool_use", "tool_call", "tool-call", "toolUse", "functionCall", "function_call")
_RESULTS = ("tool_result", "tool_call_response", "tool-result", "toolResult", "functionResponse", "function_response")
_UNSAID = ("thinking", "reasoning", "reasoningcontent", "cachepoint", "step-start", "signature")
_MEDIA = MEDIA | dict.fromkeys(("inlineData", "inline_data", "fileData", "file_data", "uri"), "file")
_NAMING_KEYS = ("toolUse", "functionCall", "function_call", "toolResult", "functionResponse", "function_response")


def role_of(turn: Json) -> str:
    """`turn` is as `plain` gives it."""
    name = turn["role"].strip().lower()
    if name not in _ROLES:
        raise NotUnderstood("a message's role is not user, assistant, tool or system")
    return _ROLES[name]


def is_turn(value: Any) -> bool:
    return isinstance(value, dict) and "role" in plain(value)


def plain(turn: Json) -> Json:
    """A turn with its `role` and its content at the top."""
    if "role" in turn:
        return turn
    kind = turn.get("type")
    if "from" in turn and "value" in turn:  # ShareGPT
        content = turn["value"]
        if turn["from"] == "function_call":
            content = [{"type": "tool_call", **call} for call in as_list(decoded(content))]
        return {"role": turn["from"], "content": content}
    if not isinstance(kind, str):
        return {"role": "user", **turn} if "parts" in turn and len(turn) == 1 else turn  # Gemini's default
    if kind == "constructor" and "kwargs" in turn:  # LangChain's `dumps`
        kind, turn = turn["id"][-1], turn["kwargs"]
    if (name := kind.lower().removesuffix("chunk").removesuffix("message")) in _LANGCHAIN:
        return {**(turn["data"] if isinstance(turn.get("data"), dict) else turn), "role": name}
    return _responses_item(kind, turn) or turn


def _responses_item(kind: str, item: Json) -> Json | None:
    call_id = first(item, "call_id", "id")
    if kind.endswith("_call_output"):
        return {"role": "tool", "tool_call_id": call_id, "content": item.get("output")}
    if kind.endswith("_call"):
        arguments = first(item, "arguments", "input", "action", "queries", "code")
        call = {"type": "tool_call", "id": call_id, "name": item.get("name") or kind, "arguments": arguments}
        output = [{"type": "tool_result", "id": call_id, "content": item["output"]}] if item.get("output") else []
        return {"role": "assistant", "content": [call, *output]}
    if kind in ("reasoning", "item_reference", "compaction") or kind.startswith("mcp_"):
        return {"role": "assistant", "content": [{"type": "reasoning"}], "unsaid": True}
    return None


def body_of(turn: Json) -> Any:
    return turn.get("parts") or first(turn, *_BODIES)


def convert(turn: Json) -> list[Json]:
    turn = plain(turn)
    role, body = role_of(turn), body_of(turn)
    if turn.get("unsaid"):
        return []
    if role == "system" and (name := turn["role"].strip().lower()) in _NOTICES:
        return [message(role, f"[{name}] {text_of(body)}".strip())]
    if role == "user" and turn.get("tool_call_id"):
        role = "tool"
    calls = _own_calls(turn) if role == "assistant" else []
    if body is None and not calls and role != "tool" and not any(key in turn for key in _BODIES):
        return [message(role, "", unknown=True)]
    if role == "tool" and not _holds_results(body):
        failed = turn.get("is_error") or turn.get("status") == "error"
        return [message(role, text_of(body), tool_call_id=turn.get("tool_call_id"), is_error=bool(failed))]
    if isinstance(body, list | dict):
        return _from_blocks(role, as_list(body), calls)
    return user_text(text_of(body)) if role == "user" else [message(role, text_of(body), tool_calls=calls)]


def tool_call(call_id: Any, name: str, arguments: Any) -> Json:
    return message("assistant", "", tool_calls=[{"id": call_id, "name": name, "arguments": arguments}])


def tool_result(call_id: Any, text: str, *, failed: bool = False) -> list[Json]:
    """The result and, if it says that the person refused the call, their refusal."""
    return [message("tool", text, tool_call_id=call_id, is_error=failed), *(refusal(text) if failed else [])]


def _own_calls(turn: Json) -> list[Json]:
    for holder in (turn, turn.get("additional_kwargs")):
        if holder and (calls := holder.get("tool_calls") or holder.get("function_call")):
            return list(map(_call, as_list(decoded(calls))))
    return []


def _call(call: Json) -> Json:
    function = call.get("function") or call.get("custom") or call
    if "value" in function and "name" not in function:
        function = decoded(function["value"])
    name = first(function, "name", "toolName", "function_name") or function["name"]
    arguments = decoded(first(function, "arguments", "args", "input", "server_tool_call"))
    call_id = _call_id(call, "call_id", "id", "toolUseId", "toolCallId", "tool_call_id")
    return {"id": call_id, "name": name, "arguments": arguments}


def _call_id(block: Json, *names: str) -> Any:
    """Microsoft's Agent Framework gives the run's id and then the call's."""
    found = first(block, *names)
    return found[-1] if isinstance(found, list) else found


def _kind(block: Json) -> tuple[str, Json]:
    """Some providers name a block with `type`, and others by its one key."""
    if isinstance(kind := block.get("type"), str):
        return kind, block
    for key in _NAMING_KEYS:
        if block.get(key):
            return key, block[key]
    if block.get("thought") is True:
        return "thinking", block
    if "toolName" in block:
        return "tool-call", block
    return next((key for key in ("text", *block) if block.get(key) is not None), "cachePoint"), block


def _holds_results(body: Any) -> bool:
    return isinstance(body, list) and any(isinstance(each, dict) and _kind(each)[0].endswith(_RESULTS) for each in body)


@dataclass
class _Turn:
    """The blocks of a turn, sorted by whose they are."""

    role: str
    texts: list[str] = field(default_factory=list)
    calls: list[Json] = field(default_factory=list)
    results: list[Json] = field(default_factory=list)
    others: list[Json] = field(default_factory=list)
    """A person's refusals, and blocks of unknown kinds, which are shown as nobody's words."""

    def messages(self) -> list[Json]:
        text = "\n".join(filter(None, self.texts))
        said = bool(text or self.calls or not (self.results or self.others))
        if self.role == "user":
            return [*self.results, *self.others, *(user_text(text) if said else [])]
        own = [message(self.role, text, tool_calls=self.calls)] if said else []
        return [*own, *self.results, *self.others]


def _from_blocks(role: str, blocks: list[Any], own_calls: list[Json]) -> list[Json]:
    turns = [_Turn(role)]
    for block in blocks:
        turn = turns[-1]
        kind, value = _kind(block) if isinstance(block, dict) else ("text", block)
        if kind.endswith(_CALLS):
            turn.calls.append(_call(value))
        elif kind.endswith(_RESULTS):
            turn.results.append(result := result_of(value))
            turn.others += refusal(result["content"]) if result["is_error"] else []
            if kind == "server_tool_call_response":
                turns.append(_Turn(role))
        elif kind.startswith("tool-") or kind == "dynamic-tool":
            _add_vercel_tool(turn, kind, value.get("toolInvocation", value))
            turns.append(_Turn(role))
        elif (text := _text(kind, value)) is not None:
            turn.texts.append(text)
        else:
            turn.others.append(message("system", json.dumps(block, ensure_ascii=False), unknown=True))
    # LangChain lists a call both among the blocks and beside them.
    if not any(turn.calls for turn in turns):
        turns[-1].calls = own_calls
    if len(turns) > 1 and turns[-1] == _Turn(role):
        turns.pop()
    return [each for turn in turns for each in turn.messages()]


def result_of(block: Json) -> Json:
    if "value" in block and len(block) == 2:
        return message("tool", text_of(block["value"]), is_error=False)
    output = first(block, "content", "response", "result", "output", "server_tool_call_response")
    failed = block.get("is_error") or block.get("isError") or str(block.get("status")).lower() == "error"
    failed = failed or (isinstance(output, dict) and output.get("type") in ("error-text", "error-json"))
    call_id = _call_id(block, "tool_use_id", "toolUseId", "toolCallId", "id")
    return message("tool", text_of(output), tool_call_id=call_id, is_error=bool(failed))


def _add_vercel_tool(turn: _Turn, kind: str, part: Json) -> None:
    """The AI SDK keeps a call and its result in one part of the reply."""
    turn.calls.append(_call({"name": part.get("toolName") or kind.removeprefix("tool-"), **part}))
    if (output := first(part, "output", "result", "errorText")) is not None:
        failed = bool(part.get("errorText"))
        turn.results.append(message("tool", text_of(output), tool_call_id=part.get("toolCallId"), is_error=failed))


def _text(kind: str, block: Any) -> str | None:
    """None for a block of an unknown kind."""
    if not isinstance(block, dict):
        return text_of(block)
    if kind.lower().endswith(_UNSAID):
        return ""
    if kind in ("guardContent", "guard_content"):
        return text_of(block[kind].get("text", block[kind]))
    if kind == "citationsContent":
        return text_of(block[kind].get("content"))
    if kind in _MEDIA:
        return f"[{_MEDIA[kind]}]"
    if kind.endswith(("text", "Text", "refusal")):
        return text_of(first(block, "text", "Text", "content", "value", "refusal"))
    # Without a `type` it is no block, but structured content.
    return None if "type" in block else text_of(block)
