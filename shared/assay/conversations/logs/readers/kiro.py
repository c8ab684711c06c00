"""What Kiro CLI's `/chat save` writes, and the older `/save` of Kiro CLI and Amazon Q CLI."""

from assay.conversations.logs.outcomes import Reads, SetAside
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.identity import labels
from assay.conversations.logs.readers.messages import convert, result_of
from assay.conversations.logs.readers.speakers import REFUSED
from assay.conversations.logs.readers.values import Json, message, text_of, tools

_SPEAKERS = {"Prompt": "user", "AssistantMessage": "assistant", "ToolResults": "tool"}


def recognises(record: Json) -> bool:
    if str(record.get("format")).startswith("kiro-session-export"):
        return True
    if not isinstance(history := record.get("history"), list):
        return False
    return all(isinstance(turn, list) or (isinstance(turn, dict) and "user" in turn) for turn in history[:1])


def read(record: Json, context: ReadContext) -> Reads:
    return _export(record, context) if "log_entries" in record else _save(record, context)


def _export(record: Json, context: ReadContext) -> Reads:
    meta, entries = record.get("metadata") or {}, record["log_entries"]
    if meta.get("parent_session_id"):
        yield SetAside("sub_agent")
        return
    said = [entry for entry in entries if entry["kind"] in _SPEAKERS]
    yield SetAside("bookkeeping", len(entries) - len(said))
    messages = []
    for entry in said:
        # Kiro's blocks are those of Bedrock's Converse, with the name and the value apart.
        blocks = [{block["kind"]: block["data"]} for block in entry["data"]["content"]]
        messages += convert({"role": _SPEAKERS[entry["kind"]], "content": blocks})
    model = ((meta.get("session_state") or {}).get("rts_model_state") or {}).get("model_info") or {}
    fields = {"timestamp": meta.get("created_at"), "surface": "kiro", "model": model.get("model_id")}
    yield context.found(fields | labels(meta) | labels(record) | {"messages": messages}, record)


def _save(record: Json, context: ReadContext) -> Reads:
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
    offered = tools([tool for group in groups.values() for tool in group] if isinstance(groups, dict) else groups)
    fields = {"timestamp": timestamp, "surface": "kiro", "model": (record.get("model_info") or {}).get("model_id")}
    yield context.found(fields | labels(record) | {"messages": messages, "tools": offered}, record)


def _user(user: Json) -> list[Json]:
    ((kind, content),) = user["content"].items()
    messages = list(map(result_of, content.get("tool_use_results") or []))
    if context := text_of(user.get("additional_context")).strip():
        messages.append(message("system", context))
    if kind in ("Prompt", "CancelledToolUses"):
        messages.append(message("user", content.get("prompt") or ("" if kind == "Prompt" else REFUSED)))
    return messages
