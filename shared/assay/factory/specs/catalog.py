"""Reads, checks and selects specs. Nothing here calls a model."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path, PurePath
from typing import Any

from assay.errors import InputError
from assay.factory.specs.models import Spec, WorkflowSpec, department_name
from assay.factory.specs.reading import FetchFile, files_named, read_spec
from assay.factory.workflows.wiring import Signature, faults_in
from assay.files.documents import MAX_BYTES, as_list, parse_documents, read_bytes
from assay.files.text import did_you_mean, first_few

SUFFIXES = (".yaml", ".yml", ".json")
MAX_SPECS = 10_000
MAX_EXPORT_BYTES = 100_000_000
_MOST_FAULTS = 20
_EXPORT = re.compile(rb"^(\xef\xbb\xbf)?kind: *['\"]?regression", re.MULTILINE)

Promoted = Callable[[str], Signature | None]
"""Finds a recipe in the registry."""


@dataclass(frozen=True)
class Listed:
    spec: Spec
    source: str


def bundled() -> Path:
    return Path(str(files("assay") / "catalog" / "specs"))


def read_catalog(path: Path | None = None, promoted: Promoted = lambda name: None) -> list[Spec]:
    """The checked specs of a file or a folder; by default, the bundled ones."""
    return parse_catalog(_files(path or bundled()), str(path or bundled()), promoted)


def parse_catalog(
    documents: Iterable[tuple[str, bytes]], where: str, promoted: Promoted, fetch: FetchFile | None = None
) -> list[Spec]:
    """Raises one error that lists the faults of every file."""
    listed, faults = _parse(documents, fetch)
    if not faults:
        faults = [fault for each in listed.values() for fault in _workflow_faults(each, listed, promoted)]
    if faults:
        raise InputError("\n".join(first_few(faults, _MOST_FAULTS)))
    if not listed:
        raise InputError(f"{where}: no specs. They are {', '.join(SUFFIXES)} files; `assay init` writes an example")
    return [each.spec for each in listed.values()]


def select(specs: list[Spec], ids: Sequence[str], department: str | None) -> list[Spec]:
    known, named = [spec.id for spec in specs], {name.strip().lower() for name in ids}
    if unknown := named - set(known):
        name = min(unknown)
        raise InputError(f"no spec has the id {name!r}{did_you_mean(name, known)}; `assay catalog list` shows them")
    try:
        department = department and department_name(department)
    except ValueError as error:
        raise InputError(f"department: {error}") from None
    chosen = [spec for spec in specs if (not named or spec.id in named) and department in (None, spec.department)]
    if not chosen:
        hint = did_you_mean(department or "", {spec.department for spec in specs} - {department})
        raise InputError(f"no {'chosen ' if named else ''}spec is in the {department} department{hint}")
    return chosen


def holds_specs(path: PurePath) -> bool:
    """Whether a file in a catalog's folder is read. Hidden ones are not, nor is an exported pack's promptfoo file."""
    hidden = any(part.startswith(".") for part in path.parts)
    return path.suffix.lower() in SUFFIXES and not hidden and path.stem != "promptfooconfig"


def read_spec_file(path: Path) -> bytes:
    """Exported conversations may be far larger than anything that a person writes."""
    data = read_bytes(path, MAX_EXPORT_BYTES)
    return data if len(data) <= MAX_BYTES or _EXPORT.search(data) else read_bytes(path)


def _files(path: Path) -> Iterator[tuple[str, bytes]]:
    paths = [path]
    if path.is_dir():
        paths = [each for each in sorted(path.rglob("*")) if holds_specs(each.relative_to(path)) and each.is_file()]
    return ((str(each), read_spec_file(each)) for each in paths)


def _parse(
    documents: Iterable[tuple[str, bytes]], fetch: FetchFile | None = None
) -> tuple[dict[str, Listed], list[str]]:
    listed: dict[str, Listed] = {}
    faults: list[str] = []
    for source, entries in _entries(documents).items():
        if isinstance(entries, InputError):
            faults.append(str(entries))
            continue
        if len(listed) + len(entries) > MAX_SPECS:
            raise InputError(f"{source}: a catalog holds at most {MAX_SPECS:,} specs; split it")
        for number, entry in enumerate(entries, start=1):
            try:
                spec = read_spec(entry, source, number, fetch) if entry is not None else None
            except InputError as error:
                faults += str(error).splitlines()
                continue
            if spec and spec.id in listed:
                faults.append(f"{source}: id: duplicate {spec.id}, first used in {listed[spec.id].source}")
            elif spec:
                listed[spec.id] = Listed(spec, source)
    return listed, faults


def _entries(documents: Iterable[tuple[str, bytes]]) -> dict[str, list[Any] | InputError]:
    """By file. One that another names, such as a spec's tools, is a part of that spec and holds none itself."""
    found: dict[str, list[Any] | InputError] = {}
    for source, data in documents:
        try:
            found[source] = [each for doc in parse_documents(data, source) for each in as_list(doc)]
        except InputError as error:
            found[source] = error
    if len(found) == 1:
        return found
    parts = {
        os.path.normpath(Path(source).parent / name)
        for source, entries in found.items()
        if isinstance(entries, list)
        for entry in entries
        for name in files_named(entry)
    }
    return {source: entries for source, entries in found.items() if os.path.normpath(source) not in parts}


def _workflow_faults(each: Listed, listed: dict[str, Listed], promoted: Promoted) -> list[str]:
    """A workflow may use the catalog's own recipes, promoted ones, and bundled ones."""
    spec = each.spec
    if not isinstance(spec, WorkflowSpec):
        return []
    faults, signatures = [], {}
    for name in spec.recipes:
        found = listed[name].spec if name in listed else promoted(name) or _bundled_specs().get(name)
        if isinstance(found, WorkflowSpec):
            faults.append(f"recipes: {name} is a workflow. A step runs a recipe, so that no cycle can form")
        elif found is None:
            steps = "".join(f"step {step.id}: " for step in spec.steps if step.recipe == name)
            faults.append(f"{steps or 'recipes: '}unknown recipe {name}{did_you_mean(name, listed)}")
        else:
            signatures[name] = found
    if spec.steps and not faults:
        faults = faults_in(spec, spec.steps, spec.returns, signatures)
    return [f"{each.source}: {spec.id}: {fault}" for fault in faults]


@cache
def _bundled_specs() -> dict[str, Spec]:
    return {name: each.spec for name, each in _parse(_files(bundled()))[0].items()}
