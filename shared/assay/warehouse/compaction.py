"""Brings a table's files up to date with the items.

Each step writes new files, and then swaps the manifest if nobody has changed it since before the step read its rows.
So a step happens whole or not at all, and an older state of a row never replaces a newer. A change leaves the log only
after that swap. If it comes twice, the row is read again, which changes nothing.

To fill is to scan all items once. To fold is to move the recent segment's rows into their days' segments.
"""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from assay.errors import DamagedRecord, StorageError
from assay.hosts.analytics.ports import Analytics, Query, RowKey, SourceRow
from assay.records import now
from assay.storage.ports import encode
from assay.warehouse.manifest import MANIFESTS, SAME_ROW, TableManifest, unless_in
from assay.warehouse.segments import DISTANT, SegmentWriter, belongs_in, day_name
from assay.warehouse.tables import FactTable

FOLD_AFTER = 3600
"""Seconds that a change may wait in the recent segment. Until then, a deleted row is still in its day's file."""
EXPIRED_FOR = 86_400
"""Seconds that an expired row may stay in its file. A day's rows expire all day long, and this rewrites it once."""
RETIRED_FOR = 600
MOST_RECENT_ROWS = 20_000
MOST_RECENT_ROWS_SCHEDULED = 1_000_000
"""A reader that updates the warehouse waits while the recent segment is written, so there it is kept smaller."""
_ROWS_A_FILL = 1_000_000
_MOST_RETIRED = 1000


class Overtaken(StorageError):
    """Another compaction changed the manifest first."""


@contextmanager
def compacting(analytics: Analytics, table: FactTable) -> Iterator["Compaction"]:
    with analytics.workspace() as folder, closing(SegmentWriter(analytics, table, folder)) as writer:
        yield Compaction(analytics, table, writer)


