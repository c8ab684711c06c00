"""What `diagnose`, `revalidate` and `calibrate` share: how conversations are selected, and how a run ends."""

from typing import TYPE_CHECKING, Annotated

import typer

from assay.cli.common import print_json, say
from assay.files.text import plural

if TYPE_CHECKING:
    from assay.insights.history import InsightResult
    from assay.llm.prices import Spend

Since = Annotated[str | None, typer.Option(metavar="WHEN", help="From a UTC date or time (2026-12-01), or an age: 7d.")]
Until = Annotated[str | None, typer.Option(metavar="WHEN", help="Up to this; a date includes its whole day.")]
CohortOption = Annotated[str | None, typer.Option(metavar="EXPERIMENT=VARIANT", help="Only one cohort.")]
Surface = Annotated[str | None, typer.Option(metavar="NAME", help="Only one surface.")]
JudgeVersionOption = Annotated[str | None, typer.Option(metavar="ID", help="The default is the current judge.")]


def print_estimate(spend: "Spend", as_json: bool) -> None:
    from assay.llm.prices import dollars

    if as_json:
        print_json(spend)
    else:
        say(f"About {plural(spend.calls, 'model call')}, {dollars(spend.cost_usd)}. No model was called.")


def print_ending(result: "InsightResult") -> None:
    from assay.insights.history import SMALL_MODEL
    from assay.llm.prices import dollars

    say()
    for line in result.notes:
        say(line)
    if result.small_model:
        say(SMALL_MODEL)
    say(f"Run {result.run_id}: {dollars(result.cost_usd)}.")
