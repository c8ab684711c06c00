"""`file://name` in a spec, a case or a config, which stands for what that file holds."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeGuard

from assay.errors import InputError
from assay.files.documents import leaves, read_documents, read_text

FILE = "file://"
_SCRIPTS = (".py", ".js", ".cjs", ".mjs", ".ts", ".rb")
_SCHEMA_LITERALS = {"const", "default", "enum", "example", "examples", "pattern", "$id"}
_MOST_FILES = 1000
_DEEPEST = 5

Locate = Callable[[str], Path]
"""From the name after `file://` to the file on this machine."""


def is_reference(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and value.lstrip()[: len(FILE)].lower() == FILE and "\n" not in value.strip()


def file_name(reference: str) -> str:
    return reference.strip()[len(FILE) :].strip() if is_reference(reference) else reference


def is_script(name: str) -> bool:
    """A function's name may follow, as in `file://checks.py:is_polite`."""
    return file_name(name).partition(":")[0].lower().endswith(_SCRIPTS)


def read_value(path: Path) -> Any:
    """JSON and YAML are parsed. Any other file is text, without the space around it."""
    if path.suffix.lower() not in (".json", ".yaml", ".yml"):
        return read_text(path).strip()
    if len(documents := read_documents(path)) != 1:
        raise InputError(f"{path}: should hold one document, and holds {len(documents)}")
    return documents[0]


def value_or_file(given: Any, folder: Path) -> Any:
    """Where a config takes a mapping or a list, text names the file that holds it."""
    return read_value(folder / file_name(given)) if isinstance(given, str) else given


def with_files(value: Any, locate: Locate) -> Any:
    """With each reference read, also in the files that it leads to. A list that a list names is spliced into it.

    An address that a JSON Schema gives as a value, such as its `default`, stays as it is.
    """
    count = 0

    def read(part: Any, depth: int) -> Any:
        nonlocal count
        if isinstance(part, dict):
            return {name: each if name in _SCHEMA_LITERALS else read(each, depth) for name, each in part.items()}
        if isinstance(part, list):
            items = []
            for each in part:
                found = read(each, depth)
                items += found if is_reference(each) and isinstance(found, list) else [found]
            return items
        if not is_reference(part):
            return part
        count += 1
        if depth == _DEEPEST or count > _MOST_FILES:
            raise InputError(f"{part}: files name each other in a circle, or over {_DEEPEST} deep, or too often")
        if is_script(part):
            raise InputError(f"{part} is a program, and Assay runs only those of python and javascript checks")
        return read(read_value(locate(file_name(part))), depth + 1)

    return read(value, 0)


def references_in(value: Any) -> Iterator[str]:
    return filter(is_reference, leaves(value))
