"""Adds up conversations by user in one pass, so that memory grows with users and not with conversations."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache

from assay.experiments.rates import Rate

SLICES = ("surface", "model")
MAX_SLICE_VALUES = 20

_STATES = ("judged", "ambiguous", "pending", "unjudged")

Slice = tuple[str, str]
"""As in `("surface", "cli")`."""


class Tally:
    """A user's counters are 32-bit fields of one integer, so a conversation costs one addition for all measures.

    A measure is a state, a metric, or a primary metric within a slice. It has two counters: the conversations that it
    applies to, and those in which it holds.
    """

    def __init__(self, primary: Sequence[str], exploratory: Sequence[str] = ()) -> None:
        self.primary, self.exploratory = list(primary), list(exploratory)
        self.metrics = [*primary, *exploratory]
        self.users: defaultdict[tuple[str, int], dict[str, int]] = defaultdict(dict)
        """By variant and period, each user's sum of increments. In a period, the same cohorts were being served."""
        self.slices: dict[Slice, int] = {}
        """Where each slice's measures begin."""
        self.too_varied: set[str] = set()
        """The kinds of slice that had more values than are kept."""
        self.measures = len(_STATES) + len(self.metrics)

    def increment(self, status: str, ambiguous: bool, outcomes: Sequence[bool | None], *places: str | None) -> int:
        """What one conversation adds to its user's counters. `outcomes` follow `metrics`, and `places` SLICES."""
        total = _pack(status == "judged", ambiguous, status == "pending", status == "unjudged", *outcomes)
        for kind, value in zip(SLICES, places, strict=True):
            if not value or kind in self.too_varied:
                continue
            if (kind, value) not in self.slices:
                self.slices[kind, value] = self.measures
                self.measures += len(self.primary)
                if sum(each == kind for each, _ in self.slices) > MAX_SLICE_VALUES:
                    self.too_varied.add(kind)
            total += _pack(*outcomes[: len(self.primary)]) << 64 * self.slices[kind, value]
        return total

    @property
    def variants(self) -> list[str]:
        return sorted({variant for variant, _ in self.users})

    def group(self, variant: str, periods: Collection[int] | None = None) -> "Group":
        merged: dict[str, int] = {}
        for (name, period), users in self.users.items():
            if name == variant and (periods is None or period in periods):
                merged = (
                    merged | {user: merged.get(user, 0) + each for user, each in users.items()} if merged else users
                )
        return Group(self, merged.values())

    def users_in_two_cohorts(self) -> int:
        first: dict[str, str] = {}
        cohorts = self.users.items()
        return len({user for (name, _), users in cohorts for user in users if first.setdefault(user, name) != name})


@lru_cache(maxsize=4096)
def _pack(*measures: bool | None) -> int:
    return sum((1 | holds << 32) << 64 * at for at, holds in enumerate(measures) if holds is not None)


class Group:
    """The users of one cohort, perhaps only in some periods."""

    def __init__(self, tally: Tally, users: Collection[int]) -> None:
        self.users = len(users)
        self._tally, self._width = tally, 2 * tally.measures
        self._rates: dict[int, Rate] = {}
        self._counters = array("I")
        for counters in users:
            self._counters.frombytes(counters.to_bytes(4 * self._width, "little"))

    def rate(self, metric: str, where: Slice | None = None) -> Rate:
        return self._rate((self._tally.slices[where] if where else len(_STATES)) + self._tally.metrics.index(metric))

    def state(self, state: str) -> Rate:
        """The share of all conversations that are judged, ambiguous, pending or unjudged."""
        return self._rate(_STATES.index(state))

    @property
    def judged_by_user(self) -> Sequence[int]:
        return self._counters[1 :: self._width]

    def _rate(self, measure: int) -> Rate:
        if measure not in self._rates:
            applies, holds = (self._counters[at :: self._width] for at in (2 * measure, 2 * measure + 1))
            self._rates[measure] = Rate.of(applies, holds)
        return self._rates[measure]
