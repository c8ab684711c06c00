"""Records that could not be read, kept redacted for some days with their reason and place."""

import json
import logging
import re
from collections.abc import Iterator
from datetime import datetime

from pydantic import Field
from pydantic_core import from_json

from assay.conversations.intake.attribution import cut_user_id, opening_in, pattern_for, value_of, values_in
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.sources import Unreadable
from assay.conversations.privacy.pseudonyms import ALREADY, Pseudonyms
from assay.conversations.privacy.redaction import Redactor, addresses_in, redact_label
from assay.conversations.store import ConversationStore
from assay.errors import DamagedRecord
from assay.records import Record, digest, now
from assay.storage.ports import Blobs, load_blob
from assay.storage.users import conversation_key, owner_name

FOLDER = "quarantine"
# A short number is taken for a user's id only under a name that suggests one.
_LONG_NUMBER = 4
_ID_NAME = r"(?i:id|user|customer|account|member|number|no)"


class Quarantined(Record):
    id: str
    at: datetime
    place: str
    reason: str
    text: str
    """Empty when the input was past a limit, not text, or cut inside its user's id, which `forget` goes by."""
    opening: str | None = None
    """In place of a cut text, a fingerprint by which its mended line is known."""
    owners: list[str] = Field(default_factory=list)
    """Whose it may be, as pseudonyms. Redaction can take the only sign of that out of `text`."""
    expires: datetime


class Quarantine:
    def __init__(self, store: ConversationStore, pseudonyms: Pseudonyms, mapping: FieldMapping | None = None) -> None:
        self._mapping = mapping or FieldMapping()
        self._blobs = store.blobs
        self._pseudonyms = pseudonyms
        self._erased = store.erased

    def put(self, unreadable: Unreadable, redactor: Redactor, expires: datetime) -> Quarantined | None:
        """Keep a record, redacted and with pseudonyms for its user ids. None if it is an erased user's."""
        place, text, opening = redact_label(unreadable.place), "", None
        if cut_user_id(unreadable.text, self._mapping) is None:
            text = self._masked(unreadable.text, redactor)
        else:
            opening = opening_in(unreadable.text, self._mapping, redactor)
        record = Quarantined(
            id=digest(place, opening or text),
            at=now(),
            place=place,
            reason=unreadable.reason,
            text=text,
            opening=opening,
            owners=sorted(self._owners(unreadable.text)),
            expires=expires,
        )
        kept = self._erased.write_unless_erased(
            record.owners,
            write=lambda: self._blobs.put(_key(record.id), record.model_dump_json().encode()),
            undo=lambda: self.delete(record),
        )
        return None if kept is None else record

    def records(self) -> Iterator[Quarantined]:
        return quarantined_records(self._blobs)

    def get(self, record_id: str) -> Quarantined | None:
        return _load(self._blobs, _key(record_id))

    def delete(self, record: Quarantined) -> None:
        self._blobs.delete(_key(record.id))

    def forget(self, user_id: str) -> int:
        """Delete the records of erased users, and those that hold this id, or its start, without naming an owner."""
        holds_id = _as_whole_value(user_id)
        deleted = 0
        for record in self.records():
            owners = record.owners or self._owners(record.text)
            cut = cut_user_id(record.text, self._mapping)
            begins_id = cut is not None and user_id.lower().startswith(cut.lower())
            if begins_id or holds_id.search(record.text) or any(owner in self._erased for owner in owners):
                self.delete(record)
                deleted += 1
        return deleted

    def _masked(self, text: str, redactor: Redactor) -> str:
        def replace(match: re.Match[str]) -> str:
            return f"{match['name']}{match['quote']}{ALREADY}{self._pseudonyms.user(value_of(match))}{match['quote']}"

        text = pattern_for("user_id", self._mapping).sub(replace, text)
        try:
            return json.dumps(redactor.json(from_json(text)), ensure_ascii=False)
        except ValueError:
            return redactor.text(text)

    def _owners(self, text: str) -> set[str]:
        """The users that a record names, or else its mail addresses; and its conversations, whoever's they are."""
        pseudonyms = self._pseudonyms
        users = values_in(text, "user_id", self._mapping) or addresses_in(text)
        conversations = map(pseudonyms.conversation, values_in(text, "conversation_id", self._mapping))
        return {name(user) for user in users for name in (pseudonyms.user, pseudonyms.caseless)} | {
            owner_name(None, conversation_key(each)) for each in conversations
        }


def quarantined_records(blobs: Blobs) -> Iterator[Quarantined]:
    return filter(None, (_load(blobs, key) for key in blobs.keys(FOLDER)))


def _load(blobs: Blobs, key: str) -> Quarantined | None:
    try:
        return load_blob(blobs, key, Quarantined)
    except DamagedRecord as error:
        logging.getLogger(__name__).warning("warning: %s", error)
        return None


def count_quarantined(blobs: Blobs) -> int:
    return sum(1 for _ in blobs.keys(FOLDER))


def _key(record_id: str) -> str:
    return f"{FOLDER}/{record_id}.json"


def _as_whole_value(user_id: str) -> re.Pattern[str]:
    spelt = re.escape(json.dumps(user_id, ensure_ascii=False)[1:-1])
    pattern = rf"""["']{spelt}\\*["']"""
    if user_id.isdecimal():
        name = "" if len(user_id) >= _LONG_NUMBER else rf"""{_ID_NAME}\\*["']\s*"""
        pattern += rf"|{name}[:\[,]\s*{spelt}(?![\w.:-])"
    return re.compile(pattern)
