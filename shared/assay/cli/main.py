"""The entry point: gathers the commands, and turns errors into one message and an exit status."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from typing import Annotated

import typer
from typer import Option

from assay.cli.commands import INCOMPLETE, app
from assay.cli.terminal import note
from assay.errors import AssayError, InputError

INTERRUPTED = 130
"""What Typer exits with after Ctrl-C."""

# In the order of `--help`. Importing a module adds its commands.
_MODULES: list[str] = [
    "init",
    "doctor",
    "test",
    "factory",
    "catalog",
    "registry",
    "review",
    "pack",
    "conversations",
    "experiment",
    "compare",
    "query",
    "monitor",
    "redrive",
    "topics",
    "ask",
    "diagnose",
    "revalidate",
    "improve",
    "calibrate",
    "jobs",
    "report",
    "serve",
    "people",
]


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("prompt-assay"))
        raise typer.Exit


@app.callback()
def assay(
    env: Annotated[str, Option(metavar="NAME", help="local, or a deployed environment.")] = "local",
    version: Annotated[bool, Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Is a prompt good enough to ship, and does it stay good in real use?

    Exit status: 0 done; 1 a check that you asked for failed; 2 bad input or settings; 3 incomplete, and the same
    command resumes.
    """


for _name in _MODULES:
    import_module(f"assay.cli.{_name}")


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:
        # The libraries' classes last as long as the process. Searching them for garbage would take a second.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(_env_first(sys.argv[1:] if arguments is None else arguments), prog_name="assay")
    except SystemExit as ended:
        if ended.code == INTERRUPTED:
            note("Stopped. What was finished is stored, and the same command resumes.")
            if arguments is None:
                sys.stdout.flush()
                os._exit(INTERRUPTED)  # An orderly exit would wait for every model call in flight.
        raise
    except AssayError as error:
        note(f"error: {error}")
        sys.exit(error.exit_status)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        note(f"error: {error.filename or 'system'}: {error.strerror or error}")
        sys.exit(InputError.exit_status)
    except Exception as error:
        # Told by name, since importing botocore would slow every local command.
        if not {"BotoCoreError", "ClientError"} & {kind.__name__ for kind in type(error).__mro__}:
            raise
        note(f"error: AWS: {error}\nCheck your credentials and region; `assay doctor` with the same --env helps.")
        sys.exit(INCOMPLETE if hasattr(error, "response") else InputError.exit_status)


def _env_first(arguments: list[str]) -> list[str]:
    """People type `--env` after the command as often as before it."""
    for at, argument in enumerate(arguments):
        if argument == "--":
            break
        if argument == "--env" or argument.startswith("--env="):
            end = at + (2 if argument == "--env" else 1)
            return [*arguments[at:end], *arguments[:at], *arguments[end:]]
    return arguments
