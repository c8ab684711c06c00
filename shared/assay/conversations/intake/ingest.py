"""Redacts, stores and queues what the readers found. Every step can be repeated, so a crash loses nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from io import BytesIO
from typing import IO

from pydantic_core import to_json

from assay.conversations.intake.attribution import pattern_for
from assay.conversations.intake.bodies import body_fetcher
from assay.conversations.intake.counts import IntakeResult
from assay.conversations.intake.grouping import MOST_RECORDS, read_ahead
from assay.conversations.intake.linking import Linker
from assay.conversations.intake.losses import Losses, place_key
from assay.conversations.intake.merging import RecordMerger, Refused
from assay.conversations.intake.selection import SkippedUsers, is_own_call, skip_reason, user_skip_reason
from assay.conversations.intake.tickets import Queue
from assay.conversations.intake.writer import BufferedWriter, ConversationWriter
from assay.conversations.logs.links import waits_for_trace
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.naming import opening_id
from assay.conversations.logs.reading import Read, read
from assay.conversations.logs.sources import Parsed, SetAside, Unreadable
from assay.conversations.models import Conversation
from assay.conversations.pipeline import Pipeline
from assay.conversations.privacy.redaction import redact_label
from assay.conversations.privacy.spans import PLACEHOLDER
from assay.conversations.store import FORGOTTEN, keys_among
from assay.parallel import as_finished
from assay.records import digest
from assay.storage.users import USERS


class Ingest:
    def __init__(self, pipeline: Pipeline, queue: Queue, mapping: FieldMapping, *, retry: bool = False) -> None:
        """`retry` is for files that a person may have mended and named again.

        A record then stands in for one that was lost at its place, and a repeat gives the judge another try.
        """
        self.mapping = mapping
        self.fetch = body_fetcher(pipeline.settings)
        self._pipeline = pipeline
        self._store = pipeline.store
        self._settings = pipeline.settings
        self._redactor = pipeline.pseudonyms.redactor(pipeline.settings.redaction)
        self._writer = ConversationWriter(pipeline, queue, retry)
        self._losses = Losses(self._writer, self._redactor, mapping, self._stored_form)
        self._rereads = retry

    def read(self, stream: IO[bytes], place: str, *, streamed: bool = True) -> Iterator[Read]:
        return read(stream, place, self.mapping, streamed=streamed, fetch=self.fetch)

    def take(self, found: Read) -> IntakeResult:
        if isinstance(found, SetAside):
            return IntakeResult("set_aside", found.reason, found.place, count=found.count)
        if isinstance(found, Unreadable):
            return self._losses.unreadable(found)
        return self._accept(*found, self._losses.refused, reread=self._rereads)

    def take_all(
        self, records: Iterable[Read], workers: int | None = None, *, ahead: int = MOST_RECORDS
    ) -> Iterator[IntakeResult]:
        """Where threads pay, conversations go side by side, while the records of each stay in order."""
        workers = workers or self._pipeline.runtime.host.io_workers

        def take_in_order(groups: list[list[Read]]) -> list[IntakeResult]:
            return [result for group in groups for result in self._take_group(group)]

        for groups in read_ahead(records, ahead):
            lanes = defaultdict(list)
            for group in groups:
                lanes[_lane_of(group[0]) if workers > 1 else None].append(group)
            for results in as_finished(take_in_order, lanes.values(), workers):
                yield from results

    def _take_group(self, group: list[Read]) -> list[IntakeResult]:
        """The first record settles the conversation, its user and its cohort. The others then take one write."""
        first, rest = self.take(group[0]), [each for each in group[1:] if isinstance(each, Parsed)]
        together = self._take_together(first.key, rest) if len(rest) > 1 and first.key and not first.conflict else None
        return [first, *(together or map(self.take, rest))]

    def _take_together(self, key: str, records: list[Parsed]) -> list[IntakeResult] | None:
        """None if any needs more than merging in, or if another writer came first."""
        stored = self._store.state(key)
        mends = self._rereads and any(self._losses.had_loss_at(each.place) for each in records)
        if stored.transcript is None or stored.transcript.forks or mends:
            return None
        writer, results = BufferedWriter(self._writer, stored), []
        for place, raw in records:
            results.append(self._accept(place, raw, _leave, reread=self._rereads, writer=writer))
            if results[-1].key != key:
                return None
        if (side_calls := writer.flush()) is None:
            return None
        return [*results[:-1], replace(results[-1], side_calls=side_calls)]

    def redrive(self) -> Iterator[IntakeResult]:
        """Read each quarantined record again, with today's readers and mapping. What is still bad stays."""
        of_user = cache(self._stored_contents)
        for record in self._losses.quarantine.records():
            fault = None if record.text else record.reason
            for found in self.read(BytesIO(record.text.encode()), record.place):
                if isinstance(found, Parsed):
                    result = self._redriven(record.place, _without_redacted_ids(found.record), of_user)
                else:
                    result = _leave(found) if isinstance(found, Unreadable) else self.take(found)
                if result.outcome == "quarantined":
                    fault = result.reason
                else:
                    yield result
            if fault:
                yield IntakeResult("quarantined", fault, record.place)
            else:
                self._losses.recovered(record)

    def _redriven(self, place: str, raw: Conversation, of_user: Callable[[str], dict[str, str]]) -> IntakeResult:
        """An id is derived from the user's own id, which quarantine does not keep. So a copy is found by content."""
        if raw.user_id and raw.messages and not (raw.conversation_id or raw.call):
            record = self._stored_form(raw)
            if record.user_id and (key := of_user(record.user_id).get(self._content(record))):
                return IntakeResult("repeated", place=place, key=key, has_messages=True)
        return self._accept(place, raw, _leave, reread=True)

    def _stored_contents(self, user: str) -> dict[str, str]:
        """The keys of a user's conversations, by their content."""
        keys = set(keys_among(user, self._store.blobs.keys(f"{USERS}/{user}")).values())
        states = (each for each in map(self._store.state, keys) if each.has_content)
        return {self._content(each.transcript.runs()[0]): each.key for each in states if each.transcript}

    def _content(self, record: Conversation) -> str:
        """A digest, without the user ids in tools' arguments and results, which quarantine replaces too."""
        text = to_json([record.surface, record.system_prompt, record.tools, record.messages]).decode()
        return digest(pattern_for("user_id", self.mapping).sub("", text), sorted(record.assignments.items()))

    def _accept(
        self,
        place: str,
        raw: Conversation,
        refuse: Callable[[Refused], IntakeResult],
        *,
        reread: bool,
        writer: ConversationWriter | None = None,
    ) -> IntakeResult:
        if is_own_call(raw):
            return IntakeResult("skipped", "own_call")
        record, writer = self._stored_form(raw), writer or self._writer
        merger = RecordMerger(writer, self._redactor, place, raw, record, refuse, place_key(place) if reread else None)
        if not waits_for_trace(raw):
            reason = skip_reason(raw, opening_id(raw), self._settings)
            if reason and merger.is_left_out(record, reason):
                return merger.skip(record, FORGOTTEN if record.user_id in self._store.erased else reason)
        elif raw.user_id and record.user_id and (reason := user_skip_reason(raw.user_id, self._settings)):
            SkippedUsers(self._store.items, self._settings).add(record.user_id, reason)
        if reason := Linker(merger, writer).take(record):
            return IntakeResult("set_aside", reason, place)
        refused = (result for result in merger.results if result.outcome == "quarantined")
        result = next(refused, merger.results[0] if merger.results else IntakeResult("stored"))
        # A repeat is no mended record: it has moved up to the line of one that was deleted.
        if self._rereads and result.outcome == "stored":
            self._losses.clear_mended(place, record)
        return result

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


def _leave(unreadable: Unreadable | Refused) -> IntakeResult:
    """Say why a record cannot be taken, and store nothing."""
    return IntakeResult("quarantined", unreadable.reason)


def _lane_of(found: Read) -> object:
    if not isinstance(found, Parsed):
        return None
    record = found.record
    return record.conversation_id or record.trace_id or record.user_id or id(record)


def _without_redacted_ids(record: Conversation) -> Conversation:
    """Where quarantine could not tell that an address was an id, that id is lost. It must not become everybody's."""
    lost = [name for name in ("user_id", "conversation_id") if PLACEHOLDER.search(getattr(record, name) or "")]
    return record.model_copy(update=dict.fromkeys(lost))
