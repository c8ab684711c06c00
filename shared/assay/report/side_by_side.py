"""Whole conversations on one case, side by side from the message where they part."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from assay.core.messages import Message
from assay.evaluation.results import SampleResult


@dataclass(frozen=True)
class Side:
    heading: str
    samples: Sequence[SampleResult]
    shown: SampleResult
    rest: list[Message]
    """Its messages after those that all sides share."""


@dataclass(frozen=True)
class SideBySide:
    shared: list[Message]
    sides: list[Side]


def side_by_side(columns: Iterable[tuple[str, Sequence[SampleResult]]]) -> SideBySide | None:
    """From each column's heading and samples. None unless they are whole conversations.

    One sample is shown, the same in each column: preferably one in which they end differently, else one that fails.
    """
    filled = [(heading, samples) for heading, samples in columns if samples]
    if not any(each.turns for _, samples in filled for each in samples):
        return None

    def interest(row: tuple[SampleResult, ...]) -> tuple[bool, int, bool]:
        statuses = {each.status for each in row}
        return "error" not in statuses, len(statuses), "failed" in statuses

    shown = max(zip(*(samples for _, samples in filled), strict=False), key=interest)
    steps = zip(*(each.messages for each in shown), strict=False)
    shared = [step[0] for step in takewhile(lambda step: step.count(step[0]) == len(step), steps)]
    sides = [Side(*column, each, each.messages[len(shared) :]) for column, each in zip(filled, shown, strict=True)]
    return SideBySide(shared, sides)
