"""Whose an unreadable record is: what its text still tells of its conversation, user and cohort."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import dropwhile, takewhile
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from assay.conversations.intake.incoming import Incoming, Preparer
from assay.conversations.logs.gaps import Gap, fingerprint
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.naming import History
from assay.conversations.logs.readers import native
from assay.conversations.logs.readers.identity import LABEL_KEYS, labels, request_of
from assay.conversations.logs.readers.values import WRONG_SHAPE, Json
from assay.conversations.models import Conversation
from assay.core.messages import Message

_KEYS = {"user_id": LABEL_KEYS["user_id"], "conversation_id": (*LABEL_KEYS["conversation_id"], "sessionId")}
_IDENTITY = ("conversation_id", "user_id", "assignments", "surface", "model", "prompt_version", "timestamp", "offset")
_ASSIGNMENTS = re.compile(r'"assignments"\s*:\s*(\{[^{}]{1,2000}\})')
_OPENING_LETTERS = 40
_MESSAGE_LIST = re.compile(r"""["']messages\\*["']\s*:""")


class Attribution(BaseModel):
    identity: Incoming
    """Its ids, cohorts, labels and time, where they could be read. It has no messages."""
    gap: Gap = Gap()
    opening: History | None = None
    """Of the messages before the fault, if its id has to be derived from them."""
    other_ids: list[str] = []
    """The conversations that it names, if it is the remains of several."""
    conversations: int = 1
    """How many it may have held."""
    outside_experiments: bool = False
    """All its fields could be seen, and none names a cohort."""


def attribute(text: str, preparer: Preparer) -> Attribution | None:
    """None if it cannot have held a message, as with late metrics or a line of an application's own log."""
    mapping, (record, whole) = preparer.mapping, _parsed(text)
    if whole and native.recognises(record) and "messages" not in record:
        return None
    if text and not any(sign in text for sign in "\"'{[\0\ufffd"):
        return None
    fields = _by_structure(record, mapping)
    ids = [] if fields.get("conversation_id") else values_in(text, "conversation_id", mapping)
    if len(ids) > 1:
        stored = list(map(preparer.pseudonyms.conversation, ids))
        return Attribution(identity=preparer.incoming("", Conversation()), other_ids=stored, conversations=len(ids))
    if ids or not record:
        fields = _by_key_name(text, mapping) | fields
    identity = _valid_part(mapping.apply(fields, {}))
    listed = _messages_of(record, mapping)
    messages = list(map(_message, listed if identity.offset else dropwhile(_is_system_prompt, listed)))
    typed = [each.content for each in messages if each and each.role == "user"]
    gap = Gap(
        offset=identity.offset,
        length=len(messages),
        cut=not whole,
        last_typed=fingerprint(preparer.redactor.text(typed[-1])) if typed else None,
        timestamp=identity.timestamp,
    )
    opening = list(takewhile(bool, messages))
    names_a_cohort = identity.assignments or ("assignments" in text and record.get("assignments") != {})
    return Attribution(
        identity=preparer.incoming("", identity),
        gap=gap,
        opening=History.of(identity.model_copy(update={"messages": opening})) if opening else None,
        conversations=1 if identity.conversation_id else max(len(_MESSAGE_LIST.findall(text)), 1),
        outside_experiments=whole and bool(messages) and not names_a_cohort,
    )


def opening_in(text: str, preparer: Preparer) -> str | None:
    """`opening_of` the record whose remains are `text`, before redaction."""
    messages = filter(None, map(_message, _messages_of(_parsed(text)[0], preparer.mapping)))
    return opening_of(preparer.redactor.messages(list(messages)))


def opening_of(messages: Sequence[Message]) -> str | None:
    """A fingerprint of the first thing that the person typed."""
    return next((fingerprint(each.content) for each in messages if each.role == "user"), None)


def is_mended_form(record: Conversation, text: str, preparer: Preparer) -> bool:
    """Whether a record is the one whose remains are `text`, both redacted. A file may be replaced by another day's.

    The remains must be of one conversation, name no other user, and hold what the person typed: all of it or, if they
    are cut short, its start. If they name another conversation, they must hold no more than that.
    """
    mapping = preparer.mapping
    ids = values_in(text, "conversation_id", mapping)
    if len(_MESSAGE_LIST.findall(text)) > 1 or len(ids) > 1:
        return False
    parsed, whole = _parsed(text)
    if whole and _messages_of(parsed, mapping):  # A user_id in a tool's arguments does not say whose record it is.
        users = [user] if (user := _valid_part(_by_structure(parsed, mapping)).user_id) else []
    else:
        users = values_in(text, "user_id", mapping)
    if any(preparer.pseudonyms.user(user) != record.user_id for user in users):
        return False
    typed = [_letters(each.content) for each in record.messages if each.role == "user"]
    if ids and record.conversation_id not in (None, preparer.pseudonyms.conversation(ids[0])):
        said = filter(None, map(_message, _messages_of(parsed, mapping)))
        return whole and any(typed) and typed == [_letters(each.content) for each in said if each.role == "user"]
    if not text.rstrip().endswith("}"):
        typed = [each[:_OPENING_LETTERS] for each in typed[:1]]
    remains = _letters(text)
    return any(typed) and all(each in remains for each in typed)


def _letters(text: str) -> str:
    """The same for a text and for its spelling in JSON, however that is broken."""
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda match: chr(int(match[1], 16)), text)
    return re.sub(r"\\+[nrt]?|[\W_]", "", text)


