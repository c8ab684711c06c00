"""Turns a ticket into a verdict."""

from collections.abc import Iterable, Iterator

from assay.conversations.intake.tickets import Ticket
from assay.conversations.judging.models import Verdict
from assay.conversations.logs.transcript import Transcript
from assay.conversations.models import Conversation
from assay.conversations.pipeline import MISSING, NO_MESSAGES, Pipeline
from assay.llm.calls import Request
from assay.llm.errors import Overflow, Rejected, Unusable
from assay.llm.gateway import Session
from assay.storage.users import user_folder


def work(pipeline: Pipeline, session: Session, ticket: Ticket) -> Verdict | None:
    """None when nothing is left to do. An error that a later try may cure is raised, and the verdict stays pending."""
    state = pipeline.store.state(ticket.key)
    head, transcript = state.head, state.transcript
    # A newer revision has a ticket, and a quiet period, of its own.
    if not head or not transcript or head.revision > ticket.revision:
        return None
    if pipeline.settled(ticket.key, head, retry=ticket.retry):
        return None
    conversation = transcript.runs()[0]
    if reason := _obstacle(transcript, conversation):
        return pipeline.record(conversation, head, "unjudged", reason=reason)
    try:
        assessed = pipeline.judge.assess(session, conversation.messages, _scope(conversation))
    except Unusable as error:
        return pipeline.record(conversation, head, "unjudged", reason=_reason(error))
    return pipeline.record(conversation, head, "judged", **assessed)


def requests_for(pipeline: Pipeline, tickets: Iterable[Ticket]) -> Iterator[Request]:
    """What `work` would ask the model, for an estimate or a batch."""
    for ticket in tickets:
        if transcript := pipeline.store.state(ticket.key).transcript:
            conversation = transcript.runs()[0]
            if not _obstacle(transcript, conversation):
                yield from pipeline.judge.requests(conversation.messages, _scope(conversation))


def unsettled(pipeline: Pipeline) -> Iterator[Ticket]:
    """The stored conversations that the current judge version has not judged, or has failed on."""
    for key, head in pipeline.store.heads():
        if not pipeline.settled(key, head, retry=True):
            yield Ticket(key=key, revision=head.revision, retry=True)


def _obstacle(transcript: Transcript, conversation: Conversation) -> str | None:
    if transcript.first_missing() is not None:
        return MISSING
    said = (each.content.strip() or each.tool_calls for each in conversation.messages if each.role != "system")
    return None if any(said) else NO_MESSAGES


def _scope(conversation: Conversation) -> str:
    return user_folder(conversation.user_id, conversation.conversation_id or "")


def _reason(error: Unusable) -> str:
    """A provider's own message may quote the request, so it is not kept."""
    if isinstance(error, Overflow):
        return "too long for the judge's context"
    return "the provider rejected the request" if isinstance(error, Rejected) else str(error)[:200]
