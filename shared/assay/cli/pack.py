"""`assay pack`: a starter pack for each department."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from assay.cli.commands import JsonCommand, app
from assay.files.text import plural
from assay.report.view import Table

CatalogOption = Annotated[Path | None, Option(metavar="PATH", help="Take the `starter` specs of your own catalog.")]

group = app.group("pack", "Export a department's promoted starter recipes and workflows.")


@group.command("list")
def list_packs(cli: JsonCommand, catalog: CatalogOption = None) -> None:
    """List the packs, and how much of each is promoted."""
    from assay.services import packs as service

    packs = service.list_packs(cli.runtime, catalog)
    rows = []
    for each in packs:
        done, kinds = [m.kind for m in each.promoted], [m.kind for m in (*each.promoted, *each.missing)]
        rows.append(
            [each.department, *(f"{done.count(kind)} of {kinds.count(kind)}" for kind in ("recipe", "workflow"))]
        )
    cli.show(packs, Table("Packs", ["pack", "recipes promoted", "workflows promoted"], rows, left=3))


@group.command()
def export(
    cli: JsonCommand,
    department: Annotated[str, Argument(metavar="DEPARTMENT")],
    out: Annotated[Path | None, Option(metavar="DIR", help="The default is DEPARTMENT-pack.")] = None,
    catalog: CatalogOption = None,
    promptfoo: Annotated[bool, Option("--promptfoo", help="Also write a promptfoo configuration.")] = False,
    force: Annotated[bool, Option("--force", help="Overwrite files that were edited.")] = False,
) -> None:
    """Write a pack's promoted versions as specs that you can edit and put through the gate again."""
    from assay.services.packs import command_to_fill, export_pack

    pack = export_pack(cli.runtime, department, out, catalog, with_promptfoo=promptfoo, overwrite=force)
    lines = [f"{member.id}: {said}" for member in pack.promoted for said in member.notes]
    if pack.missing:
        lines.append(f"Missing, since not promoted: {', '.join(member.id for member in pack.missing)}")
        lines.append(f"Next: {command_to_fill(cli.runtime, pack, catalog)}")
    cli.show(pack, f"Wrote {plural(len(pack.promoted), 'promoted item')} to {pack.folder}.", *lines)
