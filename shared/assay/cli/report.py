"""`assay report`: a static site of an environment's results, with exports for other tools."""

from pathlib import Path
from typing import Annotated

from typer import Option

from assay.cli.commands import JsonCommand, app
from assay.files.text import plural

Out = Annotated[Path, Option(metavar="DIR", help="Where to write it. Files of your own there are kept.")]
Full = Annotated[bool, Option("--full", help="Cut nothing: long tool output, older runs, every cohort's line.")]


@app.command()
def report(cli: JsonCommand, out: Out = Path("assay-report"), full: Full = False) -> None:
    """Write the HTML report, with CSV, JSON Lines, JUnit XML and Markdown exports."""
    from assay.services.report import write_report

    written = write_report(cli.runtime, out.expanduser(), full=full)
    counts = {"item": written.items, "conversation": written.conversations, "experiment": written.experiments}
    cli.show(
        written,
        f"Reported on {', '.join(plural(count, noun) for noun, count in counts.items())}.",
        *(f"  Needs a person: {title}" for title in written.attention),
        *(f"  Left out: {fault}" for fault in written.unreadable),
        f"Exports: {written.index.with_name('exports')}",
        f"Report: {written.index}",
    )
