"""`assay test`: is this prompt right on our own cases, and is it no worse than the one that it replaces?"""

from pathlib import Path
from typing import Annotated

import typer

from assay.cli.common import INCOMPLETE, Concurrency, DryRun, JsonFlag, MaxCost, open_runtime
from assay.cli.jobs import print_estimate
from assay.errors import InputError


def register(app: typer.Typer) -> None:
    app.command("test")(run_tests)


def run_tests(
    context: typer.Context,
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...", help="Specs, a promptfooconfig.yaml, exported cases, or a registered ID[@N]."
        ),
    ],
    model: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Run on this model, not the file's; repeat for several.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="current|VERSION|FILE", help="A baseline to run on the same cases.")
    ] = None,
    samples: Annotated[
        int | None, typer.Option(metavar="N", help="Run each case N times, and name the unstable ones.")
    ] = None,
    min_pass_rate: Annotated[
        str, typer.Option(metavar="RATE", help="The share that must pass, such as 0.9 or 90%.")
    ] = "1",
    allow_broken: Annotated[
        int, typer.Option(metavar="N", help="With --against, let this many confirmed breaks pass.")
    ] = 0,
    outputs: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Grade the replies in its output column; run no prompt.")
    ] = None,
    agent: Annotated[
        str | None, typer.Option(metavar="COMMAND|URL", help="Your own agent writes each reply, on this machine.")
    ] = None,
    agent_version: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Reuse the agent's replies while this stays the same.")
    ] = None,
    tools: Annotated[
        Path | None, typer.Option(metavar="FILE.py", help="Its class Tools serves the calls of whole conversations.")
    ] = None,
    mcp: Annotated[str | None, typer.Option(metavar="COMMAND|URL", help="An MCP server serves those calls.")] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    markdown: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a summary for a pull request.")
    ] = None,
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
    dry_run: DryRun = False,
    as_json: JsonFlag = False,
) -> None:
    """Run prompts on your own cases and checks. A failed case, or a prompt worse than its baseline, exits 1."""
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
    with open_runtime(context, concurrency=concurrency, max_cost=max_cost) as runtime:
        planned = testing.plan_evaluation(runtime, options)
        if dry_run:
            print_estimate(testing.estimate_evaluation(runtime, planned), as_json)
            return
        with show_progress(runtime, planned.roles) as progress:
            evaluation = testing.run_evaluation(runtime, planned, progress)
    if as_json:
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
