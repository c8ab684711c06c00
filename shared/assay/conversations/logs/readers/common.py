"""What the readers share. They build plain dicts, which are validated once, as a whole conversation."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from cachetools import FIFOCache
from pydantic_core import from_json

from assay.conversations.models import read_metric

Json = dict[str, Any]
FetchBody = Callable[[str], bytes | None]
"""Gives what is at an `s3://` address, or None."""


class Aside(NamedTuple):
    """Parts of a record that are no part of a conversation. `reason` is a key of `sources.SET_ASIDE`."""

    reason: str
    number: int = 1


class Broken(NamedTuple):
    """A part of a record that could not be read, as a record of its own."""

    place: str
    record: Json
    error: Exception
    marked: bool = False
    """The reader also gives a record that marks its conversation as incomplete."""


class Found(NamedTuple):
    fields: Json
    """A conversation's."""
    source: Json
    """What `--field` paths are looked up in."""
    part: tuple[str, Json] | None = None
    """If this is one of many in a record, its place there and a record of it alone."""


ReadFields = Iterator[Found | Aside | Broken]


@dataclass
class ReadContext:
    found_in: Callable[[Json], Json]
    """The fields that `--field` paths find."""
    fetch: FetchBody | None = None
    recent: FIFOCache[str, Json] = field(default_factory=lambda: FIFOCache(_REMEMBERED))
    """Earlier records of the file, for a record that only points at what it continues."""


class NotUnderstood(ValueError):
    """The message is the cause, and holds none of the record's text."""


# What walking JSON of an unexpected shape raises.
WRONG_SHAPE = (AttributeError, IndexError, KeyError, TypeError, ValueError, OverflowError, RecursionError)
_REMEMBERED = 500
INTERRUPTED = "[Request interrupted by user]"
REFUSED = "[Tool use refused by user]"
LABEL_KEYS = {
    "conversation_id": ("conversation_id", "conversationId", "gen_ai.conversation.id", "session_id", "session.id"),
    "user_id": ("user_id", "userId", "user.id", "enduser.id", "end_user", "user"),
    "surface": ("surface",),
    "prompt_version": ("prompt_version",),
    "model": ("model",),
}
# Claude Code puts a device and a session into the one `user_id` that the API offers.
_DEVICE_AND_SESSION = re.compile(r"user_(\w+?)_account_[\w-]*?_session_([\w-]+)")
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


@dataclass
class SessionLog:
    """A conversation that is being put together from the lines of a log."""

    place: str = ""
    """Of its first line."""
    fields: Json = field(default_factory=dict)
    messages: list[Json] = field(default_factory=list)
    seen: dict[str, Json] = field(default_factory=dict)
    """Lines and messages by their ids."""
    usage: dict[str, Json] = field(default_factory=dict)
    """Tokens, by the reply that used them."""
    aside: str | None = None
    """Why the whole session is no conversation."""
    state: Any = None
    """Whatever else its reader keeps from line to line."""

    def note(self, **fields: Any) -> None:
        """The first value of each field is kept, so that none changes as the log grows."""
        for name, value in fields.items():
            if value:
                self.fields.setdefault(name, value)


def message(role: str, content: str, **more: Any) -> Json:
    return {"role": role, "content": content, **more}


def whole_log(found: Found) -> Found | Aside:
    """An application also saves the chats that were opened and never used."""
    return found if found.fields["messages"] else Aside("bookkeeping")


def labels(metadata: Any) -> Json:
    """Identity and cohort, from a flat set of names and values."""
    if not isinstance(metadata, dict):
        return {}
    found: Json = {}
    for name, keys in LABEL_KEYS.items():
        for key in keys:
            if key in metadata and isinstance(metadata[key], str | int | float) and metadata[key] != "":
                found[name] = metadata[key]
                break
    for group in ("assignments", "metrics"):
        if values := decoded(metadata.get(group)):
            found[group] = values
    for key, value in metadata.items():
        if key.startswith(("assignments.", "metrics.")):
            group, _, name = key.partition(".")
            found[group] = {**found.get(group, {}), name: value}
    if isinstance(metrics := found.pop("metrics", None), dict):
        # Other programs keep all sorts under this name, which must not cost a record its messages.
        found["metrics"] = dict(islice((pair for pair in metrics.items() if _is_metric(pair[1])), 100))
    return found | _device_and_session(found)


