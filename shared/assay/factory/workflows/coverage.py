"""A workflow's branches: which there are, which cases took them, and cases that aim at them."""

import re
from dataclasses import dataclass

from assay.core.fields import describe
from assay.evaluation.results import Output
from assay.factory.authoring.synthesize import Aim
from assay.factory.results import Workflow
from assay.factory.specs.models import Step, WorkflowSpec
from assay.factory.workflows.wiring import Wiring

_SIZES = ("zero items", "one item", "many items")


@dataclass(frozen=True)
class Branch:
    name: str
    step: Step
    wish: str
    """What a case must bring about to take it."""
    length: int | None = None


def condition_branch(step: Step, holds: bool) -> str:
    return f"{step.id}: condition {'true' if holds else 'false'}"


def loop_branch(step: Step, length: int) -> str:
    return f"{step.id}: {_SIZES[min(length, 2)]}"


def branch_points(spec: WorkflowSpec, workflow: Workflow) -> list[list[Branch]]:
    """The sides of each condition, and the sizes of each loop that its list's schema allows."""
    recipes = {name: pin.recipe for name, pin in workflow.pins.items()}
    lists = Wiring(spec, workflow.steps, workflow.returns, recipes).lists
    points = []
    for step in workflow.steps:
        if step.when:
            points.append([Branch(condition_branch(step, h), step, f"`{step.when}` is {h}") for h in (True, False)])
        if step.for_each:
            source = lists[step.id]
            must_be_filled = step.when == step.for_each
            fewest = 1 if must_be_filled else 0 if source.optional else source.min_items
            most = min(source.max_items or step.max_items or 0, step.max_items or 0)
            lengths = [length for length in (max(fewest, 2), 0, 1) if fewest <= length <= most]
            points.append([Branch(loop_branch(step, n), step, f"`{step.for_each}` has {n} items", n) for n in lengths])
    return [point for point in points if point]


def measure(spec: WorkflowSpec, workflow: Workflow, outputs: list[Output]) -> dict[str, bool]:
    taken = {branch for output in outputs if output.trace for branch in output.trace.branches}
    return {branch.name: branch.name in taken for point in branch_points(spec, workflow) for branch in point}


def spread_aims(spec: WorkflowSpec, workflow: Workflow, kinds: list[str]) -> list[Aim]:
    """Deal the sides of every branch point out among cases of these kinds."""
    points = branch_points(spec, workflow)
    return [_aim(kind, [point[number % len(point)] for point in points]) for number, kind in enumerate(kinds)]


def aims_at(spec: WorkflowSpec, workflow: Workflow, missed: list[str]) -> list[Aim]:
    """A case for each missed branch, with the conditions on the way to it."""
    branches = {branch.name: branch for point in branch_points(spec, workflow) for branch in point}
    steps = {step.id: step for step in workflow.steps}
    aims = []
    for name in missed:
        path, step = [branches[name]], branches[name].step
        if step.when and branches[name].length is not None:
            path.append(branches[condition_branch(step, True)])
        while step.otherwise:
            step = steps[step.otherwise]
            path.append(branches[condition_branch(step, False)])
        aims.append(_aim("branch", path))
    return aims


def context_for_cases(workflow: Workflow) -> str:
    """What the author needs to know to steer a condition or a loop that reads a step's output."""
    read = " ".join(f"{step.when} {step.for_each}" for step in workflow.steps)
    lines = []
    for step in workflow.steps:
        if re.search(rf"steps\.{step.id}\b", read):
            pin = workflow.pins[step.recipe]
            lines.append(f"steps.{step.id} is made from the input: {pin.description}\n{describe(pin.recipe.outputs)}")
    bounds = [f"`{step.for_each}` has at most {step.max_items} items." for step in workflow.steps if step.for_each]
    return "\n".join(lines + bounds)


def _aim(kind: str, branches: list[Branch]) -> Aim:
    lengths = {
        (branch.step.for_each or "").removeprefix("input."): branch.length
        for branch in branches
        if branch.length is not None
    }
    return Aim(kind, [branch.wish for branch in branches], lengths)
