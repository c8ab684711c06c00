"""`assay pack`: a starter pack for each department."""

from pathlib import Path
from typing import Annotated

import typer

from assay.cli.common import JsonFlag, group, open_runtime, print_json, print_table, say
from assay.files.text import plural

CatalogOption = Annotated[
    Path | None, typer.Option(metavar="PATH", help="Take the `starter` specs of your own catalog.")
]

pack_app = group("Export a department's promoted starter recipes and workflows.")


def register(app: typer.Typer) -> None:
    app.add_typer(pack_app, name="pack")


@pack_app.command("list")
def list_packs(context: typer.Context, catalog: CatalogOption = None, as_json: JsonFlag = False) -> None:
    """List the packs, and how much of each is promoted."""
    from assay.services import packs as service

    with open_runtime(context) as runtime:
        packs = service.list_packs(runtime, catalog)
    if as_json:
        return print_json(packs)
    rows = []
    for each in packs:
        done, kinds = [m.kind for m in each.promoted], [m.kind for m in (*each.promoted, *each.missing)]
        rows.append(
            [each.department, *(f"{done.count(kind)} of {kinds.count(kind)}" for kind in ("recipe", "workflow"))]
        )
    return print_table(["pack", "recipes promoted", "workflows promoted"], rows)


@pack_app.command()
def export(
    context: typer.Context,
    department: Annotated[str, typer.Argument(metavar="DEPARTMENT")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The default is DEPARTMENT-pack.")] = None,
    catalog: CatalogOption = None,
    promptfoo: Annotated[bool, typer.Option("--promptfoo", help="Also write a promptfoo configuration.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Overwrite files that were edited.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Write a pack's promoted versions as specs that you can edit and put through the gate again."""
    from assay.services.packs import command_to_fill, export_pack

    with open_runtime(context) as runtime:
        pack = export_pack(runtime, department, out, catalog, with_promptfoo=promptfoo, overwrite=force)
        fill = command_to_fill(runtime, pack, catalog)
    if as_json:
        return print_json(pack)
    say(f"Wrote {plural(len(pack.promoted), 'promoted item')} to {pack.folder}.")
    for member in pack.promoted:
        for said in member.notes:
            say(f"{member.id}: {said}")
    if pack.missing:
        say(f"Missing, since not promoted: {', '.join(member.id for member in pack.missing)}\nNext: {fill}")
    return None