def unusable_metrics(record: Json) -> Iterator[Aside]:
    """For the formats in which `metrics` can only be meant for Assay, since `labels` leaves these out."""
    values = [value for key, value in record.items() if key.startswith("metrics.")]
    values += group.values() if isinstance(group := decoded(record.get("metrics")), dict) else []
    if number := sum(value not in (None, "") and not _is_metric(value) for value in values):
        yield Aside("not_a_metric", number)


def _is_metric(value: object) -> bool:
    try:
        read_metric(value)
    except ValueError:
        return False
    return True


def _device_and_session(found: Json) -> Json:
    user = found.get("user_id")
    if not isinstance(user, str) or "session" not in user:
        return {}
    if match := _DEVICE_AND_SESSION.fullmatch(user):
        device, session = match.groups()
    elif isinstance(parts := decoded(user), dict) and {"device_id", "session_id"} <= parts.keys():
        device, session = parts["device_id"], parts["session_id"]
    else:
        return {}
    return {"user_id": device, "conversation_id": found.get("conversation_id", session)}


def envelope(record: Json) -> Json:
    """The fields that a chat record may have beside its messages."""
    own = {name: record[name] for name in ("timestamp", "system_prompt", "offset", "ended") if name in record}
    found = labels(record.get("metadata")) | labels(record) | own | {"tools": tools(record.get("tools"))}
    return {"prompt_version": _prompt_header(record), "plain_ids": _plain_ids(record)} | found


def _plain_ids(record: Json) -> Json:
    """The ids of a record without what only LiteLLM's and Claude Code's logs mean by their keys."""
    holders = [each for each in (record, record.get("metadata")) if isinstance(each, dict)]
    found: Json = {}
    for name in ("conversation_id", "user_id"):
        values = (holder.get(key) for holder in holders for key in LABEL_KEYS[name] if key != "end_user")
        found[name] = next((each for each in values if isinstance(each, str | int | float) and each != ""), None)
    return found


def _prompt_header(record: Json) -> Any:
    """`Prompt.render` sends its version as a header, which ends up wherever a log keeps those."""
    for holder in (record, record.get("proxy_server_request"), record.get("metadata")):
        headers = isinstance(holder, dict) and (holder.get("extra_headers") or holder.get("headers"))
        for name, value in headers.items() if isinstance(headers, dict) else ():
            if name.lower() == "assay-prompt-version":
                return value
    return None


def first(values: Mapping[str, Any], *names: str) -> Any:
    """The first of these that has a value. Producers spell one thing in many ways."""
    for name in names:
        if (value := values.get(name)) is not None and value != "":
            return value
    return None


def amount(value: Any) -> float | None:
    """A count or a duration, or None for anything else."""
    try:
        return number if 0 <= (number := float(value)) < 1e15 else None
    except (TypeError, ValueError, OverflowError):
        return None


def tokens(usage: Any) -> Json:
    """`input_tokens`, cached ones included, and `output_tokens`, from any provider's usage."""
    if not isinstance(usage, dict):
        return {}
    found = {name: count for name, keys in _TOKENS.items() if (count := amount(first(usage, *keys))) is not None}
    if "input_tokens" in found and "prompt_tokens" not in usage:
        found["input_tokens"] += sum(amount(usage[key]) or 0 for key in _CACHED if key in usage)
    return found


def request_of(record: Json) -> Json:
    """Logs of API calls often keep `request` beside `response`."""
    request = record.get("request")
    return record | request if isinstance(request, dict) and "messages" not in record else record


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
        kind = str(content.get("type") or content.get("kind") or next(iter(content), ""))
        if kind in ("text", "json", "error-text", "error-json") and len(content) == 2:
            inner = first(content, "value", "content", "data")
            if inner is not None:
                return text_of(inner) if isinstance(inner, str) else json.dumps(inner, ensure_ascii=False)
        if kind == "cachePoint":
            return ""
        for medium in ("image", "audio", "video", "document", "file", "blob"):
            if kind in (medium, f"input_{medium}", f"{medium}_url"):
                return f"[{medium}]"
        content = content.get("json", content.get("Json", content))
    return json.dumps(content, ensure_ascii=False)
