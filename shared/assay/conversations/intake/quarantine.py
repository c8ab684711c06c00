"""Records that could not be read, kept redacted for some days with their reason and place."""

import json
import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from pydantic import Field
from pydantic_core import from_json

from assay.conversations.logs.sources import Unreadable
from assay.conversations.privacy.pseudonyms import ALREADY, Pseudonyms
from assay.conversations.privacy.redaction import Redactor, addresses_in, redact_label
from assay.conversations.store import ConversationStore
from assay.errors import DamagedRecord
from assay.records import Record, digest, now
from assay.storage.ports import Blobs, load_blob
from assay.storage.users import conversation_key, owner_name

FOLDER = "quarantine"
_USER_KEYS = ("user_id", "userId", "user.id", "enduser.id", "end_user", "user")
_CONVERSATION_KEYS = ("conversation_id", "gen_ai.conversation.id", "session_id", "sessionId", "session.id")
# A short number is taken for a user's id only under a name that suggests one.
_LONG_NUMBER = 4
_ID_NAME = r"(?i:id|user|customer|account|member|number|no)"


class Quarantined(Record):
    id: str
    at: datetime
    place: str
    reason: str
    text: str
    """Empty when the input was past a limit, or not text."""
    owners: list[str] = Field(default_factory=list)
    """Whose it may be, as pseudonyms. Redaction can take the only sign of that out of `text`."""
    expires: datetime | None = None
    """None in format 1."""


class Quarantine:
    def __init__(self, store: ConversationStore, pseudonyms: Pseudonyms) -> None:
        self._blobs = store.blobs
        self._pseudonyms = pseudonyms
        self._erased = store.erased

    def put(
        self, unreadable: Unreadable, redactor: Redactor, expires: datetime, user_path: str = ""
    ) -> Quarantined | None:
        """Keep a record, redacted and with pseudonyms for its user ids. None if it is an erased user's."""
        place, text = redact_label(unreadable.place), self._masked(unreadable.text, redactor, user_path)
        record = Quarantined(
            id=digest(place, text),
            at=now(),
            place=place,
            reason=unreadable.reason,
            text=text,
            owners=sorted(self._owners(unreadable.text, user_path)),
            expires=expires,
        )
        kept = self._erased.write_unless_erased(
            record.owners,
            write=lambda: self._blobs.put(_key(record), record.model_dump_json().encode()),
            undo=lambda: self.delete(record),
        )
        return None if kept is None else record

    def records(self) -> Iterator[Quarantined]:
        return quarantined_records(self._blobs)

    def delete(self, record: Quarantined) -> None:
        self._blobs.delete(_key(record))

    def forget(self, user_id: str) -> int:
        """Delete the records of erased users, and those that hold this id under a key that Assay does not know."""
        holds_id = _as_whole_value(user_id)
        deleted = 0
        for record in self.records():
            owners = record.owners or self._owners(record.text)
            if holds_id.search(record.text) or any(owner in self._erased for owner in owners):
                self.delete(record)
                deleted += 1
        return deleted

    def _masked(self, text: str, redactor: Redactor, user_path: str) -> str:
        def replace(match: re.Match[str]) -> str:
            return f"{match['name']}{match['quote']}{ALREADY}{self._pseudonyms.user(_value(match))}{match['quote']}"

        text = _values_of(_user_keys(user_path)).sub(replace, text)
        try:
            return json.dumps(redactor.json(from_json(text)), ensure_ascii=False)
        except ValueError:
            return redactor.text(text)

    def _owners(self, text: str, user_path: str = "") -> set[str]:
        """The users that a record names. If it names none: its mail addresses, and its conversations' owners."""
        pseudonyms = self._pseudonyms
        named = {_value(match) for match in _values_of(_user_keys(user_path)).finditer(text)}
        owners = {name(user) for user in named or addresses_in(text) for name in (pseudonyms.user, pseudonyms.caseless)}
        if not named:
            for match in _values_of(_CONVERSATION_KEYS).finditer(text):
                owners.add(owner_name(None, conversation_key(pseudonyms.conversation(_value(match)))))
        return owners


def quarantined_records(blobs: Blobs) -> Iterator[Quarantined]:
    for key in blobs.keys(FOLDER):
        try:
            if record := load_blob(blobs, key, Quarantined):
                yield record
        except DamagedRecord as error:
            logging.getLogger(__name__).warning("warning: %s", error)


def _key(record: Quarantined) -> str:
    return f"{FOLDER}/{record.id}.json"


def _user_keys(user_path: str) -> tuple[str, ...]:
    return (*_USER_KEYS, user_path, user_path.rpartition(".")[2]) if user_path else _USER_KEYS


def _values_of(keys: tuple[str, ...]) -> re.Pattern[str]:
    """Finds the values of some keys in text that may be broken JSON, JSON inside a string, or a Python `repr`."""
    names = "|".join(map(re.escape, keys))
    return re.compile(
        rf"""(?P<name>
                (?P<quote>\\{{0,7}}["']) (?:{names}) (?P=quote) \s*
                (?: : | ,\s*"value"\s*:\s*\{{\s*"\w+Value"\s*: ) \s*  # A span's attribute is named the second way.
            )
            (?: (?P=quote) (?P<text>(?:(?!(?P=quote))(?:\\.|[^\\])){{1,512}}) (?P=quote) | (?P<number>\d{{1,64}}) )""",
        re.VERBOSE,
    )


def _value(match: re.Match[str]) -> str:
    with suppress(ValueError):
        return match["number"] or str(json.loads(f'"{match["text"]}"'))
    return match["text"]


def _as_whole_value(user_id: str) -> re.Pattern[str]:
    spelt = re.escape(json.dumps(user_id, ensure_ascii=False)[1:-1])
    pattern = rf"""["']{spelt}\\*["']"""
    if user_id.isdecimal():
        name = "" if len(user_id) >= _LONG_NUMBER else rf"""{_ID_NAME}\\*["']\s*"""
        pattern += rf"|{name}[:\[,]\s*{spelt}(?![\w.:-])"
    return re.compile(pattern)
