"""Reads each quarantined record again, with today's readers and mapping. What is still bad stays."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from io import BytesIO

from assay.conversations.intake.counts import IntakeResult
from assay.conversations.intake.incoming import Incoming
from assay.conversations.intake.ingest import Ingest
from assay.conversations.intake.quarantine import Quarantined, quarantined_records
from assay.conversations.logs.naming import History
from assay.conversations.logs.outcomes import Parsed, Read, Unreadable
from assay.conversations.models import Conversation
from assay.conversations.privacy.pseudonyms import ALREADY
from assay.conversations.privacy.spans import PLACEHOLDER
from assay.conversations.store import ConversationStore

_ByOpening = dict[str, dict[str, list[str]]]
"""By the id that their opening would give if it were read as it is stored: conversations' ids, with their histories."""


def redrive(ingest: Ingest) -> Iterator[IntakeResult]:
    conversations_of = cache(partial(_by_opening, ingest.pipeline.store))
    for kept in quarantined_records(ingest.pipeline.store.blobs):
        fault = None if kept.text else kept.reason
        for found in ingest.read(BytesIO(kept.text.encode()), kept.place):
            result = _take(ingest, kept, found, conversations_of)
            if result.outcome == "quarantined":
                fault = result.reason
            else:
                yield result
        if fault:
            yield IntakeResult("quarantined", fault, kept.place)
        else:
            ingest.losses.recovered(kept)


def _take(
    ingest: Ingest, kept: Quarantined, found: Read, conversations_of: Callable[[str | None], _ByOpening]
) -> IntakeResult:
    if isinstance(found, Unreadable):
        return IntakeResult("quarantined", found.reason)
    if isinstance(found, Parsed):
        found = Parsed(kept.place, _with_ids_restored(found.record, kept))
    if not isinstance(incoming := ingest.prepare(found), Incoming):
        return ingest.store(incoming)
    record = incoming.record
    incoming.redriven, incoming.raw, incoming.history = True, None, None
    incoming.left_out = incoming.left_out or kept.left_out.get(record.user_id or "")
    incoming.caseless_user = kept.caseless.get(record.user_id or "")
    # An id derives from the user's own id and the text as it came, which quarantine does not keep.
    if not (record.conversation_id or record.trace_id) and (record.user_id or PLACEHOLDER.search(kept.text)):
        record.conversation_id = _stored_copy(record, conversations_of(record.user_id))
    return ingest.store(incoming)


def _with_ids_restored(record: Conversation, kept: Quarantined) -> Conversation:
    """Quarantine may have redacted an id. One that it has no pseudonym for is lost, and must not become everybody's."""
    ids = {name: None for name in ("user_id", "conversation_id") if PLACEHOLDER.search(getattr(record, name) or "")}
    user = kept.addresses.get(record.user_id or "")
    return record.model_copy(update=ids | ({"user_id": ALREADY + user} if user else {}))


def _stored_copy(record: Conversation, stored: _ByOpening) -> str | None:
    """The conversation that a record repeats or continues, although its id says otherwise."""
    history = History.of(record)
    opening = history.derived_id()
    alike = stored.get(opening, {})
    return next((name for name, other in alike.items() if history.derived_id({opening: other}.get) == opening), None)


def _by_opening(store: ConversationStore, user: str | None) -> _ByOpening:
    found: _ByOpening = defaultdict(dict)
    for state in map(store.state, store.keys_of(user)):
        if state.transcript and state.has_content:
            history = History.of(state.transcript.runs()[0])
            found[history.derived_id()][state.transcript.conversation_id] = history.hashes
    return found
