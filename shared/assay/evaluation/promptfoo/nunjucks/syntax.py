"""Parses Nunjucks with Jinja's parser, and refuses what the two would read in different ways."""

import re
from functools import lru_cache
from typing import Any

from jinja2 import Environment, nodes
from jinja2.parser import Parser

from assay.evaluation.promptfoo.nunjucks.values import NotPortable

_JINJA = Environment(keep_trailing_newline=True)
_SAME_IN_BOTH = {
    "string": re.compile(r"""([^\\]|\\[ntr\\'"])*"""),
    "integer": re.compile(r"\d+"),
    "float": re.compile(r"\d+\.\d+"),
    "data": re.compile(r"([^#]|#(?!\}))*"),
    "comment": re.compile(r"([^#]|#(?!\}))*"),
    **dict.fromkeys(("variable_begin", "block_begin", "block_end", "comment_begin"), re.compile(r"[^+]*")),
    **dict.fromkeys(("raw_begin", "raw_end"), re.compile(r"[^+-]*")),
}
_PRODUCTS = (nodes.Mul, nodes.Div, nodes.FloorDiv, nodes.Mod)
_SUMS = (nodes.Add, nodes.Sub)
_ARITHMETIC = (*_SUMS, *_PRODUCTS, nodes.Pow, nodes.Concat)


class _NunjucksParser(Parser):
    def __init__(self, text: str) -> None:
        super().__init__(_JINJA, text)
        self.bracketed: set[int] = set()

    def parse_primary(self, *arguments: Any, **options: Any) -> nodes.Expr:
        token = self.stream.current
        if token.test_any("name:null", "name:True", "name:False", "name:None"):
            next(self.stream)
            return nodes.Const(None) if token.value == "null" else nodes.Name(token.value, "load")
        if token.test("name:not"):
            raise NotPortable("put `not` and what it applies to in parentheses")
        if token.type == "string" and self.stream.look().type == "string":
            raise NotPortable("two quoted texts follow each other; put ~ between them")
        node = super().parse_primary(*arguments, **options)
        if token.type == "lparen":
            self.bracketed.add(id(node))
        return node

    def parse_subscript(self, node: nodes.Expr) -> nodes.Getattr | nodes.Getitem:
        if self.stream.current.type == "dot" and self.stream.look().type == "integer":
            raise NotPortable("write an index as in list[0]")
        return super().parse_subscript(node)


@lru_cache(maxsize=256)
def parse(text: str) -> nodes.Template:
    if "\r" in text:
        raise NotPortable("it holds a carriage return; end its lines with a line feed alone")
    if re.search(r"\{%-?\s*set\s+\w+\s*-%\}", text):
        raise NotPortable("Nunjucks ignores the - that ends the tag of a set block; remove it")
    in_raw = False
    for _, kind, token in _JINJA.lex(text):
        in_raw = kind == "raw_begin" or (in_raw and kind == "data")
        is_literal = in_raw and kind == "data"
        if kind in _SAME_IN_BOTH and not is_literal and not _SAME_IN_BOTH[kind].fullmatch(token):
            raise NotPortable(f"Assay does not read {token.strip()[:40]} in the way that Nunjucks does")
    parser = _NunjucksParser(text)
    template = parser.parse()
    for node in template.find_all(nodes.Expr):
        operands = [each.expr if isinstance(each, nodes.Operand) else each for each in node.iter_child_nodes()]
        if any(_binds_otherwise(node, each) for each in operands if id(each) not in parser.bracketed):
            raise NotPortable("the order of its operators is unclear; add parentheses, as in `not (a == b)`")
    return template


def _binds_otherwise(outer: nodes.Expr, inner: nodes.Node) -> bool:
    """Nunjucks writes an expression out as JavaScript without parentheses, so `not a == b` is `(!a) == b`."""
    if isinstance(outer, nodes.CondExpr):
        return isinstance(inner, nodes.CondExpr)
    if isinstance(outer, nodes.Not) and isinstance(inner, nodes.Compare):
        return inner.ops[0].op not in ("in", "notin")
    if isinstance(outer, nodes.Not):
        return isinstance(inner, _ARITHMETIC)
    if isinstance(outer, nodes.Neg | nodes.Pos):
        return isinstance(inner, nodes.Neg | nodes.Pos)
    if not isinstance(outer, (*_ARITHMETIC, nodes.Compare, nodes.Filter, nodes.Test)):
        return False
    if isinstance(inner, nodes.Test | nodes.Not):
        return True
    if isinstance(outer, _SUMS):
        return isinstance(inner, nodes.Concat)
    return isinstance(outer, _ARITHMETIC) and isinstance(inner, _ARITHMETIC) and type(inner) is not type(outer)
