"""A spec's prompt or steps as a target of the evaluation core. `assay test` and the gate so send the same requests."""

from assay.errors import InputError
from assay.evaluation.targets import NamedTarget, PromptTarget
from assay.factory.generate import supplied_recipe
from assay.factory.results import Body, Recipe
from assay.factory.specs import RecipeSpec, Spec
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


def body_of(runtime: Runtime, spec: Spec) -> Body:
    """The spec's own prompt or steps or, if the author writes those, what is promoted."""
    versions = Versions(runtime)
    if isinstance(spec, RecipeSpec):
        if recipe := supplied_recipe(spec):
            return recipe
    elif spec.steps:
        pins = versions.pins(spec)
        if absent := [name for name in spec.needed_recipes if name not in pins]:
            raise InputError(f"{spec.id} needs recipes that are not promoted: {', '.join(absent)}")
        try:
            return checked_workflow(spec, spec.steps, spec.returns, pins)
        except ValueError as error:
            raise InputError(f"{spec.id}: its steps do not fit the promoted recipes: {error}") from None
    if entry := versions.registry.find_live(spec.id):
        return versions.read(entry).body
    raise InputError(
        f"{spec.id} has no template or steps to test. Give it some, or have `assay factory run` write them"
    )
