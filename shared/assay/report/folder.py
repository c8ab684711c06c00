"""Replaces the report in a folder, and touches nothing else there."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from pydantic import ValidationError

from assay.errors import InputError
from assay.records import Record

MANIFEST = "assay-report.json"
_DRAFT = ".assay-report-draft"


class Manifest(Record):
    files: list[str]
    """What Assay wrote, and so all that it may replace or delete."""


@dataclass(frozen=True)
class Folder:
    path: Path

    def open(self, name: str, encoding: str = "utf-8") -> TextIO:
        (self.path / name).parent.mkdir(exist_ok=True)
        return (self.path / name).open("w", encoding=encoding, errors="backslashreplace", newline="")

    def write(self, name: str, text: str) -> None:
        with self.open(name) as file:
            file.write(text)


@contextmanager
def replacing(out: Path) -> Iterator[Folder]:
    """An empty folder to write in. Its files replace the last report's, unless the block fails."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: is a file; give --out a folder")
    owned, draft = _owned(out), out / _DRAFT
    _refuse_others(out, {"index.html"}, owned)
    # What a killed run left may hold the words of a user who has since been erased.
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        yield Folder(draft)
        _publish(draft, out, owned)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _owned(out: Path) -> set[str]:
    try:
        names = Manifest.model_validate_json((out / MANIFEST).read_bytes()).files
    except FileNotFoundError:
        return set()
    except ValidationError:
        raise InputError(f"{out / MANIFEST}: is not a report's list of files; give --out another folder") from None
    root = out.resolve()
    return {name for name in names if (out / name).parent.resolve().is_relative_to(root)}


def _refuse_others(out: Path, names: set[str], owned: set[str]) -> None:
    folders = {(out / name).parent for name in names} - {out}
    taken = [out / name for name in names - owned if os.path.lexists(out / name)]
    taken += [folder for folder in folders if folder.is_symlink() or folder.is_file()]
    if taken:
        raise InputError(
            f"{min(taken)}: is in the way, and Assay did not write it; move it, or give --out another folder"
        )


def _publish(draft: Path, out: Path, owned: set[str]) -> None:
    written = {path.relative_to(draft).as_posix() for path in draft.rglob("*") if path.is_file()}
    _refuse_others(out, written, owned)
    # Both reports are listed until the old one is gone, so that an interruption orphans no file.
    _list_files(draft, out, owned | written)
    for name in owned - written:
        (out / name).unlink(missing_ok=True)
    for folder in {(out / name).parent for name in owned - written} - {out}:
        with suppress(OSError):
            folder.rmdir()
    for name in written:
        (out / name).parent.mkdir(exist_ok=True)
        (draft / name).replace(out / name)
    _list_files(draft, out, written)


def _list_files(draft: Path, out: Path, names: set[str]) -> None:
    (draft / MANIFEST).write_text(Manifest(files=sorted(names)).model_dump_json(indent=1), encoding="utf-8")
    (draft / MANIFEST).replace(out / MANIFEST)
