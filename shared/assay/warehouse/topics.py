"""The list of topics. A verdict holds only a topic's id, so renaming, merging or erasing one rewrites no verdict."""

from collections.abc import Callable
from datetime import datetime

from pydantic import BaseModel, Field

from assay.errors import InputError
from assay.files.text import did_you_mean
from assay.records import Record, now
from assay.storage.ports import Items, Partition

OTHER = "other"
"""The id, and the name, for a goal that fits no topic."""


class Topic(BaseModel):
    id: str
    name: str
    description: str
    merged_ids: list[str] = []
    """Of the topics that were merged into it."""
    created: datetime = Field(default_factory=now)


class TopicList(Record):
    topics: list[Topic] = []
    other_at_naming: int = 0
    """How many conversations were left in "other" when new topics were last looked for."""

    def names_by_id(self) -> dict[str, str]:
        """An id that is missing here was erased, and its conversations count as not sorted."""
        names = {known: each.name for each in self.topics for known in (each.id, *each.merged_ids)}
        return names | {OTHER: OTHER} if names else {}

    def find(self, name: str) -> Topic | None:
        return next((each for each in self.topics if each.name.casefold() == " ".join(name.split()).casefold()), None)

    def spelling(self, typed: str) -> str:
        """A topic's name as it is stored. A misspelt one would otherwise read as a topic that nobody asks about."""
        if topic := self.find(typed):
            return topic.name
        if self.topics and typed.strip().casefold() == OTHER:
            return OTHER
        hint = did_you_mean(typed, [each.name for each in self.topics])
        raise InputError(f"no topic is named {typed!r}{hint}; `assay topics` lists them")


_LISTS = Partition("insights/topics-list", TopicList)


def topic_list(items: Items) -> TopicList:
    return _LISTS.get(items, "all") or TopicList()


def change_topics(items: Items, change: Callable[[TopicList], None]) -> None:
    """`change` edits the list in place, and may run several times."""

    def changed(stored: TopicList | None) -> TopicList | None:
        before = stored or TopicList()
        after = before.model_copy(deep=True)
        change(after)
        return None if after == before else after

    _LISTS.update(items, "all", changed)
