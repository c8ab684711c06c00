"""`assay compare`, and how results are printed."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assay.cli.common import JsonFlag, print_json, print_table, say
from assay.errors import InputError

if TYPE_CHECKING:
    from assay.experiments.results import Comparison, Interval, Results

Everything = Annotated[bool, typer.Option("--all", help="Show every dimension and slice, not only those that differ.")]

_WITHHELD = {"few_users": "none: under 30 users", "zero_variance": "none: zero variance"}


def register(app: typer.Typer) -> None:
    app.command()(compare)


def compare(
    file: Annotated[Path, typer.Argument(help="CSV or JSON: user_id, variant and 0/1 outcomes, a row a conversation.")],
    control: Annotated[str, typer.Option(metavar="NAME", help="The variant to compare the others with.")] = "control",
    metric: Annotated[
        list[str] | None, typer.Option(metavar="M", help="A column to test; repeatable. Lower is better.")
    ] = None,
    planned_users: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Users with a verdict that each cohort was planned to have.")
    ] = None,
    weight: Annotated[
        list[str] | None, typer.Option(metavar="NAME=SHARE", help="The intended split, to test it; one per variant.")
    ] = None,
    user_column: Annotated[str, typer.Option(metavar="NAME", help="The column of user ids.")] = "user_id",
    variant_column: Annotated[str, typer.Option(metavar="NAME", help="The column of variants.")] = "variant",
    everything: Everything = False,
    json: JsonFlag = False,
) -> None:
    """Compare variants in any table of outcomes, with the user as the unit."""
    from assay.experiments.outcomes import compare_table
    from assay.files.tables import open_table

    weights = dict(map(_weight, weight or ()))
    with open_table(file, [user_column, variant_column]) as table:
        results = compare_table(
            table, control, metric, planned_users, weights, user_column=user_column, variant_column=variant_column
        )
    if json:
        print_json(results)
    else:
        print_results(results, everything=everything)
        print_warnings(results)


def _weight(text: str) -> tuple[str, float]:
    name, _, share = text.rpartition("=")
    try:
        if name:
            return name, float(share.strip().removesuffix("%"))
    except ValueError:
        pass
    raise InputError(f"--weight {text}: write a variant and its share, as in --weight control=0.5, once for each")


def print_results(results: "Results", *, everything: bool) -> None:
    columns = ["Users", "With verdict", "Conversations", "Judged", "Ambiguous", "Pending", "Unjudged"]
    counts = ["users", "users_with_verdict", "conversations", "judged", "ambiguous", "pending", "unjudged"]
    rows = [[each.variant, *(f"{getattr(each, count):,}" for count in counts)] for each in results.cohorts]
    print_table(["Cohort", *columns], rows, right=columns)
    say(f"\nAgainst {results.control}; lower is better. The intervals hold together, at 95%, however often you look.")
    _print_comparisons(results.comparisons)
    if any(each.directional for each in results.comparisons):
        say(
            f"Directional: under the planned {results.planned_users:,} users a cohort. "
            "Good for locating a regression; not an estimate of impact."
        )
    explored: dict[str, Sequence[Comparison]] = {"Dimensions": results.exploratory, "Slices": results.slices}
    for title, comparisons in explored.items():
        if comparisons:
            found = [each for each in comparisons if each.conclusion != "inconclusive"]
            say(
                f"\n{title} (exploratory, 5% false-discovery rate): {len(found)} of {len(comparisons)} differ."
                + ("" if everything or len(found) == len(comparisons) else " --all shows the rest.")
            )
            if shown := comparisons if everything else found:
                _print_comparisons(shown)


def print_warnings(results: "Results") -> None:
    for warning in results.warnings:
        say(f"\nWarning: {warning.message}")


def _print_comparisons(comparisons: Sequence["Comparison"]) -> None:
    from assay.experiments.results import SliceComparison

    numbers = ["Control", "Rate", "Change, points", "Relative, %"]
    rows = [
        [
            each.variant,
            f"{each.metric}, {each.slice} {each.value}" if isinstance(each, SliceComparison) else each.metric,
            _rate(each.control_counts.events, each.control_counts.conversations),
            _rate(each.counts.events, each.counts.conversations),
            change(each.difference, None if each.withheld else each.interval),
            change(each.relative, each.relative_interval, "+.0f"),
            _WITHHELD[each.withheld] if each.withheld else each.conclusion + " (directional)" * each.directional,
        ]
        for each in comparisons
    ]
    print_table(["Variant", "Metric", *numbers, "Conclusion"], rows, right=numbers)


def _rate(events: int, conversations: int) -> str:
    return f"{events / conversations:.1%} of {conversations:,}" if conversations else "-"


def change(value: float | None, interval: "Interval | None", spec: str = "+.1f") -> str:
    """A fraction in hundredths, as in `-8.0 [-14.0, -2.0]`."""
    if value is None:
        return "-"
    limits = f" [{interval[0] * 100:{spec}}, {interval[1] * 100:{spec}}]" if interval else ""
    return f"{value * 100:{spec}}{limits}"
