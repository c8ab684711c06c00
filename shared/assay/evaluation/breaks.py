"""Tells a case that an edit broke from one whose replies merely vary, by sampling it again on both sides.

The test is a sequential likelihood ratio on the fresh samples alone. Its expectation is at most 1 whenever the target
fails the case no more often than the baseline does, so it ever reaches k with a chance of at most 1/k (Ville).
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from math import ceil, log

from assay.evaluation.comparison import failure_rates
from assay.evaluation.grid import Grid
from assay.evaluation.paired import ALPHA
from assay.evaluation.results import SampleResult
from assay.llm.gateway import Session

Draw = Callable[[Sequence[int], int], Mapping[int, tuple[bool, bool]]]
"""From cases and a round's number, from 1: whether one more sample of each failed on the baseline, and on the target.

A case that met an error is left out, and stays unconfirmed.
"""

# A broken case is taken to go the way of a break four times in five on each side, against one in two by chance.
_FOR, _AGAINST = 0.8 / 0.5, 0.2 / 0.5
_GIVE_UP_BELOW = 0.25
_SPARE_ROUNDS = 10


def confirm_breaks(suspects: Sequence[int], draw: Draw, *, tests: int, allowed: int) -> list[int]:
    """The cases that are truly broken. `tests` suspects share the error rate (Bonferroni).

    It stops as soon as it is settled whether there are more than `allowed`.
    """
    needed = max(tests, 1) / ALPHA
    ratios, confirmed = dict.fromkeys(suspects, 1.0), list[int]()
    for number in range(1, ceil(log(needed, _FOR**2)) + _SPARE_ROUNDS + 1):
        if not len(confirmed) <= allowed < len(confirmed) + len(ratios):
            break
        drawn = {
            case: ratios[case] * (_AGAINST if before else _FOR) * (_FOR if after else _AGAINST)
            for case, (before, after) in draw(list(ratios), number).items()
        }
        confirmed += [case for case, ratio in drawn.items() if ratio >= needed]
        ratios = {case: ratio for case, ratio in drawn.items() if _GIVE_UP_BELOW <= ratio < needed}
    return sorted(confirmed)


def resampling(session: Session, grid: Grid, sides: tuple[int, int], errors: list[SampleResult]) -> Draw:
    """Fresh samples on a grid's baseline and target. Those that meet an error are added to `errors`."""

    def draw(cases: Sequence[int], number: int) -> dict[int, tuple[bool, bool]]:
        assigned = [set(cases if at in sides else ()) for at in range(len(grid.targets))]
        again = replace(grid, assigned=assigned, samples=range(start := len(grid.samples) + number - 1, start + 1))
        # The judge is asked afresh too, or one slip of its own would be repeated for a reply that never varies.
        results = list(again.run(session, session.gateway.settings.concurrency, f"again-{number}"))
        errors.extend(result for result in results if result.status == "error")
        before, after = (failure_rates(each for each in results if each.target == side) for side in sides)
        return {at: (bool(before[at]), bool(after[at])) for at in before.keys() & after.keys()}

    return draw
