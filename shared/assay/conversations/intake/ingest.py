"""Redacts, stores and queues what the readers found. Every step can be repeated, so a crash loses nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO

from assay.conversations.intake.counts import IntakeResult
from assay.conversations.intake.incoming import Incoming, Preparer
from assay.conversations.intake.linking import Linker
from assay.conversations.intake.losses import Losses, Lost
from assay.conversations.intake.merging import RecordMerger, with_side_calls
from assay.conversations.intake.selection import is_own_call
from assay.conversations.intake.tickets import Queue
from assay.conversations.intake.writer import ConversationWriter
from assay.conversations.logs.links import waits_for_trace
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.outcomes import Read, SetAside, Unreadable
from assay.conversations.logs.reading import read
from assay.conversations.models import Conversation
from assay.conversations.pipeline import Pipeline
from assay.conversations.store import ConversationTooLarge
from assay.parallel import as_finished

Prepared = Incoming | Lost | IntakeResult
"""A result if there is nothing to store."""

_MOST_GROUPS, _MOST_RECORDS, _MOST_CHARS = 64, 5000, 4_000_000
"""How far reading goes ahead of storing."""


class Ingest:
    def __init__(
        self, pipeline: Pipeline, queue: Queue, mapping: FieldMapping | None = None, *, retry: bool = False
    ) -> None:
        """`mapping` is by default the settings'. `retry` is for files that a person may have mended and named again.

        A record then stands in for one that was lost at its place, and a repeat gives the judge another try.
        """
        self.pipeline = pipeline
        self._preparer = Preparer(pipeline.pseudonyms, pipeline.settings, mapping)
        self.mapping = self._preparer.mapping
        self._writer = ConversationWriter(pipeline, queue, retry)
        self.losses = Losses(self._writer, self._preparer)

    def read(self, stream: IO[bytes], place: str, *, streamed: bool = True) -> Iterator[Read]:
        return read(stream, place, self.mapping, streamed=streamed)

    def take_all(self, records: Iterable[Read], *, ahead: int = _MOST_RECORDS) -> Iterator[IntakeResult]:
        return self.store_all(map(self.prepare, records), ahead)

    def take(self, found: Read) -> IntakeResult:
        [result] = self.store_groups([[self.prepare(found)]])
        return result

    def prepare(self, found: Read) -> Prepared:
        if isinstance(found, SetAside):
            return IntakeResult("set_aside", found.reason, count=found.count)
        if isinstance(found, Unreadable):
            return Lost.of(found, self._preparer)
        place, raw = found
        return IntakeResult("skipped", "own_call") if is_own_call(raw) else self._preparer.incoming(place, raw)

    def store_all(self, records: Iterable[Prepared], ahead: int = _MOST_RECORDS) -> Iterator[IntakeResult]:
        for groups in _grouped(records, ahead):
            yield from self.store_groups(groups)

    def store_groups(self, groups: list[list[Prepared]]) -> Iterator[IntakeResult]:
        """Where threads pay, conversations go side by side, while the records of each stay in order."""
        workers = min(self.pipeline.runtime.host.io_workers, len(groups))
        lanes = defaultdict(list)
        for group in groups:
            lanes[_lane_of(group[0]) if workers > 1 else None].append(group)

        def store_in_order(lane: list[list[Prepared]]) -> list[IntakeResult]:
            return [result for group in lane for result in self._store_group(group)]

        for results in as_finished(store_in_order, lanes.values(), workers):
            yield from results

    def store(self, prepared: Prepared) -> IntakeResult:
        if not isinstance(prepared, Incoming):
            return self.losses.unreadable(prepared) if isinstance(prepared, Lost) else prepared
        self.pipeline.store.add_spelling(prepared.caseless_user, prepared.record.user_id)
        merger = self._merger(prepared)
        if reason := Linker(merger, self._writer).take(prepared.record):
            return IntakeResult("set_aside", reason)
        # A repeat is no mended record: it has moved up to the line of one that was deleted.
        if self._writer.retry and merger.result.outcome == "stored":
            self.losses.clear_mended(prepared)
        return merger.result

    def _store_group(self, group: list[Prepared]) -> list[IntakeResult]:
        """The first record settles the conversation, its user and its cohort. The others then take one write."""
        first, rest = self.store(group[0]), [each for each in group[1:] if isinstance(each, Incoming)]
        settled = first.outcome in ("stored", "repeated") and not first.conflict
        together = self._store_together(first.key, rest) if settled and len(rest) > 1 else None
        return [first, *(together or map(self.store, rest))]

    def _store_together(self, key: str, records: list[Incoming]) -> list[IntakeResult] | None:
        """None if any needs more than merging in, or if another writer came first."""
        state, mergers = self.pipeline.store.state(key), list(map(self._merger, records))
        mends = self._writer.retry and any(self.losses.quarantined_at(each.place) for each in records)
        if state.transcript is None or state.transcript.forks or mends:
            return None
        transcript = state.transcript
        for merger in mergers:
            if (merged := merger.merge_in_memory(state, transcript)) is None:
                return None
            transcript = merged
        with suppress(ConversationTooLarge):
            head = self._writer.commit(state, transcript, addendum=all(each.record.is_addendum for each in records))
            if head and not head.tombstone:
                *results, last = (merger.result for merger in mergers)
                # Side calls are counted once, since that takes assembling the whole conversation.
                return [*results, with_side_calls(last, state.transcript, transcript)]
        return None

    def _merger(self, incoming: Incoming) -> RecordMerger:
        return RecordMerger(self._writer, self._preparer.redactor, incoming, self.losses)


def _grouped(records: Iterable[Prepared], most: int) -> Iterator[list[list[Prepared]]]:
    """A few groups at a time, each of records that add to one conversation and say nothing new of its user or cohorts.

    No record passes one of its own conversation, or one that may concern another.
    """
    groups: list[list[Prepared]] = []
    growing: dict[str, tuple[Conversation, list[Prepared]]] = {}
    count = chars = 0
    for found in records:
        if not (isinstance(found, Incoming) and (name := found.record.conversation_id)) or _may_concern_others(found):
            growing.clear()
            groups.append([found])
        elif (known := growing.get(name)) and _says_nothing_new(found.record, known[0]):
            known[1].append(found)
        else:
            groups.append([found])
            growing[name] = found.record, groups[-1]
        count, chars = count + 1, chars + (_size(found.record) if isinstance(found, Incoming) else 0)
        if len(groups) == _MOST_GROUPS or count == most or chars >= _MOST_CHARS:
            yield groups
            groups, growing, count, chars = [], {}, 0, 0
    if groups:
        yield groups


def _lane_of(found: Prepared) -> object:
    record = found.record if isinstance(found, Incoming) else None
    return record and (record.conversation_id or record.trace_id or record.user_id or id(record))


def _may_concern_others(incoming: Incoming) -> bool:
    return bool(waits_for_trace(incoming.record) or incoming.record.forked_from or incoming.plain_history)


def _says_nothing_new(record: Conversation, first: Conversation) -> bool:
    return record.user_id in (None, first.user_id) and record.assignments.items() <= first.assignments.items()


def _size(record: Conversation) -> int:
    arguments = sum(len(str(call.arguments)) for each in record.messages for call in each.tool_calls)
    return arguments + sum(len(each.content) for each in record.messages) + len(record.system_prompt or "")
