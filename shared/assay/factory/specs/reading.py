"""One entry of a catalog as a spec: the files that it names are read, and its cases are checked against its inputs."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from assay.conversations.judging.rubric import bundled_name, load_rubric
from assay.conversations.judging.standard import read_policy
from assay.core.fields import input_schema
from assay.core.prompts import as_text
from assay.errors import InputError
from assay.evaluation.case_files import locate_for_case, read_cases, read_named_files
from assay.evaluation.cases import MAX_CASES, Case
from assay.evaluation.checks import fault, inputs_named, prepare
from assay.factory.identity import content
from assay.factory.specs.models import RecipeSpec, Spec, WorkflowSpec
from assay.files.documents import as_list, read_text, validate
from assay.files.references import Locate, file_name, is_reference, read_value, references_in, with_files
from assay.files.text import did_you_mean, snake_case
from assay.llm.schema import to_json, violations
from assay.records import digest

FetchFile = Callable[[str, str], Path]
"""For a catalog that is not on this machine: from a spec's address and a name in it to a copy of that file."""


def read_spec(entry: Any, source: str, number: int, fetch: FetchFile | None) -> Spec:
    if not isinstance(entry, dict):
        raise InputError(f"{source}: spec {number}: should be a set of `name: value` fields, starting with id")
    folder = Path(source).parent
    locate: Locate = partial(fetch, source) if fetch else folder.joinpath
    if entry.get("kind") == "regression":
        return _read_export(entry, source, locate, None if fetch else folder)
    keys = {snake_case(key): key for key in entry}
    fields = {name: entry[key] for name, key in keys.items()}
    where = f"{source}: {fields['id'][:120] if isinstance(fields.get('id'), str) else f'spec {number}'}"
    kind = str(fields.get("kind") or ("workflow" if "recipes" in fields or "steps" in fields else "recipe"))
    if kind.strip().lower() not in ("recipe", "workflow"):
        raise InputError(f"{where}: kind: should be recipe or workflow")

    rest = {key: _read_field(key, value, locate, where) for key, value in entry.items() if key != keys.get("kind")}
    names = _case_files(fields.get("cases"))
    if names:
        listed = fields["cases"] if isinstance(fields["cases"], list) else []
        rest[keys["cases"]] = [each for each in listed if not isinstance(each, str)]
    is_workflow = kind.strip().lower() == "workflow"
    spec: Spec = validate(WorkflowSpec, rest, where) if is_workflow else validate(RecipeSpec, rest, where)

    for holder in (spec, *spec.cases):
        if holder.checks:
            holder.checks = prepare(holder.checks, None if fetch else folder)
    _refuse_repeats(spec.cases, where)
    places = [f"{where}: cases[{index}]." for index in range(len(spec.cases))]
    schema = input_schema(spec.inputs)
    for place, case in zip(places, spec.cases, strict=True):
        try:
            read_named_files(case, schema, locate if fetch else partial(locate_for_case, folder))
        except InputError as error:
            raise InputError(f"{place}input: {error}") from None
    for name in names:
        try:
            read = read_cases(locate(file_name(name)), schema, with_files=fetch is None)
        except InputError as error:
            raise InputError(f"{where}: cases: {error}") from None
        places += [f"{where}: {name}: case {index}: " for index in range(1, len(read) + 1)]
        spec.cases = [*spec.cases, *read]
        if len(spec.cases) > MAX_CASES:
            raise InputError(f"{where}: cases: a spec has at most {MAX_CASES:,}; split it")
    _check_cases(spec, places, inputs_are_text=not fields.get("inputs"))
    _refuse_unknown_placeholders(spec, where)
    return spec


def _read_export(entry: dict[str, Any], source: str, locate: Locate, folder: Path | None) -> RecipeSpec:
    """A chat prompt with cases from users' conversations. Their words are text, so no case may name a file."""
    system, name = entry.get("system") or None, re.sub(r"^\W+|[^\w.-]+", "_", Path(source).name)[-120:]
    if is_reference(system):
        system = read_text(locate(file_name(system))) or None
    entry |= {key: _read_field(key, entry[key], locate, source) for key in ("policy", "rubric") if key in entry}
    spec = validate(RecipeSpec, {"id": name, "inputs": [], **entry, "kind": "recipe", "system": system}, source)
    spec.checks = prepare(spec.checks, folder)
    for case in spec.cases:
        case.checks = prepare(case.checks, folder)
        case.source = case.source or digest(case.messages or case.user)
    _check_cases(spec, [f"{source}: cases[{index}]." for index in range(len(spec.cases))], inputs_are_text=True)
    return spec


def files_named(entry: Any) -> Iterator[str]:
    """The files that are parts of this entry, as it names them."""
    yield from map(file_name, references_in(entry))
    if isinstance(entry, dict):
        yield from (name for key in entry if snake_case(key) == "cases" for name in _case_files(entry[key]))


