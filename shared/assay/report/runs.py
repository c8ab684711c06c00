"""The recent runs of a job. The last on each subject counts, so that a run on one hides nothing of another."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from assay.errors import DamagedRecord
from assay.report.site import Site

MOST_RUNS = 10

StoredRun = TypeVar("StoredRun")


@dataclass(frozen=True)
class RecentRuns(Generic[StoredRun]):
    recent: list[tuple[str, StoredRun]]
    """The newest first, each with its subject."""
    more: bool

    @property
    def all(self) -> list[StoredRun]:
        return [run for _, run in self.recent]

    @property
    def newest(self) -> StoredRun | None:
        return self.recent[0][1] if self.recent else None

    @property
    def last(self) -> dict[str, StoredRun]:
        found: dict[str, StoredRun] = {}
        for subject, run in self.recent:
            found.setdefault(subject, run)
        return found


def recent_runs(site: Site, runs: Iterable[StoredRun], subject: Callable[[StoredRun], str]) -> RecentRuns[StoredRun]:
    recent: list[tuple[str, StoredRun]] = []
    try:
        for run in runs:
            if len(recent) == MOST_RUNS and not site.full:
                return RecentRuns(recent, more=True)
            recent.append((subject(run), run))
    except DamagedRecord as error:
        site.unreadable.append(str(error))
    return RecentRuns(recent, more=False)
