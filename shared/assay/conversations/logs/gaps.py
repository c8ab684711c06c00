"""A record of a conversation that could not be taken, and whether other records have made up for it."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from pydantic import BaseModel

from assay.conversations.logs.views import View
from assay.conversations.models import Conversation, Incompleteness
from assay.core.messages import Message
from assay.records import digest


class Gap(BaseModel):
    """What is known of the record that was lost. It holds none of its text."""

    reason: Incompleteness = "unreadable"
    place: str = ""
    """A digest of where the record stood."""
    offset: int = 0
    length: int = 1
    """How many messages it had, at least."""
    cut: bool = True
    """Whether it may have had more."""
    last_typed: str | None = None
    """The `fingerprint` of the last of the user's messages that could be read."""
    timestamp: datetime | None = None

    @staticmethod
    def of(record: Conversation, reason: Incompleteness) -> "Gap":
        """For a redacted record that was read, and then refused."""
        typed = [each.content for each in record.messages if each.role == "user"]
        return Gap(
            reason=reason,
            offset=record.offset,
            length=len(record.messages),
            cut=False,
            last_typed=fingerprint(typed[-1]) if typed else None,
            timestamp=record.timestamp,
        )

    def is_filled(self, held: Mapping[int, Message], views: Sequence[View], *, has_last_record: bool) -> bool:
        """When in doubt it is not, since what was lost may be the complaint."""
        typed = (fingerprint(each.content) for each in held.values() if each.role == "user")
        if self.last_typed and self.last_typed not in typed:
            return False
        views = [each for each in views if not each.incomplete]
        if self.offset:
            reach = max((each.offset + each.prompt_messages + each.size for each in views), default=0)
            return reach >= self.offset + max(self.length, 1)
        if self.last_typed and not self.cut:
            return len(held) >= self.length
        # Its length proves nothing, so only a later record with the whole history can stand in for it.
        whole = [each for each in views if not each.offset and each.size >= max(self.length, len(held))]
        return any(has_last_record or (self.timestamp and each.seconds > self.timestamp.timestamp()) for each in whole)


def fingerprint(text: str) -> str:
    return digest(text.strip())[:8]
