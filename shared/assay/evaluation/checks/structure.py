"""Checks on JSON in a reply, and on its tool calls."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from assay.errors import InputError
from assay.evaluation.checks.base import CannotCheck, Observation, Subject, quoted
from assay.files.documents import parse_documents
from assay.files.text import one_line
from assay.llm.schema import to_json

NO_STATE = "it needs a case with a `user`, and --tools or --mcp with a state()"
_MOST_ATTEMPTS = 200


class NotJson(ValueError):
    pass


def parse_json(text: str) -> Any:
    """Strictly: no code fence, and no NaN."""
    try:
        return _DECODER.decode(text)
    except ValueError as error:
        raise NotJson(str(error)) from None


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON value")


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)


def same_json(found: Any, wanted: Any, *, more_keys: bool = False) -> bool:
    """Unlike `==`, true is not 1. With `more_keys`, an object may hold more than is wanted."""
    if isinstance(found, dict) and isinstance(wanted, dict):
        return (more_keys or len(found) == len(wanted)) and all(
            str(key) in found and same_json(found[str(key)], each, more_keys=more_keys) for key, each in wanted.items()
        )
    if isinstance(found, list) and isinstance(wanted, list):
        pairs = zip(found, wanted, strict=True)
        return len(found) == len(wanted) and all(same_json(*pair, more_keys=more_keys) for pair in pairs)
    return isinstance(found, bool) == isinstance(wanted, bool) and bool(found == wanted)


def is_json(subject: Subject) -> Observation:
    schema = _schema(subject)
    try:
        value = parse_json(subject.text)
    except NotJson as error:
        return Observation(False, f"the reply is not JSON: {error}")
    if fault := _fault(value, schema):
        return Observation(False, f"the reply breaks the schema: {fault}")
    return Observation(True, "the reply is JSON" + (" that fits the schema" if schema else ""))


def contains_json(subject: Subject) -> Observation:
    schema, fact = _schema(subject), "the reply holds no JSON object"
    for value in _objects(subject.text):
        if not (fault := _fault(value, schema)):
            return Observation(True, "the reply holds a JSON object" + (" that fits the schema" if schema else ""))
        fact = f"the JSON in the reply breaks the schema: {fault}"
    return Observation(False, fact)


def _schema(subject: Subject) -> str:
    """As JSON text, which a cache can be keyed by. Empty when there is none."""
    if not subject.value:
        return ""
    from assay.evaluation.checks.schemas import validator

    schema = to_json(structured(subject.value))
    validator(schema)
    return schema


def _fault(value: Any, schema: str) -> str | None:
    if not schema:
        return None
    from assay.evaluation.checks.schemas import first_fault

    return first_fault(value, schema)


def structured(value: Any) -> Any:
    """Text, as in a spreadsheet's cell, is read as YAML, which JSON also is."""
    if not isinstance(value, str):
        return value
    try:
        return next(iter(parse_documents(value.encode(errors="replace"), "its value")), None)
    except InputError as error:
        raise CannotCheck(str(error)) from None


def _objects(text: str) -> Iterator[Any]:
    """The outermost objects. Like promptfoo, this forgives what YAML does, and closing braces that are missing."""
    start, attempts = text.find("{"), 0
    while start >= 0:
        end = start + 1
        try:
            value, end = _DECODER.raw_decode(text, start)
            yield value
        except ValueError:
            if (attempts := attempts + 1) > _MOST_ATTEMPTS:
                raise CannotCheck(f"the reply has over {_MOST_ATTEMPTS} braces that open no JSON") from None
            stop, missing = _closing(text, start)
            with suppress(CannotCheck):
                value, end = structured(text[start:stop] + "}" * missing), stop
                yield value
        start = text.find("{", end)


def _closing(text: str, start: int) -> tuple[int, int]:
    """Where the brace at `start` is closed or the text ends, and how many are then still open."""
    depth = 0
    for position in range(start, min(start + 100_000, len(text))):
        depth += {"{": 1, "}": -1}.get(text[position], 0)
        if depth == 0:
            break
    return position + 1, depth


