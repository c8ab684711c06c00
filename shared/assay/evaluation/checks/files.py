"""Reads the files that checks name."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from assay.errors import InputError
from assay.evaluation.cases import Check
from assay.evaluation.checks.python import function_file
from assay.files.documents import read_documents, read_text
from assay.records import digest

FILE = "file://"
_SCRIPTS = (".py", ".js", ".cjs", ".mjs", ".ts", ".rb")


def prepare(checks: Iterable[Check], folder: Path | None) -> list[Check]:
    """The checks of a file in `folder`, with each `file://` value read, and each Python file pinned by its hash.

    With no folder, as for a file on S3, nothing on this machine is read.
    """
    return [_prepared(check, folder) for check in checks]


def _prepared(check: Check, folder: Path | None) -> Check:
    if check.members:
        return check.model_copy(update={"members": prepare(check.members, folder)})
    values = check.value if isinstance(check.value, list) else [check.value]
    names = [value for value in values if isinstance(value, str) and value.startswith(FILE)]
    if not names:
        return check
    if folder is None:
        return check.model_copy(update={"unsupported": "a check on S3 cannot name a file; give its value inline"})
    placed = check.model_copy(update={"folder": str(folder.absolute())})
    if check.base_type == "python" and (found := function_file(placed)):
        return placed.model_copy(update={"source_hash": digest(read_text(found[0]))})
    if script := next(filter(is_script, names), None):
        reason = f"{script} is a program, and Assay runs only those of python checks"
        return check.model_copy(update={"unsupported": reason})
    read = [read_value(folder, value) if value in names else value for value in values]
    return check.model_copy(update={"value": read if isinstance(check.value, list) else read[0]})


def is_script(name: str) -> bool:
    """A function's name may follow, as in `file://checks.py:is_polite`."""
    return name.removeprefix(FILE).partition(":")[0].lower().endswith(_SCRIPTS)


def read_value(folder: Path, name: str) -> Any:
    """JSON and YAML are parsed. Any other file is text, without the space around it."""
    path = folder / name.removeprefix(FILE)
    if path.suffix.lower() not in (".json", ".yaml", ".yml"):
        return read_text(path).strip()
    documents = read_documents(path)
    if len(documents) != 1:
        raise InputError(f"{path}: should hold one document, and holds {len(documents)}")
    return documents[0]
