"""Records that could not be read, kept redacted for some days with their reason and place."""

import json
import logging
import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from pydantic_core import from_json

from assay.conversations.intake.attribution import cut_user_id, opening_in, pattern_for, value_of, values_in
from assay.conversations.intake.incoming import Preparer
from assay.conversations.intake.selection import user_skip_reason
from assay.conversations.logs.outcomes import Unreadable
from assay.conversations.privacy.pseudonyms import ALREADY
from assay.conversations.privacy.redaction import addresses_in, redact_label
from assay.conversations.store import ConversationStore
from assay.errors import DamagedRecord
from assay.records import Record, digest, now
from assay.storage.ports import Blobs, load_blob
from assay.storage.users import conversation_key, owner_name

FOLDER = "quarantine"
# A short number is taken for a user's id only under a name that suggests one.
_LONG_NUMBER = 4
_ID_NAME = r"(?i:id|user|customer|account|member|number|no)"
_SAID = ("content", "parts", "tool_calls")


class Quarantined(Record):
    id: str
    at: datetime
    place: str
    reason: str
    text: str
    """Empty when the input was past a limit, not text, or cut inside its user's id, which `forget` goes by."""
    opening: str | None = None
    """In place of a cut text, a fingerprint by which its mended line is known."""
    owners: list[str] = []
    """Whose it may be, as pseudonyms. Redaction can take the only sign of that out of `text`."""
    addresses: dict[str, str] = {}
    """The pseudonym of each mail address, by its placeholder, since `--field` may yet show it to be the user's id."""
    caseless: dict[str, str] = {}
    """For each pseudonym that may be its user's, `Incoming.caseless_user`."""
    left_out: dict[str, str] = {}
    """Why the settings skip some of those users. They go by a user's own id, which is not kept."""
    expires: datetime

    @staticmethod
    def of(unreadable: Unreadable, preparer: Preparer) -> "Quarantined":
        raw, place = unreadable.text, redact_label(unreadable.place)
        is_cut = cut_user_id(raw, preparer.mapping) is not None
        text, opening = ("", opening_in(raw, preparer)) if is_cut else (_masked(raw, preparer), None)
        pseudonyms, addresses = preparer.pseudonyms, addresses_in(raw)
        users = {each: pseudonyms.user(each) for each in (*addresses, *values_in(raw, "user_id", preparer.mapping))}
        return Quarantined(
            id=digest(place, opening or text),
            at=now(),
            place=place,
            reason=unreadable.reason,
            text=text,
            opening=opening,
            owners=sorted(_owners(raw, preparer)),
            addresses={preparer.redactor.placeholder("EMAIL", each): users[each] for each in addresses},
            caseless={user: pseudonyms.caseless(each) for each, user in users.items()},
            left_out={users[each]: why for each in users if (why := user_skip_reason(each, preparer.settings))},
            expires=now() + timedelta(days=preparer.settings.quarantine_days),
        )


def quarantine(store: ConversationStore, record: Quarantined) -> bool:
    """False if it is an erased user's."""
    blob, data = blob_of(record.id), record.model_dump_json().encode()
    write, undo = partial(store.blobs.put, blob, data), partial(store.blobs.delete, blob)
    return store.erased.write_unless_erased(record.owners, write, undo) is not None


def erase_quarantined(store: ConversationStore, user_id: str, preparer: Preparer) -> int:
    """Delete the records of erased users, and those that hold this id, or its start, without naming an owner.

    Each text is searched again, since the `fields` setting may now name a key that was unknown when it came.
    """
    holds_id = _as_whole_value(user_id)
    deleted = 0
    for record in quarantined_records(store.blobs):
        owners = _owners(record.text, preparer).union(record.owners)
        cut = cut_user_id(record.text, preparer.mapping)
        begins_id = cut is not None and user_id.lower().startswith(cut.lower())
        if begins_id or holds_id.search(record.text) or any(owner in store.erased for owner in owners):
            store.blobs.delete(blob_of(record.id))
            deleted += 1
    return deleted


def quarantined_records(blobs: Blobs, ids: Iterable[str] | None = None) -> Iterator[Quarantined]:
    """All, or those with these ids."""
    for key in blobs.keys(FOLDER) if ids is None else map(blob_of, ids):
        try:
            if record := load_blob(blobs, key, Quarantined):
                yield record
        except DamagedRecord as error:
            logging.getLogger(__name__).warning("warning: %s", error)


def count_quarantined(blobs: Blobs) -> int:
    return sum(1 for _ in blobs.keys(FOLDER))


def blob_of(record_id: str) -> str:
    return f"{FOLDER}/{record_id}.json"


def _masked(raw: str, preparer: Preparer) -> str:
    """Redacted, and with pseudonyms for its user ids."""

    def replace(match: re.Match[str]) -> str:
        return f"{match['name']}{match['quote']}{ALREADY}{preparer.pseudonyms.user(value_of(match))}{match['quote']}"

    text = pattern_for("user_id", preparer.mapping).sub(replace, raw)
    try:
        value = _with_messages_of(from_json(raw), from_json(text))
    except ValueError:
        return preparer.redactor.text(text)
    return json.dumps(preparer.redactor.json(value), ensure_ascii=False)


def _with_messages_of(raw: Any, masked: Any) -> Any:
    """An id inside a message stays, as in a transcript. Changed, it would make a redriven conversation another."""
    if isinstance(raw, list) and isinstance(masked, list):
        return list(map(_with_messages_of, raw, masked))
    if not (isinstance(raw, dict) and isinstance(masked, dict)):
        return masked
    said = {key: raw[key] for key in _SAID if key in raw and "role" in raw}
    return {key: _with_messages_of(raw.get(key), each) for key, each in masked.items()} | said


def _owners(text: str, preparer: Preparer) -> set[str]:
    """The users that a record names, or else its mail addresses; and its conversations, whoever's they are."""
    pseudonyms = preparer.pseudonyms
    users = values_in(text, "user_id", preparer.mapping) or addresses_in(text)
    conversations = map(pseudonyms.conversation, values_in(text, "conversation_id", preparer.mapping))
    named = {name(user) for user in users for name in (pseudonyms.user, pseudonyms.caseless)}
    return named | {owner_name(None, conversation_key(each)) for each in conversations}


def _as_whole_value(user_id: str) -> re.Pattern[str]:
    spelt = re.escape(json.dumps(user_id, ensure_ascii=False)[1:-1])
    pattern = rf"""["']{spelt}\\*["']"""
    if user_id.isdecimal():
        name = "" if len(user_id) >= _LONG_NUMBER else rf"""{_ID_NAME}\\*["']\s*"""
        pattern += rf"|{name}[:\[,]\s*{spelt}(?![\w.:-])"
    return re.compile(pattern)
