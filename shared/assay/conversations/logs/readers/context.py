"""Makes a record of what a reader found, or says what is wrong with it. No reason holds any of a record's text."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from cachetools import FIFOCache
from pydantic import ValidationError

from assay.conversations.logs.outcomes import Parsed, Read, SetAside, Unreadable
from assay.conversations.logs.readers.identity import labels
from assay.conversations.logs.readers.values import Json, NotUnderstood
from assay.conversations.logs.sources import TOO_DEEP, too_deep
from assay.conversations.models import Conversation
from assay.files.documents import problems

if TYPE_CHECKING:
    from assay.conversations.logs.mapping import FieldMapping

_IDENTITY = {"conversation_id", "user_id", "assignments", "timestamp", "offset"}
_REMEMBERED = 500


@dataclass(slots=True)
class ReadContext:
    """Where a reader is in a file, and how the team asked for it to be read."""

    mapping: "FieldMapping"
    recent: FIFOCache[str, Json] = field(default_factory=lambda: FIFOCache(_REMEMBERED))
    """Earlier records of the file, for a record that only points at what it continues."""
    place: str = ""
    record: Any = None
    """What stands at that place, as quarantine would keep it."""

    def at(self, place: str, record: Any) -> "ReadContext":
        return ReadContext(self.mapping, self.recent, place, record)

    def part(self, name: str, record: Json) -> "ReadContext":
        """For one of many in a record, such as a span, given as a record of its own."""
        return self.at(f"{self.place}, {name}", record)

    def found(self, fields: Json, source: Json) -> Parsed | Unreadable:
        """A conversation's fields. `--field` paths are looked up in `source`."""
        return self.checked(fields, self.mapping.found_in(source))

    def saved_chat(self, record: Json, **fields: Any) -> Read:
        """For an application's own file of a chat. It also saves those that were opened and never used."""
        fields |= labels(record)
        return self.found(fields, record) if fields["messages"] else SetAside("bookkeeping")

    def checked(self, fields: Json, mapped: Json) -> Parsed | Unreadable:
        """As `found`, with what the paths found."""
        try:
            record = Conversation.model_validate(self.mapping.apply(fields, mapped))
        except ValidationError as error:
            return self.unreadable(_invalid(error))
        arguments = [call.arguments for message in record.messages for call in message.tool_calls]
        if too_deep([*arguments, *record.tools]):
            return Unreadable(self.place, TOO_DEEP, record.model_dump_json(include=_IDENTITY))
        if record.offset and not record.conversation_id:
            return self.unreadable("a record with an offset needs a conversation_id")
        if record.is_addendum and not (record.conversation_id or record.trace):
            return self.unreadable("a record without messages needs a conversation_id")
        if not record.offset and _is_empty(record, fields):
            return self.unreadable("all its messages are empty, so its format was not understood")
        record.plain_reading = self._plain_reading(record, fields, mapped)
        return Parsed(self.place, record)

    def misshapen(self, error: Exception, *, accounted_for: bool = False) -> Unreadable:
        """For what a reader raised. `accounted_for` says that it marks the conversation as incomplete too."""
        if isinstance(error, NotUnderstood):
            return self.unreadable(str(error), accounted_for=accounted_for)
        cause = "a value has the wrong type"
        if isinstance(error, KeyError) and isinstance(error.args[0], str):
            cause = f"`{error.args[0]}` is missing"  # Readers index only with names of their own.
        elif isinstance(error, RecursionError):
            cause = f"it is {TOO_DEEP}"
        shape = f"the {self.mapping.format} format" if self.mapping.format else "its format"
        reason = f"does not fit {shape}: {cause}. If its keys are your own, map them with --field NAME=PATH"
        return self.unreadable(reason, accounted_for=accounted_for)

    def unknown(self) -> Unreadable:
        """For a record that no reader recognises."""
        record = self.record if isinstance(self.record, dict) else {}
        path = next((key for key, value in record.items() if _looks_like_messages(key, value)), "PATH")
        return self.unreadable(f"unknown format. Say where its list of messages is with --field messages={path}")

    def unreadable(self, reason: str, *, accounted_for: bool = False) -> Unreadable:
        kept = self.record
        if too_deep(kept):
            # What is left says whose it is.
            kept = {key: each for key, each in kept.items() if not too_deep([each])} if isinstance(kept, dict) else None
        return Unreadable(self.place, reason, json.dumps(kept, ensure_ascii=False), accounted_for=accounted_for)

    def _plain_reading(self, record: Conversation, fields: Json, mapped: Json) -> Conversation | None:
        ids, messages = fields.get("plain_ids"), fields.get("plain_messages")
        if not ids or ids["conversation_id"] or not (messages or ids["user_id"] != fields.get("user_id")):
            return None
        fields = fields | ids | {"messages": messages or record.messages}
        with suppress(ValidationError):
            plain = Conversation.model_validate(self.mapping.apply(fields, mapped))
            if (messages or plain.user_id != record.user_id) and not plain.conversation_id:
                return plain
        return None


def _is_empty(record: Conversation, fields: Json) -> bool:
    """Also if what the person said is all under a key that no reader knows."""
    if any(each.role == "user" and each.content for each in record.messages):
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


def _looks_like_messages(key: str, value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return key.isidentifier() and len(key) < 40 and isinstance(first, dict) and "role" in first
