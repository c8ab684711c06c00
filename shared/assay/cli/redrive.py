"""`assay redrive`: give all that was set aside another try."""

import typer

from assay.cli.common import INCOMPLETE, JsonFlag, command, note, open_runtime, print_json, say

_NAMES = {
    "tickets": "Conversations to judge",
    "files": "Dropped files",
    "stream_batches": "Batches of stream records",
    "quarantined": "Quarantined records",
}


def register(app: typer.Typer) -> None:
    app.command()(redrive)


def redrive(context: typer.Context, as_json: JsonFlag = False) -> None:
    """Retry a deployed environment's dead letters and quarantined records."""
    from assay.services.redrive import redrive_all

    with open_runtime(context) as runtime:
        counts = redrive_all(runtime)
    if as_json:
        print_json(counts)
    else:
        for kind, count in counts.items():
            say(f"{_NAMES[kind]}: {count.redriven:,} sent on, {count.left:,} left")
    if counts["quarantined"].left:
        note(f"Some records still cannot be read. See: {command(context, 'conversations quarantine')}")
    if counts["tickets"].left:
        note("The dead-letter queue holds messages that Assay did not send. Read and delete them in the SQS console.")
    if counts["stream_batches"].left:
        note("Ingest failed again; its log gives the cause. The same command tries again.")
    if counts["tickets"].left or counts["stream_batches"].left:
        raise typer.Exit(INCOMPLETE)
