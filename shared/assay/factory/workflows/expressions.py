"""Works out the shape of a JMESPath expression from its syntax tree, without running it."""

from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError

from assay.factory.workflows.shapes import ANY, NUMERIC, Shape, either, misfit
from assay.files.text import did_you_mean

Node = dict[str, Any]

_BOOLEAN, _STRING, _NUMBER = Shape("boolean"), Shape("string"), Shape("number")
_STRINGS, _NUMBERS = Shape("array", element=_STRING), Shape("array", element=_NUMBER)
_MAYBE = replace(ANY, optional=True)
_FUNCTIONS: dict[str, tuple[list[Shape], Shape]] = {
    "length": ([ANY], Shape("integer")),
    "contains": ([ANY, _MAYBE], _BOOLEAN),
    "starts_with": ([_STRING, _STRING], _BOOLEAN),
    "ends_with": ([_STRING, _STRING], _BOOLEAN),
    "join": ([_STRING, _STRINGS], _STRING),
    "to_string": ([_MAYBE], _STRING),
    "abs": ([_NUMBER], _NUMBER),
    "sum": ([_NUMBERS], _NUMBER),
    **dict.fromkeys(("avg", "min", "max"), ([_NUMBERS], replace(_NUMBER, optional=True))),
}


def parse(expression: str) -> Node:
    try:
        tree: Node = dict(jmespath.compile(expression).parsed)
    except JMESPathError as error:
        raise ValueError(f"not valid JMESPath: {str(error).splitlines()[0].rstrip(':')}") from None
    return tree


def truthy(value: object) -> bool:
    """In JMESPath, 0 is true."""
    return not (value is None or value is False or value in ("", [], {}))


def implied_present(condition: Node) -> set[str]:
    """The expressions that cannot be null when `condition` holds, as in `input.plan && input.plan != 'free'`."""
    if condition["type"] == "and_expression":
        return set.union(*map(implied_present, condition["children"]))
    if condition["type"] != "comparator":
        return {repr(condition)}
    left, right = condition["children"]
    is_null = right["type"] == "literal" and right["value"] is None
    return {repr(left)} if right["type"] == "literal" and is_null == (condition["value"] == "ne") else set()


