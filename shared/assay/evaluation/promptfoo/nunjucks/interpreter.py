"""Runs a parsed template with Nunjucks' scopes and JavaScript's values."""

from collections.abc import Iterator, Mapping
from typing import Any

from jinja2 import nodes

from assay.evaluation.promptfoo.nunjucks import values as js
from assay.evaluation.promptfoo.nunjucks.filters import FILTERS, LAST_FILTERS, TESTS, apply
from assay.evaluation.promptfoo.nunjucks.values import MAX_TEXT, UNDEFINED, NotPortable, is_true, printed, to_text

_MOST_ITERATIONS = 100_000


class Interpreter:
    def __init__(self, variables: Mapping[str, Any]) -> None:
        self._variables = variables
        self._scopes: list[dict[str, Any]] = [{}]
        """The template's own, then one for each loop that is running."""
        self._loop_names: list[str] = []
        self._iterations = 0

    def text_of(self, body: list[nodes.Node]) -> str:
        parts, size = [], 0
        for part in self._run(body):
            parts.append(part)
            if (size := size + len(part)) > MAX_TEXT:
                raise NotPortable(f"it makes over {MAX_TEXT:,} characters")
        return "".join(parts)

    def _run(self, body: list[nodes.Node]) -> Iterator[str]:
        for node in body:
            match node:
                case nodes.Output():
                    yield from map(self._printed, node.nodes)
                case nodes.If():
                    chosen = next((each for each in (node, *node.elif_) if is_true(self._value(each.test))), None)
                    yield from self._run(chosen.body if chosen else node.else_)
                case nodes.For(test=None, recursive=False):
                    yield from self._loop(node)
                case nodes.Assign(target=nodes.Name(name=name)):
                    self._set(name, self._value(node.node))
                case nodes.AssignBlock(target=nodes.Name(name=name), filter=None):
                    self._set(name, self.text_of(node.body))
                case _:
                    raise NotPortable(f"line {node.lineno}: Assay runs only the plain forms of if, for, set and raw")

    def _printed(self, node: nodes.Expr) -> str:
        if isinstance(node, nodes.Filter) and node.name in LAST_FILTERS and node.node:
            return str(apply(LAST_FILTERS, node.name, [self._value(node.node), *self._arguments(node)]))
        return printed(self._value(node))

    def _set(self, name: str, value: Any) -> None:
        """A loop changes a name that was set outside it, so it can count."""
        if name in self._loop_names or (value is UNDEFINED and len(self._scopes) > 1):
            raise NotPortable(f"a loop sets {name}, which is a loop's own name or is given no value")
        holder = next((each for each in reversed(self._scopes) if each.get(name, UNDEFINED) is not UNDEFINED), None)
        (self._scopes[-1] if holder is None else holder)[name] = value

    def _loop(self, node: nodes.For) -> Iterator[str]:
        targets = node.target.items if isinstance(node.target, nodes.Tuple) else [node.target]
        names = [each.name for each in targets if isinstance(each, nodes.Name)]
        over = self._value(node.iter)
        if len(names) < len(targets) or (node.else_ and self._loop_names and not is_true(over)):
            raise NotPortable(f"line {node.lineno}: Assay cannot run this form of for")
        rows, scope, outer_names = _rows(over, len(names)), dict[str, Any](), self._loop_names
        self._scopes.append(scope)
        self._loop_names = [*outer_names, *names, "loop"]
        for at, row in enumerate(rows):
            self._iterations += 1
            if self._iterations > _MOST_ITERATIONS:
                raise NotPortable(f"its loops run over {_MOST_ITERATIONS:,} times")
            left = len(rows) - at
            scope |= zip(names, row, strict=True)
            scope["loop"] = {"index": at + 1, "index0": at, "revindex": left, "revindex0": left - 1}
            scope["loop"] |= {"first": at == 0, "last": left == 1, "length": len(rows)}
            yield from self._run(node.body)
        if not rows:
            scope |= dict.fromkeys(names, UNDEFINED)
            yield from self._run(node.else_)
        self._scopes.pop()
        self._loop_names = outer_names

    def _value(self, node: nodes.Node) -> Any:
        value = self._evaluated(node)
        if isinstance(value, str) and len(value) > MAX_TEXT:
            raise NotPortable(f"it makes over {MAX_TEXT:,} characters")
        return value

    def _evaluated(self, node: nodes.Node) -> Any:
        match node:
            case nodes.TemplateData():
                return node.data
            case nodes.Const():
                return node.value
            case nodes.Name(name=name):
                return next((each[name] for each in (*self._scopes[::-1], self._variables) if name in each), UNDEFINED)
            case nodes.List():
                return [self._value(each) for each in node.items]
            case nodes.Dict():
                return {_key(pair.key): self._value(pair.value) for pair in node.items}
            case nodes.Getattr():
                return js.member(self._value(node.node), node.attr)
            case nodes.Getitem():
                return js.member(self._value(node.node), self._value(node.arg))
            case nodes.CondExpr():
                chosen = node.expr1 if is_true(self._value(node.test)) else node.expr2
                return self._value(chosen) if chosen else ""
            case nodes.And() | nodes.Or():
                left = self._value(node.left)
                return self._value(node.right) if is_true(left) == isinstance(node, nodes.And) else left
            case nodes.Not():
                return not is_true(self._value(node.node))
            case nodes.Neg() | nodes.Pos():
                return js.calculate(node.operator, 0, js.to_number(self._value(node.node)))
            case nodes.BinExpr():
                return js.calculate(node.operator, self._value(node.left), self._value(node.right))
            case nodes.Concat():
                return "".join(to_text(self._value(each)) for each in node.nodes)
            case nodes.Compare(ops=[only]):
                return js.compare(only.op, self._value(node.expr), self._value(only.expr))
            case nodes.Filter(node=nodes.Expr() as given) | nodes.Test(node=given):
                known = FILTERS if isinstance(node, nodes.Filter) else TESTS
                return apply(known, node.name, [self._value(given), *self._arguments(node)])
            case nodes.Call(node=nodes.Name(name="range")):
                return apply({"range": _range}, "range", self._arguments(node))
            case nodes.Call(node=nodes.Getattr(attr=name) | nodes.Name(name=name)):
                raise NotPortable(f"Assay cannot call {name}(); use a filter")
        raise NotPortable("it has an expression that Assay does not read, such as a slice or a chain of comparisons")

    def _arguments(self, node: nodes.Filter | nodes.Test | nodes.Call) -> list[Any]:
        if node.kwargs or node.dyn_args or node.dyn_kwargs:
            raise NotPortable("give a filter its arguments by position")
        return [self._value(each) for each in node.args]


def _rows(over: Any, width: int) -> list[list[Any]]:
    """For each pass of a loop, the values of its names."""
    if not is_true(over):
        return []
    if isinstance(over, Mapping) and width == 2:
        return [list(pair) for pair in js.entries(over)]
    if isinstance(over, list | str) and width == 1:
        return [[each] for each in (js.characters(over) if isinstance(over, str) else over)]
    if isinstance(over, list) and all(isinstance(each, list) for each in over):
        return [[js.member(each, at) for at in range(width)] for each in over]
    raise NotPortable("a loop takes one name over a list, and two over a mapping, as in `for key, value in`")


def _key(node: nodes.Node) -> str:
    match node:
        case nodes.Name(name=name) | nodes.Const(value=str(name)):
            return name
    raise NotPortable("a mapping's key should be a name or quoted text")


def _range(*bounds: Any) -> list[int]:
    if not all(js.is_number(each) and each == int(each) for each in bounds):
        raise TypeError
    numbers = range(*map(int, bounds))
    if len(numbers) > _MOST_ITERATIONS:
        raise NotPortable(f"its loops run over {_MOST_ITERATIONS:,} times")
    return list(numbers)
