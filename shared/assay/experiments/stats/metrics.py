"""What an analysis compares, and the sums by user that it asks for. Counting them is the job of `sources`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

SLICES = ("surface", "model")
MAX_SLICE_VALUES = 20


@dataclass(frozen=True)
class Metric:
    name: str
    higher_is_better: bool = False
    guardrail: bool = False
    """It must not be harmed, and a gain in it is no reason to ship."""
    judged: bool = True
    """The judge gives it, so it is a rate, and an ambiguous verdict or a discarded finding may hide an event."""


class Scale(NamedTuple):
    """The values that a metric takes, once they are capped."""

    low: float = 0
    high: float = 1
    is_rate: bool = True
    cap: float | None = None
    """A larger magnitude counts as this. None if no value passes it."""
    weight: float = 1
    """How many conversations one verdict may stand for, when only a share of those that a screen clears is judged."""


RATE = Scale()

Reading = Literal["capped", "uncapped", "missing_as_low", "missing_as_high", "absent", "share"]


class Measure(NamedTuple):
    """One number for each conversation: a reading of a metric or, with `share`, whether it is in a state."""

    name: str
    reading: Reading = "capped"


class Sums(NamedTuple):
    """The users who each have `n` conversations with a value.

    `y` is a user's total of those values, and `x` how far their total before the experiment was above the average.
    Each field is added up over these users.
    """

    n: int
    users: int
    y: float
    yy: float
    x: float = 0
    xx: float = 0
    xy: float = 0


class Scope(NamedTuple):
    """Which conversations are counted, and how they are grouped."""

    periods: frozenset[int] | None = None
    """In one period the same cohorts were being served. None is all of them."""
    first_only: bool = False
    slice: str | None = None


SumsKey = tuple[str, Measure, str | None]
"""A cohort, a measure, and the slice's value if there is one."""


class Outcomes(Protocol):
    """The conversations of some cohorts, wherever they are kept."""

    scales: Mapping[str, Scale]
    slice_values: Mapping[str, Sequence[str]]
    screened: bool

    def sums(self, measures: Sequence[Measure], scope: Scope) -> Mapping[SumsKey, Sequence[Sums]]: ...

    @property
    def users_in_two_cohorts(self) -> int: ...
