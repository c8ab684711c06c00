"""JavaScript's rules for the values of a template. A conversion that is not written here is refused."""

import json
import math
import operator
import re
from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any

MAX_TEXT = 10_000_000
SPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
DECIMAL = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_INDEX = re.compile(r"0|[1-9][0-9]{0,8}")
_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": lambda a, b: math.floor(a / b),
    "%": math.fmod,
    "**": math.pow,
}
_ORDER = {"lt": operator.lt, "lteq": operator.le, "gt": operator.gt, "gteq": operator.ge}


class NotPortable(Exception):
    """Nunjucks would fail, or give something that Assay cannot be sure to give too."""


class Missing(Enum):
    UNDEFINED = "undefined"


UNDEFINED = Missing.UNDEFINED


def is_nothing(value: Any) -> bool:
    return value is None or value is UNDEFINED


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_true(value: Any) -> bool:
    """An empty list or mapping is true."""
    return isinstance(value, list | Mapping) or (value is not UNDEFINED and bool(value))


def printed(value: Any) -> str:
    return "" if is_nothing(value) else to_text(value)


def to_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return ",".join(map(printed, value))
    if isinstance(value, Mapping):
        raise NotPortable("a mapping would print as [object Object]; name one of its keys, or add `| dump`")
    return "undefined" if value is UNDEFINED else to_json(value)


def to_json(value: Any, spaces: int | None = None) -> str:
    return json.dumps(_plain(value), indent=spaces, ensure_ascii=False, separators=None if spaces else (",", ":"))


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _plain(each) for name, each in entries(value) if each is not UNDEFINED}
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if is_number(value):
        if value and not 1e-4 <= abs(value) <= 2**53:
            raise NotPortable(f"JavaScript writes the number {value} in another way; put quotes around it")
        return int(value) if value == int(value) else value
    return None if value is UNDEFINED else value


def to_number(value: Any) -> float:
    """NaN for what is no number."""
    if isinstance(value, list | Mapping):
        raise NotPortable("a list or a mapping is used as a number")
    if not isinstance(value, str):
        return math.nan if value is UNDEFINED else float(value or 0)
    text = value.strip(SPACE)
    if re.match(r"0[xob]|[+-]?Infinity", text, re.IGNORECASE):
        raise NotPortable(f"{text[:40]} is used as a number")
    return float(text) if DECIMAL.fullmatch(text) else math.nan if text else 0


def characters(text: str) -> str:
    """For counting or cutting it."""
    if text and max(text) > "\uffff":
        raise NotPortable("JavaScript counts an emoji as two characters")
    return text


def entries(mapping: Mapping[Any, Any]) -> list[tuple[str, Any]]:
    """Keys that are whole numbers come first, in their own order."""
    pairs = [(to_text(name), value) for name, value in mapping.items()]
    return sorted(pairs, key=lambda pair: int(pair[0]) if _INDEX.fullmatch(pair[0]) else math.inf)


def member(holder: Any, key: Any) -> Any:
    name = to_text(key)
    if isinstance(holder, Mapping):
        return holder[name] if name in holder else dict(entries(holder)).get(name, UNDEFINED)
    if isinstance(holder, str | list) and (name == "length" or _INDEX.fullmatch(name)):
        items = characters(holder) if isinstance(holder, str) else holder
        return len(items) if name == "length" else items[int(name)] if int(name) < len(items) else UNDEFINED
    return UNDEFINED


def compare(sign: str, left: Any, right: Any) -> bool:
    if sign in ("eq", "ne"):
        return _loosely_equal(left, right) == (sign == "eq")
    if sign in ("in", "notin"):
        return _holds(right, left) == (sign == "in")
    if isinstance(left, str) and isinstance(right, str):
        return bool(_ORDER[sign](characters(left), characters(right)))
    return bool(_ORDER[sign](to_number(left), to_number(right)))


def _loosely_equal(left: Any, right: Any) -> bool:
    if is_nothing(left) or is_nothing(right):
        return is_nothing(left) and is_nothing(right)
    if isinstance(left, list | Mapping) or isinstance(right, list | Mapping):
        raise NotPortable("JavaScript does not compare lists or mappings by what they hold; compare their `| length`")
    return left == right if isinstance(left, str) and isinstance(right, str) else to_number(left) == to_number(right)


def _holds(whole: Any, part: Any) -> bool:
    if isinstance(whole, str):
        return to_text(part) in whole
    if isinstance(whole, Mapping):
        return to_text(part) in dict(entries(whole))
    if not isinstance(whole, list) or isinstance(part, list | Mapping):
        raise NotPortable("`in` looks for a plain value in a text, a list or a mapping")
    return any(each == part and isinstance(each, bool) == isinstance(part, bool) for each in whole)


def calculate(sign: str, left: Any, right: Any) -> Any:
    if sign == "+" and any(isinstance(each, str | list | Mapping) for each in (left, right)):
        return to_text(left) + to_text(right)
    a, b = to_number(left), to_number(right)
    result = _OPERATORS[sign](a, b)
    if not all(map(math.isfinite, (a, b, result))) or (sign == "**" and result != int(result)):
        raise NotPortable(f"{sign} gives no exact number here; check that its variables are given")
    return result
