"""Nunjucks' common filters and tests, each for the types that it is meant for."""

import json
import math
import re
from collections.abc import Callable, Mapping
from typing import Any

from assay.evaluation.promptfoo.nunjucks.values import (
    SPACE,
    UNDEFINED,
    NotPortable,
    calculate,
    characters,
    entries,
    is_nothing,
    is_number,
    is_true,
    member,
    printed,
    to_json,
    to_number,
    to_text,
)

_ESCAPES = str.maketrans(
    {"&": "&amp;", '"': "&quot;", "'": "&#39;", "<": "&lt;", ">": "&gt;", "`": "&#96;", "\\": "&#92;"}
)
_LEADING_NUMBER = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?"


def _of(kind: Any, value: Any) -> Any:
    if not isinstance(value, kind) or isinstance(value, bool):
        raise TypeError
    return value


def _text(value: Any) -> str:
    return "" if is_nothing(value) or value is False else str(_of(str, value))


def _capitalize(value: Any) -> str:
    text = characters(_text(value)).lower()
    return text[:1].upper() + text[1:]


def _default(value: Any, other: Any, for_false: Any = False) -> Any:
    return value if (is_true(value) if is_true(for_false) else value is not UNDEFINED) else other


def _dump(value: Any, spaces: int = 0) -> Any:
    return value if value is UNDEFINED else to_json(value, min(max(_of(int, spaces), 0), 10) or None)


def _indent(value: Any, width: int = 4, first: Any = False) -> str:
    text, margin = _text(value), " " * min(_of(int, width) or 4, 1000)
    return text and (margin if is_true(first) else "") + text.replace("\n", f"\n{margin}")


def _join(items: Any, between: str = "", key: str = "") -> str:
    return str(
        _of(str, between).join(printed(_of(Mapping, each).get(key) if key else each) for each in _of(list, items))
    )


def _length(value: Any) -> int:
    return len(value) if isinstance(value, list | Mapping) else len(characters(_text(value)))


def _replace(value: Any, old: str, new: str, count: int = -1) -> Any:
    if not isinstance(value, str) and not is_number(value):
        return value
    if not _of(str, old) or _of(int, count) < -1:
        raise TypeError
    return to_text(value).replace(old, _of(str, new), count)


def _round(value: Any, places: int = 0) -> float:
    factor = math.pow(10, _of(int, places))
    return math.floor(to_number(value) * factor + 0.5) / factor


def _sort(items: Any) -> list[Any]:
    if all(map(is_number, _of(list, items))):
        return sorted(items)
    return sorted(items, key=lambda each: characters(_of(str, each)).lower())


def _sum(items: Any) -> Any:
    total = 0
    for each in _of(list, items):
        total = calculate("+", total, _of(int | float, each))
    return total


def _truncate(value: Any, length: int = 255, in_a_word: Any = False, end: str = "...") -> str:
    text, length = characters(_text(value)), _of(int, length) or 255
    if length < 0:
        raise TypeError
    space = -1 if is_true(in_a_word) else text.rfind(" ", 0, length + 1)
    return text if len(text) <= length else text[: length if space < 0 else space] + str(_of(str, end))


def _leading(pattern: str) -> Callable[..., Any]:
    def number(value: Any, default: Any = UNDEFINED) -> Any:
        found = re.match(pattern, to_text(value).lstrip(SPACE))
        return float(found[0]) if found else default

    return number


def _items(value: Any) -> Any:
    return characters(value) if isinstance(value, str) else _of(list, value)


FILTERS: dict[str, Callable[..., Any]] = {
    "abs": lambda value: abs(_of(int | float, value)),
    "capitalize": _capitalize,
    "d": _default,
    "default": _default,
    "dictsort": lambda value: sorted(map(list, entries(_of(Mapping, value))), key=lambda pair: pair[0].upper()),
    "dump": _dump,
    "first": lambda value: member(_items(value), 0),
    "float": _leading(_LEADING_NUMBER),
    "indent": _indent,
    "int": _leading("[+-]?[0-9]+"),
    "join": _join,
    "last": lambda value: member(value, len(_items(value)) - 1),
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
    "trim": lambda value: _of(str, value).strip(SPACE),
    "truncate": _truncate,
    "upper": lambda value: _text(value).upper(),
    "wordcount": lambda value: len(re.findall(r"\w+", _text(value), re.ASCII)) or None,
}
LAST_FILTERS: dict[str, Callable[..., Any]] = {
    "e": lambda value: printed(value).translate(_ESCAPES),
    "escape": lambda value: printed(value).translate(_ESCAPES),
    "safe": printed,
    "string": lambda value: to_text(_of(str | int | float | list, value)),
}
"""Nunjucks wraps what these give in an object, which is like a text only when it is printed."""

TESTS: dict[str, Callable[..., Any]] = {
    "defined": lambda value: value is not UNDEFINED,
    "undefined": lambda value: value is UNDEFINED,
    "none": lambda value: value is None,
    "null": lambda value: value is None,
    "string": lambda value: isinstance(value, str),
    "number": is_number,
    "mapping": lambda value: isinstance(value, Mapping),
    "truthy": is_true,
    "falsy": lambda value: not is_true(value),
    "odd": lambda value: calculate("%", value, 2) == 1,
    "even": lambda value: calculate("%", value, 2) == 0,
    "divisibleby": lambda value, other: calculate("%", value, other) == 0,
}


def apply(known: Mapping[str, Callable[..., Any]], name: str, arguments: list[Any]) -> Any:
    if name not in known:
        raise NotPortable(f"Assay cannot apply {name} here")
    try:
        return known[name](*arguments)
    except TypeError:
        raise NotPortable(f"Assay cannot apply {name} to these values") from None
