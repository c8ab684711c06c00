"""`assay improve`: a better prompt, with its gain measured on cases that the search never saw."""

from pathlib import Path
from typing import Annotated

import typer

from assay.cli.common import Concurrency, DryRun, JsonFlag, MaxCost, command, open_runtime, print_json, say
from assay.cli.insights import Since
from assay.cli.jobs import Detach, estimate_or_start
from assay.errors import InputError


def register(app: typer.Typer) -> None:
    app.command()(improve)


def improve(
    context: typer.Context,
    prompt: Annotated[str, typer.Argument(metavar="FILE|ID", help="A spec with its cases, or a registered prompt.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where the better spec goes.")] = Path("improved.yaml"),
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Retune the prompt for this model.")] = None,
    whole: Annotated[bool, typer.Option("--whole", help="Rerun logged conversations whole.")] = False,
    tools: Annotated[Path | None, typer.Option(metavar="FILE.py", help="Your class Tools serves their calls.")] = None,
    mcp: Annotated[str | None, typer.Option(metavar="COMMAND|URL", help="Your MCP server serves their calls.")] = None,
    cases: Annotated[int | None, typer.Option(metavar="N", help="Build a new regression set of this size.")] = None,
    since: Since = None,
    rounds: Annotated[
        int | None, typer.Option(metavar="N", help="How often the author is asked; 6 by default.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another number searches afresh.")] = 0,
    force: Annotated[bool, typer.Option("--force", help="Overwrite --out.")] = False,
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
    dry_run: DryRun = False,
    detach: Detach = False,
    as_json: JsonFlag = False,
) -> None:
    """Search for a better prompt, and measure its gain once on sealed cases. Without a gain it exits 1."""
    from shlex import quote

    from assay.cli.progress import show_progress
    from assay.cli.terminal import show
    from assay.insights.improvement.job import IMPROVE
    from assay.insights.selection import parse_selection
    from assay.report.views.improvement import improvement
    from assay.services import improvement as service

    service.check_out(out)
    options = {"model": model, "whole": whole, "cases": cases, "selection": parse_selection(since), "seed": seed}
    options |= {} if rounds is None else {"rounds": rounds}
    with open_runtime(context, concurrency=concurrency, max_cost=max_cost) as runtime:
        if Path(prompt).is_file():
            given = service.input_for_file(runtime, Path(prompt), **options)
        else:
            given = service.input_for_version(runtime, prompt, **options)
        if detach and service.runs_own_code(runtime, given, tools, mcp):
            raise InputError("your own tools and checks in code run only in the command that names them; drop --detach")
        if dry_run or detach:
            return estimate_or_start(context, runtime, IMPROVE, given)
        with show_progress(runtime, ["author", "runner"]) as progress:
            result = service.improve(runtime, given, progress, tools=tools, mcp=mcp)
    if result.spec:
        service.write_spec(result, out, overwrite=force)
    if as_json:
        print_json({**result.model_dump(exclude={"spec"}), "out": str(out) if result.spec else None})
    else:
        show(improvement(result))
    if not result.spec:
        raise typer.Exit(1)
    if not as_json:
        say(f"Wrote {out}. Nothing is live.")
        against = quote(str(result.base_version or prompt))
        own = "".join(f" --{name} {quote(str(value))}" for name, value in (("tools", tools), ("mcp", mcp)) if value)
        say(f"Next: {command(context, f'test {quote(str(out))} --against {against} --min-pass-rate 0{own}')}")
    return None
