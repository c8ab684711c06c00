"""What `/save` writes in Kiro CLI and Amazon Q CLI."""

from assay.conversations.logs.readers.common import REFUSED, Json, ReadFields, labels, message, text_of, tools


def recognises(record: Json) -> bool:
    history = record.get("history")
    if not isinstance(history, list):
        return False
    return all(isinstance(turn, list) or (isinstance(turn, dict) and "user" in turn) for turn in history[:1])


def read(record: Json) -> ReadFields:
    messages, timestamp = [], None
    for turn in record["history"]:
        user, assistant = turn if isinstance(turn, list) else (turn["user"], turn.get("assistant"))
        timestamp = timestamp or user.get("timestamp")
        messages += _user(user)
        for reply in (assistant or {}).values():
            uses = reply.get("tool_uses") or []
            calls = [{"id": use.get("id"), "name": use["name"], "arguments": use.get("args")} for use in uses]
            messages.append(message("assistant", text_of(reply.get("content")), tool_calls=calls))
    groups = record.get("tools") or {}
    fields = {
        "timestamp": timestamp,
        "surface": "kiro",
        "model": (record.get("model_info") or {}).get("model_id"),
        "tools": tools([tool for group in groups.values() for tool in group] if isinstance(groups, dict) else groups),
    }
    yield record, fields | labels(record) | {"messages": messages}


def _user(user: Json) -> list[Json]:
    ((kind, content),) = user["content"].items()
    messages = [
        message(
            "tool",
            text_of(result.get("content")),
            tool_call_id=result.get("tool_use_id"),
            is_error=str(result.get("status")).lower() == "error",
        )
        for result in content.get("tool_use_results") or []
    ]
    if context := text_of(user.get("additional_context")).strip():
        messages.append(message("system", context))
    if kind in ("Prompt", "CancelledToolUses"):
        messages.append(message("user", content.get("prompt") or ("" if kind == "Prompt" else REFUSED)))
    return messages
