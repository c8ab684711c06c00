"""Reads cases from a file: a spreadsheet saved as CSV, JSON Lines, a JSON array or a YAML list."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from assay.core.prompts import Schema
from assay.errors import InputError
from assay.evaluation.cases import MAX_CASES, Case, type_name
from assay.evaluation.checks import prepare
from assay.evaluation.checks.base import CannotCheck, as_printed
from assay.evaluation.checks.cells import COLUMN_CHECKS, checks_in, column_check, expectation
from assay.evaluation.checks.structure import parse_json, structured
from assay.files.documents import as_list, read_documents, read_text, validate
from assay.files.references import Locate, file_name, is_reference, read_value, references_in
from assay.files.tables import Table, open_table
from assay.files.text import did_you_mean, snake_case

_EXPECTED = ("expected", "expected_answer", "expected_output", "expected_response", "reference", "ground_truth")
_COLUMNS = {
    **{name: name for name in ("input", "checks", "description", "kind", "group", "metadata", "output")},
    **dict.fromkeys(_EXPECTED, "expected"),
    "inputs": "input",
    "vars": "input",
    "check": "checks",
    "assert": "checks",
    "_description": "description",
}
_USER_COLUMNS = ("script", "opening", "goal", "knows", "style", "insists", "max_turns")
_column_key = lru_cache(maxsize=1024)(snake_case)
_EXPECTATION = re.compile(r"__expected\d*", re.IGNORECASE)
_TOTALS = re.compile(r"(grand total|totals?|totale|totaal|summe|gesamt)[\W\d]*", re.IGNORECASE)
_UNIT = re.compile(r"\([^\d()]{1,20}\)|\[[^\d\[\]{}\"',]{1,20}\]|[-–%$€£¥]")


def read_cases(path: Path, input_schema: Schema, *, with_files: bool = True) -> list[Case]:
    """`input_schema` names the inputs' columns, and gives their cells a type. `with_files` lets a case name a file."""
    cases = []
    for place, case, output in read_rows(path, input_schema, with_files=with_files):
        if output is not None:
            advice = "If it is the right answer, name it expected. To grade it, give the file to `assay test --outputs`"
            raise InputError(f"{place}: a case has no output. {advice}")
        cases.append(case)
    return cases


def read_rows(path: Path, input_schema: Schema, *, with_files: bool = True) -> list[tuple[str, Case, Any]]:
    """Each row's place for a message, its case, and its `output` if it has one."""
    inputs, folder = list(input_schema.get("properties", {})), path.parent if with_files else None
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: is a workbook; save the sheet as 'CSV UTF-8'")
    if path.suffix.lower() in (".yaml", ".yml"):
        listed = [row for document in read_documents(path) for row in as_list(document)]
        return _rows(Table(str(path), enumerate(listed, 1)), path, input_schema, folder)
    with open_table(path, [], likely=[*inputs, *_COLUMNS, *_USER_COLUMNS, "__expected"]) as table:
        return _rows(table, path, input_schema, folder)


def read_named_files(case: Case, schema: Schema, locate: Locate) -> None:
    """Replaces each `file://` in its input and its `expected`. A file for an input that is text is not parsed."""
    if not any(references_in([case.input, case.expected])):
        return

    def read(value: Any, kind: str | None = None) -> Any:
        if isinstance(value, dict):
            return {name: read(each) for name, each in value.items()}
        if isinstance(value, list):
            return [read(each) for each in value]
        if not is_reference(value):
            return value
        try:
            path = locate(file_name(value))
        except OutOfReach:
            if file_name(value).startswith("/"):
                return value  # A whole URL, such as a user might paste into a chat.
            raise
        return read_text(path).strip() if kind == "string" else read_value(path)

    kinds = {name: field.get("type") for name, field in schema.get("properties", {}).items()}
    case.input = {name: read(value, kinds.get(name)) for name, value in case.input.items()}
    case.expected = read(case.expected)


class OutOfReach(InputError):
    """A case may not name this file."""


