"""Users whom the settings leave out, by pseudonym.

The settings go by a user's own id, and a trace keeps only the pseudonym for the calls that are exported later.
"""

from assay.conversations.store import TRACE_LIFE
from assay.records import Record, digest, now
from assay.settings.conversations import ConversationSettings
from assay.storage.ports import Items, load, update


class SkippedUser(Record):
    reason: str


class SkippedUsers:
    def __init__(self, items: Items, settings: ConversationSettings) -> None:
        self._items, self._settings = items, settings

    def add(self, user: str, reason: str) -> None:
        update(self._items, *self._address(user), SkippedUser, lambda _: SkippedUser(reason=reason), now() + TRACE_LIFE)

    def reason(self, user: str) -> str | None:
        if self._settings.sample_rate == 1 and not (self._settings.include or self._settings.exclude):
            return None
        found = load(self._items, *self._address(user), SkippedUser)
        return found.reason if found else None

    def _address(self, user: str) -> tuple[str, str]:
        """Other settings give another key, so a user who is let in is not held to the old decision."""
        key = digest(user, self._settings.sample_rate, self._settings.include, self._settings.exclude)
        return f"skipped-users/{key[0]}", key
