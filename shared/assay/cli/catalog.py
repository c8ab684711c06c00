"""`assay catalog`: read and check specs, with no model call."""

from typing import TYPE_CHECKING

from assay.cli.commands import JsonCommand, app
from assay.cli.factory import CatalogArgument, DepartmentOption
from assay.files.text import plural
from assay.report.view import Table

if TYPE_CHECKING:
    from assay.factory.specs.models import Spec

group = app.group("catalog", "Read and check specs.")


@group.command("list")
def list_specs(cli: JsonCommand, catalog: CatalogArgument = None, department: DepartmentOption = None) -> None:
    """List the specs."""
    from assay.services.catalog import check_specs

    specs = check_specs(cli.env, catalog, department)
    table = Table("Specs", ["id", "kind", "title"], [[spec.id, spec.kind, spec.title] for spec in specs], left=3)
    cli.show([spec.model_dump(exclude_none=True) for spec in specs], table, f"{_counted(specs)}.")


@group.command()
def check(cli: JsonCommand, catalog: CatalogArgument = None) -> None:
    """Check every spec, and the wiring of workflows that bring their own steps."""
    from assay.services.catalog import check_specs

    specs = check_specs(cli.env, catalog)
    workflows = sum(spec.kind == "workflow" for spec in specs)
    data = {"valid": True, "recipes": len(specs) - workflows, "workflows": workflows}
    cli.show(data, f"{_counted(specs)}: all valid.")


def _counted(specs: list["Spec"]) -> str:
    workflows = sum(spec.kind == "workflow" for spec in specs)
    return f"{plural(len(specs) - workflows, 'recipe')} and {plural(workflows, 'workflow')}"
