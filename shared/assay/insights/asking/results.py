"""How questions were answered. The stored result holds counts and references; quotes stay with their users."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple, Self

from pydantic import BaseModel

from assay.conversations.judging.screening import CorrectedRate
from assay.conversations.questions.answering import load_answer
from assay.conversations.store import ConversationStore
from assay.experiments.stats.means import Mean
from assay.experiments.stats.metrics import Sums
from assay.insights.selection import Selection
from assay.intervals import Z_95
from assay.jobs.results import History, JobResult
from assay.llm.prices import Spend
from assay.parallel import in_order
from assay.runtime import Runtime
from assay.storage.users import USERS, owner_name
from assay.warehouse.topics import OTHER, topic_list


class Tally(BaseModel):
    yes: int
    no: int
    unclear: int
    users: int
    """Those with a yes or a no. A conversation with no user counts as a user of its own."""
    rate: float | None
    """Yes, of yes and no."""
    interval: tuple[float, float] | None
    """At 95%, allowing for one user's conversations being alike."""

    @classmethod
    def of(cls, answers: Sequence[tuple[str, bool | None]]) -> Self:
        """From each conversation's user and answer."""
        by_user: dict[str, list[bool]] = defaultdict(list)
        for user, yes in answers:
            if yes is not None:
                by_user[user].append(yes)
        mean = Mean.of(Sums(len(each), 1, sum(each), sum(each) ** 2) for each in by_user.values())
        return cls(
            yes=int(mean.total),
            no=int(mean.conversations - mean.total),
            unclear=len(answers) - mean.conversations,
            users=mean.users,
            rate=mean.value if by_user else None,
            interval=mean.estimate(Z_95).interval if by_user else None,
        )


class AnswerRef(NamedTuple):
    conversation_key: str
    answer_id: str


class Match(BaseModel):
    conversation_id: str
    message: int
    quote: str


class QuestionResult(Tally):
    question: str
    metric: str | None = None
    """For a saved question, as `answers.NAME@VERSION`."""
    model: str
    corrected: CorrectedRate | None = None
    """For the errors that calibration measured."""
    splits: dict[str, dict[str, Tally]] = {}
    """By `prompt_version`, `cohort` or `topic`, and then by its value."""
    yeses: list[AnswerRef] = []
    matches: list[Match] = []
    """Never stored: `with_matches` looks them up."""


class Asked(JobResult):
    selection: Selection
    as_of: datetime | None = None
    conversations: int
    """In the selection."""
    sampled: int
    rest: Spend
    """About what it takes to read the others."""
    questions: list[QuestionResult]


ASKED = History("ask", Asked)


def with_matches(runtime: Runtime, run_id: str) -> Asked | None:
    """A stored result with its quotes and topics' names, less any that have since expired or been erased."""
    store = ConversationStore(runtime.blobs, runtime.items)

    def match(ref: AnswerRef) -> Match | None:
        head = store.head(ref.conversation_key)
        if head is None or head.tombstone:
            return None
        answer = load_answer(runtime.blobs, f"{USERS}/{owner_name(head.user, ref.conversation_key)}", ref.answer_id)
        if answer is None or answer.evidence is None:
            return None
        return Match(conversation_id=answer.conversation_id, **dict(answer.evidence))

    result = ASKED.get(runtime, run_id)
    names = {OTHER: OTHER} | {each.id: each.name for each in topic_list(runtime.items).topics}
    for each in result.questions if result else []:
        if by_id := each.splits.get("topic"):
            each.splits["topic"] = {names[known]: tally for known, tally in by_id.items() if known in names}
        each.matches, each.yeses = list(filter(None, in_order(match, each.yeses, runtime.host.io_workers))), []
    return result
