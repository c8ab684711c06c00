"""`assay init`: a commented settings file and one spec to start from."""

from pathlib import Path
from typing import Annotated

import typer

from assay.cli.common import say


def register(app: typer.Typer) -> None:
    app.command()(init)


def init(folder: Annotated[Path, typer.Argument(metavar="[DIR]", show_default=False)] = Path()) -> None:
    """Write assay.toml and an example spec. Existing files are kept."""
    from assay.services.projects import init_project

    for file in init_project(folder):
        say(f"Wrote {file.path}" if file.written else f"Kept {file.path}, which already exists.")
    inside = "" if folder == Path() else f"in {folder}, "
    say(f"Next: {inside}choose a provider in assay.toml, check it with `assay doctor`, then: assay factory run specs")
