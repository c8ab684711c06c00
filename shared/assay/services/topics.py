"""Count, rename and merge topics, and keep new conversations sorted into them."""

from assay.errors import InputError
from assay.insights.categories import LONGEST_NAME, words_of
from assay.insights.selection import Selection
from assay.insights.topics.counts import TopicsReport, count_topics
from assay.insights.topics.job import TopicsInput, sort_topics
from assay.llm.gateway import Session
from assay.runtime import Runtime
from assay.services import audit
from assay.services.people import acting
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.topics import OTHER, Topic, TopicList, change_topics, topic_list

_LONGEST_DESCRIPTION = 1000


def topic_reports(runtime: Runtime, selection: Selection) -> list[TopicsReport]:
    """One for each standard that the selected conversations were judged by."""
    snapshot = Snapshot(runtime)
    return [count_topics(snapshot, scope) for scope in selection.scopes(runtime)]


def rename_topic(runtime: Runtime, name: str, new_name: str) -> Topic:
    by, new_name = acting(runtime, "reviewer"), " ".join(new_name.split())
    if not words_of(new_name) or len(new_name) > LONGEST_NAME or not new_name.isprintable():
        raise InputError(f"a topic's name needs a word, and at most {LONGEST_NAME} printable characters")
    if new_name.casefold() == OTHER:
        raise InputError(f'"{OTHER}" is for what fits no topic; choose another name')

    def rename(listed: TopicList) -> None:
        topic = _named(listed, name)
        if listed.find(new_name) not in (None, topic):
            raise InputError(f"a topic is already named {new_name!r}; `assay topics merge` makes two into one")
        topic.name = new_name

    change_topics(runtime.items, rename)
    audit.record(runtime, by, "renamed a topic")
    return _named(topic_list(runtime.items), new_name)


def merge_topics(runtime: Runtime, name: str, into: str) -> Topic:
    """The second keeps its name, and takes the conversations of the first, past and future."""
    by = acting(runtime, "reviewer")

    def merge(listed: TopicList) -> None:
        gone, kept = _named(listed, name), _named(listed, into)
        if gone is kept:
            raise InputError(f"{kept.name!r} cannot be merged into itself; name two topics")
        kept.merged_ids += [gone.id, *gone.merged_ids]
        kept.description = f"{kept.description} Also: {gone.name}. {gone.description}".strip()[:_LONGEST_DESCRIPTION]
        listed.topics.remove(gone)

    change_topics(runtime.items, merge)
    audit.record(runtime, by, "merged two topics")
    return _named(topic_list(runtime.items), into)


def keep_sorted(runtime: Runtime, session: Session) -> int:
    """For a schedule: sort what has landed, and say how much. It buys nothing until somebody has made topics."""
    if not topic_list(runtime.items).topics:
        return 0
    done = sort_topics(runtime, session, TopicsInput(), runtime.settings.concurrency)
    if done.failure:
        raise done.failure
    return done.sorted


def _named(listed: TopicList, name: str) -> Topic:
    if (topic := listed.find(listed.spelling(name))) is None:
        raise InputError(f'"{OTHER}" is for what fits no topic, and cannot be renamed or merged')
    return topic
