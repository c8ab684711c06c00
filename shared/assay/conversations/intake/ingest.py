"""Redacts, stores and queues what the readers found. Every step can be repeated, so a crash loses nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO

from assay.conversations.intake.counts import IntakeResult
from assay.conversations.intake.grouping import MOST_RECORDS, Prepared, lane_of, read_ahead
from assay.conversations.intake.incoming import Incoming, Preparer
from assay.conversations.intake.linking import Linker
from assay.conversations.intake.losses import Losses, Lost
from assay.conversations.intake.merging import RecordMerger, with_side_calls
from assay.conversations.intake.selection import is_own_call
from assay.conversations.intake.tickets import Queue
from assay.conversations.intake.writer import ConversationWriter
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.outcomes import Read, SetAside, Unreadable
from assay.conversations.logs.reading import read
from assay.conversations.pipeline import Pipeline
from assay.conversations.store import ConversationTooLarge
from assay.parallel import as_finished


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

    def take_all(self, records: Iterable[Read], *, ahead: int = MOST_RECORDS) -> Iterator[IntakeResult]:
        for groups in read_ahead(map(self.prepare, records), ahead):
            yield from self.store_groups(groups)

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

    def store_groups(self, groups: list[list[Prepared]]) -> Iterator[IntakeResult]:
        """Where threads pay, conversations go side by side, while the records of each stay in order."""
        workers = min(self.pipeline.runtime.host.io_workers, len(groups))
        lanes = defaultdict(list)
        for group in groups:
            lanes[lane_of(group[0]) if workers > 1 else None].append(group)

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
        mends = self._writer.retry and any(self.losses.unattributed_at(each.place) for each in records)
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
