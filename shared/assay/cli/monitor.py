"""`assay monitor`: has quality dropped?"""

import typer

from assay.cli.commands import JsonCommand, app
from assay.cli.options import JudgeVersionOption, PromptIdOption
from assay.cli.terminal import note
from assay.files.text import plural


@app.command()
def monitor(cli: JsonCommand, prompt_id: PromptIdOption = None, judge_version: JudgeVersionOption = None) -> None:
    """Look for a rate or a metric that has got worse, and send each alert once. Exits 1 if there is one."""
    from assay.services import monitoring

    ran = monitoring.monitor(cli.runtime, judge_version, prompt_id)
    found = ran.check
    lines = ["\n  ".join(alert.lines()) + "\n" for alert in found.alerts]
    if found.watched:
        fresh = f", as of {found.as_of:%H:%M} UTC" if found.as_of else ""
        lines.append(
            f"{plural(len(found.alerts), 'alert')} in {found.watched:,} series through {found.through}{fresh}."
        )
    sent = f"Sent {plural(ran.sent, 'new alert')}." if ran.sent else ""
    cli.show({**found.model_dump(exclude={"format_version"}), "sent": ran.sent}, *lines, *found.notes, sent)
    if ran.error:
        note(f"error: {ran.error}")
    if found.alerts:
        raise typer.Exit(1)
