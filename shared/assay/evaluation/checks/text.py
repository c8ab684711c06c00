"""Checks on the words of a reply."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError

from assay.evaluation.checks.base import CannotCheck, Observation, Subject, as_printed, quoted, text_value
from assay.evaluation.checks.patterns import matches
from assay.evaluation.checks.structure import NotJson, parse_json, same_json
from assay.files.documents import leaves
from assay.llm.schema import read_json

_QUOTATION = re.compile(r'"([^"]+)"|“([^“”]+)”|„([^„“”]+)[“”]|«([^«»]+)»|「([^「」]+)」|^> ?(.+)$', re.MULTILINE)
_REGEX_LITERAL = re.compile(r"/(.+)/([gimsuy]{0,6})", re.DOTALL)
_PLAIN = str.maketrans("‘’“”–—", "''\"\"--", "*`\u200b")


def equals(subject: Subject) -> Observation:
    """A list or a mapping is compared with the reply as JSON. Nothing is trimmed."""
    if subject.value is None:
        raise CannotCheck("it needs a value")
    wanted = as_printed(subject.value)
    same = subject.text == wanted
    if isinstance(subject.value, list | dict):
        with suppress(NotJson):
            same = same_json(parse_json(subject.text), subject.value)
    return Observation(same, f"the reply is {quoted(subject.text)}" + ("" if same else f", not {quoted(wanted)}"))


def contains(subject: Subject) -> Observation:
    """All six forms: `contains` or `icontains`, alone or with `-any` or `-all`."""
    name, _, how_many = subject.check.base_type.partition("-")
    wanted = _listed(subject.value) if how_many else [text_value(subject.value)]
    fold = str.lower if name == "icontains" else str
    texts = [fold(text) for text in subject.searched]
    found = [each for each in wanted if any(fold(each) in text for text in texts)]
    missing = [each for each in wanted if each not in found]
    if not missing or (found and how_many == "any"):
        return Observation(True, f"the reply contains {', '.join(map(quoted, found))}")
    return Observation(False, f"the reply lacks {', '.join(map(quoted, missing))}")


def _listed(value: Any) -> list[str]:
    """Text is a list with commas, as a spreadsheet's cell has to hold it, or with an item on each line."""
    if isinstance(value, str):
        try:
            cells = [cell for row in csv.reader(value.splitlines(), skipinitialspace=True) for cell in row]
        except csv.Error as error:
            raise CannotCheck(f"its value is not a list with commas: {error}") from None
        value = [cell.strip() for cell in cells if cell.strip()]
    if not (isinstance(value, list) and value):
        raise CannotCheck("its value should be a list")
    return [text_value(each) for each in value]


def starts_with(subject: Subject) -> Observation:
    wanted = text_value(subject.value)
    if subject.text.startswith(wanted):
        return Observation(True, f"the reply starts with {quoted(wanted)}")
    return Observation(False, f"the reply starts with {quoted(subject.text[: len(wanted)])}, not {quoted(wanted)}")


def regex(subject: Subject) -> Observation:
    pattern = text_value(subject.value)
    if (literal := _REGEX_LITERAL.fullmatch(pattern)) and (literal[2] or subject.check.negated):
        flags = "".join(flag for flag in literal[2] if flag in "ims")
        meant = f"(?{flags}){literal[1]}" if flags else literal[1]
        raise CannotCheck(f"the slashes of {pattern} would be looked for too; write {meant}, or \\/ for a slash")
    found = any(matches(pattern, text) for text in subject.searched)
    return Observation(found, f"the reply {'matches' if found else 'does not match'} /{pattern}/")


def quote(subject: Subject) -> Observation:
    """The reply quotes, and each quotation is in the input. With `field`, that part of a JSON reply is the quote."""
    given = subject.value if isinstance(subject.value, dict) else {"input": subject.value}
    if given.keys() - {"input", "field"} or not all(isinstance(each, str | None) for each in given.values()):
        raise CannotCheck("its value should be an input's name, or {input: NAME, field: PATH}")
    name, inputs = given.get("input"), subject.case.input
    quotations = _in_field(subject.text, given["field"]) if given.get("field") else _in_marks(subject.text)
    if name and inputs and name not in inputs:
        raise CannotCheck(f"the case has no input named {name}")
    sources = [_plain(text) for text in _strings(inputs.get(name) if name else inputs)]
    for quotation in quotations:
        if not any(_is_in(quotation, source) for source in sources):
            return Observation(False, f"{quoted(quotation)} is not in {name or 'the input'}")
    return Observation(bool(quotations), f"the reply quotes {(name or 'the input') if quotations else 'nothing'}")


def _in_marks(text: str) -> list[str]:
    return ["".join(groups) for groups in _QUOTATION.findall(text)]


def _in_field(text: str, path: str) -> list[str]:
    try:
        expression = jmespath.compile(path)
    except JMESPathError:
        raise CannotCheck(f"{quoted(path)} is not a path such as evidence or items[].quote") from None
    try:
        return list(_strings(expression.search(read_json(text, {}))))
    except ValueError:
        return []


def _strings(value: Any) -> Iterator[str]:
    return (as_printed(each) for each in leaves(value) if each is not None)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN).casefold().split())


def _is_in(quotation: str, source: str) -> bool:
    """Parts on either side of an ellipsis must come in order. "5 days" is not in "15 days", or in "1.5 days"."""
    parts = [part.strip(" .,;:!?\"'[]") for part in _plain(quotation).split("...")]
    position = 0
    for part in filter(None, parts):
        before = r"(?<![a-z0-9])(?<!\d[.,])" if part[0].isascii() and part[0].isalnum() else ""
        after = r"(?![a-z0-9])(?![.,]\d)" if part[-1].isascii() and part[-1].isalnum() else ""
        match = re.compile(before + re.escape(part) + after).search(source, position)
        if match is None:
            return False
        position = match.end()
    return position > 0
