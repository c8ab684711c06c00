"""Reads the values that producers spell in many ways: text, counts, times, tokens, tools and trees."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from pydantic_core import from_json

from assay.files.times import read_time

Json = dict[str, Any]
# What walking JSON of an unexpected shape raises.
WRONG_SHAPE = (AttributeError, IndexError, KeyError, TypeError, ValueError, OverflowError, RecursionError)
MEDIA = {
    kind: name
    for name in ("image", "audio", "video", "document", "file", "blob")
    for kind in (name, f"input_{name}", f"{name}_url")
}
_TOKENS = {
    "input_tokens": ("input_tokens", "prompt_tokens", "inputTokens", "promptTokenCount", "prompt_token_count"),
    "output_tokens": (
        "output_tokens",
        "completion_tokens",
        "outputTokens",
        "candidatesTokenCount",
        "candidates_token_count",
    ),
}
_CACHED = ("cache_creation_input_tokens", "cache_read_input_tokens", "cacheReadInputTokens", "cacheWriteInputTokens")


class NotUnderstood(ValueError):
    """The message is the cause, and holds none of the record's text."""


def message(role: str, content: str, **more: Any) -> Json:
    return {"role": role, "content": content, **more}


def first(values: Mapping[str, Any], *names: str) -> Any:
    """The first of these that has a value. Producers spell one thing in many ways."""
    for name in names:
        if (value := values.get(name)) is not None and value != "":
            return value
    return None


def page_of(record: Json, *names: str) -> list[Any]:
    """The items of a page of an API, which are under one of these names, or else the record as the only one."""
    return items if isinstance(items := first(record, *names), list) else [record]


def decoded(value: Any) -> Any:
    """The value of JSON that travels in a string. Any other string stays as it is."""
    if isinstance(value, str):
        try:
            return from_json(value)
        except ValueError:
            return value
    return value


def amount(value: Any) -> float | None:
    """A count or a duration, or None for anything else."""
    try:
        return number if 0 <= (number := float(value)) < 1e15 else None
    except (TypeError, ValueError, OverflowError):
        return None


def seconds_of(time: object) -> float:
    """A time as text, or in seconds, milliseconds, microseconds or nanoseconds since 1970."""
    if isinstance(time, str) and not time.isdecimal():
        return read_time(time).timestamp()
    seconds = float(time) if isinstance(time, str | int | float) else 0
    return next((seconds / unit for unit in (1, 1e3, 1e6, 1e9) if seconds / unit < 1e11), 0)


def time_of(seconds: float) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if 0 < seconds < 1e11 else None


def tokens(usage: Any) -> Json:
    """`input_tokens`, cached ones included, and `output_tokens`, from any provider's usage."""
    if not isinstance(usage, dict):
        return {}
    found = {name: count for name, keys in _TOKENS.items() if (count := amount(first(usage, *keys))) is not None}
    if "input_tokens" in found and "prompt_tokens" not in usage:
        found["input_tokens"] += sum(amount(usage[key]) or 0 for key in _CACHED if key in usage)
    return found


def tools(definitions: Any) -> list[Json]:
    """Tool definitions in any provider's shape, as `name`, `description` and `parameters`."""
    found = []
    for each in decoded(definitions) or []:
        tool: Any = decoded(each) if isinstance(decoded(each), dict) else {"name": each}
        if declared := first(tool, "functionDeclarations", "function_declarations"):
            found += tools(declared)
        tool = tool.get("function") or tool.get("toolSpec") or tool.get("ToolSpecification") or tool
        schema = decoded(first(tool, "parameters", "input_schema", "inputSchema")) or {"type": "object"}
        if isinstance(name := tool.get("name"), str) and name:
            parameters = schema.get("json", schema)
            found.append({"name": name, "description": tool.get("description") or "", "parameters": parameters})
    return found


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
        kind = str(content.get("type") or content.get("kind") or next(iter(content), ""))
        is_wrapper = kind in ("text", "json", "error-text", "error-json") and len(content) == 2
        if is_wrapper and (inner := first(content, "value", "content", "data")) is not None:
            return inner if isinstance(inner, str) else json.dumps(inner, ensure_ascii=False)
        if kind == "cachePoint":
            return ""
        if kind in MEDIA:
            return f"[{MEDIA[kind]}]"
        content = content.get("json", content.get("Json", content))
    return json.dumps(content, ensure_ascii=False)


def branch_to(leaf: str, parents: Mapping[str, Any]) -> list[str]:
    """Where an edit or a retry starts a branch, the ids of the messages from the root down to `leaf`."""
    branch = ancestry(parents, leaf)[::-1]
    if branch and (branch[0] not in parents or parents[branch[0]]):
        raise NotUnderstood("its last message does not lead back to its first; export it again")
    return branch


def ancestry(parents: Mapping[str, Any], name: str | None) -> list[str]:
    """A span or a message and those above it, up to the root or to the first that is not known."""
    chain: dict[str, None] = {}
    while name and name not in chain:
        chain[name] = None
        name = parents.get(name)
    return list(chain)
