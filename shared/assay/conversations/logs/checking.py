"""Makes a record of what a reader found, or says what is wrong with it. No reason holds any of a record's text."""

import json
from typing import Any

from pydantic import ValidationError

from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.readers.common import Json, NotUnderstood
from assay.conversations.logs.sources import MAX_DEPTH, TOO_DEEP, LogRecord, Parsed, Unreadable, too_deep
from assay.conversations.models import Conversation
from assay.files.documents import problems

_IDENTITY = {"conversation_id", "user_id", "assignments", "timestamp", "offset"}


def checked(mapping: FieldMapping, entry: LogRecord, fields: Json, found: Json) -> Parsed | Unreadable:
    try:
        record = Conversation.model_validate(mapping.apply(fields, found))
    except ValidationError as error:
        return bad(entry, _invalid(error))
    arguments = [call.arguments for message in record.messages for call in message.tool_calls]
    if too_deep([*arguments, *record.tools]):
        return Unreadable(entry.place, TOO_DEEP, record.model_dump_json(include=_IDENTITY))
    if record.offset and not record.conversation_id:
        return bad(entry, "a record with an offset needs a conversation_id")
    if record.is_addendum and not (record.conversation_id or record.trace):
        return bad(entry, "a record without messages needs a conversation_id")
    if not record.offset and _is_empty(record, fields):
        return bad(entry, "all its messages are empty, so its format was not understood")
    record.plain_reading = _plain_reading(mapping, record, fields, found)
    return Parsed(entry.place, record)


def _plain_reading(mapping: FieldMapping, record: Conversation, fields: Json, found: Json) -> Conversation | None:
    ids, messages = fields.get("plain_ids"), fields.get("plain_messages")
    if not ids or ids["conversation_id"] or not (messages or ids["user_id"] != fields.get("user_id")):
        return None
    fields = fields | ids | {"messages": messages or record.messages}
    try:
        plain = Conversation.model_validate(mapping.apply(fields, found))
    except ValidationError:
        return None
    differs = messages or plain.user_id != record.user_id
    return plain if differs and not plain.conversation_id else None


def misshapen(mapping: FieldMapping, error: Exception) -> str:
    if isinstance(error, NotUnderstood):
        return str(error)
    cause = "a value has the wrong type"
    if isinstance(error, KeyError) and isinstance(error.args[0], str):
        cause = f"`{error.args[0]}` is missing"  # Readers index only with names of their own.
    elif isinstance(error, RecursionError):
        cause = f"it is nested more than {MAX_DEPTH} deep"
    shape = f"the {mapping.format} format" if mapping.format else "its format"
    return f"does not fit {shape}: {cause}. If its keys are your own, map them with --field NAME=PATH"


def _is_empty(record: Conversation, fields: Json) -> bool:
    """Also if what the person said is all under a key that no reader knows."""
    typed = [each for each in record.messages if each.role == "user"]
    if any(each.content for each in typed):
        return False
    if any(isinstance(each, dict) and each.get("unknown") for each in fields.get("messages", [])):
        return True
    said = [each for each in record.messages if each.role != "system"]
    return bool(said) and not any(each.content or each.tool_calls or each.tool_call_id for each in said)


def _invalid(error: ValidationError) -> str:
    # The names of a record's experiments and metrics are its own text.
    groups = {
        "assignments": "assignments: should map experiment names to variants",
        "metrics": "metrics: should map names to true, false or a number",
    }
    faults = [groups.get(each.partition(".")[0], each) for each in problems(error)[:3]]
    hint = ". Write times as 2026-12-01T10:00:00Z" if faults[0].startswith("timestamp") else ""
    return "; ".join(dict.fromkeys(faults)) + hint


def unknown(entry: LogRecord) -> Unreadable:
    record = entry.value if isinstance(entry.value, dict) else {}
    if entry.is_row:
        return bad(entry, "unknown columns. Name them with --field role=NAME --field content=NAME")
    path = next((key for key, value in record.items() if _looks_like_messages(key, value)), "PATH")
    return bad(entry, f"unknown format. Say where its list of messages is with --field messages={path}")


def _looks_like_messages(key: str, value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return key.isidentifier() and len(key) < 40 and isinstance(first, dict) and "role" in first


def bad(entry: LogRecord, reason: str) -> Unreadable:
    value = entry.value
    if too_deep(value):
        # What is left says whose it is.
        value = (
            {name: each for name, each in value.items() if not too_deep([each])} if isinstance(value, dict) else None
        )
    return Unreadable(entry.place, reason, json.dumps(value, ensure_ascii=False))
