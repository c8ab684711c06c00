"""What one file asks `assay test` to run, and several such suites with their baselines as one grid."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from assay.core.prompts import Schema
from assay.evaluation.cases import Case, Check
from assay.evaluation.grid import Grid
from assay.evaluation.targets import NamedTarget


@dataclass(frozen=True, kw_only=True)
class Suite:
    name: str
    cases: list[Case]
    """Each with all of its checks."""
    targets: list[NamedTarget]
    input_schema: Schema
    shared_checks: list[Check]
    """Those that every case has, and that any other output must pass too."""
    samples: int = 1
    notes: list[str] = field(default_factory=list)


def plan_grid(suites: Sequence[Suite], baselines: Sequence[Suite | None] | None) -> Grid:
    """A baseline runs its suite's cases. With none, a target is compared with the first that has any of its cases."""
    grid = Grid()
    for at, (suite, numbers) in enumerate(zip(suites, _number_cases(grid, suites), strict=True)):
        other = baselines[at] if baselines else None
        matches = [_counterpart(target, suite, other) for target in suite.targets] if other else []
        placed = {}
        for match in dict.fromkeys(matches):
            assert other is not None
            placed[match] = grid.add_target(other.targets[match], numbers)
            grid.references.add(placed[match])
        for position, target in enumerate(suite.targets):
            new = grid.add_target(target, numbers)
            if matches:
                grid.pairs.append((new, placed[matches[position]]))
            elif baselines is None:
                earlier = [old for old in range(new) if grid.assigned[old] & grid.assigned[new]]
                grid.pairs += [(new, old) for old in earlier[:1]]
    return grid


def _number_cases(grid: Grid, suites: Sequence[Suite]) -> list[list[int]]:
    """Suites share a case that is alike in both, so that their prompts can be compared on it."""
    if len(suites) == 1:
        grid.cases = list(suites[0].cases)
        return [list(range(len(grid.cases)))]
    known: dict[tuple[str, int], int] = {}
    numbered = []
    for suite in suites:
        seen: Counter[str] = Counter()
        numbers = []
        for case in suite.cases:
            name = case.fingerprint()
            seen[name] += 1
            numbers.append(known.setdefault((name, seen[name]), len(grid.cases)))
            if numbers[-1] == len(grid.cases):
                grid.cases.append(case)
        numbered.append(numbers)
    return numbered


def _counterpart(target: NamedTarget, suite: Suite, other: Suite) -> int:
    """The other suite's target on the same model and, of several prompts, in the same place."""
    place = [each for each in suite.targets if each.model == target.model].index(target)
    same_model = [at for at, each in enumerate(other.targets) if each.model == target.model]
    candidates = same_model or range(len(other.targets))
    return candidates[place] if place < len(candidates) else candidates[0]
