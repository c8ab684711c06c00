"""Generate, for a workflow: steps that pass the wiring check, pinned to promoted recipes."""

from pydantic import BaseModel

from assay.core.fields import describe
from assay.factory.access import ModelAccess, prompt
from assay.factory.authoring import repair
from assay.factory.authoring.guards import refuse_copies
from assay.factory.results import Pin, Trial, Workflow
from assay.factory.specs.models import MAX_STEPS, Step, WorkflowSpec
from assay.factory.workflows.wiring import faults_in
from assay.files.text import fence
from assay.llm.schema import to_json


class Wire(BaseModel):
    name: str
    value: str


class StepForm(BaseModel):
    id: str
    recipe: str
    inputs: list[Wire]
    when: str
    otherwise: str
    for_each: str
    max_items: int


class WorkflowForm(BaseModel):
    steps: list[StepForm]
    returns: list[Wire]


def checked_workflow(spec: WorkflowSpec, steps: list[Step], returns: dict[str, str], pins: dict[str, Pin]) -> Workflow:
    """Raises `ValueError` with the faults in the wiring."""
    if not 0 < len(steps) <= MAX_STEPS:
        raise ValueError(f"a workflow has from 1 to {MAX_STEPS} steps")
    if faults := faults_in(spec, steps, returns, {name: pin.recipe for name, pin in pins.items()}):
        raise ValueError("; ".join(faults[:8]))
    used = {step.recipe: pins[step.recipe] for step in steps}
    return Workflow(inputs=spec.inputs, outputs=spec.outputs, steps=steps, returns=returns, pins=used)


def write_workflow(
    access: ModelAccess, spec: WorkflowSpec, pins: dict[str, Pin], failed: Trial | None = None
) -> Workflow:
    """A first version or, given the round that failed, its rewrite."""
    parts = [spec.brief()]
    for name, pin in pins.items():
        fields = f"Inputs:\n{describe(pin.recipe.inputs)}\nOutputs:\n{describe(pin.recipe.outputs)}"
        if not pin.recipe.outputs:
            fields += ", so the step's result is a string"
        parts.append(f"Recipe {name}: {pin.description}\n{fields}")
    if failed and isinstance(failed.body, Workflow):
        earlier = fence("earlier workflow", to_json(wiring_of(failed.body)))
        parts += [prompt("repair"), earlier, repair.feedback(failed, access.settings.context_for("author") // 20)]

    def build(form: WorkflowForm) -> Workflow:
        workflow = checked_workflow(spec, [_step(step) for step in form.steps], _wires(form.returns), pins)
        if failed:
            known = [spec.brief(), failed.body.model_dump()]
            refuse_copies(wiring_of(workflow), dict(enumerate(failed.cases)), known, answers=bool(failed.author))
        return workflow

    request = access.request("author", system=prompt("generate_workflow"), user="\n\n".join(parts))
    return build(access.session.reply_as(request, WorkflowForm, build).value)


def wiring_of(workflow: Workflow) -> dict[str, object]:
    """Its steps and result, as a spec would give them."""
    return {"steps": [step.model_dump(exclude_defaults=True) for step in workflow.steps], "returns": workflow.returns}


def _step(form: StepForm) -> Step:
    said = {name: value for name, value in form.model_dump(exclude={"inputs"}).items() if value}
    if not form.for_each:
        said.pop("max_items", None)
    return Step.model_validate({**said, "with": _wires(form.inputs)})


def _wires(wires: list[Wire]) -> dict[str, str]:
    return {wire.name: wire.value for wire in wires if wire.value}
