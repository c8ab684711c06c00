"""A user's JSON Schema. Its patterns have a time limit, and a keyword that would be ignored is refused."""

import json
import re
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from typing import Any, cast

from jsonschema import Draft7Validator, Draft202012Validator, FormatChecker, SchemaError, ValidationError, validators
from jsonschema.protocols import Validator
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT7, DRAFT202012

from assay.evaluation.checks.base import CannotCheck
from assay.evaluation.checks.patterns import matches
from assay.files.documents import place
from assay.files.text import did_you_mean, one_line

_OTHER_KEYWORDS = {
    *("$id", "$anchor", "$comment", "$defs", "definitions", "title", "description", "default", "examples"),
    *("deprecated", "readOnly", "writeOnly", "then", "else", "propertyOrdering", "property_ordering"),
}
_FORMATS = FormatChecker(["date", "ipv4", "ipv6", "uuid"])


@_FORMATS.checks("date-time", raises=ValueError)
def _is_date_time(value: object) -> bool:
    return not isinstance(value, str) or datetime.fromisoformat(value.upper()).tzinfo is not None


@_FORMATS.checks("email")
def _is_email(value: object) -> bool:
    return not isinstance(value, str) or bool(re.fullmatch(r"[^@\s]+@[a-zA-Z0-9-]+(\.[a-zA-Z0-9-]+)+", value))


@_FORMATS.checks("uri")
def _is_uri(value: object) -> bool:
    return not isinstance(value, str) or bool(re.fullmatch(r"[a-zA-Z][a-zA-Z0-9+.-]*:[!-~]+", value))


def first_fault(value: Any, schema: str) -> str | None:
    try:
        error = next(validator(schema).iter_errors(value), None)
    except Unresolvable as missing:
        raise CannotCheck(f"its schema refers to {missing.ref}, which it does not hold") from None
    return f"{place(error.absolute_path) or 'top level'}: {one_line(error.message)}" if error else None


@lru_cache(maxsize=256)
def validator(text: str) -> Validator:
    """Draft 7, as in promptfoo, unless the schema needs 2020-12."""
    schema = json.loads(text)
    if not isinstance(schema, dict):
        raise CannotCheck("its value should be a JSON Schema")
    drafts: list[tuple[Any, Any]] = [(Draft7Validator, DRAFT7), (Draft202012Validator, DRAFT202012)]
    if "2020-12" in str(schema.pop("$schema", "")):
        drafts.reverse()
    faults = []
    for draft, specification in drafts:
        try:
            draft.check_schema(schema, format_checker=None)
            _check_keywords(schema, draft.VALIDATORS.keys() | _OTHER_KEYWORDS, specification)
        except SchemaError as error:
            faults.append(one_line(error.message))
        else:
            # Given an empty registry, jsonschema cannot fetch a remote $ref.
            timed = validators.extend(draft, _TIMED)  # type: ignore[no-untyped-call]
            return cast(Validator, timed(schema, registry=Registry(), format_checker=_FORMATS))
    raise CannotCheck(f"its schema cannot be used: {faults[0]}")


def _check_keywords(schema: Any, known: set[str], specification: Any) -> None:
    if not isinstance(schema, dict):
        return
    known = known - {"unevaluatedProperties"}  # It matches patterns in a way that no time limit reaches.
    if unknown := sorted(schema.keys() - known):
        raise SchemaError(f"{unknown[0]} is not a keyword that Assay checks{did_you_mean(unknown[0], known)}")
    if "format" in schema and schema["format"] not in _FORMATS.checkers:
        raise SchemaError(f"the format {schema['format']} is not one of {', '.join(_FORMATS.checkers)}")
    for child in specification.subresources_of(schema):
        _check_keywords(child, known, specification)


def _pattern(validator: Any, pattern: str, value: Any, schema: Any) -> Iterator[ValidationError]:
    if isinstance(value, str) and not matches(pattern, value):
        yield ValidationError(f"{value!r} does not match {pattern!r}")


def _pattern_properties(validator: Any, patterns: Any, value: Any, schema: Any) -> Iterator[ValidationError]:
    for name in value if isinstance(value, dict) else []:
        for pattern, child in patterns.items():
            if matches(pattern, name):
                yield from validator.descend(value[name], child, path=name)


def _additional_properties(validator: Any, child: Any, value: Any, schema: Any) -> Iterator[ValidationError]:
    for name in value if isinstance(value, dict) else []:
        if name in schema.get("properties", {}) or any(matches(p, name) for p in schema.get("patternProperties", {})):
            continue
        if child is False:
            yield ValidationError(f"{name!r} is not an allowed property")
        else:
            yield from validator.descend(value[name], child, path=name)


_TIMED = {"pattern": _pattern, "patternProperties": _pattern_properties, "additionalProperties": _additional_properties}
