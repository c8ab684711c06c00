"""`assay pack`: a starter pack for each department."""

from pathlib import Path
from typing import Annotated

import typer

from assay.cli.common import JsonFlag, command, group, open_runtime, print_json, print_table, say
from assay.errors import InputError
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
    from assay.factory.catalog import read_catalog
    from assay.factory.packs import pack
    from assay.factory.registry import Registry
    from assay.factory.specs import DEPARTMENTS

    with open_runtime(context) as runtime:
        registry = Registry(runtime)
        specs = read_catalog(catalog, registry.recipe)
        packs = [each for name in DEPARTMENTS if (each := pack(registry, specs, name)).promoted or each.missing]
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
    from assay.factory import packs
    from assay.factory.catalog import read_catalog, select
    from assay.factory.registry import Registry

    with open_runtime(context) as runtime:
        registry = Registry(runtime)
        specs = select(read_catalog(catalog, registry.recipe), [], department)
        pack = packs.pack(registry, specs, specs[0].department)
        fill = command(context, f"factory run {f'{catalog} ' if catalog else ''}--department {pack.department}")
        if not pack.promoted:
            missing = ", ".join(member.id for member in pack.missing) or "no spec has `starter: true`"
            raise InputError(f"nothing in the {pack.department} pack is promoted. Missing: {missing}. Run: {fill}")
        folder = out or Path(f"{pack.department}-pack")
        files = packs.export(registry, pack, folder, with_promptfoo=promptfoo, overwrite=force)
    if as_json:
        return print_json({**pack.model_dump(), "files": files})
    say(f"Wrote {plural(len(pack.promoted), 'promoted item')} to {folder}.")
    for member in pack.promoted:
        for said in member.notes:
            say(f"{member.id}: {said}")
    if pack.missing:
        say(f"Missing, since not promoted: {', '.join(member.id for member in pack.missing)}\nNext: {fill}")
    return None
