"""`assay init`: a commented settings file and one spec to start from."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from assay.cli.commands import app
from assay.cli.terminal import say


@app.command()
def init(
    folder: Annotated[Path, Argument(metavar="[DIR]", show_default=False)] = Path(),
    rubric: Annotated[
        str | None,
        Option(metavar="NAME", help="Your kind of agent: coding, support or research. A terminal is asked."),
    ] = None,
    example: Annotated[
        bool, Option("--example", help="Write a small agent with tools, a policy and made-up logs instead.")
    ] = False,
) -> None:
    """Write assay.toml and an example spec. Existing files are kept."""
    from assay.services.projects import init_project

    has_settings = (folder / "assay.toml").exists()
    rubric = rubric or ("support" if example else None)
    if rubric is None and not has_settings and sys.stdin.isatty() and sys.stdout.isatty():
        rubric = typer.prompt("What kind of agent will you judge: coding, support or research?", default="coding")
    for file in init_project(folder, rubric or "coding", example=example):
        say(f"Wrote {file.path}" if file.written else f"Kept {file.path}, which already exists.")
    if rubric and has_settings:
        say(f'To use that rubric, set rubric = "{rubric.strip().lower()}" under [conversations] in it.')
    inside = "" if folder == Path() else f"in {folder}, "
    first = "registry add agent.yaml && assay conversations ingest logs.jsonl" if example else "factory run specs"
    say(f"Next: {inside}choose a provider in assay.toml, check it with `assay doctor`, then: assay {first}")
