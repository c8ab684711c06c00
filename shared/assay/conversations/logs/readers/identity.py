"""What a record says beside its messages: its conversation, user, cohort and metrics."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from assay.conversations.logs.outcomes import SetAside
from assay.conversations.logs.readers.values import Json, decoded, tools
from assay.conversations.models import read_metric

GROUPS = ("assignments", "metrics")
IN_A_GROUP = tuple(f"{group}." for group in GROUPS)
LABEL_KEYS = {
    "conversation_id": ("conversation_id", "conversationId", "gen_ai.conversation.id", "session_id", "session.id"),
    "user_id": ("user_id", "userId", "user.id", "enduser.id", "end_user", "user"),
    "surface": ("surface",),
    "prompt_version": ("prompt_version",),
    "model": ("model",),
}
# Claude Code puts a device and a session into the one `user_id` that the API offers.
_DEVICE_AND_SESSION = re.compile(r"user_(\w+?)_account_[\w-]*?_session_([\w-]+)")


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
    for group in GROUPS:
        if values := decoded(metadata.get(group)):
            found[group] = values
    found = with_groups(found, metadata)
    if isinstance(metrics := found.pop("metrics", None), dict):
        # Other programs keep all sorts under this name, which must not cost a record its messages.
        found["metrics"] = dict(islice((pair for pair in metrics.items() if _is_metric(pair[1])), 100))
    return found | _device_and_session(found)


def with_groups(fields: Json, flat: Json) -> Json:
    """`fields`, with each `assignments.EXPERIMENT` and `metrics.NAME` of `flat` put in its group."""
    for key, value in flat.items():
        if key.startswith(IN_A_GROUP):
            group, _, name = key.partition(".")
            fields = fields | {group: {**fields.get(group, {}), name: value}}
    return fields


def unusable_metrics(record: Json) -> Iterator[SetAside]:
    """For the formats in which `metrics` can only be meant for Assay, since `labels` leaves these out."""
    values = [value for key, value in record.items() if key.startswith("metrics.")]
    values += group.values() if isinstance(group := decoded(record.get("metrics")), dict) else []
    if number := sum(value not in (None, "") and not _is_metric(value) for value in values):
        yield SetAside("not_a_metric", number)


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


def request_of(record: Json) -> Json:
    """Logs of API calls often keep `request` beside `response`."""
    request = record.get("request")
    return record | request if isinstance(request, dict) and "messages" not in record else record
