"""Anthropic Messages, and Bedrock's Converse, which spells the same blocks differently."""

from typing import Any

from assay.conversations.logs.readers.common import Json, ReadFields, envelope, message, request_of, text_of
from assay.conversations.logs.readers.speakers import refusal, user_text

_OWN_BLOCKS = {"tool_use", "tool_result", "server_tool_use", "thinking", "redacted_thinking"}
_CONVERSE_BLOCKS = {"toolUse", "toolResult", "reasoningContent"}


def recognises(record: Json) -> bool:
    record = request_of(record)
    messages, response = record.get("messages"), record.get("response")
    if not isinstance(messages, list):
        return False
    if isinstance(response, dict) and ("content" in response or "output" in response):
        return True
    messages = [each for each in messages if isinstance(each, dict)]
    if any(each.get("tool_calls") or each.get("role") == "tool" for each in messages):
        return False
    blocks = [block for each in messages if isinstance(each.get("content"), list) for block in each["content"]]
    return "system" in record or any(
        isinstance(block, dict) and (block.get("type") in _OWN_BLOCKS or _CONVERSE_BLOCKS & block.keys())
        for block in blocks
    )


def read(record: Json) -> ReadFields:
    request = request_of(record)
    turns, system = list(request["messages"]), [request.get("system")]
    while turns and turns[0].get("role") == "system":
        system.append(turns.pop(0).get("content"))
    if response := record.get("response"):
        reply = response.get("output", {}).get("message", response)
        turns += [{"role": "assistant", "content": reply["content"]}] if "content" in reply else []
    fields = envelope(request) | {"messages": [each for turn in turns for each in convert(turn)]}
    yield record, fields | {"system_prompt": text_of(system) or fields.get("system_prompt")}


def convert(turn: Json) -> list[Json]:
    """One turn may be several messages, since tool results and injected context travel under the user's role."""
    role, content = turn["role"].lower(), turn.get("content")
    blocks: list[Any] = content if isinstance(content, list) else [content or ""]
    texts, calls, results, acts = [], [], [], []
    for block in blocks:
        if not isinstance(block, dict):
            texts.append(text_of(block))
            continue
        kind = block.get("type", "")
        if use := block if kind.endswith("tool_use") else block.get("toolUse"):
            calls.append(
                {"id": use.get("id", use.get("toolUseId")), "name": use["name"], "arguments": use.get("input")}
            )
        elif result := block if kind.endswith("tool_result") else block.get("toolResult"):
            text, failed = text_of(result.get("content")), result.get("is_error") or result.get("status") == "error"
            call_id = result.get("tool_use_id", result.get("toolUseId"))
            results.append(message("tool", text, tool_call_id=call_id, is_error=bool(failed)))
            acts += refusal(text) if failed else []
        elif not kind.endswith("thinking") and "reasoningContent" not in block:
            texts.append(text_of(block))
    text = "\n".join(filter(None, texts))
    if role != "user":
        return [message(role, text, tool_calls=calls), *results]
    return [*results, *acts, *(user_text(text) if text or not results else [])]
