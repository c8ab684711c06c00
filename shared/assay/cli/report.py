"""`assay report`: a static site of an environment's results, with exports for other tools."""

from pathlib import Path
from typing import Annotated

import typer

from assay.cli.common import JsonFlag, open_runtime, print_json, say
from assay.files.text import plural

Out = Annotated[Path, typer.Option(metavar="DIR", help="Where to write it. Files of your own there are kept.")]
Full = Annotated[bool, typer.Option("--full", help="Cut nothing: long tool output, older runs, every cohort's line.")]


def register(app: typer.Typer) -> None:
    app.command()(report)


def report(
    context: typer.Context, out: Out = Path("assay-report"), full: Full = False, as_json: JsonFlag = False
) -> None:
    """Write the HTML report, with CSV, JSON Lines, JUnit XML and Markdown exports."""
    from assay.services.report import write_report

    with open_runtime(context) as runtime:
        written = write_report(runtime, out.expanduser(), full=full)
    if as_json:
        print_json(written)
        return
    counts = {"item": written.items, "conversation": written.conversations, "experiment": written.experiments}
    say(f"Reported on {', '.join(plural(count, noun) for noun, count in counts.items())}.")
    for title in written.attention:
        say(f"  Needs a person: {title}")
    for fault in written.unreadable:
        say(f"  Left out: {fault}")
    say(f"Exports: {written.index.with_name('exports')}")
    say(f"Report: {written.index}")
