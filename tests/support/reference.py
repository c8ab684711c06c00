"""Writes the tables of commands and settings in docs/reference from the code. Run: make reference"""

import re
from pathlib import Path

import typer
from pydantic import BaseModel

from assay.cli.main import app
from assay.settings import Settings

FOLDER = Path(__file__).parents[2] / "docs" / "reference"


def commands(command=None, path=()):
    command = command or typer.main.get_command(app)
    below = getattr(command, "commands", None)
    if not below:
        return {path: command}
    own = {path: command} if command.invoke_without_command else {}
    return own | {name: leaf for part, child in below.items() for name, leaf in commands(child, (*path, part)).items()}


def command_rows():
    yield "| Command | Job |\n| --- | --- |"
    for name, command in typer.main.get_command(app).commands.items():
        summary = " ".join(command.help.split("\n\n")[0].split())
        below = ", ".join(f"`{each}`" for each in getattr(command, "commands", ()))
        yield f"| `{name}` | {summary}{f' Subcommands: {below}.' if below else ''} |"


def setting_rows(model=Settings, above=""):
    if not above:
        yield "| Setting | Default | Meaning |\n| --- | --- | --- |"
    for name, field in model.model_fields.items():
        path = above + (field.alias or name)
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            yield from setting_rows(field.annotation, f"{path}.")
        else:
            default = "" if field.default in (None, {}, []) else f"`{field.default}`"
            yield f"| `{path}` | {default.replace('False', 'false').replace('True', 'true')} | {field.description} |"


def pages():
    """Each page as it should be: its first table is the generated one."""
    for name, rows in (("commands.md", command_rows()), ("settings.md", setting_rows())):
        before, after = re.split(r"(?m)(?:^\|.*\n)+", (FOLDER / name).read_text(), maxsplit=1)
        yield FOLDER / name, before + "\n".join(rows) + "\n" + after


if __name__ == "__main__":
    for page, text in pages():
        page.write_text(text)
