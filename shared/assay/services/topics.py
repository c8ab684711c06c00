"""Count, rename and merge topics, and keep new conversations sorted into them."""

from assay.errors import InputError
from assay.insights.categories import LONGEST_NAME, words_of
from assay.insights.selection import Selection
from assay.insights.topics.counts import TopicsReport, count_topics
from assay.insights.topics.erasure import erase_small_topics
from assay.insights.topics.job import NOT_SORTED, TOPICS, TopicsInput
from assay.jobs.status import with_true_status
from assay.jobs.store import Job, all_jobs, is_running
from assay.runtime import Runtime
from assay.services.jobs import start_job
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query
from assay.warehouse.topics import OTHER, Topic, TopicList, change_topics, topic_list

_LONGEST_DESCRIPTION = 1000


def topic_reports(runtime: Runtime, selection: Selection) -> list[TopicsReport]:
    """One for each standard that the selected conversations were judged by."""
    snapshot = Snapshot(runtime)
    return [count_topics(snapshot, selection, scope) for scope in selection.scopes(runtime)]


def rename_topic(runtime: Runtime, name: str, new_name: str) -> Topic:
    new_name = " ".join(new_name.split())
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
    return _named(topic_list(runtime.items), new_name)


def merge_topics(runtime: Runtime, name: str, into: str) -> Topic:
    """The second keeps its name, and takes the conversations of the first, past and future."""

    def merge(listed: TopicList) -> None:
        gone, kept = _named(listed, name), _named(listed, into)
        if gone is kept:
            raise InputError(f"{kept.name!r} cannot be merged into itself; name two topics")
        kept.merged_ids += [gone.id, *gone.merged_ids]
        kept.description = f"{kept.description} Also: {gone.name}. {gone.description}".strip()[:_LONGEST_DESCRIPTION]
        listed.topics.remove(gone)

    change_topics(runtime.items, merge)
    return _named(topic_list(runtime.items), into)


def keep_sorted(runtime: Runtime) -> Job | None:
    """For a schedule: start a job for what has landed since the last, once somebody has made topics."""
    erase_small_topics(runtime)
    if not topic_list(runtime.items).topics:
        return None
    where, values = Selection().where(Selection().scopes(runtime))
    sql = f"SELECT 1 AS found FROM verdicts WHERE {where} AND {NOT_SORTED} LIMIT 1"
    if not Snapshot(runtime).rows(Query(sql, **values)):
        return None
    earlier = (job for job in all_jobs(runtime.items) if job.kind == TOPICS.name and is_running(job))
    if any(is_running(with_true_status(runtime, job)) for job in earlier):
        return None
    return start_job(runtime, TOPICS, TopicsInput(), by="schedule")


def _named(listed: TopicList, name: str) -> Topic:
    if (topic := listed.find(listed.spelling(name))) is None:
        raise InputError(f'"{OTHER}" is for what fits no topic, and cannot be renamed or merged')
    return topic
