"""`assay doctor`: is everything in place, and if not, what to do."""

import typer

from assay.cli.commands import JsonCommand, app


@app.command()
def doctor(cli: JsonCommand) -> None:
    """Check the provider, the models and the environment.

    It makes a small call to each hosted model, and a long one to a server of your own. It exits 1 if a check fails.
    """
    from assay.services.doctor import examine

    report = examine(cli.open_runtime(call_attempts=2, call_timeout=60))
    lines = (
        f"{check.status:<8}{check.name}: {check.found}" + (f"\n{'':<8}Fix: {check.fix}" if check.fix else "")
        for check in report.checks
    )
    cli.show(report, *lines)
    raise typer.Exit(0 if report.ok else 1)
