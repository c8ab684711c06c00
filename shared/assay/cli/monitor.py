"""`assay monitor`: has quality dropped?"""

import typer

from assay.cli.common import JsonFlag, note, open_runtime, print_json, say
from assay.cli.insights import JudgeVersionOption, PromptIdOption
from assay.files.text import plural


def register(app: typer.Typer) -> None:
    app.command()(monitor)


def monitor(
    context: typer.Context,
    prompt_id: PromptIdOption = None,
    judge_version: JudgeVersionOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Look for a rate or a metric that has got worse, and send each alert once. Exits 1 if there is one."""
    from assay.services import monitoring

    with open_runtime(context) as runtime:
        ran = monitoring.monitor(runtime, judge_version, prompt_id)
    found = ran.check
    if as_json:
        print_json({**found.model_dump(exclude={"format_version"}), "sent": ran.sent})
    else:
        for alert in found.alerts:
            say("\n  ".join(alert.lines()) + "\n")
        if found.watched:
            fresh = f", as of {found.as_of:%H:%M} UTC" if found.as_of else ""
            say(f"{plural(len(found.alerts), 'alert')} in {found.watched:,} series through {found.through}{fresh}.")
        for line in found.notes:
            say(line)
        if ran.sent:
            say(f"Sent {plural(ran.sent, 'new alert')}.")
    if ran.error:
        note(f"error: {ran.error}")
    if found.alerts:
        raise typer.Exit(1)
