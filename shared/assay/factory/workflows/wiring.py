"""Checks a workflow's steps against its recipes' fields, before any run.

To know whether a value can be missing, it tries every outcome of the conditions: a set of outcomes is a bit mask.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Protocol

from assay.core.fields import SpecField
from assay.factory.specs.models import Step, WorkflowSpec
from assay.factory.workflows.expressions import Node, Reader, implied_present, parse
from assay.factory.workflows.shapes import ANY, Shape, misfit, object_of
from assay.files.text import did_you_mean

MAX_CONDITIONS = 10
_OUTCOMES = 1 << MAX_CONDITIONS
_ALL = (1 << _OUTCOMES) - 1


class Signature(Protocol):
    """A recipe, or the spec of one."""

    @property
    def inputs(self) -> list[SpecField]: ...

    @property
    def outputs(self) -> list[SpecField]: ...


def faults_in(
    spec: WorkflowSpec, steps: list[Step], returns: Mapping[str, str], recipes: Mapping[str, Signature]
) -> list[str]:
    return Wiring(spec, steps, returns, recipes).faults


def _reads_a_field(node: Node) -> bool:
    # A slice's children are numbers.
    return node["type"] == "field" or any(
        isinstance(child, dict) and _reads_a_field(child) for child in node["children"]
    )


class Wiring:
    def __init__(
        self, spec: WorkflowSpec, steps: list[Step], returns: Mapping[str, str], recipes: Mapping[str, Signature]
    ) -> None:
        self.faults: list[str] = []
        self.lists: dict[str, Shape] = {}
        """What each loop runs over."""
        self.reads: dict[str, set[str]] = {}
        """The steps that each step reads, and under "" those that the result reads."""
        self._made: dict[str, Shape] = {}
        self._scope = {"input": object_of(spec.inputs), "steps": Shape("steps", fields=self._made)}
        self._conditions: list[Node] = []
        self._not_taken: dict[str, int] = {}
        for number, step in enumerate(steps):
            reader = Reader(_ALL, later_steps=frozenset(each.id for each in steps[number:]) - self._made.keys())
            self._step(step, recipes.get(step.recipe), reader, spec.recipes)
            self.reads[step.id] = reader.steps_read
        reader = Reader(_ALL)
        self._fill("returns", returns, spec.outputs, reader, self._scope)
        self.reads[""] = reader.steps_read
        if not self.faults:
            unused = [step.id for step in steps if step.id not in set.union(*self.reads.values())]
            self.faults = [f"step {name}: its result reaches neither a later step nor `returns`" for name in unused]

    def _step(self, step: Step, recipe: Signature | None, reader: Reader, allowed: list[str]) -> None:
        where, scope = f"step {step.id}", self._scope
        if step.id in self._made:
            self.faults.append(f"{where}: another step has this id")
        if step.otherwise:
            if step.otherwise not in self._not_taken:
                self.faults.append(f"{where}: otherwise: {step.otherwise} is not an earlier step with `when`")
            reader.outcomes = self._not_taken.get(step.otherwise, _ALL)
        if step.when:
            self._not_taken[step.id] = reader.outcomes
            with self._noting(f"{where}: when"):
                self._branch(step, reader)
        if not reader.outcomes:
            self.faults.append(f"{where}: unreachable, since its conditions contradict each other")
        made = ANY
        if recipe:
            made = object_of(recipe.outputs) if recipe.outputs else Shape("string")
        if step.for_each:
            scope = {**scope, "item": ANY}
            with self._noting(f"{where}: for_each"):
                source = self.lists[step.id] = self._loop(step, reader)
                scope["item"] = source.element or ANY
            source = self.lists.get(step.id, ANY)
            longest = min(filter(None, [source.max_items, step.max_items]), default=None)
            made = Shape("array", element=made, min_items=0 if source.optional else source.min_items, max_items=longest)
        elif step.max_items:
            self.faults.append(f"{where}: max_items needs for_each")
        if recipe:
            self._fill(f"{where}: with", step.inputs, recipe.inputs, reader, scope)
        else:
            self.faults.append(f"{where}: unknown recipe {step.recipe}; `recipes` lists {', '.join(allowed)}")
        skipped = _ALL & ~reader.outcomes
        self._made[step.id] = replace(made, skipped=skipped, origin=step.id if skipped else "")

    def _branch(self, step: Step, reader: Reader) -> None:
        condition = parse(step.when or "")
        shape = reader.shape(condition, Shape("object", fields=self._scope))
        if not _reads_a_field(condition):
            raise ValueError("it never changes, so one side is unreachable")
        always = shape.type in ("object", "number", "integer") or (shape.type == "string" and shape.enum)
        if always and not shape.optional and not shape.skipped & reader.outcomes:
            raise ValueError(f"{shape} always counts as true, so one side is unreachable; compare it with something")
        holds = self._outcomes_of(condition)
        self._not_taken[step.id] = reader.outcomes & ~holds
        reader.outcomes &= holds
        reader.present |= implied_present(condition)

    def _outcomes_of(self, condition: Node) -> int:
        """Tests that are spelt alike come out alike, and `!` and `!=` give their opposites."""
        children = condition["children"]
        if condition["type"] == "not_expression":
            return _ALL & ~self._outcomes_of(children[0])
        if condition["type"] == "and_expression":
            return self._outcomes_of(children[0]) & self._outcomes_of(children[1])
        if condition["type"] == "or_expression":
            return self._outcomes_of(children[0]) | self._outcomes_of(children[1])
        if condition["type"] == "comparator" and condition["value"] == "ne":
            return _ALL & ~self._outcomes_of({**condition, "value": "eq"})
        if condition not in self._conditions:
            if len(self._conditions) == MAX_CONDITIONS:
                raise ValueError(f"a workflow has at most {MAX_CONDITIONS} different tests in its conditions")
            self._conditions.append(condition)
        bit = self._conditions.index(condition)
        return sum(1 << outcome for outcome in range(_OUTCOMES) if outcome >> bit & 1)

    def _loop(self, step: Step, reader: Reader) -> Shape:
        source = reader.shape(parse(step.for_each or ""), Shape("object", fields=self._scope))
        if why := misfit(replace(source, optional=False), Shape("array"), reader.outcomes):
            raise ValueError(why)
        if step.max_items is None:
            raise ValueError("an unbounded loop; give the step max_items")
        return source

    def _fill(
        self, where: str, given: Mapping[str, str], fields: list[SpecField], reader: Reader, scope: dict[str, Shape]
    ) -> None:
        targets = object_of(fields).fields
        for name in given.keys() - targets.keys():
            self.faults.append(f"{where}: unknown field {name}{did_you_mean(name, targets)}")
        for name, target in targets.items():
            with self._noting(f"{where}.{name}"):
                if name in given:
                    value = reader.shape(parse(given[name]), Shape("object", fields=scope))
                    if why := misfit(value, target, reader.outcomes):
                        raise ValueError(why)
                elif not target.optional:
                    raise ValueError("required, and nothing fills it")

    @contextmanager
    def _noting(self, where: str) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            self.faults.append(f"{where}: {error}")