def values_in(text: str, name: str, mapping: FieldMapping) -> list[str]:
    """The distinct user ids or conversation ids in some text."""
    return list(dict.fromkeys(map(value_of, pattern_for(name, mapping).finditer(text))))


def cut_user_id(text: str, mapping: FieldMapping) -> str | None:
    """What is left of a user's id, if the text ends inside it or the next record was written straight after the cut."""
    cut = re.search(
        rf"""{_key_pattern("user_id", mapping)}
            (?: (?P=quote) (?P<text>(?:(?!(?P=quote))[^\n]){{0,512}}?) | (?P<number>\d{{1,64}}) )
            (?: \s*\Z | \{{(?P=quote)\w )""",
        text,
        re.VERBOSE,
    )
    return cut and (cut["number"] or cut["text"])


def pattern_for(name: str, mapping: FieldMapping) -> re.Pattern[str]:
    """Finds an id by its key in text that may be broken JSON, JSON inside a string, or a Python `repr`."""
    return re.compile(
        rf"""{_key_pattern(name, mapping)}
            (?: (?P=quote) (?P<text>(?:(?!(?P=quote))(?:\\.|[^\\])){{1,512}}) (?P=quote) | (?P<number>\d{{1,64}}) )""",
        re.VERBOSE,
    )


def _key_pattern(name: str, mapping: FieldMapping) -> str:
    path = mapping.fields.get(name)
    keys = "|".join(map(re.escape, (*_KEYS[name], *((path, path.rpartition(".")[2]) if path else ()))))
    return rf"""(?P<name>
        (?P<quote>\\{{0,7}}["']) (?:{keys}) (?P=quote) \s*
        (?: : | ,\s*"value"\s*:\s*\{{\s*"\w+Value"\s*: ) \s*  # A span's attribute is named the second way.
    )"""


def value_of(match: re.Match[str]) -> str:
    with suppress(ValueError):
        return match["number"] or str(json.loads(f'"{match["text"]}"'))
    return match["text"]


def _parsed(text: str) -> tuple[Json, bool]:
    """The object as far as it goes, and whether that is all of it."""
    for whole in (True, False):
        with suppress(ValueError):
            value = from_json(text.rstrip().encode(errors="replace"), allow_partial=not whole)
            return (value, whole) if isinstance(value, dict) else ({}, False)
    return {}, False


def _by_structure(record: Json, mapping: FieldMapping) -> Json:
    fields: Json = {name: record[name] for name in ("timestamp", "offset") if name in record}
    for holder in (request_of(record).get("metadata"), request_of(record), record):
        with suppress(*WRONG_SHAPE):
            fields |= labels(holder)
    with suppress(*WRONG_SHAPE):
        return mapping.apply(fields, mapping.found_in(record))
    return fields


def _by_key_name(text: str, mapping: FieldMapping) -> Json:
    fields: Json = {name: found[0] for name in _KEYS if len(found := values_in(text, name, mapping)) == 1}
    if match := _ASSIGNMENTS.search(text.replace("\\", "").replace("'", '"')):
        with suppress(ValueError):
            fields["assignments"] = from_json(match[1])
    return fields


def _valid_part(fields: Json) -> Conversation:
    """One bad field, such as the time, does not cost the others."""
    fields = {name: fields[name] for name in _IDENTITY if name in fields}
    try:
        return Conversation.model_validate(fields)
    except ValidationError as error:
        bad = {fault["loc"][0] for fault in error.errors()}
        return Conversation.model_validate({name: value for name, value in fields.items() if name not in bad})


def _messages_of(record: Json, mapping: FieldMapping) -> list[Any]:
    with suppress(*WRONG_SHAPE):
        if isinstance(listed := request_of(mapping.with_messages(record)).get("messages"), list):
            return listed
    return []


def _message(value: object) -> Message | None:
    try:
        return Message.model_validate(value) if isinstance(value, dict) and "content" in value else None
    except ValidationError:
        return None


def _is_system_prompt(value: object) -> bool:
    return isinstance(value, dict) and value.get("role") in ("system", "developer")
