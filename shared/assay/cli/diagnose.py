"""`assay diagnose`: recurring complaints, the instructions behind them, and a draft experiment."""

from pathlib import Path
from typing import Annotated

import typer

from assay.cli import insights
from assay.cli.common import Concurrency, DryRun, JsonFlag, MaxCost, command, open_runtime, print_json, say
from assay.cli.insights import CohortOption, JudgeVersionOption, PromptIdOption, Since, Surface, TopicOption, Until
from assay.cli.jobs import Detach, estimate_or_start


def register(app: typer.Typer) -> None:
    app.command()(diagnose)


def diagnose(
    context: typer.Context,
    prompt: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The system prompt. By default, the version named or the one recorded."),
    ] = None,
    prompt_id: PromptIdOption = None,
    topic: TopicOption = None,
    since: Since = None,
    until: Until = None,
    cohort: CohortOption = None,
    surface: Surface = None,
    judge_version: JudgeVersionOption = None,
    top: Annotated[int, typer.Option(min=1, max=50, metavar="N", help="How many categories to trace.")] = 5,
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The draft experiment. If it exists, a number is added.")
    ] = Path("draft-experiment.yaml"),
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
    dry_run: DryRun = False,
    detach: Detach = False,
    as_json: JsonFlag = False,
) -> None:
    """Group findings into complaints, trace them to the prompt, and draft an experiment."""
    from assay.cli.progress import show_progress
    from assay.cli.terminal import show
    from assay.insights.diagnosis.draft import describe
    from assay.insights.diagnosis.job import DIAGNOSE, DiagnoseInput
    from assay.insights.inputs import store_prompt
    from assay.insights.selection import parse_selection
    from assay.report.views import diagnosis as view
    from assay.services import diagnosis as service
    from assay.services.jobs import run_job

    chosen = parse_selection(since, until, cohort, surface, judge_version, prompt_id, topic)
    with open_runtime(context, concurrency=concurrency, max_cost=max_cost) as runtime:
        given = DiagnoseInput(selection=chosen, prompt=store_prompt(runtime.blobs, prompt), top=top)
        if dry_run or detach:
            return estimate_or_start(context, runtime, DIAGNOSE, given)
        with show_progress(runtime, ["author"]) as progress:
            ran = run_job(runtime, DIAGNOSE, given, progress)
        result, quotes = ran.result, service.quotes_of(runtime, ran.result)
        specs = service.save_specs(runtime, result, out.with_name(f"{out.stem}-prompts"))
    written = service.save_draft(result.draft, out) if result.draft else None
    if as_json:
        shown = [
            {**dict(each), "examples": [{"conversation_id": name, **dict(found)} for name, found in quotes[each.id]]}
            for each in result.categories
        ]
        print_json({**dict(result), "categories": shown, "draft_file": written, "spec_files": specs})
    else:
        as_of = [f"Verdicts as of {result.as_of:%Y-%m-%d %H:%M} UTC."] if result.as_of else []
        show([view.lead(result), *as_of, *view.complaints(result, quotes)])
        if specs:
            say("\nEach edited prompt is a spec. To test one:")
            say("\n".join(f"  {command(context, f'test {path}')}" for path in specs.values()))
        if written:
            say(f"\nWrote {written}. Edit it, then run: {command(context, f'experiment create {written}')}")
            if result.draft_size:
                say(describe(result.draft_size))
        else:
            say("\nNo hypothesis gave a change to test, so there is no draft experiment.")
        insights.print_ending(result)
    if ran.error:
        raise ran.error
    return None
