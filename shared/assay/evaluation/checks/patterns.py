"""A user's regular expression: JavaScript's meaning, as in promptfoo and JSON Schema, and a limit on its time."""

import re
from functools import lru_cache

import regex

from assay.evaluation.checks.base import CannotCheck, TooSlow, quoted

SECONDS = 1
_MAX_SIZE = 100_000

_TOKEN = re.compile(r"\\[pP]\{\w+\}|\\.|\[\^?(?:\\.|[^\]\\])*\]|\{(\d+)(?:,\d*)?\}|.", re.DOTALL)
_FLAGS = re.compile(r"\(\?[aimsux]+\)")
_SPACE = r"\s\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
_TOKENS = {
    "$": r"\Z",
    ".": r"[^\n\r\u2028\u2029]",
    "{": r"\{",
    r"\s": f"[{_SPACE}]",
    r"\S": f"[^{_SPACE}]",
    r"\k": r"\g",
    "[^]": r"[\s\S]",
    "[]": "(?!)",
}
_IN_CLASS = {r"\s": _SPACE + r"\s", "[": r"\["}


def matches(pattern: str, text: str) -> bool:
    try:
        return _compiled(pattern).search(text, timeout=SECONDS) is not None
    except (TimeoutError, MemoryError):
        raise TooSlow(f"the pattern {quoted(pattern)} took over {SECONDS} s; avoid a repeat inside a repeat") from None


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> "regex.Pattern[str]":
    if len(pattern) > 10_000 or _size(pattern) > _MAX_SIZE:
        raise CannotCheck(f"the pattern {quoted(pattern)} is too long, or repeats too often")
    try:
        # JavaScript has no flags such as (?i), so a pattern that starts with one is meant as Python's.
        if _FLAGS.match(pattern):
            return regex.compile(pattern)
        flags = 0 if r"\p{" in pattern.lower() else regex.ASCII
        return regex.compile(_TOKEN.sub(_translated, pattern), flags)
    except (regex.error, RecursionError, ValueError) as error:
        cause = getattr(error, "msg", "it is nested too deep")
        raise CannotCheck(f"{quoted(pattern)} is not a regular expression: {cause}") from None


def _translated(match: re.Match[str]) -> str:
    token = match[0]
    if token not in _TOKENS and len(token) > 1 and token.startswith("["):
        return "[" + re.sub(r"\\.|\[", lambda inner: _IN_CLASS.get(inner[0], inner[0]), token[1:])
    return _TOKENS.get(token, token)


def _size(pattern: str) -> int:
    """With counted repeats written out, as the compiler does. No timeout covers that."""
    groups, last = [0], 0
    for token in _TOKEN.finditer(pattern):
        if token[0] == "(":
            groups.append(0)
        elif token[0] == ")" and len(groups) > 1:
            last = groups.pop()
            groups[-1] += last
        elif token[1]:
            groups[-1] += last * int(token[1][:12])
        else:
            last = 1
            groups[-1] += 1
    return sum(groups)
