"""Sorts the conversations that have no topic yet, and looks for new topics once "other" has grown."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import Field

from assay.conversations.judging.verdicts import VerdictStore
from assay.errors import AssayError
from assay.files.text import plural
from assay.insights.categories import MAX_CATEGORIES, Category, replies_in
from assay.insights.selection import Selection
from assay.insights.topics.naming import FEWEST_USERS, Goal, TopicCategoriser, erase_small_topics
from assay.jobs.kinds import JobKind
from assay.jobs.results import SHARED, History, JobResult
from assay.jobs.store import Job, JobInput
from assay.llm.calls import Request
from assay.llm.gateway import Session
from assay.parallel import in_order
from assay.runtime import Runtime
from assay.storage.ports import delete_folder
from assay.storage.users import ErasedUsers, conversation_key, owner_name
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query, literal
from assay.warehouse.topics import OTHER, Topic, TopicList, change_topics

_IN_OTHER = f"topic = {literal(OTHER)}"
_GROWTH = 0.2
"""By this share "other" must grow before it is read again."""


class TopicsInput(JobInput):
    selection: Selection = Selection()
    sample: int = Field(default=5000, ge=1, le=20_000)
    """The most conversations to sort. They are drawn at random."""


class TopicsRun(JobResult):
    """It holds no names, so erasing a topic has only the list to change."""

    sorted: int
    new_topics: int


TOPIC_RUNS = History("topics", TopicsRun)


class Sorting(NamedTuple):
    sorted: int
    new_topics: int
    failure: AssayError | None


def _work(runtime: Runtime, given: TopicsInput, run: Job, session: Session) -> str:
    done = sort_topics(runtime, session, given, run.concurrency)
    notes = ["Incomplete: some conversations could not be sorted."] if done.failure else []
    TOPIC_RUNS.save(runtime, TopicsRun(run_id=run.run_id, sorted=done.sorted, new_topics=done.new_topics, notes=notes))
    if done.failure:
        raise done.failure
    return f"Sorted {plural(done.sorted, 'conversation')}, and found {plural(done.new_topics, 'new topic')}."


def sort_topics(runtime: Runtime, session: Session, given: TopicsInput, workers: int) -> Sorting:
    erase_small_topics(runtime)
    snapshot, erased = Snapshot(runtime), ErasedUsers(runtime.items)
    stored, goals = snapshot.topics, _not_sorted(runtime, snapshot, given)
    failure = TopicCategoriser(stored, goals, workers).sort(session, goals)
    unplaced = [goal for goal in goals if goal.category is None]
    [row] = snapshot.rows(Query(f"SELECT count(DISTINCT key) AS found FROM verdicts WHERE {_IN_OTHER}"))
    in_other, before = row["found"] + len(unplaced), stored.other_at_naming if stored.topics else 0
    naming = not failure and in_other >= before + max(FEWEST_USERS, _GROWTH * before)
    newest = _read(runtime, snapshot, _IN_OTHER, "max(timestamp) DESC, key", given.sample) if naming else []
    taken = {goal.conversation_id for goal in goals}
    earlier = [goal for goal, topic_id in newest if topic_id == OTHER and goal.conversation_id not in taken]
    read, new = [*goals, *earlier], list[Category]()
    try:
        if naming:
            categoriser = TopicCategoriser(stored, read, workers)
            failure, new = categoriser.discover(session, read), categoriser.keep_shared(erased)
            in_other -= sum(goal.category is not None for goal in (*unplaced, *earlier))
        if not failure and (stored.topics or new):
            for goal in goals:
                goal.category = goal.category or OTHER
        placed = [goal for goal in read if goal.category]
        _store(runtime, placed, new, in_other if naming and not failure else min(in_other, stored.other_at_naming))
    finally:
        # Somebody may have been forgotten during the run.
        if any(in_order(erased.__contains__, {goal.owner for goal in read}, workers)):
            delete_folder(runtime.blobs, replies_in(SHARED))
    error = AssayError(f"{failure}. The same command tries that again") if failure else None
    return Sorting(len(placed), len(new), error)


def _calls(runtime: Runtime, given: TopicsInput) -> list[Request]:
    goals = _not_sorted(runtime, snapshot := Snapshot(runtime), given)
    return TopicCategoriser(snapshot.topics, goals, 1).planned_requests(goals)


def _not_sorted(runtime: Runtime, snapshot: Snapshot, given: TopicsInput) -> list[Goal]:
    """A key is a hash, so the first in that order are a random sample."""
    where = " OR ".join(f"({each.condition})" for each in given.selection.scopes(runtime))
    sorted_ids = snapshot.topics.names_by_id()
    found = _read(runtime, snapshot, f"({where}) AND has_goal AND topic IS NULL", "key", given.sample)
    # A deployed warehouse is minutes behind, and may not know of the last run.
    return [goal for goal, topic_id in found if topic_id not in sorted_ids]


def _read(runtime: Runtime, snapshot: Snapshot, where: str, order: str, most: int) -> list[tuple[Goal, str | None]]:
    """One goal for each conversation, with the topic that its verdict has now."""
    sql = f"SELECT min(judge_version), key FROM verdicts WHERE {where} GROUP BY key ORDER BY {order} LIMIT {most:d}"
    store = VerdictStore(runtime.items)
    listed = list(snapshot.run(Query(sql)).rows)
    found = []
    for row in in_order(lambda each: store.row(*each), listed, runtime.host.io_workers):
        if row and row.goal:
            owner = owner_name(row.user_id, conversation_key(row.conversation_id))
            found.append((Goal(row.conversation_id, row.revision, owner, " ".join(row.goal.split())), row.topic_id))
    return found


def _store(runtime: Runtime, placed: Sequence[Goal], new: Sequence[Category], in_other: int) -> None:
    store = VerdictStore(runtime.items)
    judges = [each.version for each in store.versions()]

    def place(goal: Goal) -> None:
        for judge in judges:
            store.set_topic(judge, conversation_key(goal.conversation_id), goal.revision, goal.category)

    def add(listed: TopicList) -> None:
        listed.other_at_naming = in_other
        for topic in (each for each in new if each.id not in listed.names_by_id()):
            if same := listed.find(topic.name):
                same.merged_ids.append(topic.id)
            elif len(listed.topics) < MAX_CATEGORIES:
                listed.topics.append(Topic(**dict(topic)))

    # If a crash parts the two, the verdicts' ids name no topic, and they are sorted again.
    in_order(place, placed, runtime.host.io_workers)
    change_topics(runtime.items, add)


TOPICS = JobKind(
    name="topics",
    input=TopicsInput,
    work=_work,
    calls=_calls,
    result=TOPIC_RUNS.get,
    roles=("author", "ask"),
    queries=True,
)
