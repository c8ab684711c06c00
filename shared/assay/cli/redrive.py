"""`assay redrive`: give all that was set aside another try."""

import typer

from assay.cli.commands import INCOMPLETE, JsonCommand, app
from assay.cli.terminal import note

_NAMES = {
    "tickets": "Conversations to judge",
    "files": "Dropped files",
    "stream_batches": "Batches of stream records",
    "quarantined": "Quarantined records",
}


@app.command()
def redrive(cli: JsonCommand) -> None:
    """Retry a deployed environment's dead letters and quarantined records."""
    from assay.services.redrive import redrive_all

    counts = redrive_all(cli.runtime)
    lines = (f"{_NAMES[kind]}: {count.redriven:,} sent on, {count.left:,} left" for kind, count in counts.items())
    cli.show(counts, *lines)
    if counts["quarantined"].left:
        note(f"Some records still cannot be read. See: {cli.command('conversations quarantine')}")
    if counts["tickets"].left:
        note("The dead-letter queue holds messages that Assay did not send. Read and delete them in the SQS console.")
    if counts["stream_batches"].left:
        note("Ingest failed again; its log gives the cause. The same command tries again.")
    if counts["tickets"].left or counts["stream_batches"].left:
        raise typer.Exit(INCOMPLETE)