def locate_for_case(folder: Path | None, name: str) -> Path:
    """Cases often hold users' words, and those must not send just any file on this machine to a model."""
    if folder is None:
        raise OutOfReach(f"file://{name}: a file of cases on S3 cannot name another; give the value inline")
    path = Path(os.path.abspath(folder / name))  # noqa: PTH100
    for root in (Path(os.path.abspath(folder)), Path.cwd()):  # noqa: PTH100
        if path.is_relative_to(root) and not any(part.startswith(".") for part in path.relative_to(root).parts):
            return path
    raise OutOfReach(f"file://{name}: a case may name a file under its own folder or the working one, and none hidden")


def case_records(table: Table) -> Iterator[tuple[int, dict[str, Any]]]:
    """The table's rows. A spreadsheet's row of units or of totals would count as a case, and one that passes."""
    last = None
    for number, row in table.records():
        if last is None and _is_units(row):
            raise table.error(number, "looks like a row of units; delete it, or move it down if it is a case")
        last = number, row
        yield last
    if last and len(last[1]) > 1:
        texts = [cell.strip() for cell in last[1].values() if isinstance(cell, str)]
        if len(texts) == len(last[1]) and _TOTALS.fullmatch(" ".join(texts).strip()):
            raise table.error(last[0], "looks like a row of totals; delete it, or move it up if it is a case")


def _is_units(row: dict[str, Any]) -> bool:
    """Each filled cell is such as `(kg)`, `%` or `-`, or is the word that ends its heading, as in `weight_kg`."""
    filled = {name: as_printed(cell).strip() for name, cell in row.items() if as_printed(cell).strip()}
    return (
        len(row) > 1
        and bool(filled)
        and all(
            _UNIT.fullmatch(cell) or (len(cell) < 4 and _column_key(name).endswith(f"_{cell.lower()}"))
            for name, cell in filled.items()
        )
    )


def _rows(table: Table, path: Path, schema: Schema, folder: Path | None) -> list[tuple[str, Case, Any]]:
    rows = []
    for number, row in case_records(table):
        place = f"{path}, row {number}"
        try:
            fields = _fields(row, schema, table, number)
        except CannotCheck as error:
            raise table.error(number, f"checks: {error}") from None
        if _only_notes(fields):
            continue
        output = fields.pop("output", None)
        case = validate(Case, fields, place)
        try:
            case.checks = prepare(case.checks, folder)
            read_named_files(case, schema, partial(locate_for_case, folder))
        except InputError as error:
            raise table.error(number, str(error)) from None
        rows.append((place, case, output))
        if len(rows) > MAX_CASES:
            raise InputError(f"{path}: holds more than {MAX_CASES:,} cases; split it")
    if not rows:
        raise InputError(f"{path}: holds no case; put one on each row, under a header that names the inputs")
    return rows


def _fields(row: dict[str, Any], schema: Schema, table: Table, number: int) -> dict[str, Any]:
    properties = schema.get("properties", {})
    inputs = {_column_key(name): name for name in properties}
    fields: dict[str, Any] = {}
    given: dict[str, Any] = {}
    checks: list[Any] = []
    unused: dict[str, Any] = {}
    try:
        conversation = _conversation(row, inputs)
    except InputError as error:
        raise table.error(number, str(error)) from None
    for column, cell in row.items():
        key, is_blank = _column_key(column), cell is None or (isinstance(cell, str) and not cell.strip())
        field = key if key == "messages" and isinstance(cell, list) else _COLUMNS.get(key)
        if field == "input" and isinstance(cell, dict) and properties.get(inputs.get(key), {}).get("type") != "object":
            given |= {inputs.get(snake_case(name), str(name)): value for name, value in cell.items()}
        elif key in inputs or (field == "input" and len(inputs) == 1):
            name = inputs.get(key) or next(iter(properties))
            if name in given:
                raise table.error(number, f"two columns give {name}; rename or remove one")
            if not is_blank or name in schema.get("required", []):
                given[name] = _typed(cell, properties[name].get("type"), table, number, name)
        elif field == "output":
            fields[field] = cell
        elif is_blank or (conversation and key.removeprefix("user_") in (*_USER_COLUMNS, "user", "tool_results")):
            continue
        elif _EXPECTATION.fullmatch(str(column)):
            checks.append(expectation(as_printed(cell)))
        elif field == "checks":
            checks += checks_in(cell)
        elif field in fields:
            raise table.error(number, f"two columns give {field}; rename or remove one")
        elif field and field != "input":
            fields[field] = cell
        elif type_name(key).removeprefix("not-") in COLUMN_CHECKS:
            checks.append(column_check(key, cell))
        elif hint := _misspelt(key):
            raise InputError(f"{table.source}: the column {column!r} would be ignored{hint}; rename it")
        else:
            unused[str(column)] = cell
    missing = [name for name in schema.get("required", []) if name not in given]
    if missing and (given or "output" not in fields):  # Outputs may come alone, in the order of their cases.
        found = ", ".join(map(str, row))
        raise table.error(number, f"there is no {missing[0]}{did_you_mean(missing[0], unused)}; it has: {found}")
    if unused:
        notes = fields.get("metadata", {})
        fields["metadata"] = (notes if isinstance(notes, dict) else {"metadata": notes}) | unused
    return {**fields, **conversation, "input": given, "checks": checks}


