"""What every command shares: its options, its runtime, and output in which users' text stays text."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from assay.files.text import command_for, printable

if TYPE_CHECKING:
    from rich.progress import Progress

    from assay.runtime import Runtime
    from assay.settings import Role, Settings

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON alone on stdout.")]
Concurrency = Annotated[int | None, typer.Option(min=1, metavar="N", help="The most model calls in flight.")]
MaxCost = Annotated[float | None, typer.Option(min=0, metavar="USD", help="A hard cap on this run's spending.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Estimate calls and cost; call no model.")]
By = Annotated[str | None, typer.Option(metavar="NAME", help="Who is doing this. The default is your login name.")]

INCOMPLETE = 3


def group(summary: str) -> typer.Typer:
    return typer.Typer(help=summary, no_args_is_help=True, rich_markup_mode=None)


def env_name(context: typer.Context) -> str:
    return str(context.find_root().params["env"])


def command(context: typer.Context, rest: str) -> str:
    return command_for(env_name(context), rest)


def settings_for(context: typer.Context, **flags: Any) -> "Settings":
    from assay.services.environments import find_settings

    return find_settings(env_name(context), **flags)


@contextmanager
def open_runtime(context: typer.Context, **flags: Any) -> Iterator["Runtime"]:
    """The runtime of `--env`, which handlers in this process also see. `flags` override settings of the same name."""
    from assay.services.environments import open_environment

    with open_environment(env_name(context), **flags) as runtime:
        yield runtime


def say(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    """Progress, warnings and errors go to stderr."""
    print(printable(text), file=sys.stderr)


def print_json(value: object, *, indent: int | None = 2) -> None:
    """Pydantic models may be anywhere in `value`. `indent=None` prints one line."""
    from pydantic_core import to_jsonable_python

    print(json.dumps(to_jsonable_python(value, inf_nan_mode="null"), indent=indent))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], *, right: Sequence[str] = ()) -> None:
    print(draw_table(columns, rows, right=right))


def draw_table(columns: Sequence[str], rows: Iterable[Sequence[object]], *, right: Sequence[str] = ()) -> str:
    """Cells are text, never markup. The columns in `right` hold numbers. Only a terminal's width wraps anything."""
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in columns:
        table.add_column(Text(printable(column)), justify="right" if column in right else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 200)
    with console.capture() as captured:
        console.print(table)
    return "\n".join(line.rstrip() for line in captured.get().splitlines())


def fetch_local_models(settings: "Settings", roles: Iterable["Role"]) -> None:
    """On a terminal, download before the work's own progress bar starts, since it would draw over the download's."""
    if sys.stderr.isatty() and (local := [role for role in roles if settings.provider_for(role) == "local"]):
        from assay.llm.local_model.weights import ensure_gguf

        for model in {settings.model_for(role) for role in local}:
            ensure_gguf(model, settings.model_cache.expanduser())


def progress() -> "Progress":
    """A live bar on stderr that leaves no trace, and shows nothing unless stderr is a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = (SpinnerColumn(), BarColumn(20), MofNCompleteColumn(), TimeElapsedColumn())
    return Progress(
        *columns,
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    )
