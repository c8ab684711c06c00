"""Sorts goals into topics, whose names hold nobody's words or details.

The model that names topics is shown only the words that several users' goals share, and code checks what it writes.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import chain

from assay.insights.categories import MAX_CATEGORIES, Categoriser, Category, Proposal, words_of
from assay.records import digest
from assay.runtime import Runtime
from assay.storage.users import ErasedUsers
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query
from assay.warehouse.topics import OTHER, TopicList, change_topics, topic_list

FEWEST_USERS = 3
"""It takes this many to make a topic, and for a word or a phrase to be nobody's own."""
_LOG_DELAY = timedelta(minutes=10)
"""How long a change to a verdict may take to reach a deployed warehouse's log."""
_QUOTE_WORDS = 6
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
_NEVER_IN_A_NAME = re.compile(r"[@<>\[\]{}]|://|\d{4}")
"""An address, a redacted value or a long number."""


@dataclass
class Goal:
    """What one conversation's user wanted, in the judge's words."""

    conversation_id: str
    revision: int
    owner: str
    line: str
    category: str | None = None


class SharedWords:
    """Which users' goals have each word and each phrase."""

    def __init__(self, goals: Sequence[Goal]) -> None:
        self._owners: dict[str, set[str]] = defaultdict(set)
        self._details: set[str] = set()
        plain: set[str] = set()
        for goal in goals:
            for term in chain(*_stems_and_phrases(goal.line)):
                if len(self._owners[term]) < FEWEST_USERS:
                    self._owners[term].add(goal.owner)
            for word in words_of(goal.line)[1:]:
                (plain if word.isalpha() and word.islower() else self._details).add(_stem(word))
        self._details -= plain

    def masked(self, line: str) -> str:
        shown = " ".join("…" if self._is_rare(_stem(word)) else word for word in words_of(line))
        return re.sub("…( …)+", "…", shown)

    def allows(self, text: str) -> bool:
        """False if it has a name, a number or a run of words that only a user or two had."""
        stems, phrases = _stems_and_phrases(text)
        terms = [*self._details.intersection(stems), *phrases]
        return not (_NEVER_IN_A_NAME.search(text) or any(map(self._is_rare, terms)))

    def _is_rare(self, term: str) -> bool:
        return 0 < len(self._owners.get(term, ())) < FEWEST_USERS


def _stem(word: str) -> str:
    return _ENDING.sub("", word.casefold())


def _stems_and_phrases(text: str) -> tuple[list[str], list[str]]:
    stems = [_stem(word) for word in words_of(text)]
    return stems, [" ".join(stems[at : at + _QUOTE_WORDS]) for at in range(len(stems) - _QUOTE_WORDS + 1)]


class TopicCategoriser(Categoriser[Goal]):
    """It stores nothing: a new topic is kept only once it is known to have several users."""

    prompts = __package__
    noun = "goal"
    batch_size = 100
    naming_sample = 250
    most_named = 40
    fewest_members = FEWEST_USERS
    sorting_role = "ask"

    def __init__(self, stored: TopicList, goals: Sequence[Goal], workers: int) -> None:
        super().__init__([Category(**each.model_dump()) for each in stored.topics], workers)
        self._taken_ids = set(stored.names_by_id())
        self._goals = goals

    @cached_property
    def _shared_words(self) -> SharedWords:
        return SharedWords(self._goals)

    def naming_line(self, member: Goal) -> str:
        return self._shared_words.masked(member.line)

    def admit(self, proposals: Sequence[Proposal]) -> list[Category]:
        known = list(self.known)
        for each in proposals:
            name, topic_id = each.name, digest("topic", each.name.casefold())[:12]
            is_new = topic_id not in self._taken_ids and name.casefold() not in {it.name.casefold() for it in known}
            if is_new and words_of(name) and name.casefold() != OTHER and self._shared_words.allows(name):
                description = each.description if self._shared_words.allows(each.description) else ""
                known.append(Category(id=topic_id, name=name, description=description))
        return known[:MAX_CATEGORIES]

    def keep_shared(self, erased: ErasedUsers) -> list[Category]:
        """The new topics that have several users. The goals in any other new one lose it."""
        kept = []
        for topic in (each for each in self.known if each.id not in self._taken_ids):
            members = [goal for goal in self._goals if goal.category == topic.id]
            if sum(owner not in erased for owner in {goal.owner for goal in members}) >= FEWEST_USERS:
                kept.append(topic)
            else:
                for goal in members:
                    goal.category = None
        return kept

    def check(self, chosen: dict[int, int], asked: int) -> None:
        """A goal that a reply skips must not pass for one that fits no topic."""
        for number in range(1, asked + 1):
            if not 0 <= chosen.get(number, -1) <= len(self.known):
                raise ValueError(f"goal {number} needs a category from 0 to {len(self.known)}")


def erase_small_topics(runtime: Runtime) -> None:
    """Those that `forget` or retention has left without several users."""
    if not topic_list(runtime.items).topics:
        return
    snapshot = Snapshot(runtime)
    sql = """
        SELECT topic, count(DISTINCT user_number) + count(DISTINCT CASE WHEN user_number IS NULL THEN key END) AS users
        FROM verdicts WHERE topic_id IS NOT NULL GROUP BY 1
    """
    users = {row["topic"]: row["users"] for row in snapshot.stream(Query(sql))}
    logged_until = snapshot.as_of and snapshot.as_of - _LOG_DELAY
    counted = [each for each in snapshot.topics.topics if not logged_until or each.created <= logged_until]
    small = [each for each in counted if users.get(each.name, 0) < FEWEST_USERS]

    def erase(listed: TopicList) -> None:
        listed.topics = [each for each in listed.topics if each not in small]

    change_topics(runtime.items, erase)
