"""Writes a spec, or one of the registry's versions, as files that Assay reads back."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from assay.errors import InputError
from assay.evaluation.cases import MAX_CASES
from assay.factory.results import Workflow
from assay.factory.specs.models import Spec
from assay.factory.versions import StoredVersion
from assay.factory.workflows.generate import wiring_of
from assay.files.documents import to_yaml, write_text
from assay.llm.schema import to_json

_MOST_INLINE = 100


def fields_of(spec: Spec) -> dict[str, Any]:
    fields = {"kind": spec.kind, **spec.model_dump(exclude_defaults=True, exclude={"kind", "cases"})}
    fields.setdefault("inputs", [])  # Left out, it would make placeholders of a chat prompt's braces.
    fields["cases"] = [case.model_dump() for case in spec.cases[:MAX_CASES]]
    for holder in (fields, *fields["cases"]):
        _unpin(holder.get("checks", []))
    return fields


def version_fields(stored: StoredVersion, *, with_runner: bool = True) -> dict[str, Any]:
    """`with_runner` names its model, effort and token limit, even where its spec left them to the settings."""
    body, spec = stored.body, stored.spec
    if isinstance(body, Workflow):
        whole = spec.model_copy(update={"cases": stored.cases, "outputs": body.outputs})
        return fields_of(whole.without_users()) | {"recipes": list(body.pins), **wiring_of(body)}
    fields = fields_of(stored.spec_for(stored.version.prompt).without_users())
    left_open = [name for name in ("model", "effort", "max_tokens") if not (with_runner or getattr(spec, name))]
    return {name: value for name, value in fields.items() if name not in left_open}


def spec_files(fields: Mapping[str, Any], path: Path, heading: str = "") -> dict[Path, str]:
    """Many cases go in a file of their own, beside the spec."""
    if path.suffix.lower() == ".json":
        return {path: to_json(fields)}
    if len(fields["cases"]) <= _MOST_INLINE:
        return {path: heading + to_yaml(fields)}
    beside = path.with_suffix(".jsonl")
    return {
        beside: "".join(f"{to_json(case)}\n" for case in fields["cases"]),
        path: heading + to_yaml({**fields, "cases": beside.name}),
    }


def write_files(files: Mapping[Path, str], *, overwrite: bool) -> list[Path]:
    for path, text in files.items():
        if not overwrite and path.exists() and path.read_bytes() != text.encode():
            raise InputError(f"{path} exists and differs; choose another --out, or pass --force to overwrite it")
    for path, text in files.items():
        write_text(path, text)
    return list(files)


def _unpin(checks: list[dict[str, Any]]) -> None:
    """Where a Python check's file lay, and its hash, are found again when the spec is read."""
    for check in checks:
        check.pop("folder", None)
        check.pop("source_hash", None)
        _unpin(check.get("assert", []))
