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

_WITHHELD = {
    "few_users": "none: under 30 users",
    "zero_variance": "none: zero variance",
    "tied_times": "none: the order is unknown",
}


def register(app: typer.Typer) -> None:
    app.command()(compare)


def compare(
    file: Annotated[
        Path, typer.Argument(help="CSV, JSON or Parquet: user_id, variant and outcomes, a row a conversation.")
    ],
    control: Annotated[str, typer.Option(metavar="NAME", help="The variant to compare the others with.")] = "control",
    metric: Annotated[
        list[str] | None, typer.Option(metavar="M", help="A column of 0s and 1s, or of numbers, to test; repeatable.")
    ] = None,
    higher_is_better: Annotated[
        list[str] | None, typer.Option(metavar="METRIC", help="Lower is better for all others; repeatable.")
    ] = None,
    before: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The same users' rows from before the experiment.")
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
    from assay.services.comparison import compare_file

    results = compare_file(
        file,
        control=control,
        metrics=metric,
        planned_users=planned_users,
        weights=dict(map(_weight, weight or ())),
        higher_is_better=higher_is_better or (),
        before=before,
        user_column=user_column,
        variant_column=variant_column,
    )
    if json:
        print_json(results)
        return
    print_results(results, everything=everything)
    for warning in results.warnings:
        say(f"\nWarning: {warning.message}")


def _weight(text: str) -> tuple[str, float]:
    name, _, share = text.rpartition("=")
    try:
        if name:
            return name, float(share.strip().removesuffix("%"))
    except ValueError:
        pass
    raise InputError(f"--weight {text}: write a variant and its share, as in --weight control=0.5, once for each")


def print_results(results: "Results", *, everything: bool) -> None:
    from assay.experiments.wording import assumption_text, level_text

    columns = ["Users", "With verdict", "Conversations", "Judged", "Ambiguous", "Pending", "Unjudged"]
    counts = ["users", "users_with_verdict", "conversations", "judged", "ambiguous", "pending", "unjudged"]
    rows = [[each.variant, *(f"{getattr(each, count):,}" for count in counts)] for each in results.cohorts]
    print_table(["Cohort", *columns], rows, right=columns)
    for cohort in results.cohorts:
        if screen := cohort.screen:
            missed = f"{screen.missed:,} of the {screen.audited:,} that were audited"
            say(f"In {cohort.variant} the screen had missed something in {missed}; the rates are corrected for that.")
    higher = dict.fromkeys(
        each.metric for each in (*results.comparisons, *results.exploratory) if each.higher_is_better
    )
    direction = f"higher is better for {', '.join(higher)}, and lower for any other" if higher else "lower is better"
    say(f"\nAgainst {results.control}; {direction}. The intervals hold together, at 95%, however often you look.")
    _print_comparisons(results.comparisons)
    for each in {each.metric: each for each in results.comparisons if each.cap}.values():
        say(f"Values of {each.metric} beyond {level_text(each, each.cap)}, the largest 1% or fewer, count as that.")
    for each in results.comparisons:
        if each.variance_saved:
            saved = f"{each.variance_saved:.0%} of the variance of {each.metric} in {each.variant}"
            say(f"The users' history saved {saved}; the change is adjusted for it.")
    if any(each.directional for each in results.comparisons):
        say(
            f"Directional: under the planned {results.planned_users:,} users a cohort. "
            "Good for locating a regression; not an estimate of impact."
        )
    for each in results.comparisons:
        if each.held_back:
            say(f"\nThe gain of {each.variant} in {each.metric} is held back. {each.held_back}.")
    for test in results.stress_tests:
        if test.shown:
            say(f"\nMeasured again, {assumption_text(test)}:")
            _print_comparisons(test.comparisons)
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


def _print_comparisons(comparisons: Sequence["Comparison"]) -> None:
    numbers = ["Control", "Candidate", "Change", "Relative, %"]
    print_table(["Variant", "Metric", *numbers, "Conclusion"], map(_comparison_row, comparisons), right=numbers)


def _comparison_row(each: "Comparison") -> list[str]:
    from assay.experiments.results import SliceComparison
    from assay.experiments.wording import change_text, conclusion_text, interval_text, level_text

    metric = f"{each.metric}, {each.slice} {each.value}" if isinstance(each, SliceComparison) else each.metric
    levels = [
        f"{level_text(each, value)} of {counts.conversations:,}" if counts.conversations else "-"
        for value, counts in ((each.control_rate, each.control_counts), (each.rate, each.counts))
    ]
    difference = "-" if each.difference is None else change_text(each, each.difference)
    return [
        each.variant,
        f"{metric} (guardrail)" if each.guardrail else metric,
        *levels,
        difference if each.withheld else f"{difference} ({interval_text(each, each.interval)})",
        change(each.relative, each.relative_interval, "+z.0f"),
        _WITHHELD[each.withheld] if each.withheld else conclusion_text(each),
    ]


def change(value: float | None, interval: "Interval | None", spec: str = "+z.1f") -> str:
    """A fraction in hundredths, as in `-8.0 [-14.0, -2.0]`."""
    if value is None:
        return "-"
    limits = f" [{interval[0] * 100:{spec}}, {interval[1] * 100:{spec}}]" if interval else ""
    return f"{value * 100:{spec}}{limits}"
