"""`assay test`: is this prompt right on our own cases, and is it no worse than the one that it replaces?"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from assay.cli.commands import INCOMPLETE, PaidCommand, app
from assay.errors import InputError


@app.command("test")
def run_tests(
    cli: PaidCommand,
    files: Annotated[
        list[Path],
        Argument(metavar="FILE...", help="Specs, a promptfooconfig.yaml, exported cases, or a registered ID[@N]."),
    ],
    model: Annotated[
        list[str] | None, Option(metavar="NAME", help="Run on this model, not the file's; repeat for several.")
    ] = None,
    against: Annotated[
        str | None, Option(metavar="current|VERSION|FILE", help="A baseline to run on the same cases.")
    ] = None,
    samples: Annotated[
        int | None, Option(metavar="N", help="Run each case N times, and name the unstable ones.")
    ] = None,
    min_pass_rate: Annotated[str, Option(metavar="RATE", help="The share that must pass, such as 0.9 or 90%.")] = "1",
    allow_broken: Annotated[int, Option(metavar="N", help="With --against, let this many confirmed breaks pass.")] = 0,
    outputs: Annotated[
        Path | None, Option(metavar="FILE", help="Grade the replies in its output column; run no prompt.")
    ] = None,
    agent: Annotated[
        str | None, Option(metavar="COMMAND|URL", help="Your own agent writes each reply, on this machine.")
    ] = None,
    agent_version: Annotated[
        str | None, Option(metavar="TEXT", help="Reuse the agent's replies while this stays the same.")
    ] = None,
    tools: Annotated[
        Path | None, Option(metavar="FILE.py", help="Its class Tools serves the calls of whole conversations.")
    ] = None,
    mcp: Annotated[str | None, Option(metavar="COMMAND|URL", help="An MCP server serves those calls.")] = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    markdown: Annotated[Path | None, Option(metavar="FILE", help="Also write a summary for a pull request.")] = None,
) -> None:
    """Run prompts on your own cases and checks. A failed case, or a prompt worse than its baseline, exits 1."""
    from assay.cli.job_runs import show_estimate
    from assay.cli.progress import show_progress
    from assay.cli.test_view import print_evaluation, print_evaluation_json
    from assay.services import testing

    options = testing.EvaluationOptions(
        files=files,
        models=[name.strip() for names in model or [] for name in names.split(",")],
        against=against,
        samples=samples,
        min_pass_rate=_share(min_pass_rate),
        allow_broken=allow_broken,
        outputs=outputs,
        agent=agent,
        agent_version=agent_version,
        tools=tools,
        mcp=mcp,
    )
    planned = testing.plan_evaluation(cli.runtime, options)
    if cli.dry_run:
        show_estimate(cli, testing.estimate_evaluation(cli.runtime, planned))
        return
    with show_progress(cli.runtime, planned.roles) as progress:
        evaluation = testing.run_evaluation(cli.runtime, planned, progress)
    if cli.as_json:
        print_evaluation_json(evaluation)
    else:
        print_evaluation(evaluation)
    if junit or markdown:
        from assay.report.evaluation_exports import write_exports

        write_exports(evaluation, junit, markdown)
    if evaluation.status == "failed":
        raise typer.Exit(1)
    if evaluation.status == "error":
        raise typer.Exit(INCOMPLETE if evaluation.resumable else InputError.exit_status)


def _share(text: str) -> float:
    number = text.strip().replace(",", ".")
    try:
        return float(number[:-1]) / 100 if number.endswith("%") else float(number)
    except ValueError:
        raise InputError(f"--min-pass-rate {text}: write 90% or 0.9") from None
