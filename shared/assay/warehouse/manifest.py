"""Which Parquet files make up a table, and the view that they give.

A table is one segment for each day, and one of recent changes. A row that is in the recent segment is taken from there,
and any other from its day. So new facts cost one small file, and a query never has to pick a latest revision.
"""

from datetime import date, datetime
from typing import NamedTuple

from assay.hosts.analytics.ports import Analytics
from assay.records import Record
from assay.warehouse.tables import FactTable

MANIFESTS = "warehouse"
SAME_ROW = "newer.id_high = facts.id_high AND newer.id_low = facts.id_low"


class Segment(NamedTuple):
    name: str
    rows: int
    first_expiry: int


class TableManifest(Record):
    layout: str
    log_id: str
    days: dict[str, Segment] = {}
    recent: Segment
    """It holds a deleted row as one that has expired."""
    recent_since: float = 0
    fill_cursor: str | None = ""
    """How far the first scan of the items has come. None once it is done."""
    folding: list[str] | None = None
    """While the recent rows are being moved to their days, the days that are left."""
    folding_on: date = date.min
    """The day on which that was planned, which says what days are distant."""
    as_of: datetime | None = None
    """It holds every change that was logged before this. None until it has been filled."""
    retired: dict[str, int] = {}
    """Files that it no longer names, and since when. They stay a while, for queries that are under way."""

    @property
    def segments(self) -> set[str]:
        return {each.name for each in (*self.days.values(), self.recent)}


def view(analytics: Analytics, table: FactTable, manifest: TableManifest, now: float, *, internal: bool) -> str:
    """SQL for each current row, once."""
    stored = ", ".join(f'facts."{name}"' for name in table.stored_columns)
    recent = analytics.relation(table.name, [manifest.recent.name])
    selects = [f"SELECT {stored} FROM {recent} AS facts"] if manifest.recent.rows or not manifest.days else []
    if manifest.days:
        # The newest first, which is the order that most queries with a LIMIT ask for.
        days = analytics.relation(table.name, sorted((each.name for each in manifest.days.values()), reverse=True))
        selects.append(f"SELECT {stored} FROM {days} AS facts {unless_in(recent) if manifest.recent.rows else ''}")
    columns = ", ".join(f'"{name}"' for name in (*table.columns, *(table.internal_columns if internal else ())))
    return f"SELECT {columns} FROM ({' UNION ALL '.join(selects)}) AS stored WHERE expires > {int(now)}"


def unless_in(newer: str) -> str:
    """SQL to follow `FROM … AS facts`, which leaves out the rows that `newer` has too."""
    return f"LEFT JOIN {newer} AS newer ON {SAME_ROW} WHERE newer.id_high IS NULL"
