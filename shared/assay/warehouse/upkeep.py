"""What is done to the warehouse as a whole: keeping it up to date, erasing a user from it, and making it again."""

import math
import time
from contextlib import suppress

from assay.hosts.analytics.ports import Analytics, Query, RowKey
from assay.runtime import Runtime
from assay.storage.ports import contended, tries
from assay.warehouse.compaction import Overtaken, compacting
from assay.warehouse.manifest import MANIFESTS, TableManifest
from assay.warehouse.tables import TABLES, VERDICTS, FactTable

COMPACTION_MINUTES = 5
"""How often a deployed environment does it."""


def compact(runtime: Runtime, seconds: float = math.inf) -> bool:
    """Bring each table up to date. False if that is not finished, for lack of time or since another is at it."""
    deadline, finished = time.monotonic() + seconds, []
    for number, table in enumerate(TABLES):
        share = (deadline - time.monotonic()) / (len(TABLES) - number)
        finished.append(_update(runtime.host.analytics(), table, share))
    return all(finished)


def _update(analytics: Analytics, table: FactTable, seconds: float) -> bool:
    try:
        with compacting(analytics, table) as compaction:
            return compaction.update(seconds)
    except Overtaken:
        return False


def tidy(runtime: Runtime) -> None:
    """Where no schedule does it, drop expired rows from the files. It makes no warehouse that nobody has asked for."""
    analytics = runtime.host.analytics()
    for table in TABLES:
        if not analytics.scheduled and analytics.manifests.get(MANIFESTS, table.name):
            _update(analytics, table, math.inf)


def rebuild(runtime: Runtime) -> None:
    analytics = runtime.host.analytics()
    for table in TABLES:
        for _ in tries():
            with suppress(Overtaken), compacting(analytics, table) as compaction:
                compaction.start_again()
                break
        else:
            raise contended("the warehouse")
    # In AWS the scheduled compaction joins in, and whichever is overtaken goes on from the other's last step.
    while not compact(runtime):
        time.sleep(1)


def forget_user(runtime: Runtime, user: str) -> None:
    """Call it once the user's verdicts are deleted. They leave queries now, and on a laptop the files too."""
    analytics = runtime.host.analytics()
    if not analytics.scheduled:
        if analytics.segments(VERDICTS.name):
            with compacting(analytics, VERDICTS) as compaction:
                compaction.update()
                compaction.purge()
        return
    keys: list[RowKey] | None = None
    for _ in tries():
        with suppress(Overtaken), compacting(analytics, VERDICTS) as compaction:
            if keys is None:
                # This overtakes any compaction that read the user's verdicts before they were deleted.
                compaction.commit()
                keys = _rows_of(analytics, compaction.manifest, user)
            if keys:
                compaction.take(keys)
            return
    raise contended("the warehouse")


def _rows_of(analytics: Analytics, manifest: TableManifest, user: str) -> list[RowKey]:
    stored = analytics.relation(VERDICTS.name, sorted(manifest.segments))
    query = Query(f"SELECT DISTINCT source, key FROM {stored} AS facts WHERE user_id = $user", user=user)
    return [(source, key) for source, key in analytics.run(query, {}).rows]
