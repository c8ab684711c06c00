"""A spec's prompt or steps as a target of the evaluation core. `assay test` and the gate so send the same requests."""

from assay.errors import InputError
from assay.evaluation.targets import NamedTarget, PromptTarget
from assay.factory.authoring.generate import supplied_recipe
from assay.factory.results import Body, Pin, Recipe
from assay.factory.specs.models import RecipeSpec, Spec
from assay.factory.versions import Versions
from assay.factory.workflows.execute import WorkflowTarget
from assay.factory.workflows.generate import checked_workflow
from assay.runtime import Runtime


def target_on(runner: PromptTarget, body: Body) -> PromptTarget | WorkflowTarget:
    return runner.asking(body.prompt) if isinstance(body, Recipe) else WorkflowTarget(body, runner)


def named_target(prompt: str, model: str, runner: PromptTarget, body: Body) -> NamedTarget:
    target = target_on(runner, body)
    request = target.request if isinstance(target, PromptTarget) else None
    return NamedTarget(prompt=prompt, model=model, target=target, words=body.words, request=request)


def supplied_body(spec: Spec, pins: dict[str, Pin]) -> Body | None:
    """None if the author is to write it. Raises `ValueError` for a workflow that its recipes cannot serve."""
    if isinstance(spec, RecipeSpec):
        return supplied_recipe(spec)
    if why := spec.why_blocked(pins):
        raise ValueError(why)
    try:
        return checked_workflow(spec, spec.steps, spec.returns, pins) if spec.steps else None
    except ValueError as error:
        raise ValueError(f"its steps do not fit the promoted recipes: {error}") from None


def body_of(runtime: Runtime, spec: Spec) -> Body:
    """The spec's own prompt or steps or, if the author writes those, what is promoted."""
    versions = Versions(runtime)
    try:
        if spec.is_supplied and (body := supplied_body(spec, versions.pins(spec))):
            return body
    except ValueError as error:
        raise InputError(f"{spec.id}: {error}") from None
    if entry := versions.registry.find_live(spec.id):
        return versions.read(entry).body
    raise InputError(
        f"{spec.id} has no template or steps to test. Give it some, or have `assay factory run` write them"
    )
