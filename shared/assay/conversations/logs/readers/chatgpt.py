"""`conversations.json` in ChatGPT's data export."""

from typing import Any

from assay.conversations.logs.outcomes import Reads, SetAside
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.messages import role_of, tool_call
from assay.conversations.logs.readers.values import Json, branch_to, decoded, first, message, text_of


def recognises(record: Json) -> bool:
    nodes = record.get("mapping")
    return isinstance(nodes, dict) and any(isinstance(each, dict) and "message" in each for each in nodes.values())


def read(record: Json, context: ReadContext) -> Reads:
    nodes = record["mapping"]
    said = {name: node["message"] for name, node in nodes.items() if node.get("message")}
    leaf = record.get("current_node") or max(reversed(said), key=lambda name: said[name].get("create_time") or 0)
    kept = [name for name in branch_to(leaf, {name: nodes[name].get("parent") for name in nodes}) if name in said]
    yield SetAside("abandoned", len(said) - len(kept))
    messages: list[Json] = []
    call_id = None
    for name in kept:
        for each in _convert(name, said[name]):
            call_id = name if each.get("tool_calls") else call_id if each["role"] == "tool" else None
            messages.append(each | {"tool_call_id": call_id} if each["role"] == "tool" else each)
    models = ((said[name].get("metadata") or {}).get("model_slug") for name in kept)
    yield context.saved_chat(
        record,
        conversation_id=record.get("id"),
        timestamp=record.get("create_time"),
        surface="chatgpt",
        model=next(filter(None, models), None),
        messages=messages,
    )


def _convert(name: str, turn: Json) -> list[Json]:
    role, content, metadata = role_of(turn["author"]), turn["content"], turn.get("metadata") or {}
    kind, text = content.get("content_type"), _text(content)
    if kind in ("thoughts", "reasoning_recap"):
        return []
    if role == "tool":
        return [message(role, text, is_error=kind == "system_error")]
    if role == "assistant" and (tool := turn.get("recipient") or "all") != "all":
        return [tool_call(name, tool, decoded(text))]
    # Custom instructions and memories are added to each conversation, under either role.
    if metadata.get("is_visually_hidden_from_conversation") or str(kind).endswith("_editable_context"):
        role = "system"
    text = text or ("[file]" if metadata.get("attachments") else "")
    return [message(role, text)] if text else []


def _text(content: Json) -> str:
    if "parts" in content:
        return text_of(list(map(_part, content["parts"] or [])))
    profile = [content.get(key) for key in ("user_profile", "user_instructions", "model_set_context")]
    return text_of(first(content, "text", "result") or profile)


def _part(part: Any) -> Any:
    """A spoken message has its transcription beside the pointers to its recording."""
    kind = str(part.get("content_type")) if isinstance(part, dict) else ""
    if kind.endswith("asset_pointer"):
        return "[image]" if kind.startswith("image") else ""
    return part
