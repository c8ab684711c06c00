"""`assay catalog`: read and check specs, with no model call."""

from typing import TYPE_CHECKING

import typer

from assay.cli.common import JsonFlag, env_name, group, print_json, print_table, say
from assay.cli.factory import CatalogArgument, DepartmentOption
from assay.files.text import plural

if TYPE_CHECKING:
    from assay.factory.specs import Spec

catalog_app = group("Read and check specs.")


def register(app: typer.Typer) -> None:
    app.add_typer(catalog_app, name="catalog")


@catalog_app.command("list")
def list_specs(
    context: typer.Context,
    catalog: CatalogArgument = None,
    department: DepartmentOption = None,
    as_json: JsonFlag = False,
) -> None:
    """List the specs."""
    from assay.services.catalog import check_specs

    specs = check_specs(env_name(context), catalog, department)
    if as_json:
        return print_json([spec.model_dump(exclude_none=True) for spec in specs])
    print_table(["id", "kind", "title"], ([spec.id, spec.kind, spec.title] for spec in specs))
    return say(f"\n{_counted(specs)}.")


@catalog_app.command()
def check(context: typer.Context, catalog: CatalogArgument = None, as_json: JsonFlag = False) -> None:
    """Check every spec, and the wiring of workflows that bring their own steps."""
    from assay.services.catalog import check_specs

    specs = check_specs(env_name(context), catalog)
    workflows = sum(spec.kind == "workflow" for spec in specs)
    if as_json:
        return print_json({"valid": True, "recipes": len(specs) - workflows, "workflows": workflows})
    return say(f"{_counted(specs)}: all valid.")


def _counted(specs: list["Spec"]) -> str:
    workflows = sum(spec.kind == "workflow" for spec in specs)
    return f"{plural(len(specs) - workflows, 'recipe')} and {plural(workflows, 'workflow')}"
