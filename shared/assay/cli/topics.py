"""`assay topics`: what people come for, and how it goes for them."""

from typing import Annotated

from typer import Argument, Option

from assay.cli.commands import Command, JobCommand, app, with_option_groups
from assay.cli.options import SelectionOptions
from assay.cli.terminal import say

Name = Annotated[str, Argument(metavar="TOPIC", help="Its name, in any letter case.")]
_Selection = Annotated[SelectionOptions, "since", "until", "cohort", "surface", "prompt_id", "judge_version"]

group = app.group("topics", "Group what people wanted into topics, ranked by users harmed.", is_a_command=True)


@group.callback(invoke_without_command=True)
@with_option_groups
def topics(
    cli: JobCommand,
    selection: _Selection,
    sample: Annotated[
        int, Option(min=1, max=20_000, metavar="N", help="The most new conversations to sort, drawn at random.")
    ] = 5000,
    everything: Annotated[bool, Option("--all", help="Also show what each topic covers.")] = False,
) -> None:
    if cli.context.invoked_subcommand:
        return
    from assay.cli import job_runs
    from assay.insights.topics.job import TOPICS, TopicsInput
    from assay.report.views import topics as view
    from assay.services.topics import topic_reports

    chosen = selection.parse()
    result = job_runs.run(cli, TOPICS, TopicsInput(selection=chosen, sample=sample), TOPICS.roles)
    reports = topic_reports(cli.runtime, chosen)
    as_of = reports[0].as_of
    if as_of and result.sorted:
        result.notes.append(f"Counts are as of {as_of:%H:%M} UTC. What this run sorted shows in a few minutes.")
    pairs = [(each, {"judge_version": each.judge.version, "prompt_id": each.judge.prompt_id}) for each in reports]
    data = {
        **dict(result),
        "topics": [dict(topic) | whose for report, whose in pairs for topic in report.topics],
        "other": [dict(report.other) | whose for report, whose in pairs if report.other],
        "not_sorted": sum(each.not_sorted for each in reports),
        "without_goal": sum(each.without_goal for each in reports),
        "as_of": as_of,
    }
    blocks = [block for report in reports for block in view.topics(report, failed=bool(cli.error))]
    cli.show(data, *blocks, *job_runs.ending(result), everything=everything)


@group.command()
def rename(cli: Command, topic: Name, new_name: Annotated[str, Argument(metavar="NEW_NAME")]) -> None:
    """Give a topic another name, in past conversations too."""
    from assay.services.topics import rename_topic

    say(f"The topic is now named {rename_topic(cli.runtime, topic, new_name).name}.")


@group.command()
def merge(
    cli: Command, topic: Name, into: Annotated[str, Argument(metavar="INTO", help="The topic that stays.")]
) -> None:
    """Make two topics into one. It cannot be undone."""
    from assay.services.topics import merge_topics

    say(f"Merged into {merge_topics(cli.runtime, topic, into).name}.")
