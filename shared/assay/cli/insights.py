"""What `diagnose`, `revalidate` and `calibrate` share: how conversations are selected, and how a run ends."""

from typing import TYPE_CHECKING, Annotated

import typer

from assay.cli.common import say

if TYPE_CHECKING:
    from assay.insights.history import InsightResult

Since = Annotated[str | None, typer.Option(metavar="WHEN", help="From a UTC date or time (2026-12-01), or an age: 7d.")]
Until = Annotated[str | None, typer.Option(metavar="WHEN", help="Up to this; a date includes its whole day.")]
CohortOption = Annotated[str | None, typer.Option(metavar="EXPERIMENT=VARIANT", help="Only one cohort.")]
Surface = Annotated[str | None, typer.Option(metavar="NAME", help="Only one surface.")]
PromptIdOption = Annotated[str | None, typer.Option(metavar="ID", help="Only the conversations that name this prompt.")]
TopicOption = Annotated[str | None, typer.Option(metavar="NAME", help="Only one of `assay topics`.")]
JudgeVersionOption = Annotated[str | None, typer.Option(metavar="ID", help="The default is the current judge.")]


def print_ending(result: "InsightResult") -> None:
    from assay.insights.history import SMALL_MODEL
    from assay.llm.prices import dollars

    say()
    for line in result.notes:
        say(line)
    if result.small_model:
        say(SMALL_MODEL)
    say(f"Run {result.run_id}: {dollars(result.cost_usd)}.")
