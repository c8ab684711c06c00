"""Erases a topic once `forget` or retention has left it without several users."""

from datetime import timedelta

from assay.insights.topics.naming import FEWEST_USERS
from assay.runtime import Runtime
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query
from assay.warehouse.topics import TopicList, change_topics, topic_list

_LOG_DELAY = timedelta(minutes=10)
"""How long a change to a verdict may take to reach a deployed warehouse's log."""


def erase_small_topics(runtime: Runtime) -> None:
    if not topic_list(runtime.items).topics:
        return
    snapshot = Snapshot(runtime)
    sql = """
        SELECT topic, count(DISTINCT user_number) + count(DISTINCT CASE WHEN user_number IS NULL THEN key END) AS users
        FROM verdicts WHERE topic_id IS NOT NULL GROUP BY 1
    """
    users = {row["topic"]: row["users"] for row in snapshot.stream(Query(sql))}
    small = [
        topic
        for topic in snapshot.topics.topics
        if users.get(topic.name, 0) < FEWEST_USERS
        and not (snapshot.as_of and topic.created > snapshot.as_of - _LOG_DELAY)
    ]

    def erase(listed: TopicList) -> None:
        listed.topics = [each for each in listed.topics if each not in small]

    change_topics(runtime.items, erase)
