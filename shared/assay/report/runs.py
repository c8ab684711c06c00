"""A job's runs. A run's answer to a question stands until a later run answers that very question, however old it is."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Generic, TypeVar

from assay.errors import DamagedRecord
from assay.jobs.results import History, Kept
from assay.parallel import in_order
from assay.report.site import Site

MOST_RUNS = 10

StoredRun = TypeVar("StoredRun")
Loaders = Mapping[str, Callable[[], StoredRun | None]]
"""By run id, the newest first."""


@dataclass(frozen=True)
class Coverage:
    subject: str
    questions: frozenset[Hashable] = frozenset()
    """What the run answered, such as whether one file's tests pass."""


class Runs(Generic[StoredRun]):
    def __init__(self, site: Site, every: Loaders[StoredRun], coverages: Iterable[Coverage | None]) -> None:
        """`coverages` are in the order of `every`. None is a run that is gone."""
        self.every = every
        self.recent: list[tuple[str, StoredRun]] = []
        """The newest first, each with its subject."""
        self.last: dict[str, StoredRun] = {}
        """By subject."""
        self.standing: list[tuple[StoredRun, frozenset[Hashable]]] = []
        """The newest first, each with the questions that no later run has answered."""
        self.linked: dict[str, StoredRun] = {}
        """By id, all of those: the recent ones, and any older one that still has the last word on something."""
        stored = [(run_id, coverage) for run_id, coverage in zip(every, coverages, strict=True) if coverage]
        self.more, answered = len(stored) > MOST_RUNS and not site.full, set[Hashable]()
        for run_id, coverage in stored:
            is_recent, questions = site.full or len(self.recent) < MOST_RUNS, coverage.questions - answered
            if (is_recent or questions or coverage.subject not in self.last) and (run := every[run_id]()):
                self.linked[run_id] = run
                self.last.setdefault(coverage.subject, run)
                self.recent += [(coverage.subject, run)] if is_recent else []
                self.standing += [(run, questions)] if questions else []
                answered |= questions

    def get(self, run_id: str | None) -> StoredRun | None:
        """By default, the newest."""
        return self.every[run_id]() if run_id else next((run for _, run in self.recent), None)


def stored_runs(site: Site, history: History[Kept], coverage_of: Callable[[Kept], Coverage]) -> Runs[Kept]:
    """The app reads each run once for its coverage, and after that only those that a page needs."""
    every = {run_id: cache(load) for run_id, load in history.loaders(site.runtime).items()}

    def read(run_id: str) -> Coverage | None:
        run = every[run_id]()
        return coverage_of(run) if run else None

    def coverage(run_id: str) -> Coverage | None:
        try:
            return site.remember(f"run {run_id}", history.job, partial(read, run_id))
        except DamagedRecord as error:
            site.unreadable.append(str(error))
            return None

    return Runs(site, every, in_order(coverage, every, site.workers))
