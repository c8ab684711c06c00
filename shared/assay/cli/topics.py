"""`assay topics`: what people come for, and how it goes for them."""

from typing import Annotated

import typer

from assay.cli import insights
from assay.cli.common import Concurrency, DryRun, JsonFlag, MaxCost, open_runtime, print_json, say
from assay.cli.insights import CohortOption, JudgeVersionOption, PromptIdOption, Since, Surface, Until
from assay.cli.jobs import Detach, estimate_or_start

Name = Annotated[str, typer.Argument(metavar="TOPIC", help="Its name, in any letter case.")]


def register(app: typer.Typer) -> None:
    group = typer.Typer(rich_markup_mode=None)
    group.callback(invoke_without_command=True)(topics)
    group.command()(rename)
    group.command()(merge)
    app.add_typer(group, name="topics")


def topics(
    context: typer.Context,
    since: Since = None,
    until: Until = None,
    cohort: CohortOption = None,
    surface: Surface = None,
    judge_version: JudgeVersionOption = None,
    prompt_id: PromptIdOption = None,
    sample: Annotated[
        int, typer.Option(min=1, max=20_000, metavar="N", help="The most new conversations to sort, drawn at random.")
    ] = 5000,
    everything: Annotated[bool, typer.Option("--all", help="Also show what each topic covers.")] = False,
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
    dry_run: DryRun = False,
    detach: Detach = False,
    as_json: JsonFlag = False,
) -> None:
    """Group what people wanted into topics, ranked by users harmed."""
    if context.invoked_subcommand:
        return None
    from assay.cli.progress import show_progress
    from assay.cli.terminal import show
    from assay.insights.selection import parse_selection
    from assay.insights.topics.job import TOPICS, TopicsInput
    from assay.report.views import topics as view
    from assay.services.jobs import run_job
    from assay.services.topics import topic_reports

    chosen = parse_selection(since, until, cohort, surface, judge_version, prompt_id)
    with open_runtime(context, concurrency=concurrency, max_cost=max_cost) as runtime:
        given = TopicsInput(selection=chosen, sample=sample)
        if dry_run or detach:
            return estimate_or_start(context, runtime, TOPICS, given)
        with show_progress(runtime, list(TOPICS.roles)) as progress:
            ran = run_job(runtime, TOPICS, given, progress)
        reports = topic_reports(runtime, chosen)
    result, as_of = ran.result, reports[0].as_of
    if as_of and result.sorted:
        result.notes.append(f"Counts are as of {as_of:%H:%M} UTC. What this run sorted shows in a few minutes.")
    if as_json:
        whose = [{"judge_version": each.judge.version, "prompt_id": each.judge.prompt_id} for each in reports]
        pairs = list(zip(reports, whose, strict=True))
        print_json(
            {
                **dict(result),
                "topics": [dict(topic) | of for report, of in pairs for topic in report.topics],
                "other": [dict(report.other) | of for report, of in pairs if report.other],
                "not_sorted": sum(each.not_sorted for each in reports),
                "without_goal": sum(each.without_goal for each in reports),
                "as_of": as_of,
            }
        )
    else:
        blocks = [block for report in reports for block in view.topics(report, failed=bool(ran.error))]
        show(blocks, everything=everything)
        insights.print_ending(result)
    if ran.error:
        raise ran.error
    return None


def rename(context: typer.Context, topic: Name, new_name: Annotated[str, typer.Argument(metavar="NEW_NAME")]) -> None:
    """Give a topic another name, in past conversations too."""
    from assay.services.topics import rename_topic

    with open_runtime(context) as runtime:
        say(f"The topic is now named {rename_topic(runtime, topic, new_name).name}.")


def merge(
    context: typer.Context,
    topic: Name,
    into: Annotated[str, typer.Argument(metavar="INTO", help="The topic that stays.")],
) -> None:
    """Make two topics into one. It cannot be undone."""
    from assay.services.topics import merge_topics

    with open_runtime(context) as runtime:
        say(f"Merged into {merge_topics(runtime, topic, into).name}.")
