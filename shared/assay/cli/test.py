"""`assay test`: is this prompt right on our own cases, and is it no worse than the one that it replaces?"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from assay.cli.commands import INCOMPLETE, JobCommand, app
from assay.cli.options import Agent, AgentVersion, McpServer, ToolsFile
from assay.cli.terminal import show
from assay.errors import InputError

if TYPE_CHECKING:
    from assay.evaluation.runs import Evaluation

_TITLES = {"passed": "passed", "failed": "failed", "error": "not passed, because of errors"}


@app.command("test")
def run_tests(
    cli: JobCommand,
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
    agent: Agent = None,
    agent_version: AgentVersion = None,
    tools: ToolsFile = None,
    mcp: McpServer = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    markdown: Annotated[Path | None, Option(metavar="FILE", help="Also write a summary for a pull request.")] = None,
) -> None:
    """Run prompts on your own cases and checks. A failed case, or a prompt worse than its baseline, exits 1."""
    from assay.cli.job_runs import show_estimate, show_started
    from assay.cli.progress import show_progress
    from assay.files.documents import write_text
    from assay.report.markdown import markdown as as_markdown
    from assay.report.views.evaluation import whole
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
    if cli.detach:
        if junit or markdown:
            raise InputError("--junit and --markdown need the result; drop them, or --detach")
        show_started(cli, testing.start_evaluation(cli.runtime, planned))
        return
    with show_progress(cli.runtime, planned.roles) as progress:
        evaluation = testing.run_evaluation(cli.runtime, planned, progress)
    if cli.as_json:
        _print_json(evaluation)
    else:
        again = " The same command tries them again." if evaluation.resumable else ""
        show([*whole(evaluation), evaluation.summary + again])
    if junit:
        from assay.report.junit import tests

        write_text(junit, tests(evaluation))
    if markdown:
        write_text(
            markdown, as_markdown(f"Assay test: {_TITLES[evaluation.status]}", [evaluation.summary, *whole(evaluation)])
        )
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


def _print_json(evaluation: "Evaluation") -> None:
    """A line for each case and result. As one text, a large run would take as much memory again."""
    head = evaluation.model_dump_json(indent=2, ensure_ascii=True, exclude={"cases", "results"})
    print(head.removesuffix("\n}"), end="")
    for name, rows in (("cases", evaluation.cases), ("results", evaluation.results)):
        print(f',\n  "{name}": [', end="")
        for number, row in enumerate(rows):
            print(f"{',' if number else ''}\n    {row.model_dump_json(ensure_ascii=True)}", end="")
        print("\n  ]", end="")
    print("\n}")
