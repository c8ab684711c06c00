"""Reading and choosing specs. No model is called."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from assay.factory.results import Recipe
from assay.factory.specs.catalog import read_catalog, select
from assay.factory.specs.models import Spec
from assay.factory.specs.reading import refuse_faulty_checks
from assay.services.environments import find_settings, open_environment

if TYPE_CHECKING:
    from assay.runtime import Runtime


def choose_specs(
    runtime: "Runtime", catalog: Path | None = None, ids: Sequence[str] = (), department: str | None = None
) -> list[Spec]:
    """Checked specs from a file or a folder; by default, from the bundled catalog."""
    from assay.factory.versions import Versions

    return select(read_catalog(catalog, Versions(runtime).recipe), ids, department)


def check_specs(env: str, catalog: Path | None = None, department: str | None = None) -> list[Spec]:
    """As `choose_specs`, but it opens the store only if a workflow needs the registry, and never creates one."""
    settings = find_settings(env)

    def promoted(item_id: str) -> Recipe | None:
        from assay.factory.versions import Versions
        from assay.runtime import has_store

        if not has_store(settings):
            return None
        with open_environment(env) as runtime:
            return Versions(runtime).recipe(item_id)

    specs = select(read_catalog(catalog, promoted), [], department)
    refuse_faulty_checks(specs, runs_code=True)
    return specs
