"""A workflow as a Mermaid flowchart."""

import re

from assay.factory.results import Workflow


def mermaid(workflow: Workflow) -> str:
    """Steps in the order they run. Node names are made here, and labels are escaped, so a spec cannot add syntax."""
    lines = ["flowchart TD", '    start(["input"])']
    ends = ["start -->"]
    false_side: dict[str, str] = {}
    alternatives = {step.otherwise for step in workflow.steps}
    for number, step in enumerate(workflow.steps):
        label = f"{_escaped(step.id)}<br>{_escaped(step.recipe)} v{workflow.pins[step.recipe].version}"
        if step.for_each:
            label += f"<br>for each of {_escaped(step.for_each)}, at most {step.max_items}"
        lines.append(f'    step{number}[["{label}"]]' if step.for_each else f'    step{number}["{label}"]')
        # The other side of a branch is still open when a step takes this side.
        entries, ends = ([false_side[step.otherwise]], ends) if step.otherwise else (ends, [])
        if step.when:
            lines.append(f'    when{number}{{"{_escaped(step.when)}"}}')
            lines += [f"    {entry} when{number}" for entry in entries]
            entries, false_side[step.id] = [f"when{number} -->|true|"], f"when{number} -->|false|"
            ends = ends if step.id in alternatives else [*ends, false_side[step.id]]
        lines += [f"    {entry} step{number}" for entry in entries]
        ends = [*ends, f"step{number} -->"]
    return "\n".join([*lines, '    result(["returns"])', *(f"    {end} result" for end in ends)])


def _escaped(text: str) -> str:
    return re.sub(r"[^\w ./=!'*()\[\],-]", lambda match: f"#{ord(match[0])};", text)
