"""Reads the files that checks name."""

from collections.abc import Iterable
from pathlib import Path

from assay.evaluation.cases import CODE_TYPES, Check
from assay.evaluation.checks.base import CannotCheck
from assay.evaluation.checks.programs import programs_of
from assay.files.documents import as_list, read_text
from assay.files.references import file_name, is_reference, is_script, read_value
from assay.records import digest


def prepare(checks: Iterable[Check], folder: Path | None) -> list[Check]:
    """The checks of a file in `folder`, with each `file://` value read, and each file of code pinned by its hash.

    With no folder, as for a file on S3, nothing on this machine is read.
    """
    return [_prepared(check, folder) for check in checks]


def _prepared(check: Check, folder: Path | None) -> Check:
    if check.members:
        return check.model_copy(update={"members": prepare(check.members, folder)})
    values = as_list(check.value)
    names = [value for value in values if is_reference(value)]
    if not names and not any(map(is_reference, check.transforms)):
        return check
    if folder is None:
        return check.model_copy(update={"unsupported": "a check on S3 cannot name a file; give its value inline"})
    if not (script := next(filter(is_script, names), None)):
        read = [read_value(folder / file_name(value)) if value in names else value for value in values]
        check = check.model_copy(update={"value": read if isinstance(check.value, list) else read[0]})
    elif check.base_type not in CODE_TYPES:
        reason = f"{script} is a program, and Assay runs only those of python and javascript checks"
        return check.model_copy(update={"unsupported": reason})
    placed = check.model_copy(update={"folder": str(folder.absolute())})
    try:
        sources = [read_text(program.file) for program in programs_of(placed) if program.file]
    except CannotCheck as error:
        return check.model_copy(update={"unsupported": str(error)})
    return placed.model_copy(update={"source_hash": digest(*sources)}) if sources else check
