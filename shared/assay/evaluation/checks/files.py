"""Reads the files that checks name."""

from collections.abc import Iterable
from pathlib import Path

from assay.evaluation.cases import Check
from assay.evaluation.checks.python import function_file
from assay.files.documents import read_text
from assay.files.references import file_name, is_reference, is_script, read_value
from assay.records import digest


def prepare(checks: Iterable[Check], folder: Path | None) -> list[Check]:
    """The checks of a file in `folder`, with each `file://` value read, and each Python file pinned by its hash.

    With no folder, as for a file on S3, nothing on this machine is read.
    """
    return [_prepared(check, folder) for check in checks]


def _prepared(check: Check, folder: Path | None) -> Check:
    if check.members:
        return check.model_copy(update={"members": prepare(check.members, folder)})
    values = check.value if isinstance(check.value, list) else [check.value]
    names = [value for value in values if is_reference(value)]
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
    read = [read_value(folder / file_name(value)) if value in names else value for value in values]
    return check.model_copy(update={"value": read if isinstance(check.value, list) else read[0]})
