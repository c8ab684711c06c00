"""Sorts the conversations that have no topic yet, and looks for new topics once "other" has grown."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import Field

from assay.conversations.judging.verdicts import VerdictStore
from assay.errors import AssayError
from assay.files.text import plural
from assay.insights.categories import MAX_CATEGORIES, replies_in
from assay.insights.history import SHARED, History, InsightResult
from assay.insights.selection import Selection
from assay.insights.topics.erasure import erase_small_topics
from assay.insights.topics.naming import FEWEST_USERS, Goal, TopicCategoriser
from assay.jobs.kinds import JobKind
from assay.jobs.store import Job, JobInput
from assay.llm.calls import Request
from assay.llm.gateway import Session
from assay.parallel import in_order
from assay.runtime import Runtime
from assay.storage.ports import delete_folder
from assay.storage.users import ErasedUsers, conversation_key, owner_name
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query, literal
from assay.warehouse.topics import OTHER, Topic, TopicList, change_topics, topic_list

SAMPLE = 5000
_NOT_SORTED = "has_goal AND topic IS NULL"
_IN_OTHER = f"topic = {literal(OTHER)}"
_GROWTH = 0.2
"""By this share "other" must grow before it is read again."""


class TopicsInput(JobInput):
    selection: Selection = Selection()
    sample: int = Field(default=SAMPLE, ge=1, le=20_000)
    """The most conversations to sort. They are drawn at random."""


class TopicsRun(InsightResult):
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
    snapshot, stored = Snapshot(runtime), topic_list(runtime.items)
    goals = _not_sorted(runtime, snapshot, stored, given)
    failure = TopicCategoriser(stored, goals, workers).sort(session, goals)
    in_other = _count_other(snapshot) + sum(goal.category is None for goal in goals)
    looking = not failure and _has_grown(stored, in_other)
    earlier = _other(runtime, snapshot, goals, given.sample) if looking else []
    read, new = [*goals, *earlier], list[Topic]()
    try:
        if looking:
            unplaced = [goal for goal in read if goal.category is None]
            categoriser = TopicCategoriser(stored, read, workers)
            failure = categoriser.discover(session, read)
            new = _with_several_users(runtime, categoriser, stored, read)
            in_other -= sum(goal.category is not None for goal in unplaced)
        if not failure and (stored.topics or new):
            for goal in goals:
                goal.category = goal.category or OTHER
        placed = [goal for goal in read if goal.category]
        _store(runtime, placed)
        _add(runtime, new, in_other if looking and not failure else min(in_other, stored.other_at_naming))
    finally:
        # Somebody may have been forgotten during the run.
        if any(in_order(ErasedUsers(runtime.items).__contains__, {goal.owner for goal in read}, workers)):
            delete_folder(runtime.blobs, replies_in(SHARED))
    error = AssayError(f"{failure}. The same command tries that again") if failure else None
    return Sorting(len(placed), len(new), error)


def _calls(runtime: Runtime, given: TopicsInput) -> list[Request]:
    stored = topic_list(runtime.items)
    goals = _not_sorted(runtime, Snapshot(runtime), stored, given)
    return TopicCategoriser(stored, goals, 1).planned_requests(goals)


def _has_grown(stored: TopicList, in_other: int) -> bool:
    before = stored.other_at_naming if stored.topics else 0
    return in_other >= before + max(FEWEST_USERS, _GROWTH * before)


def _count_other(snapshot: Snapshot) -> int:
    [row] = snapshot.rows(Query(f"SELECT count(DISTINCT key) AS found FROM verdicts WHERE {_IN_OTHER}"))
    return int(row["found"])


def _not_sorted(runtime: Runtime, snapshot: Snapshot, stored: TopicList, given: TopicsInput) -> list[Goal]:
    """A key is a hash, so the first in that order are a random sample."""
    where = " OR ".join(f"({each.condition})" for each in given.selection.scopes(runtime))
    sorted_ids = stored.names_by_id()
    found = _read(runtime, snapshot, f"({where}) AND {_NOT_SORTED}", "key", given.sample)
    # A deployed warehouse is minutes behind, and may not know of the last run.
    return [goal for goal, topic_id in found if topic_id not in sorted_ids]


def _other(runtime: Runtime, snapshot: Snapshot, besides: Sequence[Goal], most: int) -> list[Goal]:
    taken = {goal.conversation_id for goal in besides}
    found = _read(runtime, snapshot, _IN_OTHER, "max(timestamp) DESC, key", most)
    return [goal for goal, topic_id in found if topic_id == OTHER and goal.conversation_id not in taken]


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


def _with_several_users(
    runtime: Runtime, categoriser: TopicCategoriser, stored: TopicList, goals: Sequence[Goal]
) -> list[Topic]:
    """The new topics to keep. The goals in any other lose it."""
    erased, earlier_ids = ErasedUsers(runtime.items), stored.names_by_id()
    members: dict[str | None, list[Goal]] = defaultdict(list)
    for goal in goals:
        members[goal.category].append(goal)
    kept = []
    for category in (each for each in categoriser.known if each.id not in earlier_ids):
        if sum(owner not in erased for owner in {goal.owner for goal in members[category.id]}) >= FEWEST_USERS:
            kept.append(Topic(**dict(category)))
        else:
            for goal in members[category.id]:
                goal.category = None
    return kept


def _store(runtime: Runtime, goals: Sequence[Goal]) -> None:
    store = VerdictStore(runtime.items)
    judges = [each.version for each in store.versions()]

    def one(goal: Goal) -> None:
        for judge in judges:
            store.set_topic(judge, conversation_key(goal.conversation_id), goal.revision, goal.category)

    in_order(one, goals, runtime.host.io_workers)


def _add(runtime: Runtime, new: Sequence[Topic], in_other: int) -> None:
    """This comes after the verdicts. If a crash parts the two, their ids name no topic, and they are sorted again."""

    def add(listed: TopicList) -> None:
        listed.other_at_naming = in_other
        for topic in (each for each in new if each.id not in listed.names_by_id()):
            if same := listed.find(topic.name):
                same.merged_ids.append(topic.id)
            elif len(listed.topics) < MAX_CATEGORIES:
                listed.topics.append(Topic(id=topic.id, name=topic.name, description=topic.description))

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