class Compaction:
    def __init__(self, analytics: Analytics, table: FactTable, writer: SegmentWriter) -> None:
        self._analytics = analytics
        self._source = analytics.source
        self._table = table
        self._writer = writer
        self._log_id = self._source.log_id()
        self._item = analytics.manifests.get(MANIFESTS, table.name)
        if usable := self._usable_manifest():
            self.manifest = usable
        else:
            self.start_again()

    def _usable_manifest(self) -> TableManifest | None:
        try:
            stored = self._item.read(TableManifest) if self._item else None
        except DamagedRecord:
            return None
        if stored is None or (stored.layout, stored.log_id) != (self._table.layout, self._log_id):
            return None
        return stored if stored.segments <= self._analytics.segments(self._table.name) else None

    def start_again(self) -> None:
        """Empty the table. The next `update` fills it."""
        recent = self._writer.write("recent", f"FROM {self._writer.stage([])}")
        self.manifest = TableManifest(layout=self._table.layout, log_id=self._log_id, recent=recent)
        self.commit(keep_retired=False)

    def update(self, seconds: float = math.inf) -> bool:
        """False if the time ran out first. A later call goes on from there."""
        deadline, caught_up = time.monotonic() + seconds, False
        while time.monotonic() < deadline:
            if self.manifest.folding is not None:
                self._fold_next_day()
            elif self._fold_is_due():
                self._plan_fold()
            elif self.manifest.fill_cursor is not None:
                self._fill(deadline)
            elif not caught_up:
                caught_up = self._take_changes()
            else:
                return True
        return False

    def take(self, keys: Sequence[RowKey]) -> None:
        """Read these rows again, without waiting for the log to name them."""
        self.merge(self._writer.stage(self._source.read(keys)))

    def purge(self) -> None:
        """Leave no deleted row in any file. A query that is under way starts again."""
        if self.manifest.recent.rows:
            self._plan_fold()
        while self.manifest.folding is not None:
            self._fold_next_day()
        self.commit(keep_retired=False)

    def merge(self, facts: str, **progress: Any) -> None:
        """Put facts, given as SQL, in the recent segment, in place of any earlier ones of the same rows."""
        before = self.manifest.recent
        kept = f"SELECT facts.* FROM {self._writer.open(before)} AS facts {unless_in(facts)}"
        recent = self._writer.write("recent", f"FROM {facts} UNION ALL {kept} ORDER BY day")
        self._writer.discard(before)
        since = self.manifest.recent_since if before.rows else time.time()
        # A fold that was under way was planned for other rows.
        self.commit(recent=recent, recent_since=since, folding=None, **progress)

    def _fill(self, deadline: float) -> None:
        cursor = self.manifest.fill_cursor

        def scanned() -> Iterator[SourceRow]:
            nonlocal cursor
            count = 0
            while cursor is not None and count < _ROWS_A_FILL and time.monotonic() < deadline:
                rows, cursor = self._source.scan(self._table.prefix, cursor)
                count += len(rows)
                yield from rows

        facts = self._writer.stage(scanned())
        self.merge(facts, fill_cursor=cursor)

    def _take_changes(self) -> bool:
        """Says whether that was all of them."""
        started, changes = now(), self._source.changes(self._table.prefix)
        as_of = self.manifest.as_of if changes.more else started
        if changes.keys:
            self.merge(self._writer.stage(self._source.read(changes.keys)), as_of=as_of)
            changes.acknowledge()
        elif self._analytics.scheduled or not self.manifest.as_of or self._has_files_to_delete():
            self.commit(as_of=as_of)
        return not changes.more

    def _has_files_to_delete(self) -> bool:
        return any(since < time.time() - RETIRED_FOR for since in self.manifest.retired.values())

    def _fold_is_due(self) -> bool:
        recent = self.manifest.recent
        most = MOST_RECENT_ROWS_SCHEDULED if self._analytics.scheduled else MOST_RECENT_ROWS
        waited = time.time() - self.manifest.recent_since if recent.rows else 0
        return recent.rows >= most or waited > FOLD_AFTER or bool(self._days_with_expired_rows())

    def _days_with_expired_rows(self) -> set[str]:
        return {day for day, each in self.manifest.days.items() if each.first_expiry < time.time() - EXPIRED_FOR}

    def _plan_fold(self) -> None:
        today, recent = now().date(), self._writer.open(self.manifest.recent)
        gaining = self._writer.execute(f"SELECT DISTINCT {day_name(today)} FROM {recent} WHERE expires > {time.time()}")
        days = {day for (day,) in gaining} | self._days_with_replaced_rows() | self._days_with_expired_rows()
        self.commit(folding=sorted(days), folding_on=today)

    def _days_with_replaced_rows(self) -> set[str]:
        """The query engine finds them, since in AWS the files are too large to download for that."""
        manifest, name = self.manifest, self._table.name
        if not (manifest.days and manifest.recent.rows):
            return set()
        days = self._analytics.relation(name, [each.name for each in manifest.days.values()])
        recent = self._analytics.relation(name, [manifest.recent.name])
        query = Query(f"SELECT DISTINCT facts.day FROM {days} AS facts JOIN {recent} AS newer ON {SAME_ROW}")
        found = {day.isoformat() for (day,) in self._analytics.run(query, {}).rows}
        # A day can be in the distant segment and in its own, if it was still to come when its first rows were folded.
        return ({*found, DISTANT} if found else found) & manifest.days.keys()

    def _fold_next_day(self) -> None:
        """The recent segment stays until the last day is done, so a row that is in both still counts once."""
        manifest, writer = self.manifest, self._writer
        recent = writer.open(manifest.recent)
        if not manifest.folding:
            self.commit(recent=writer.write("recent", f"FROM {recent} LIMIT 0"), folding=None)
            writer.discard(manifest.recent)
            return
        day, *left = manifest.folding
        rows = f"FROM {recent} WHERE {belongs_in(day, manifest.folding_on)}"
        if before := manifest.days.get(day):
            rows = f"SELECT facts.* FROM {writer.open(before)} AS facts {unless_in(recent)} UNION ALL {rows}"
        segment = writer.write(day, f"FROM ({rows}) WHERE expires > {time.time()}")
        if before:
            writer.discard(before)
        days = {name: each for name, each in (manifest.days | {day: segment}).items() if each.rows}
        self.commit(days=days, folding=left)

    def commit(self, *, keep_retired: bool = True, **changes: Any) -> None:
        """Swap the manifest, and delete the files that nobody needs any more.

        They are listed before the swap. Whoever else wrote one of them began before it too, and so will be overtaken.
        """
        name, manifests = self._table.name, self._analytics.manifests
        manifest = self.manifest.model_copy(update=changes)
        unnamed = self._analytics.segments(name) - manifest.segments
        retired = sorted(((manifest.retired.get(each, int(time.time())), each) for each in unnamed), reverse=True)
        kept = retired[:_MOST_RETIRED] if keep_retired else []
        manifest.retired = {each: since for since, each in kept if since >= time.time() - RETIRED_FOR}
        swapped = manifests.put(MANIFESTS, name, manifest, replacing=self._item)
        self._item = manifests.get(MANIFESTS, name)
        if not (swapped and self._item and self._item.data == encode(manifest)):
            raise Overtaken(f"another compaction of {name} is under way; try again")
        self.manifest = manifest
        for each in unnamed - manifest.retired.keys():
            self._analytics.delete(name, each)
