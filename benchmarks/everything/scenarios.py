"""Every scenario, and the check that between them they leave nothing out."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

import assay
from assay.cli.main import app
from assay.runtime import Runtime
from assay.settings import load_settings
from assay.web.server import create_app
from benchmarks.everything import conversations, factory, prompts, tables, warehouse

SCENARIOS = {
    module.__name__.rpartition(".")[2]: module.SCENARIO
    for module in (prompts, factory, conversations, warehouse, tables)
}


def _commands(command, name):
    if not hasattr(command, "commands") or command.invoke_without_command:
        yield name
    for word, each in getattr(command, "commands", {}).items():
        yield from _commands(each, f"{name} {word}")


def _routes():
    with TemporaryDirectory() as home, closing(Runtime(load_settings(home=Path(home)))) as runtime:
        routes = create_app(runtime, judge=False).routes
    return [f"{method} {route.path}" for route in routes for method in route.methods - {"HEAD"}]


def without_entry(scenarios):
    """The names come from the command line's, the server's and the package's own tables."""
    calls = [f"assay.{name}" for name in assay.__all__ if not name.endswith("Error")]
    names = [*_commands(typer.main.get_command(app), "assay"), *_routes(), *calls]
    labels = [f"{entry.label} " for scenario in scenarios for entry in scenario.entries]
    covered = {max((name for name in names if each.startswith(f"{name} ")), key=len, default="") for each in labels}
    return [name for name in names if name not in covered]