def _conversation(row: dict[str, Any], inputs: dict[str, str]) -> dict[str, Any]:
    """The `user` and `tool_results` of a row. Beside a prompt's inputs, a column such as `goal` may be a mere note."""
    cells = {_column_key(name): cell for name, cell in row.items() if cell is not None and as_printed(cell).strip()}
    cells = {key: cell for key, cell in cells.items() if key not in inputs}
    user = {name: cells[key] for name in _USER_COLUMNS for key in (name, f"user_{name}") if key in cells}
    if isinstance(whole := _listed(cells.get("user")), dict):
        user = whole | user
    elif inputs and not cells.keys() & {"user_goal", "user_script"}:
        return {}
    elif user and whole is not None:
        raise InputError("a `user` column holds {goal: …} or {script: […]}; name it `opening` or `group`, or remove it")
    user |= {name: _listed(user[name]) for name in user.keys() & {"script", "knows", "insists"}}
    try:
        results = structured(cells.get("tool_results", []))
    except CannotCheck as error:
        raise InputError(f"tool_results: {error}") from None
    return (
        {"user": user or None, "tool_results": [results] if isinstance(results, dict) else results}
        if user or results
        else {}
    )


def _listed(cell: Any) -> Any:
    """A cell may hold a list or a mapping, as JSON or YAML. Any other text stays as it is."""
    if isinstance(cell, str) and cell.lstrip().startswith(("[", "{")):
        with suppress(CannotCheck):
            return structured(cell)
    return cell


def _only_notes(fields: dict[str, Any]) -> bool:
    """A sheet is often numbered further down than it is filled in, and such a row is as empty as any."""
    is_blank = all(isinstance(value, str) and not value.strip() for value in fields["input"].values())
    return is_blank and not fields["checks"] and fields.keys() == {"input", "checks", "metadata"}


@lru_cache(maxsize=256)
def _misspelt(column: str) -> str:
    """Cases that lost their checks or expected answers to a heading would pass whatever the reply."""
    if {"contain", "contains"} & set(column.split("_")):
        return " (did you mean icontains or not-icontains?)"
    close = get_close_matches(column, ["expected", "checks"], cutoff=0.8)
    return " (did you mean expected?)" if "expected" in column else f" (did you mean {close[0]}?)" if close else ""


def _typed(cell: Any, kind: str | None, table: Table, number: int, name: str) -> Any:
    if kind in (None, "string"):
        return as_printed(cell) if isinstance(cell, int | float) else cell
    if not isinstance(cell, str) or is_reference(cell):
        return cell
    if kind == "boolean":
        return table.flag(cell, number, name)
    try:
        value = parse_json(cell)
    except (ValueError, RecursionError):
        example = {"array": '["a", "b"]', "object": '{"a": 1}', "integer": "1250"}.get(kind, "1250.5")
        raise table.error(number, f"{name} is {cell[:40]!r}; write it as in {example}") from None
    return int(value) if kind == "integer" and isinstance(value, float) and value.is_integer() else value
