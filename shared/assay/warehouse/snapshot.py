"""Runs queries on the warehouse as it stood at one moment."""

import re
import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from assay.errors import AssayError
from assay.hosts.analytics.ports import Query, QueryRows, SegmentUnreadable, UserQuery
from assay.records import digest
from assay.runtime import Runtime
from assay.storage.ports import Partition
from assay.warehouse import answers
from assay.warehouse.compaction import compacting
from assay.warehouse.manifest import MANIFESTS, TableManifest, view
from assay.warehouse.tables import TABLES, VERDICTS, FactTable
from assay.warehouse.topics import TopicList, topic_list


class StillFilling(AssayError):
    """A count of part of the verdicts would be a wrong answer, so there is none."""


class SnapshotExpired(AssayError):
    """Its files were replaced, and the new ones would disagree with what it has answered."""


class Snapshot:
    """The warehouse at one moment, so that the queries of one result agree. Take a new one for each result."""

    def __init__(self, runtime: Runtime, *, where: str | None = None) -> None:
        """`where` is a SQL condition: the view `verdicts` then holds only the rows that meet it."""
        self._where = where
        self._analytics = runtime.host.analytics()
        self._items = runtime.items
        self._manifests: dict[str, TableManifest] = {}
        self._taken = time.time()
        self._answered: set[str] = set()
        self._kept: dict[str, list[dict[str, Any]]] = {}

    @property
    def as_of(self) -> datetime | None:
        """Later changes may be missing. None means that nothing is, as on a laptop."""
        if not self._analytics.scheduled:
            return None
        return min(each.as_of for each in self._manifests.values() or [self._manifest(VERDICTS)] if each.as_of)

    @cached_property
    def topics(self) -> TopicList:
        """They give the column `topic` its names."""
        return topic_list(self._items)

    @property
    def version(self) -> str:
        """A key for keeping a result. It changes with the verdicts and topics, and each minute, as verdicts expire."""
        names = digest(self.topics.names_by_id())[:8]
        return f"{self._manifest(VERDICTS).recent.name}-{names}-{self._taken // 60:.0f}"

    def rows(self, query: Query) -> list[dict[str, Any]]:
        return list(self.stream(query))

    def kept_rows(self, query: Query) -> list[dict[str, Any]]:
        """For a small result that several pages need. The query runs once, so leave the rows as they are."""
        if query.sql not in self._kept:
            self._kept[query.sql] = self.rows(query)
        return self._kept[query.sql]

    def stream(self, query: Query) -> Iterator[dict[str, Any]]:
        return self.run(query).dicts()

    def run(self, query: Query) -> QueryRows:
        named = [table for table in TABLES if re.search(rf"\b{table.name}\b", query.sql, re.IGNORECASE)]
        if isinstance(query, UserQuery) and answers.is_named_in(query.sql) and VERDICTS not in named:
            named.append(VERDICTS)
        # With every view there, SHOW TABLES lists them, and the engine can suggest one for a misspelt name.
        tables = named if named or not isinstance(query, UserQuery) else TABLES
        try:
            return self._run(query, tables)
        except SegmentUnreadable:
            # `forget` deletes files at once, even under a query, and a compaction does after a while.
            replaced = [table.name for table in tables if self._was_replaced(table)]
            if not replaced:
                raise
            if self._analytics.scheduled and self._answered.intersection(replaced):
                raise SnapshotExpired("the warehouse changed while it was being counted; try again") from None
            for name in replaced:
                del self._manifests[name]
            self._kept.clear()
            return self._run(query, tables)

    def _run(self, query: Query, tables: Sequence[FactTable]) -> QueryRows:
        internal = not isinstance(query, UserQuery)
        views = {each.name: self._view(each, internal=internal) for each in tables}
        if not internal and (tables is TABLES or answers.is_named_in(query.sql)):
            views[answers.NAME] = answers.view(self._view(VERDICTS, internal=True), query.sql)
        found = self._analytics.run(query, views)
        # Athena takes a missing file for an empty one.
        if self._analytics.scheduled and any(map(self._was_replaced, tables)):
            raise SegmentUnreadable("the warehouse changed while it was being counted; try again")
        self._answered.update(views)
        return found

    def _view(self, table: FactTable, *, internal: bool) -> str:
        sql = view(self._analytics, table, self._manifest(table), self._taken, internal=internal)
        if table is not VERDICTS:
            return sql
        names = self.topics.names_by_id()
        topic = self._analytics.lookup("topic_id", names) if names else "CAST(NULL AS VARCHAR)"
        sql = f"SELECT *, {topic} AS topic FROM ({sql}) AS by_id"
        return f"SELECT * FROM ({sql}) AS every_judge WHERE {self._where}" if self._where else sql

    def _was_replaced(self, table: FactTable) -> bool:
        """A file is deleted only after the stored manifest has stopped naming it."""
        stored = Partition(MANIFESTS, TableManifest).get(self._analytics.manifests, table.name)
        return stored is None or not self._manifest(table).segments <= {*stored.segments, *stored.retired}

    def _manifest(self, table: FactTable) -> TableManifest:
        if table.name not in self._manifests:
            self._manifests[table.name] = self._stored(table) if self._analytics.scheduled else self._updated(table)
        return self._manifests[table.name]

    def _updated(self, table: FactTable) -> TableManifest:
        with compacting(self._analytics, table) as compaction:
            compaction.update()
            return compaction.manifest

    def _stored(self, table: FactTable) -> TableManifest:
        manifest = Partition(MANIFESTS, TableManifest).get(self._analytics.manifests, table.name)
        if manifest is None or manifest.as_of is None:
            raise StillFilling(f"the warehouse is still filling itself with the stored {table.name}; try again soon")
        if manifest.layout != table.layout:
            raise StillFilling("another version of Assay made this warehouse; use the deployed one, or deploy this one")
        return manifest
