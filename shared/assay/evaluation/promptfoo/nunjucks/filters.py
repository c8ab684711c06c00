"""Nunjucks' common filters and tests, each for the types that it is meant for."""

import json
import math
import re
from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import Any

from assay.evaluation.promptfoo.nunjucks import values as js
from assay.evaluation.promptfoo.nunjucks.values import UNDEFINED, NotPortable

_ESCAPES = str.maketrans({"&": "&amp;", '"': "&quot;", "'": "&#39;", "<": "&lt;", ">": "&gt;", "\\": "&#92;"})


def _of(kind: Any, value: Any) -> Any:
    if not isinstance(value, kind) or isinstance(value, bool):
        raise TypeError
    return value


def _text(value: Any) -> str:
    return "" if js.is_nothing(value) or value is False else str(_of(str, value))


def _capitalize(value: Any) -> str:
    text = js.characters(_text(value)).lower()
    return text[:1].upper() + text[1:]


def _default(value: Any, other: Any, for_false: Any = False) -> Any:
    return value if (js.is_true(value) if js.is_true(for_false) else value is not UNDEFINED) else other


def _dump(value: Any, spaces: int = 0) -> Any:
    return value if value is UNDEFINED else js.to_json(value, min(max(_of(int, spaces), 0), 10) or None)


def _indent(value: Any, width: int = 4, first: Any = False) -> str:
    text, margin = _text(value), " " * min(_of(int, width) or 4, 1000)
    return text and (margin if js.is_true(first) else "") + text.replace("\n", f"\n{margin}")


def _join(items: Any, between: str = "", key: str = "") -> str:
    values = (_of(Mapping, each).get(key) if _of(str, key) else each for each in _of(list, items))
    return str(_of(str, between).join(map(js.printed, values)))


def _length(value: Any) -> int:
    return len(value) if isinstance(value, list | Mapping) else len(js.characters(_text(value)))


def _replace(value: Any, old: str, new: str, count: int = -1) -> Any:
    if not isinstance(value, str) and not js.is_number(value):
        return value
    if not _of(str, old) or _of(int, count) < -1:
        raise TypeError
    return js.to_text(value).replace(old, _of(str, new), count)


def _round(value: Any, places: int = 0) -> float:
    factor = math.pow(10, _of(int, places))
    return math.floor(js.to_number(value) * factor + 0.5) / factor


def _sort(items: Any) -> list[Any]:
    if all(map(js.is_number, _of(list, items))):
        return sorted(items)
    return sorted(items, key=lambda each: js.characters(_of(str, each)).lower())


def _sum(items: Any) -> Any:
    return reduce(lambda total, each: js.calculate("+", total, _of(int | float, each)), _of(list, items), 0)


def _truncate(value: Any, length: int = 255, in_a_word: Any = False, end: str = "...") -> str:
    text, length = js.characters(_text(value)), _of(int, length) or 255
    if length < 0:
        raise TypeError
    space = -1 if js.is_true(in_a_word) else text.rfind(" ", 0, length + 1)
    return text if len(text) <= length else text[: length if space < 0 else space] + str(_of(str, end))


def _leading(pattern: re.Pattern[str], value: Any, default: Any = UNDEFINED) -> Any:
    """The number with which a text begins."""
    return float(found[0]) if (found := pattern.match(js.to_text(value).lstrip(js.SPACE))) else default


def _items(value: Any) -> Any:
    return js.characters(value) if isinstance(value, str) else _of(list, value)


FILTERS: dict[str, Callable[..., Any]] = {
    "abs": lambda value: abs(_of(int | float, value)),
    "capitalize": _capitalize,
    "d": _default,
    "default": _default,
    "dictsort": lambda value: sorted(map(list, js.entries(_of(Mapping, value))), key=lambda pair: pair[0].upper()),
    "dump": _dump,
    "first": lambda value: js.member(_items(value), 0),
    "float": partial(_leading, js.DECIMAL),
    "indent": _indent,
    "int": partial(_leading, re.compile("[+-]?[0-9]+")),
    "join": _join,
    "last": lambda value: js.member(value, len(_items(value)) - 1),
    "length": _length,
    "list": lambda value: list(_items(value)),
    "load": lambda value: json.loads(_of(str, value)),
    "lower": lambda value: _text(value).lower(),
    "replace": _replace,
    "reverse": lambda value: _items(value)[::-1],
    "round": _round,
    "sort": _sort,
    "sum": _sum,
    "title": lambda value: " ".join(map(_capitalize, _text(value).split(" "))),
    "trim": lambda value: _of(str, value).strip(js.SPACE),
    "truncate": _truncate,
    "upper": lambda value: _text(value).upper(),
    "wordcount": lambda value: len(re.findall(r"\w+", _text(value), re.ASCII)) or None,
}
LAST_FILTERS: dict[str, Callable[..., Any]] = {
    "e": lambda value: js.printed(value).translate(_ESCAPES),
    "escape": lambda value: js.printed(value).translate(_ESCAPES),
    "safe": js.printed,
    "string": lambda value: js.to_text(_of(str | int | float | list, value)),
}
"""Nunjucks wraps what these give in an object, which is like a text only when it is printed."""

TESTS: dict[str, Callable[..., Any]] = {
    "defined": lambda value: value is not UNDEFINED,
    "undefined": lambda value: value is UNDEFINED,
    "none": lambda value: value is None,
    "null": lambda value: value is None,
    "string": lambda value: isinstance(value, str),
    "number": js.is_number,
    "mapping": lambda value: isinstance(value, Mapping),
    "truthy": js.is_true,
    "falsy": lambda value: not js.is_true(value),
    "odd": lambda value: js.calculate("%", value, 2) == 1,
    "even": lambda value: js.calculate("%", value, 2) == 0,
    "divisibleby": lambda value, other: js.calculate("%", value, other) == 0,
}


def apply(known: Mapping[str, Callable[..., Any]], name: str, arguments: list[Any]) -> Any:
    if name not in known:
        raise NotPortable(f"Assay cannot apply {name} here")
    try:
        return known[name](*arguments)
    except TypeError:
        raise NotPortable(f"Assay cannot apply {name} to these values") from None
