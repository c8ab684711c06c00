"""Finds all that a run could not do, before it buys anything."""

from collections.abc import Iterator
from contextlib import suppress

from assay.errors import InputError
from assay.evaluation.agent import AgentTarget
from assay.evaluation.cases import Case
from assay.evaluation.checks import fault
from assay.evaluation.checks.structure import NO_STATE
from assay.evaluation.grid import Grid
from assay.evaluation.simulation.conversation import ConversationTarget
from assay.evaluation.targets import Recorded, Target, Unsupported
from assay.files.text import plural

_MOST_SHOWN = 20
_DEPEND_ON_THE_CASE = ("quote", "expected", "turn")


def refuse_before_buying(grid: Grid) -> None:
    """A run that costs nothing goes ahead, and gives an error for each case that cannot run."""
    if _buys(grid):
        refuse_what_cannot_run(grid)


def refuse_what_cannot_run(grid: Grid) -> None:
    """One error names each cause once, with the first case that it stops."""
    stopped: dict[str, set[int]] = {}
    for cause, number in _faults(grid):
        stopped.setdefault(cause, set()).add(number)
    if not stopped:
        return
    lines = [
        f"case {min(numbers) + 1}{f' and {len(numbers) - 1:,} more' if len(numbers) > 1 else ''}: {cause}"
        for cause, numbers in list(stopped.items())[:_MOST_SHOWN]
    ]
    if len(stopped) > _MOST_SHOWN:
        lines.append(f"and {plural(len(stopped) - _MOST_SHOWN, 'other cause')}")
    raise InputError("\n".join(["This cannot be run as it is written, so nothing was bought.", *lines]))


def _buys(grid: Grid) -> bool:
    if grid.asks_judge:
        return True
    for target, assigned in zip(grid.targets, grid.assigned, strict=True):
        for number in assigned:
            with suppress(Unsupported):
                if _calls_out(grid.target_for(target, grid.cases[number]), grid.cases[number]):
                    return True
    return False


def _calls_out(target: Target, case: Case) -> bool:
    """Whether it calls a model or an agent for the case. Raises `Unsupported` if running it would."""
    if isinstance(target, ConversationTarget):
        return _calls_out(target.agent, target.opened(case)) or bool(case.user and case.user.goal)
    if isinstance(target, AgentTarget):
        target.request(case, 0)
        return True
    if isinstance(target, Recorded):
        target.output(case)
    return bool(list(target.calls(case, 0)))


def _faults(grid: Grid) -> Iterator[tuple[str, int]]:
    sound: set[int] = set()  # Thousands of cases may share one check.
    for number, case in enumerate(grid.cases):
        for check in (each for own in case.checks if id(own) not in sound for each in own.with_members()):
            if why := fault(check, case):
                yield why, number
            elif not check.members and check.base_type not in _DEPEND_ON_THE_CASE:
                sound.add(id(check))
        members = (each for own in case.checks for each in own.with_members())
        if not (case.user and grid.own_tools) and any(each.base_type == "final-state" for each in members):
            yield f"final-state: {NO_STATE}", number
        for target, assigned in zip(grid.targets, grid.assigned, strict=True):
            try:
                if number in assigned:
                    _calls_out(grid.target_for(target, case), case)
            except Unsupported as error:
                yield str(error), number
