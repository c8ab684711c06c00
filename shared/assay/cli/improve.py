"""`assay improve`: a better prompt, with its gain measured on cases that the search never saw."""

from pathlib import Path
from shlex import quote
from typing import Annotated

import typer
from typer import Argument, Option

from assay.cli.commands import JobCommand, app
from assay.cli.options import McpServer, Since, ToolsFile


@app.command()
def improve(
    cli: JobCommand,
    prompt: Annotated[str, Argument(metavar="FILE|ID", help="A spec with its cases, or a registered prompt.")],
    out: Annotated[Path, Option(metavar="FILE", help="Where the better spec goes.")] = Path("improved.yaml"),
    model: Annotated[str | None, Option(metavar="NAME", help="Retune the prompt for this model.")] = None,
    whole: Annotated[bool, Option("--whole", help="Rerun logged conversations whole.")] = False,
    tools: ToolsFile = None,
    mcp: McpServer = None,
    cases: Annotated[int | None, Option(metavar="N", help="Build a new regression set of this size.")] = None,
    since: Since = None,
    rounds: Annotated[int | None, Option(metavar="N", help="How often the author is asked; 6 by default.")] = None,
    seed: Annotated[int, Option(metavar="N", help="Another number searches afresh.")] = 0,
    force: Annotated[bool, Option("--force", help="Overwrite --out.")] = False,
) -> None:
    """Search for a better prompt, and measure its gain once on sealed cases. Without a gain it exits 1."""
    from assay.cli import job_runs
    from assay.insights.selection import parse_selection
    from assay.report.views.improvement import improvement
    from assay.services import improvement as service
    from assay.services.registry import check_out

    check_out(out)
    options = {"model": model, "whole": whole, "cases": cases, "selection": parse_selection(since), "seed": seed}
    options |= {} if rounds is None else {"rounds": rounds}
    if Path(prompt).is_file():
        given = service.input_for_file(cli.runtime, Path(prompt), **options)
    else:
        given = service.input_for_version(cli.runtime, prompt, **options)
    result = job_runs.run(cli, service.job_with(cli.runtime, given, tools, mcp), given, ["author", "runner"])
    data = {**result.model_dump(exclude={"spec"}), "out": str(out) if result.spec else None}
    view = [*improvement(result), *job_runs.ending(result)]
    if not result.spec:
        cli.show(data, *view)
        raise typer.Exit(1)
    service.write_spec(result, out, overwrite=force)
    against = quote(str(result.base_version or prompt))
    own = "".join(f" --{name} {quote(str(value))}" for name, value in (("tools", tools), ("mcp", mcp)) if value)
    following = cli.command(f"test {quote(str(out))} --against {against} --min-pass-rate 0{own}")
    cli.show(data, *view, f"Wrote {out}. Nothing is live.", f"Next: {following}")
