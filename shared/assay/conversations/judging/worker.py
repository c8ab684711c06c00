"""Turns a ticket into a verdict: the current judge's, and that of any judge which an experiment froze."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from assay.conversations.intake.selection import awaits_selection
from assay.conversations.intake.tickets import Ticket
from assay.conversations.judging.judge import BatchStage, Judge
from assay.conversations.judging.models import Verdict
from assay.conversations.judging.outages import record_outage
from assay.conversations.judging.standard import with_shared_policy
from assay.conversations.models import Conversation
from assay.conversations.pipeline import Pipeline
from assay.conversations.questions.answering import Answering
from assay.conversations.questions.saved import SavedQuestions
from assay.conversations.store import Head
from assay.llm.calls import PlannedCall, Request
from assay.llm.errors import BudgetSpent, CapReached, Misconfigured, Overflow, Rejected, Unavailable, Unusable
from assay.llm.gateway import Session


class _Due(NamedTuple):
    conversation: Conversation
    head: Head
    judges: list[Judge]
    obstacle: str | None
    """Why it cannot be judged."""


def work(pipeline: Pipeline, session: Session, ticket: Ticket) -> Verdict | None:
    """None when nothing is left to do. An error that a later try may cure is raised, and the verdict stays pending."""
    due = _due(pipeline, ticket)
    # A newer revision has a ticket, and a quiet period, of its own.
    if due is None or due.head.revision > ticket.revision:
        return None
    try:
        answers = _answers(pipeline, session, due.conversation) if due.judges and not due.obstacle else {}
        verdicts = [_judge(pipeline, session, judge, due, answers) for judge in due.judges]
    except (Misconfigured, Unavailable, CapReached, BudgetSpent) as error:
        record_outage(pipeline.runtime.items, error, ticket.key, [judge.version.version for judge in due.judges])
        raise
    return verdicts[0] if verdicts else None


def _answers(pipeline: Pipeline, session: Session, conversation: Conversation) -> dict[str, bool | None]:
    """To the saved questions. They are stored with the verdict, which therefore stays pending until it has them."""
    if not (questions := SavedQuestions(pipeline.runtime.items).due(conversation)):
        return {}
    try:
        found = Answering(session.gateway, conversation).answers(session, list(questions.values()))
    except Misconfigured as error:
        advice = "Save them again with a model that works, or `assay questions retire` them"
        raise Misconfigured(f"saved questions ({', '.join(questions)}) cannot be answered: {error}. {advice}") from None
    return {metric: found[question].yes if question in found else None for metric, question in questions.items()}


def _judge(pipeline: Pipeline, session: Session, judge: Judge, due: _Due, answers: dict[str, bool | None]) -> Verdict:
    conversation, head = due.conversation, due.head
    if due.obstacle:
        return pipeline.record(conversation, head, "unjudged", judge, reason=due.obstacle)
    # Most conversations arrive whole and never grow. One that does after all has its checkpoint from then on.
    reader = judge.without_checkpoints if head.revision == 1 and conversation.ended else judge
    try:
        assessed = reader.assess(session, conversation)
    except Unusable as error:
        return pipeline.record(conversation, head, "unjudged", judge, reason=_reason(error), answers=answers)
    except Misconfigured as error:
        if judge is pipeline.judge_for(conversation.prompt_id):
            raise
        frozen = f"judge version {judge.version.version} ({judge.version.provider}, {judge.version.model})"
        raise Misconfigured(f"a running experiment froze {frozen}, and needs it until it is decided: {error}") from None
    return pipeline.record(conversation, head, "judged", judge, answers=answers, **assessed)


def requests_for(pipeline: Pipeline, tickets: Iterable[Ticket]) -> Iterator[Request | PlannedCall]:
    """What `work` is likely to ask, for an estimate."""
    saved = SavedQuestions(pipeline.runtime.items)
    for due in _all_due(pipeline, tickets):
        yield from (request for judge in due.judges for request in judge.requests(due.conversation))
        if questions := list(saved.due(due.conversation).values()):
            yield from Answering(pipeline.runtime.gateway, due.conversation).planned_calls(questions)


def batches_for(pipeline: Pipeline, tickets: Callable[[], Iterable[Ticket]]) -> Iterator[Iterator[Request]]:
    """What `work` will ask, one model at a time. Store the replies to each batch before taking the next.

    Only Anthropic has batches, so a frozen judge or a screen that is elsewhere is left to `work`.
    """

    def batch(judge: Judge, stage: BatchStage) -> Iterator[Request]:
        for due in _all_due(pipeline, tickets()):
            if judge in due.judges:
                yield from (request for request in stage(due.conversation) if request.to.provider == "anthropic")

    for judge in dict.fromkeys(judge for due in _all_due(pipeline, tickets()) for judge in due.judges):
        for stage in judge.stages():
            yield batch(judge, stage)


def _all_due(pipeline: Pipeline, tickets: Iterable[Ticket]) -> Iterator[_Due]:
    return (due for ticket in tickets if (due := _due(pipeline, ticket)) and due.judges and not due.obstacle)


def _due(pipeline: Pipeline, ticket: Ticket) -> _Due | None:
    """A conversation that holds only metrics, or that may yet fall outside the sample, gets no verdict at all."""
    state = pipeline.store.state(ticket.key)
    head, transcript = state.head, state.transcript
    if not (head and transcript and transcript.has_content) or awaits_selection(transcript, pipeline.settings):
        return None
    conversation = with_shared_policy(pipeline.runtime.items, transcript.runs()[0])
    judges = pipeline.pending_judges(ticket.key, head, conversation, retry=ticket.retry)
    return _Due(conversation, head, judges, transcript.incomplete())


def _reason(error: Unusable) -> str:
    """A provider's own message may quote the request, so it is not kept."""
    if isinstance(error, Overflow):
        return "too long for the judge's context"
    return "the provider rejected the request" if isinstance(error, Rejected) else str(error)[:200]
