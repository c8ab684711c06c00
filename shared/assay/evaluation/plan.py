"""Several suites and their baselines as one grid."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from assay.evaluation.cases import Case
from assay.evaluation.suites import NamedTarget, Suite


@dataclass
class GridPlan:
    cases: list[Case] = field(default_factory=list)
    targets: list[NamedTarget] = field(default_factory=list)
    assigned: list[set[int]] = field(default_factory=list)
    """For each target, the cases that it runs."""
    references: set[int] = field(default_factory=set)
    """The targets that are there only to be compared with."""
    pairs: list[tuple[int, int]] = field(default_factory=list)
    """Each a target and its baseline."""

    def add_target(self, target: NamedTarget, numbers: Sequence[int]) -> int:
        names = {each.name for each in self.targets}
        prompt, count = target.prompt, 1
        while target.name in names:
            count += 1
            target = replace(target, prompt=f"{prompt} #{count}")
        self.targets.append(target)
        self.assigned.append({number for number in numbers if target.takes(self.cases[number])})
        return len(self.targets) - 1


def plan_grid(suites: Sequence[Suite], baselines: Sequence[Suite | None] | None) -> GridPlan:
    """A baseline runs its suite's cases. With none, a target is compared with the first that has any of its cases."""
    plan = GridPlan()
    for at, (suite, numbers) in enumerate(zip(suites, _number_cases(plan, suites), strict=True)):
        other = baselines[at] if baselines else None
        matches = [_counterpart(target, suite, other) for target in suite.targets] if other else []
        placed = {}
        for match in dict.fromkeys(matches):
            assert other is not None
            placed[match] = plan.add_target(other.targets[match], numbers)
            plan.references.add(placed[match])
        for position, target in enumerate(suite.targets):
            new = plan.add_target(target, numbers)
            if matches:
                plan.pairs.append((new, placed[matches[position]]))
            elif baselines is None:
                earlier = [old for old in range(new) if plan.assigned[old] & plan.assigned[new]]
                plan.pairs += [(new, old) for old in earlier[:1]]
    return plan


def _number_cases(plan: GridPlan, suites: Sequence[Suite]) -> list[list[int]]:
    """Suites share a case that is alike in both, so that their prompts can be compared on it."""
    if len(suites) == 1:
        plan.cases = list(suites[0].cases)
        return [list(range(len(plan.cases)))]
    known: dict[tuple[str, int], int] = {}
    numbered = []
    for suite in suites:
        seen: Counter[str] = Counter()
        numbers = []
        for case in suite.cases:
            name = case.sameness()
            seen[name] += 1
            numbers.append(known.setdefault((name, seen[name]), len(plan.cases)))
            if numbers[-1] == len(plan.cases):
                plan.cases.append(case)
        numbered.append(numbers)
    return numbered


def _counterpart(target: NamedTarget, suite: Suite, other: Suite) -> int:
    """The other suite's target on the same model and, of several prompts, in the same place."""
    place = [each for each in suite.targets if each.model == target.model].index(target)
    same_model = [at for at, each in enumerate(other.targets) if each.model == target.model]
    candidates = same_model or range(len(other.targets))
    return candidates[place] if place < len(candidates) else candidates[0]