def _case_files(cases: Any) -> list[str]:
    return [each for each in as_list(cases) if isinstance(each, str)]


def _read_field(key: Any, value: Any, locate: Locate, where: str) -> Any:
    """Cases, and the values of checks, have their own rules for files, and are read once they are validated."""
    name = snake_case(key)
    try:
        if name == "checks":
            return _read_checks(value, locate)
        if name == "cases":
            return [_with_own_checks(_with_input(case), locate) for case in value] if isinstance(value, list) else value
        if (
            name == "policy"
            and isinstance(value, str)
            and re.fullmatch(r"\S+\.(md|txt)|file://.+", value.strip(), re.I)
        ):
            return read_policy(locate(file_name(value.strip())))
        if name == "rubric" and isinstance(value, str):
            is_bundled = not is_reference(value) and (bundled_name(Path(value)) or not Path(value).suffix)
            return load_rubric(Path(value) if is_bundled else locate(file_name(value)))
        read = with_files(value, locate)
    except InputError as error:
        raise InputError(f"{where}: {key}: {error}") from None
    if is_reference(value) and read in ("", None):
        raise InputError(f"{where}: {key}: {file_name(value)} is empty")
    return read


def _with_input(case: Any) -> Any:
    """A case may give its inputs beside its other keys, as a row of a file does."""
    if not isinstance(case, dict) or {"input", "messages", "user"} & set(map(snake_case, case)):
        return case
    own = {key: value for key, value in case.items() if snake_case(key) in Case.model_fields}
    return own | {"input": {key: value for key, value in case.items() if key not in own}}


def _with_own_checks(case: Any, locate: Locate) -> Any:
    return (
        case | {"checks": _read_checks(case["checks"], locate)} if isinstance(case, dict) and "checks" in case else case
    )


def _read_checks(given: Any, locate: Locate) -> Any:
    if not (is_reference(given) or isinstance(given, list)):
        return given
    checks = []
    for each in as_list(given):
        read = read_value(locate(file_name(each))) if is_reference(each) else [each]
        if isinstance(read, str):
            read = [line for line in read.splitlines() if line.strip()]
        if not read:
            raise InputError(f"{file_name(each)} holds no check")
        checks += as_list(read)
    return checks


def refuse_faulty_checks(specs: list[Spec], *, runs_code: bool) -> None:
    """Before anything is paid for. Reading a spec does not, since `assay test` names all its faults at once."""
    for spec in specs:
        shared = [("checks", check, None) for check in spec.checks]
        own = [(f"case {n}", check, case) for n, case in enumerate(spec.cases, start=1) for check in case.checks]
        for place, check, case in (*shared, *own):
            if check.runs_code and not runs_code:
                raise InputError(f"{spec.id}: {place}: a python or javascript check runs only on a laptop, not in AWS")
            if why := fault(check, case):
                raise InputError(f"{spec.id}: {place}: {why}")


def _refuse_repeats(cases: list[Case], where: str) -> None:
    seen: dict[str, int] = {}
    for number, case in enumerate(cases):
        try:
            to_json([case.input, case.expected]).encode()
            first = seen.setdefault(digest({**content(case), "kind": None}), number)
        except (TypeError, ValueError):
            raise InputError(f"{where}: cases[{number}].input: holds a value that JSON cannot") from None
        if first != number:
            raise InputError(f"{where}: cases[{number}]: repeats cases[{first}]")


def _refuse_unknown_placeholders(spec: Spec, where: str) -> None:
    """One would stay as it is, and so a `not-` check would pass every reply."""
    inputs = [field.name for field in spec.inputs]
    for check in spec.all_checks():
        if unknown := [name for name in inputs_named(check) if name not in inputs]:
            raise InputError(
                f"{where}: {check.type}: {{{{{unknown[0]}}}}} is not an input{did_you_mean(unknown[0], inputs)}. "
                "Give each case a check with its own value or, to look for the braces themselves, use a regex"
            )


def _check_cases(spec: Spec, places: list[str], *, inputs_are_text: bool) -> None:
    """Inputs that come from the placeholders have no declared type, so any value is taken as it will be sent."""
    schema = input_schema(spec.inputs)
    for place, case in zip(places, spec.cases, strict=True):
        if spec.is_chat and not case.is_chat:
            advice = 'give each case a conversation, or the spec a user\'s turn, as in template: "{{question}}"'
            raise InputError(f"{place}messages: missing; {advice}")
        if inputs_are_text:
            case.input = {name: as_text(value) for name, value in case.input.items()}
            if case.input.keys() == schema["properties"].keys():
                continue  # Nothing can be wrong, and the validator is slow on thousands of cases.
        if faults := violations(case.input, schema):
            raise InputError(f"{place}input: {faults[0]}")
