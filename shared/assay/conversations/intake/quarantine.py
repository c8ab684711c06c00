"""Records that could not be read, kept redacted for some days with their reason and place."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import datetime

from pydantic_core import from_json

from assay.conversations.logs.sources import Unreadable
from assay.conversations.privacy.pseudonyms import ALREADY, Pseudonyms
from assay.conversations.privacy.redaction import redact, redact_json
from assay.records import Record, digest, now
from assay.storage.ports import Blobs, load_blob

FOLDER = "quarantine"
_USER_KEYS = ("user_id", "userId", "user.id", "enduser.id", "user")


class Quarantined(Record):
    id: str
    at: datetime
    place: str
    reason: str
    text: str
    """Empty when the input was past a limit, or not text."""


class Quarantine:
    def __init__(self, blobs: Blobs, pseudonyms: Pseudonyms) -> None:
        self._blobs = blobs
        self._pseudonyms = pseudonyms

    def mask(self, bad: Unreadable, user_path: str = "") -> tuple[Unreadable, set[str]]:
        """The record redacted, with pseudonyms for the user ids that can be seen in it; and those pseudonyms."""
        keys = "|".join(map(re.escape, filter(None, [*_USER_KEYS, user_path, user_path.rpartition(".")[2]])))
        users = set()

        def replace(match: re.Match[str]) -> str:
            try:
                user = self._pseudonyms.user(str(json.loads(match[2])))
            except ValueError:
                return match[0]
            users.add(user)
            return f'{match[1]}"{ALREADY}{user}"'

        # The second way of naming a value is that of a span attribute.
        name = rf'"(?:{keys})"\s*(?::|,\s*"value"\s*:\s*\{{\s*"\w+Value"\s*:)\s*'
        text = re.sub(rf'({name})("(?:[^"\\]|\\.){{1,512}}"|\d{{1,64}})', replace, bad.text)
        try:
            text = json.dumps(redact_json(from_json(text)), ensure_ascii=False)
        except ValueError:
            text = redact(text)
        return Unreadable(redact(bad.place), bad.reason, text), users

    def put(self, masked: Unreadable) -> None:
        name = digest(masked.place, masked.text)
        record = Quarantined(id=name, at=now(), place=masked.place, reason=masked.reason, text=masked.text)
        self._blobs.put(f"{FOLDER}/{name}.json", record.model_dump_json().encode())

    def records(self) -> Iterator[Quarantined]:
        for key in self._blobs.keys(FOLDER):
            if record := load_blob(self._blobs, key, Quarantined):
                yield record

    def delete(self, record: Quarantined) -> None:
        self._blobs.delete(f"{FOLDER}/{record.id}.json")

    def forget(self, names: Iterable[str]) -> int:
        """Delete the records in which one of these is a whole JSON string."""
        quoted = [json.dumps(name, ensure_ascii=False) for name in names]
        theirs = [record for record in self.records() if any(name in record.text for name in quoted)]
        for record in theirs:
            self.delete(record)
        return len(theirs)
