"""`assay revalidate`: do the prompt and its fixes survive another model or effort?"""

from pathlib import Path
from typing import Annotated

import typer

from assay.cli.common import Concurrency, DryRun, JsonFlag, MaxCost, open_runtime, print_json
from assay.cli.insights import CohortOption, JudgeVersionOption, PromptIdOption, Since, Surface, TopicOption, Until
from assay.cli.jobs import Detach, estimate_or_start, print_estimate
from assay.errors import InputError


def register(app: typer.Typer) -> None:
    app.command()(revalidate)


def revalidate(
    context: typer.Context,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="The new model.")] = None,
    baseline_model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The old model. The default is the one that most cases record.")
    ] = None,
    prompt: Annotated[
        str | None, typer.Option(metavar="FILE|ID@N", help="The new system prompt, or a version.")
    ] = None,
    baseline_prompt: Annotated[
        str | None,
        typer.Option(metavar="FILE|ID@N", help="The control prompt. By default, the live or the logged one."),
    ] = None,
    whole: Annotated[bool, typer.Option("--whole", help="Rerun whole conversations, with a played user.")] = False,
    tools: Annotated[Path | None, typer.Option(metavar="FILE.py", help="Your class Tools serves their calls.")] = None,
    mcp: Annotated[str | None, typer.Option(metavar="COMMAND|URL", help="Your MCP server serves their calls.")] = None,
    experiment: Annotated[str | None, typer.Option(metavar="ID", help="Take both prompts from an experiment.")] = None,
    candidate: Annotated[str | None, typer.Option(metavar="NAME", help="Its cohort with the new prompt.")] = None,
    effort: Annotated[list[str] | None, typer.Option(metavar="LEVEL", help="A new effort; repeat for several.")] = None,
    baseline_effort: Annotated[str | None, typer.Option(metavar="LEVEL", help="The old effort.")] = None,
    samples: Annotated[int, typer.Option(metavar="N", help="Replays of each case in each cell.")] = 3,
    seed: Annotated[int, typer.Option(metavar="N", help="Another number draws fresh samples.")] = 0,
    allow_broken: Annotated[int, typer.Option(metavar="N", help="With --whole, let N confirmed breaks pass.")] = 0,
    ablate: Annotated[bool, typer.Option("--ablate", help="Also remove one instruction at a time.")] = False,
    recipes: Annotated[bool, typer.Option("--recipes", help="Rerun what the factory promoted, instead.")] = False,
    agent: Annotated[
        str | None, typer.Option(metavar="COMMAND", help="Your own agent writes each turn, on this machine.")
    ] = None,
    agent_version: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Reuse the agent's turns while this stays the same.")
    ] = None,
    regression_set: Annotated[
        int | None, typer.Option("--set", metavar="N", help="A version of the regression set; by default the newest.")
    ] = None,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Build a new set, as the next seven options do.")] = False,
    cases: Annotated[int | None, typer.Option(metavar="N", help="The most cases in a new set; 100 by default.")] = None,
    since: Since = None,
    until: Until = None,
    cohort: CohortOption = None,
    surface: Surface = None,
    prompt_id: PromptIdOption = None,
    topic: TopicOption = None,
    judge_version: JudgeVersionOption = None,
    case: Annotated[
        str | None, typer.Option(metavar="ID", help="Only print a case's turns in its last run; replay nothing.")
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Only write the cases, redacted, as YAML for `assay test`.")
    ] = None,
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
    dry_run: DryRun = False,
    detach: Detach = False,
    as_json: JsonFlag = False,
) -> None:
    """Replay known complaints and successes on a new model, prompt or effort. A regression exits 1."""
    from assay.cli.progress import show_progress
    from assay.cli.revalidate_view import print_case, print_exported, print_revalidation
    from assay.files.documents import validate
    from assay.insights.revalidation.job import REVALIDATE
    from assay.insights.revalidation.options import RevalidateInput
    from assay.insights.selection import parse_selection
    from assay.services import revalidation as service

    with open_runtime(context, concurrency=concurrency, max_cost=max_cost) as runtime:
        if case:
            print_case(service.replayed_case(runtime, case.strip()), as_json)
            return
        options = {
            "model": model,
            "baseline_model": baseline_model,
            **service.prompt_options(runtime, prompt),
            **service.prompt_options(runtime, baseline_prompt, "baseline_"),
            "whole": whole,
            "experiment": experiment,
            "candidate": candidate,
            "efforts": [level for levels in effort or [] for level in levels.split(",")],
            "baseline_effort": baseline_effort,
            "samples": samples,
            "seed": seed,
            "allow_broken": allow_broken,
            "ablate": ablate,
            "recipes": recipes,
            "regression_set": regression_set,
            "rebuild": rebuild,
            "cases": cases,
            "selection": parse_selection(since, until, cohort, surface, judge_version, prompt_id, topic),
        }
        given = validate(RevalidateInput, options, "options")
        code = service.CodeOptions(agent, agent_version, tools, mcp)
        if export and not dry_run:
            print_exported(service.export_cases(runtime, given, export), as_json)
            return
        if dry_run:
            print_estimate(service.estimate_revalidation(runtime, given, code), as_json)
            return
        if detach:
            if code.names_any:
                raise InputError("--agent, --tools and --mcp run only in the command that names them; drop --detach")
            estimate_or_start(context, runtime, REVALIDATE, given)
            return
        with show_progress(
            runtime, ["author", "runner", "user", "judge"] if whole else ["runner", "judge"]
        ) as progress:
            ran = service.revalidate(runtime, given, progress, code)
    if as_json:
        print_json(ran.revalidation)
    else:
        print_revalidation(ran)
    if ran.revalidation.regression:
        raise typer.Exit(1)
    if ran.error:
        raise ran.error