def _wanted_call(wanted: Any) -> tuple[str | None, dict[str, Any]]:
    if not isinstance(wanted, dict):
        wanted = structured(wanted) if str(wanted).startswith("{") else {"name": wanted}
    name, arguments = wanted.get("name"), wanted.get("arguments") or {}
    if wanted.keys() - {"name", "arguments"} or not isinstance(name, str | None) or not isinstance(arguments, dict):
        raise CannotCheck("its value should be a tool's name, or {name: NAME, arguments: {…}}")
    return name, arguments


def tool_call(subject: Subject) -> Observation:
    """Some call has this name and at least these arguments. With no value, any call will do."""
    name, arguments = _wanted_call(subject.value)
    calls = subject.output.all_calls
    given = [call.arguments or {} for call in calls if name in (None, call.name)]
    found = any(not arguments or same_json(each, arguments, more_keys=True) for each in given)
    if not found and not all(isinstance(each, dict) for each in given):
        raise CannotCheck("the arguments of the call are not a JSON object")
    made = one_line(", ".join(f"{call.name} {to_json(call.arguments)}" for call in calls), 300) or "no tool"
    instead = "" if found or name is None else f", not {name}" + (f" {to_json(arguments)}" if arguments else "")
    return Observation(found, f"the reply calls {made}{instead}")


def tool_order(subject: Subject) -> Observation:
    """Each of these calls is made, and none before the one that precedes it here. Others may come between."""
    listed = subject.value
    if isinstance(listed, str):
        listed = structured(listed) if listed.lstrip().startswith("[") else [n.strip() for n in listed.split(",")]
    if not isinstance(listed, list) or len(listed) < 2 or not all(listed):
        raise CannotCheck("its value should list two calls or more, as in [get_booking, cancel_booking]")
    wanted, calls, made = [_wanted_call(each) for each in listed], subject.output.all_calls, 0
    fact = f"the agent calls {one_line(', '.join(call.name for call in calls), 300) or 'no tool'}"
    for call in calls:
        fits = [
            at
            for at, (name, arguments) in enumerate(wanted)
            if name in (None, call.name) and same_json(call.arguments or {}, arguments, more_keys=True)
        ]
        if fits and fits[0] > made:
            return Observation(False, f"{fact}, with {call.name} before {wanted[made][0]}")
        made += made in fits
    return Observation(made == len(wanted), fact + "".join(f", and then not {name}" for name, _ in wanted[made:][:1]))


def wanted_state(subject: Subject) -> dict[str, Any]:
    wanted = structured(subject.value)
    if not wanted or not isinstance(wanted, dict):
        raise CannotCheck("its value should be a part of what state() returns, as in {ZX81: {status: cancelled}}")
    return wanted


def final_state(subject: Subject) -> Observation:
    """What the team's own tools hold at the end has at least these keys, with these values."""
    wanted = wanted_state(subject)
    if subject.output.state is None:
        raise CannotCheck(NO_STATE)
    found = to_json(_cut_to(subject.output.state, wanted))
    return Observation(same_json(subject.output.state, wanted, more_keys=True), f"the state has {one_line(found, 300)}")


def _cut_to(found: Any, wanted: Any) -> Any:
    if not (isinstance(found, dict) and isinstance(wanted, dict)):
        return found
    return {str(key): _cut_to(found[str(key)], each) for key, each in wanted.items() if str(key) in found}


def tool_call_f1(subject: Subject) -> Observation:
    """The names that were called against those that are wanted. By default they must be the same."""
    names = subject.value
    if isinstance(names, str) and names.strip():
        names = structured(names) if names.lstrip().startswith("[") else names.split(",")
    if not isinstance(names, list) or any(isinstance(name, list | dict) for name in names):
        raise CannotCheck("its value should be a list of tools' names, or [] for none")
    wanted = {str(name).strip() for name in names} - {""}
    called = {call.name for call in subject.output.all_calls}
    score = 2 * len(wanted & called) / (len(wanted) + len(called)) if wanted or called else 1
    threshold = 1 if subject.check.threshold is None else subject.check.threshold
    fact = f"the reply calls {', '.join(map(quoted, sorted(called))) or 'no tool'}, which scores {score:.2f}"
    return Observation(score >= threshold, fact, score)
