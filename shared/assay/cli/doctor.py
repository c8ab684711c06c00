"""`assay doctor`: is everything in place, and if not, what to do."""

import typer

from assay.cli.common import JsonFlag, open_runtime, print_json, say


def register(app: typer.Typer) -> None:
    app.command()(doctor)


def doctor(context: typer.Context, as_json: JsonFlag = False) -> None:
    """Check the provider, the models and the environment.

    It makes a small call to each hosted model, and a long one to a server of your own. It exits 1 if a check fails.
    """
    from assay.services.doctor import examine

    with open_runtime(context, call_attempts=2, call_timeout=60) as runtime:
        report = examine(runtime)
    if as_json:
        print_json(report)
    else:
        for check in report.checks:
            say(f"{check.status:<8}{check.name}: {check.found}" + (f"\n{'':<8}Fix: {check.fix}" if check.fix else ""))
    raise typer.Exit(0 if report.ok else 1)
