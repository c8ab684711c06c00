"""What the readers share. They build plain dicts, which are validated once, as a whole conversation."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json

Json = dict[str, Any]
ReadFields = Iterator[tuple[Json, Json]]
"""Pairs of what `--field` paths are looked up in, and a conversation's fields."""

INTERRUPTED = "[Request interrupted by user]"
REFUSED = "[Tool use refused by user]"
_LABELS = {
    "conversation_id": ("conversation_id", "conversationId", "gen_ai.conversation.id", "session_id", "session.id"),
    "user_id": ("user_id", "userId", "user.id", "enduser.id", "user"),
    "surface": ("surface",),
    "prompt_version": ("prompt_version",),
    "model": ("model",),
}


@dataclass
class SessionLog:
    """A conversation that is being put together from the lines of a log."""

    fields: Json = field(default_factory=dict)
    messages: list[Json] = field(default_factory=list)
    seen: dict[str, Json] = field(default_factory=dict)
    """Lines and messages by their ids."""

    def note(self, **fields: Any) -> None:
        """The first value of each field is kept, so that none changes as the log grows."""
        for name, value in fields.items():
            if value:
                self.fields.setdefault(name, value)


def message(role: str, content: str, **more: Any) -> Json:
    return {"role": role, "content": content, **more}


def labels(metadata: Any) -> Json:
    """Identity and cohort, from a flat set of names and values."""
    if not isinstance(metadata, dict):
        return {}
    found: Json = {}
    for name, keys in _LABELS.items():
        for key in keys:
            if isinstance(metadata.get(key), str | int | float) and metadata[key] != "":
                found[name] = metadata[key]
                break
    assignments = decoded(metadata.get("assignments")) or {}
    for key, value in metadata.items():
        if key.startswith("assignments."):
            assignments = {**assignments, key.removeprefix("assignments."): value}
    return found | {"assignments": assignments} if assignments else found


def envelope(record: Json) -> Json:
    """The fields that a chat record may have beside its messages."""
    own = {name: record[name] for name in ("timestamp", "system_prompt", "offset", "ended") if name in record}
    return labels(record.get("metadata")) | labels(record) | own | {"tools": tools(record.get("tools"))}


def request_of(record: Json) -> Json:
    """Logs of API calls often keep `request` beside `response`."""
    request = record.get("request")
    return record | request if isinstance(request, dict) and "messages" not in record else record


def tools(definitions: Any) -> list[Json]:
    """Tool definitions in any provider's shape, as `name`, `description` and `parameters`."""
    found = []
    for each in decoded(definitions) or []:
        tool: Any = {"name": each} if isinstance(each, str) else each
        tool = tool.get("function") or tool.get("toolSpec") or tool.get("ToolSpecification") or tool
        schema = tool.get("parameters") or tool.get("input_schema") or tool.get("inputSchema") or {"type": "object"}
        if name := tool.get("name"):
            parameters = schema.get("json", schema)
            found.append({"name": name, "description": tool.get("description") or "", "parameters": parameters})
    return found


def decoded(value: Any) -> Any:
    """The value of JSON that travels in a string. Any other string stays as it is."""
    if isinstance(value, str):
        try:
            return from_json(value)
        except ValueError:
            return value
    return value


def text_of(content: Any) -> str:
    """Content as text. An image or a file is named, and its bytes are dropped."""
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        for key in ("text", "Text", "refusal"):
            if isinstance(content.get(key), str):
                return str(content[key])
        kind = str(content.get("type") or next(iter(content), ""))
        if kind == "cachePoint":
            return ""
        for medium in ("image", "audio", "video", "document", "file", "blob"):
            if kind in (medium, f"input_{medium}", f"{medium}_url"):
                return f"[{medium}]"
        content = content.get("json", content.get("Json", content))
    return json.dumps(content, ensure_ascii=False)
