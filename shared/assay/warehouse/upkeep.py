"""What is done to the warehouse as a whole: keeping it up to date, erasing a user from it, and making it again."""

import math
import time
from collections.abc import Callable
from contextlib import suppress

from assay.hosts.analytics.ports import Analytics, Query, literal
from assay.runtime import Runtime
from assay.storage.ports import contended, tries
from assay.warehouse.compaction import Compaction, Overtaken, compacting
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
    with suppress(Overtaken), compacting(analytics, table) as compaction:
        return compaction.update(seconds)
    return False


def tidy(runtime: Runtime) -> None:
    """Where no schedule does it, drop expired rows from the files. It makes no warehouse that nobody has asked for."""
    analytics = runtime.host.analytics()
    for table in TABLES:
        if not analytics.scheduled and analytics.manifests.get(MANIFESTS, table.name):
            _update(analytics, table, math.inf)


def rebuild(runtime: Runtime) -> None:
    for table in TABLES:
        _despite_others(runtime.host.analytics(), table, Compaction.start_again)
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
    # This overtakes any compaction that read the user's verdicts before they were deleted.
    manifest = _despite_others(analytics, VERDICTS, Compaction.commit)
    stored = analytics.relation(VERDICTS.name, sorted(manifest.segments))
    query = Query(f"SELECT DISTINCT source, key FROM {stored} AS facts WHERE user_id = {literal(user)}")
    if keys := [(source, key) for source, key in analytics.run(query, {}).rows]:
        _despite_others(analytics, VERDICTS, lambda compaction: compaction.take(keys))


def _despite_others(analytics: Analytics, table: FactTable, step: Callable[[Compaction], None]) -> TableManifest:
    """Take the step again for as long as another compaction overtakes it."""
    for _ in tries():
        with suppress(Overtaken), compacting(analytics, table) as compaction:
            step(compaction)
            return compaction.manifest
    raise contended("the warehouse")
