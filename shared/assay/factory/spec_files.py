"""One entry of a catalog as a spec: its cases are read from the files that it names, and checked against its inputs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from assay.errors import InputError
from assay.evaluation.case_files import read_cases
from assay.evaluation.cases import MAX_CASES, Case
from assay.evaluation.checks import fault, inputs_named, prepare
from assay.factory import identity
from assay.factory.fields import input_schema
from assay.factory.specs import RecipeSpec, Spec, WorkflowSpec
from assay.files.documents import validate
from assay.files.text import did_you_mean, snake_case
from assay.llm.schema import to_json, violations
from assay.prompts import as_text
from assay.records import digest

FetchFile = Callable[[str, str], Path]
"""For a catalog that is not on this machine: from a spec's address and the name of its cases to a copy of them."""


def read_spec(entry: Any, source: str, number: int, fetch: FetchFile | None) -> Spec:
    if not isinstance(entry, dict):
        raise InputError(f"{source}: spec {number}: should be a set of `name: value` fields, starting with id")
    keys = {snake_case(key): key for key in entry}
    fields = {name: entry[key] for name, key in keys.items()}
    where = f"{source}: {fields['id'][:120] if isinstance(fields.get('id'), str) else f'spec {number}'}"
    kind = str(fields.get("kind") or ("workflow" if "recipes" in fields or "steps" in fields else "recipe"))
    if kind.strip().lower() not in ("recipe", "workflow"):
        raise InputError(f"{where}: kind: should be recipe or workflow")

    rest = {key: value for key, value in entry.items() if key != keys.get("kind")}
    listed = [fields["cases"]] if isinstance(fields.get("cases"), str) else fields.get("cases")
    names = [each for each in listed if isinstance(each, str)] if isinstance(listed, list) else []
    if names:
        rest[keys["cases"]] = [each for each in listed or [] if not isinstance(each, str)]
    is_workflow = kind.strip().lower() == "workflow"
    spec: Spec = validate(WorkflowSpec, rest, where) if is_workflow else validate(RecipeSpec, rest, where)

    for holder in (spec, *spec.cases):
        if holder.checks:
            holder.checks = prepare(holder.checks, None if fetch else Path(source).parent)
    _refuse_repeats(spec.cases, where)
    places = [f"{where}: cases[{index}]." for index in range(len(spec.cases))]
    for name in names:
        relative = name.removeprefix("file://")
        try:
            path = fetch(source, relative) if fetch else Path(source).parent / relative
            read = read_cases(path, input_schema(spec.inputs), with_files=fetch is None)
        except InputError as error:
            raise InputError(f"{where}: cases: {error}") from None
        places += [f"{where}: {name}: case {index}: " for index in range(1, len(read) + 1)]
        spec.cases = [*spec.cases, *read]
        if len(spec.cases) > MAX_CASES:
            raise InputError(f"{where}: cases: a spec has at most {MAX_CASES:,}; split it")
    _check_cases(spec, places, inputs_are_text=not fields.get("inputs"))
    _refuse_unknown_placeholders(spec, where)
    return spec


def refuse_faulty_checks(specs: list[Spec], *, runs_code: bool) -> None:
    """Before anything is paid for. Reading a spec does not, since `assay test` reports such a check case by case."""
    for spec in specs:
        shared = [("checks", check, None) for check in spec.checks]
        own = [(f"case {n}", check, case) for n, case in enumerate(spec.cases, start=1) for check in case.checks]
        for place, check, case in (*shared, *own):
            if check.runs_code and not runs_code:
                raise InputError(f"{spec.id}: {place}: a python check runs only on a laptop, not in AWS")
            if why := fault(check, case):
                raise InputError(f"{spec.id}: {place}: {why}")


def _refuse_repeats(cases: list[Case], where: str) -> None:
    seen: dict[str, int] = {}
    for number, case in enumerate(cases):
        try:
            to_json([case.input, case.expected]).encode()
            first = seen.setdefault(digest({**identity.of_case(case), "kind": None}), number)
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
        if inputs_are_text:
            case.input = {name: as_text(value) for name, value in case.input.items()}
            if case.input.keys() == schema["properties"].keys():
                continue  # Nothing can be wrong, and the validator is slow on thousands of cases.
        if faults := violations(case.input, schema):
            raise InputError(f"{place}input: {faults[0]}")
