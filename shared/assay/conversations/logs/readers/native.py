"""Assay's own format."""

from assay.conversations.logs.readers.common import Json, ReadFields, envelope

_ROLES = ("user", "assistant", "tool", "system")
_OWN_FIELDS = {"conversation_id", "system_prompt", "offset", "ended", "assignments"}


def recognises(record: Json) -> bool:
    messages = record.get("messages")
    if not isinstance(messages, list) or not {"system", "response", "choices"}.isdisjoint(record):
        return False
    # Without a field of ours this is plain chat, where a first system message is the prompt.
    return not _OWN_FIELDS.isdisjoint(record) and all(map(_is_ours, messages))


def _is_ours(message: object) -> bool:
    if not isinstance(message, dict):
        return True  # Validation says what is wrong with it.
    calls = message.get("tool_calls", [])
    return (
        message.get("role") in _ROLES
        and isinstance(message.get("content", ""), str)
        and isinstance(calls, list)
        and not any(isinstance(call, dict) and "function" in call for call in calls)
    )


def read(record: Json) -> ReadFields:
    yield record, envelope(record) | {"messages": record["messages"]}
