"""Redacts, stores and queues what the readers found. Every step can be repeated, so a crash loses nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from io import BytesIO
from itertools import islice
from typing import IO

from assay.conversations.intake.bodies import body_fetcher
from assay.conversations.intake.counts import IntakeResult
from assay.conversations.intake.filing import SKIPPED_USER, RecordFiling
from assay.conversations.intake.quarantine import Quarantine
from assay.conversations.intake.revisions import Reviser
from assay.conversations.intake.selection import (
    is_own_call,
    skip_reason,
    user_skip_reason,
)
from assay.conversations.intake.tickets import Queue
from assay.conversations.logs.links import Linker, waits_for_trace
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.naming import derive_id, history_of
from assay.conversations.logs.reading import Read, read
from assay.conversations.logs.sources import SetAside, Unreadable
from assay.conversations.models import Conversation
from assay.conversations.pipeline import Pipeline
from assay.conversations.privacy.redaction import redact_label
from assay.conversations.privacy.spans import PLACEHOLDER
from assay.conversations.store import FORGOTTEN
from assay.parallel import as_finished
from assay.records import now

_READ_AHEAD = 64


class Ingest:
    def __init__(self, pipeline: Pipeline, queue: Queue, mapping: FieldMapping, *, retry: bool = False) -> None:
        """With `retry`, a repeated record gives the judge another try at what it failed on."""
        self.mapping = mapping
        self.fetch = body_fetcher(pipeline.settings)
        self._pipeline = pipeline
        self._store = pipeline.store
        self._settings = pipeline.settings
        self._redactor = pipeline.pseudonyms.redactor(pipeline.settings.redaction)
        self._quarantine = Quarantine(pipeline.store, pipeline.pseudonyms)
        self._reviser = Reviser(pipeline, queue, retry)

    def read(self, stream: IO[bytes], place: str, *, streamed: bool = True) -> Iterator[Read]:
        return read(stream, place, self.mapping, streamed=streamed, fetch=self.fetch)

    def take(self, found: Read) -> IntakeResult:
        if isinstance(found, SetAside):
            return IntakeResult("set_aside", found.reason, found.place, count=found.count)
        return (
            self._to_quarantine(found) if isinstance(found, Unreadable) else self._accept(*found, self._to_quarantine)
        )

    def take_all(self, records: Iterable[Read], workers: int | None = None) -> Iterator[IntakeResult]:
        """Where threads pay, conversations go side by side, while the records of each stay in order."""
        workers, waiting = workers or self._pipeline.runtime.host.io_workers, iter(records)
        if workers == 1:
            yield from map(self.take, waiting)
        while some := list(islice(waiting, _READ_AHEAD)):
            groups = defaultdict(list)
            for found in some:
                groups[_group_of(found)].append(found)
            for results in as_finished(lambda group: list(map(self.take, group)), groups.values(), workers):
                yield from results

    def redrive(self) -> Iterator[IntakeResult]:
        """Read each quarantined record again, with today's readers and mapping. What is still bad stays."""

        def leave(unreadable: Unreadable) -> IntakeResult:
            return IntakeResult("quarantined", unreadable.reason)

        for record in self._quarantine.records():
            fault = None if record.text else record.reason
            for found in self.read(BytesIO(record.text.encode()), record.place):
                if isinstance(found, tuple):
                    result = self._accept(found[0], _without_redacted_ids(found[1]), leave)
                else:
                    result = leave(found) if isinstance(found, Unreadable) else self.take(found)
                if result.outcome == "quarantined":
                    fault = result.reason
                else:
                    yield result
            if fault:
                yield IntakeResult("quarantined", fault, record.place)
            else:
                self._quarantine.delete(record)

    def _to_quarantine(self, unreadable: Unreadable) -> IntakeResult:
        if unreadable.half_written:
            return IntakeResult("skipped", "half_written")
        expires = now() + timedelta(days=self._settings.quarantine_days)
        if kept := self._quarantine.put(unreadable, self._redactor, expires, self.mapping.fields.get("user_id", "")):
            if unreadable.part_of:
                self._mark_gap(*unreadable.part_of)
            return IntakeResult("quarantined", kept.reason, kept.place, count=unreadable.count)
        return IntakeResult("skipped", FORGOTTEN, count=unreadable.count)

    def _mark_gap(self, conversation_id: str, offset: int) -> None:
        """Until this part arrives in a form that can be read, its conversation is not judged on the rest."""
        gap = Conversation(offset=offset, incomplete="unreadable")
        self._reviser.edit(self._pipeline.pseudonyms.conversation(conversation_id), lambda stored: stored.merged(gap))

    def _accept(self, place: str, raw: Conversation, refuse: Callable[[Unreadable], IntakeResult]) -> IntakeResult:
        if is_own_call(raw):
            return IntakeResult("skipped", "own_call")
        record = self._stored_form(raw)
        filing = RecordFiling(self._reviser, self._redactor, place, raw, record, refuse)
        if not waits_for_trace(raw):
            identity = raw.conversation_id or derive_id(raw, history_of(raw), lambda _: None)
            if reason := skip_reason(raw, identity, self._settings):
                return filing.skip(record, FORGOTTEN if record.user_id in self._store.erased else reason)
        elif raw.user_id and (reason := user_skip_reason(raw.user_id, self._settings)):
            record.user_id = SKIPPED_USER + reason
        if reason := Linker(filing).take(record):
            return IntakeResult("set_aside", reason, place)
        refused = (result for result in filing.results if result.outcome == "quarantined")
        return next(refused, filing.results[0] if filing.results else IntakeResult("stored"))

    def _stored_form(self, raw: Conversation) -> Conversation:
        named = self._pipeline.pseudonyms.conversation
        changes = {
            "user_id": self._user(raw.user_id) if raw.user_id else None,
            "conversation_id": raw.conversation_id and named(raw.conversation_id),
            "forked_from": raw.forked_from and named(raw.forked_from),
            "metrics": {redact_label(name): value for name, value in raw.metrics.items()},
        }
        return self._redactor.conversation(raw).model_copy(update=changes)

    def _user(self, user_id: str) -> str:
        """The pseudonym. Each spelling of a mail address has its own, and is erased with the others."""
        user, caseless = self._pipeline.pseudonyms.user(user_id), self._pipeline.pseudonyms.caseless(user_id)
        if user != caseless:
            self._store.add_spelling(caseless, user)
            if caseless in self._store.erased:
                self._store.erased.add(user)
        return user


def _group_of(found: Read) -> object:
    if not isinstance(found, tuple):
        return None
    record = found[1]
    trace = record.trace.id if record.trace else record.call and record.call.trace
    return record.conversation_id or trace or record.user_id or id(record)


def _without_redacted_ids(record: Conversation) -> Conversation:
    """Where quarantine could not tell that an address was an id, that id is lost. It must not become everybody's."""
    lost = [name for name in ("user_id", "conversation_id") if PLACEHOLDER.search(getattr(record, name) or "")]
    return record.model_copy(update=dict.fromkeys(lost))