@dataclass
class Reader:
    """Reads expressions at one place in a workflow. Its methods raise `ValueError` for what cannot work there."""

    outcomes: int
    """The outcomes of the workflow's conditions in which this place is reached."""
    present: set[str] = field(default_factory=set)
    later_steps: frozenset[str] = frozenset()
    steps_read: set[str] = field(default_factory=set)

    def shape(self, node: Node, current: Shape) -> Shape:
        method = getattr(self, f"_{node['type']}", None)
        if method is None:
            raise ValueError(f"{node['type'].replace('_', ' ')} is not supported in a workflow")
        shape: Shape = method(node, current)
        return replace(shape, optional=False, skipped=0) if repr(node) in self.present else shape

    def _field(self, node: Node, current: Shape) -> Shape:
        name = node["value"]
        if current.type == "steps":
            if name in self.later_steps:
                raise ValueError(f"step {name} has not run yet: a cycle, or steps in the wrong order")
            self.steps_read.add(name)
        elif current.type == "any" or (current.type == "object" and not current.fields):
            return ANY.inside(current)
        elif current.type != "object":
            raise ValueError(f"{current} has no field {name}{'; use [*].' + name if current.element else ''}")
        if name not in current.fields:
            known = ", ".join(current.fields) or "none"
            raise ValueError(f"unknown field {name}{did_you_mean(name, current.fields)}; here there are: {known}")
        return current.fields[name].inside(current)

    def _chain(self, node: Node, current: Shape) -> Shape:
        children = node["children"]
        if children[0]["type"] == "not_expression" and node["type"] != "pipe":
            raise ValueError("! takes only the first name of a path; write !(steps.name.field)")
        for count, child in enumerate(children, start=1):
            current = self.shape(child, current)
            if repr({**node, "children": children[:count]}) in self.present:
                current = replace(current, optional=False, skipped=0)
        return current

    _subexpression = _index_expression = _pipe = _chain

    def _current(self, node: Node, current: Shape) -> Shape:
        return current

    _identity = _current

    def _literal(self, node: Node, current: Shape) -> Shape:
        return _constant(node["value"])

    def _index(self, node: Node, current: Shape) -> Shape:
        needed = node["value"] + 1 if node["value"] >= 0 else -node["value"]
        element = _element(current).inside(current)
        return element if current.min_items >= needed else replace(element, optional=True)

    def _slice(self, node: Node, current: Shape) -> Shape:
        return _array(_element(current)).inside(current)

    def _flatten(self, node: Node, current: Shape) -> Shape:
        base = self.shape(node["children"][0], current)
        return _array(_element(base).element or _element(base)).inside(base)

    def _projection(self, node: Node, current: Shape) -> Shape:
        source, each, *condition = node["children"]
        base = self.shape(source, current)
        if condition:
            self.shape(condition[0], _element(base))
        element = self.shape(each, _element(base))
        at_least = 0 if condition or element.optional else base.min_items
        # A projection drops nulls.
        element = replace(element, optional=False)
        return Shape("array", element=element, min_items=at_least, max_items=base.max_items).inside(base)

    _filter_projection = _projection

    def _multi_select_list(self, node: Node, current: Shape) -> Shape:
        shapes = [self.shape(child, current) for child in node["children"]]
        try:
            element = reduce(either, shapes)
        except ValueError:
            element = ANY
        return Shape("array", element=element, min_items=len(shapes), max_items=len(shapes)).inside(current)

    def _multi_select_dict(self, node: Node, current: Shape) -> Shape:
        inner = replace(current, optional=False, skipped=0)
        fields = {pair["value"]: self.shape(pair["children"][0], inner) for pair in node["children"]}
        return Shape("object", fields=fields).inside(current)

    def _or_expression(self, node: Node, current: Shape) -> Shape:
        return reduce(_fallback, (self.shape(child, current) for child in node["children"]))

    def _and_expression(self, node: Node, current: Shape) -> Shape:
        left, right = node["children"]
        first = self.shape(left, current)
        second = replace(self, present=self.present | implied_present(left)).shape(right, current)
        return _BOOLEAN if first.type == second.type == "boolean" else ANY

    def _not_expression(self, node: Node, current: Shape) -> Shape:
        self.shape(node["children"][0], current)
        return _BOOLEAN

    def _comparator(self, node: Node, current: Shape) -> Shape:
        left, right = (self.shape(child, current) for child in node["children"])
        if "null" in (left.type, right.type):
            return _BOOLEAN
        for side in (left, right):
            if side.skipped & self.outcomes:
                raise ValueError(f"it compares a value from step {side.origin}, which may not have run")
            if node["value"] not in ("eq", "ne") and side.type not in (*NUMERIC, "string", "any"):
                raise ValueError(f"{side} has no order")
        try:
            either(left, right)
        except ValueError:
            raise ValueError(f"it compares {left} with {right}; numbers and true go in backticks") from None
        if node["value"] in ("eq", "ne") and left.enum and right.enum and not left.enum & right.enum:
            values = (" or ".join(sorted(map(repr, side.enum or ()))) for side in (left, right))
            raise ValueError("{} is never {}, so one side of the condition is unreachable".format(*values))
        return _BOOLEAN

    def _function_expression(self, node: Node, current: Shape) -> Shape:
        name, given = node["value"], [self.shape(child, current) for child in node["children"]]
        if name == "not_null" and given:
            return reduce(_fallback, given)
        if name not in _FUNCTIONS:
            raise ValueError(f"{name}() is not supported; there are: {', '.join(_FUNCTIONS)}, not_null")
        wanted, result = _FUNCTIONS[name]
        if len(given) != len(wanted):
            raise ValueError(f"{name}() takes {len(wanted)} argument(s)")
        if name in ("length", "contains") and given[0].type in (*NUMERIC, "boolean"):
            raise ValueError(f"{name}() does not take {given[0]}")
        for value, target in zip(given, wanted, strict=True):
            if why := misfit(value, target, self.outcomes):
                raise ValueError(f"an argument of {name}() does not fit: {why}")
        # to_string() turns a missing value into words, which no `||` after it would replace.
        if name == "to_string" and given[0].skipped & self.outcomes:
            raise ValueError(f"to_string() reads step {given[0].origin}, which may not have run; put a || inside it")
        return result


def _fallback(first: Shape, second: Shape) -> Shape:
    """`a || b` is missing only where both are."""
    optional = first.optional and second.optional
    skipped = (-1 if first.optional else first.skipped) & (-1 if second.optional else second.skipped)
    one_test_or_another = "boolean" in (first.type, second.type) and first.type != second.type
    shape = ANY if one_test_or_another else either(first, second)
    return replace(shape, optional=optional, skipped=first.skipped & second.skipped if optional else skipped)


def _array(element: Shape) -> Shape:
    return Shape("array", element=element)


def _element(shape: Shape) -> Shape:
    if shape.type not in ("array", "any"):
        raise ValueError(f"{shape} is not a list")
    return shape.element or ANY


def _constant(value: object) -> Shape:
    if isinstance(value, list | dict):
        return _array(ANY) if isinstance(value, list) else Shape("object")
    if value is None:
        return Shape("null", optional=True)
    names = {bool: "boolean", int: "integer", float: "number", str: "string"}
    return Shape(names[type(value)], enum=frozenset([value]))
