"""Adds up conversations by user in one pass, so that memory grows with users and not with conversations."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from struct import Struct
from typing import NamedTuple

from assay.experiments.rates import Rate

SLICES = ("surface", "model")

# Each measure has two counters: the conversations that it applies to, and those in which it holds.
_STATES = ("judged", "ambiguous", "pending", "unjudged")


class Cell(NamedTuple):
    variant: str
    period: int = 0
    """A stretch of time in which the same cohorts were being served."""
    surface: str | None = None
    model: str | None = None


class Group:
    """The users of one cohort, or of a part of it."""

    def __init__(self, metrics: Sequence[str], users: Collection[int]) -> None:
        self.users = len(users)
        self._metrics = list(metrics)
        self._width = 2 * (len(_STATES) + len(metrics))
        self._counters, size = array("I"), 4 * self._width
        for counters in users:
            self._counters.frombytes(counters.to_bytes(size, "little"))

    def rate(self, metric: str) -> Rate:
        return self._rate(len(_STATES) + self._metrics.index(metric))

    def state(self, state: str) -> Rate:
        """The share of all conversations that are judged, ambiguous, pending or unjudged."""
        return self._rate(_STATES.index(state))

    @property
    def judged_by_user(self) -> Sequence[int]:
        return self._counters[1 :: self._width]

    def _rate(self, measure: int) -> Rate:
        return Rate.of(self._counters[2 * measure :: self._width], self._counters[2 * measure + 1 :: self._width])


class Tally:
    """A user's counters are 32-bit fields of one integer, so a conversation costs one addition for all metrics."""

    def __init__(self, primary: Sequence[str], exploratory: Sequence[str] = ()) -> None:
        self.primary, self.exploratory = list(primary), list(exploratory)
        self.metrics = [*primary, *exploratory]
        self.cells: defaultdict[Cell, dict[str, int]] = defaultdict(dict)
        """Each user's counters: the sum of their conversations' increments."""
        self._fields = Struct(f"<{2 * (len(_STATES) + len(self.metrics))}I")

    def increment(self, status: str, ambiguous: bool, outcomes: Sequence[bool | None]) -> int:
        """What one conversation adds to its user's counters. `outcomes` follow `self.metrics`."""
        measures = (status == "judged", ambiguous, status == "pending", status == "unjudged", *outcomes)
        fields = [field for measure in measures for field in (measure is not None, measure is True)]
        return int.from_bytes(self._fields.pack(*fields), "little")

    @property
    def variants(self) -> list[str]:
        return sorted({cell.variant for cell in self.cells})

    def group(
        self, variant: str, periods: Collection[int] | None = None, where: tuple[str, str] | None = None
    ) -> Group:
        """A cohort, perhaps only in some periods, or in one slice such as `("surface", "cli")`."""
        merged: dict[str, int] = {}
        for cell, users in self._cells_of(variant):
            if (periods is None or cell.period in periods) and (not where or getattr(cell, where[0]) == where[1]):
                for user, counters in users.items():
                    merged[user] = merged.get(user, 0) + counters
        return Group(self.metrics, merged.values())

    def slice_values(self, variant: str, name: str) -> dict[str, int]:
        """A cohort's surfaces or models, each with a rough count of its users."""
        sizes: defaultdict[str, int] = defaultdict(int)
        for cell, users in self._cells_of(variant):
            if value := getattr(cell, name):
                sizes[value] += len(users)
        return sizes

    def users_in_two_cohorts(self) -> int:
        seen: set[str] = set()
        again: set[str] = set()
        for variant in self.variants:
            cohort = set[str]().union(*(users for _, users in self._cells_of(variant)))
            again |= seen & cohort
            seen |= cohort
        return len(again)

    def _cells_of(self, variant: str) -> Iterator[tuple[Cell, dict[str, int]]]:
        return ((cell, users) for cell, users in self.cells.items() if cell.variant == variant)
