"""A workflow as a picture: its steps in order, alternatives side by side, each marked with how often it ran."""

import re
from dataclasses import dataclass

from assay.factory.results import Trial, Workflow
from assay.factory.specs.models import Step
from assay.factory.workflows.coverage import condition_branch


@dataclass(frozen=True)
class FlowNode:
    step: Step
    ran: int
    """In how many cases."""
    missed: list[str]
    """What else no case made it do."""


def levels(workflow: Workflow, trial: Trial) -> list[list[FlowNode]]:
    found: list[list[FlowNode]] = []
    for step in workflow.steps:
        if not (found and _is_alternative(step, [node.step for node in found[-1]])):
            found.append([])
        ran = sum(any(each.step == step.id for each in result.trace.steps) for result in trial.results if result.trace)
        found[-1].append(FlowNode(step, ran, _missed(step, trial)))
    return found


def _is_alternative(step: Step, level: list[Step]) -> bool:
    """Conditional steps that follow each other are alternatives, unless one reads what another returned."""
    reads = " ".join(filter(None, [step.when, step.for_each, *step.inputs.values()]))
    dependent = any(re.search(rf"steps\.{other.id}\b", reads) for other in level)
    return not dependent and all(each.when or each.otherwise for each in (step, *level))


def _missed(step: Step, trial: Trial) -> list[str]:
    """That a condition was never true needs no words: the step never ran."""
    own = [branch for branch in trial.missed if branch.startswith(f"{step.id}: ")]
    return [
        "Never skipped" if branch == condition_branch(step, False) else f"Never with {branch.partition(': ')[2]}"
        for branch in own
        if branch != condition_branch(step, True)
    ]
