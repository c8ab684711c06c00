"""`assay init`: a commented settings file and one spec to start from."""

from pathlib import Path
from typing import Annotated

import typer

from assay.cli.common import say

_FILES = (Path("assay.toml"), Path("specs/meeting-actions.yaml"))


def register(app: typer.Typer) -> None:
    app.command()(init)


def init(folder: Annotated[Path, typer.Argument(metavar="[DIR]", show_default=False)] = Path()) -> None:
    """Write assay.toml and an example spec. Existing files are kept."""
    from importlib.resources import files

    for path in (folder / name for name in _FILES):
        if path.exists():
            say(f"Kept {path}, which already exists.")
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes((files("assay.cli") / "starter" / path.name).read_bytes())
            say(f"Wrote {path}")
    inside = "" if folder == Path() else f"in {folder}, "
    say(f"Next: {inside}choose a provider in assay.toml, check it with `assay doctor`, then: assay factory run specs")
