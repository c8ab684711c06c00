"""Execute, for a workflow: one case from end to end, with a schema check at every hand-off."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError
from jmespath.functions import Functions, signature

from assay.core.fields import output_schema
from assay.core.prompts import Schema, as_text
from assay.evaluation.cases import Case
from assay.evaluation.results import RETURNS, Output, StepRun, WorkflowTrace
from assay.evaluation.targets import PromptTarget
from assay.factory.results import Recipe, Workflow
from assay.factory.specs.models import Step
from assay.factory.workflows.coverage import condition_branch, loop_branch
from assay.factory.workflows.expressions import truthy
from assay.llm.calls import PlannedCall
from assay.llm.gateway import Session
from assay.llm.prices import tokens
from assay.llm.schema import to_json, violations

_LIKELY_LOOP = 2
_LIKELY_OUTPUT_TOKENS = 800

RunRecipe = Callable[[Recipe, dict[str, Any]], Output]


@dataclass(frozen=True)
class WorkflowTarget:
    workflow: Workflow
    runner: PromptTarget

    def run(self, session: Session, case: Case, sample: int) -> Output:
        def run_recipe(recipe: Recipe, given: dict[str, Any]) -> Output:
            step = Case(input=given, source=case.source).stored_in(case.folder)
            return self.runner.asking(recipe.prompt).run(session, step, sample)

        return _Execution(run_recipe, self.workflow, case).run()

    def calls(self, case: Case, sample: int) -> Iterator[PlannedCall]:
        """As if every condition held."""
        for step in self.workflow.steps:
            call = PlannedCall(
                role="runner",
                input_tokens=tokens(self.workflow.pins[step.recipe].recipe.text + to_json(case.input)),
                output_tokens=_LIKELY_OUTPUT_TOKENS,
                provider=self.runner.provider,
                model=self.runner.prompt.model,
            )
            yield from [call] * (_LIKELY_LOOP if step.for_each else 1)


class _Broken(Exception):
    pass


class _Functions(Functions):
    @signature({"types": []})
    def _func_to_string(self, value: Any) -> str:
        """The library's own escapes every accent, and turns a missing value into the word null."""
        return as_text(value)


class _Execution:
    """Each step's reply is stored, so a run that is interrupted continues from where it was."""

    def __init__(self, run_recipe: RunRecipe, workflow: Workflow, case: Case) -> None:
        self._run_recipe, self._workflow, self._trace = run_recipe, workflow, WorkflowTrace()
        self._made = Output(trace=self._trace)
        self._scope: dict[str, Any] = {"input": case.input, "steps": {}}
        self._not_taken: set[str] = set()

    def run(self) -> Output:
        workflow, made, at = self._workflow, self._made, RETURNS
        try:
            for step in workflow.steps:
                # An input list that is too long is refused before any step is paid for.
                if re.fullmatch(r"input\.\w+", step.for_each or "") and not (step.when or step.otherwise):
                    at = step.id
                    self._items(step)
            for step in workflow.steps:
                at = step.id
                if self._is_taken(step):
                    self._scope["steps"][step.id] = self._run_step(step)
            at = RETURNS
            values = {name: _evaluate(expression, self._scope) for name, expression in workflow.returns.items()}
        except _Broken as broken:
            made.failure, self._trace.failed_at = f"at the hand-off to {at}, {broken}", at
            return made
        made.output = _fitted(values, schema := output_schema(workflow.outputs))
        made.text, made.violations = made.answer, violations(made.output, schema)
        self._trace.failed_at = RETURNS if made.violations else None
        return made

    def _is_taken(self, step: Step) -> bool:
        if step.otherwise and step.otherwise not in self._not_taken:
            return False
        if step.when:
            holds = truthy(_evaluate(step.when, self._scope))
            self._trace.branches.append(condition_branch(step, holds))
            if not holds:
                self._not_taken.add(step.id)
            return holds
        return True

    def _run_step(self, step: Step) -> Any:
        if not step.for_each:
            return self._call(step, self._scope, None)
        items = self._items(step)
        self._trace.branches.append(loop_branch(step, len(items)))
        return [self._call(step, {**self._scope, "item": item}, number) for number, item in enumerate(items)]

    def _items(self, step: Step) -> list[Any]:
        items = _evaluate(step.for_each or "", self._scope)
        if not isinstance(items, list | None):
            raise _Broken(f"{step.for_each} is not a list")
        if items and len(items) > (step.max_items or 0):
            raise _Broken(f"{step.for_each} has {len(items)} items, over the loop's bound of {step.max_items}")
        return items or []

    def _call(self, step: Step, scope: dict[str, Any], item: int | None) -> Any:
        recipe, total = self._workflow.pins[step.recipe].recipe, self._made
        given = _without_nulls({name: _evaluate(expression, scope) for name, expression in step.inputs.items()})
        self._trace.steps.append(traced := StepRun(step=step.id, item=item, input=given))
        if faults := violations(given, recipe.input_schema):
            raise _Broken(f"the input breaks the schema of {step.recipe}: {faults[0]}")
        made = self._run_recipe(recipe, given)
        traced.output = made.output
        total.input_tokens += made.input_tokens
        total.output_tokens += made.output_tokens
        total.latency_ms = (total.latency_ms or 0) + (made.latency_ms or 0)
        total.cost_usd = None if total.cost_usd is None or made.cost_usd is None else total.cost_usd + made.cost_usd
        if not made.valid:
            raise _Broken(f"{step.recipe} gave no valid output: {made.failure or made.violations[0]}")
        if made.tool_calls:
            raise _Broken(f"{step.recipe} called the tool {made.tool_calls[0].name}, and a workflow runs no tools")
        return made.output


def _evaluate(expression: str, scope: Mapping[str, Any]) -> Any:
    try:
        return jmespath.search(expression, scope, jmespath.Options(custom_functions=_Functions()))
    except (JMESPathError, TypeError):
        raise _Broken(f"{expression} met a value of the wrong type") from None


def _without_nulls(value: Any) -> Any:
    """An optional output is null, where an optional input is absent."""
    if isinstance(value, dict):
        return {name: _without_nulls(each) for name, each in value.items() if each is not None}
    return [_without_nulls(each) for each in value] if isinstance(value, list) else value


def _fitted(value: Any, schema: Schema) -> Any:
    """Just the declared fields: a recipe's author may have added more to an object that the workflow returns."""
    if isinstance(value, dict) and "properties" in schema:
        return {name: _fitted(value.get(name), field) for name, field in schema["properties"].items()}
    return [_fitted(each, schema.get("items", {})) for each in value] if isinstance(value, list) else value
