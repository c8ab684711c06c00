"""Listing and exporting starter packs."""

from pathlib import Path

from assay.errors import InputError
from assay.factory import packs
from assay.factory.packs import Pack
from assay.factory.versions import Versions
from assay.files.text import command_for
from assay.runtime import Runtime
from assay.services.catalog import choose_specs


class ExportedPack(Pack):
    files: list[Path]

    @property
    def folder(self) -> Path:
        return self.files[0].parent


def list_packs(runtime: Runtime, catalog: Path | None = None) -> list[Pack]:
    versions, specs = Versions(runtime), choose_specs(runtime, catalog)
    found = (packs.pack(versions, specs, name) for name in dict.fromkeys(spec.department for spec in specs))
    return [each for each in found if each.promoted or each.missing]


def export_pack(
    runtime: Runtime,
    department: str,
    folder: Path | None = None,
    catalog: Path | None = None,
    *,
    with_promptfoo: bool = False,
    overwrite: bool = False,
) -> ExportedPack:
    versions, specs = Versions(runtime), choose_specs(runtime, catalog, department=department)
    pack = packs.pack(versions, specs, specs[0].department)
    if not pack.promoted:
        missing = ", ".join(member.id for member in pack.missing) or "no spec has `starter: true`"
        raise InputError(
            f"nothing in the {pack.department} pack is promoted. Missing: {missing}. "
            f"Run: {command_to_fill(runtime, pack, catalog)}"
        )
    folder = folder or Path(f"{pack.department}-pack")
    files = packs.export(versions, pack, folder, with_promptfoo=with_promptfoo, overwrite=overwrite)
    return ExportedPack(**dict(pack), files=files)


def command_to_fill(runtime: Runtime, pack: Pack, catalog: Path | None) -> str:
    where = f"{catalog} " if catalog else ""
    return command_for(runtime.host.name, f"factory run {where}--department {pack.department}")
