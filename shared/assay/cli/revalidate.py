"""`assay revalidate`: do the prompt and its fixes survive another model or effort?"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from assay.cli.commands import JobCommand, app
from assay.cli.options import Agent, AgentVersion, McpServer, SelectionOptions, ToolsFile


@app.command()
def revalidate(
    cli: JobCommand,
    model: Annotated[str | None, Option(metavar="NAME", help="The new model.")] = None,
    baseline_model: Annotated[
        str | None, Option(metavar="NAME", help="The old model. The default is the one that most cases record.")
    ] = None,
    prompt: Annotated[str | None, Option(metavar="FILE|ID@N", help="The new system prompt, or a version.")] = None,
    baseline_prompt: Annotated[
        str | None,
        Option(metavar="FILE|ID@N", help="The control prompt. By default, the live or the logged one."),
    ] = None,
    whole: Annotated[bool, Option("--whole", help="Rerun whole conversations, with a played user.")] = False,
    tools: ToolsFile = None,
    mcp: McpServer = None,
    experiment: Annotated[str | None, Option(metavar="ID", help="Take both prompts from an experiment.")] = None,
    candidate: Annotated[str | None, Option(metavar="NAME", help="Its cohort with the new prompt.")] = None,
    effort: Annotated[list[str] | None, Option(metavar="LEVEL", help="A new effort; repeat for several.")] = None,
    baseline_effort: Annotated[str | None, Option(metavar="LEVEL", help="The old effort.")] = None,
    samples: Annotated[int, Option(metavar="N", help="Replays of each case in each cell.")] = 3,
    seed: Annotated[int, Option(metavar="N", help="Another number draws fresh samples.")] = 0,
    allow_broken: Annotated[int, Option(metavar="N", help="With --whole, let N confirmed breaks pass.")] = 0,
    ablate: Annotated[bool, Option("--ablate", help="Also remove one instruction at a time.")] = False,
    recipes: Annotated[bool, Option("--recipes", help="Rerun what the factory promoted, instead.")] = False,
    agent: Agent = None,
    agent_version: AgentVersion = None,
    regression_set: Annotated[
        int | None, Option("--set", metavar="N", help="A version of the regression set; by default the newest.")
    ] = None,
    rebuild: Annotated[bool, Option("--rebuild", help="Build a new set, as the next seven options do.")] = False,
    cases: Annotated[int | None, Option(metavar="N", help="The most cases in a new set; 100 by default.")] = None,
    *,
    selection: SelectionOptions,
    case: Annotated[
        str | None, Option(metavar="ID", help="Only print a case's turns in its last run; replay nothing.")
    ] = None,
    export: Annotated[
        Path | None, Option(metavar="FILE", help="Only write the cases, redacted, as YAML for `assay test`.")
    ] = None,
) -> None:
    """Replay known complaints and successes on a new model, prompt or effort. A regression exits 1."""
    from assay.cli import job_runs
    from assay.cli.revalidate_view import exported_cases, print_case, revalidation
    from assay.evaluation.own_code import OwnCode
    from assay.files.documents import validate
    from assay.insights.revalidation.options import RevalidateInput
    from assay.services import revalidation as service

    if case:
        print_case(service.replayed_case(cli.runtime, case.strip()), cli.as_json)
        return
    options = {
        "model": model,
        "baseline_model": baseline_model,
        "prompt": service.prompt_input(cli.runtime, prompt),
        "baseline_prompt": service.prompt_input(cli.runtime, baseline_prompt),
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
        "selection": selection.parse(),
    }
    given = validate(RevalidateInput, options, "options")
    kind = service.job_with(given, OwnCode(agent, agent_version, tools, mcp))
    if export and not cli.dry_run:
        exported = service.export_cases(cli.runtime, given, export)
        cli.show(exported, *exported_cases(exported))
        return
    result = job_runs.run(cli, kind, given, kind.roles if whole else ["runner", "judge"])
    cli.show(result.as_json(), *revalidation(result, service.unjudged_causes(cli.runtime, result)))
    if result.regression:
        raise typer.Exit(1)
