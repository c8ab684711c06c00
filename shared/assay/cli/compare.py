"""`assay compare`: any table of outcomes, compared as an experiment is."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from assay.cli.commands import JsonCommand, app
from assay.cli.options import Everything
from assay.errors import InputError


@app.command()
def compare(
    cli: JsonCommand,
    file: Annotated[Path, Argument(help="CSV, JSON or Parquet: user_id, variant and outcomes, a row a conversation.")],
    control: Annotated[str, Option(metavar="NAME", help="The variant to compare the others with.")] = "control",
    metric: Annotated[
        list[str] | None, Option(metavar="M", help="A column of 0s and 1s, or of numbers, to test; repeatable.")
    ] = None,
    higher_is_better: Annotated[
        list[str] | None, Option(metavar="METRIC", help="Lower is better for all others; repeatable.")
    ] = None,
    before: Annotated[
        Path | None, Option(metavar="FILE", help="The same users' rows from before the experiment.")
    ] = None,
    planned_users: Annotated[
        int | None, Option(min=1, metavar="N", help="Users with a verdict that each cohort was planned to have.")
    ] = None,
    weight: Annotated[
        list[str] | None, Option(metavar="NAME=SHARE", help="The intended split, to test it; one per variant.")
    ] = None,
    user_column: Annotated[str, Option(metavar="NAME", help="The column of user ids.")] = "user_id",
    variant_column: Annotated[str, Option(metavar="NAME", help="The column of variants.")] = "variant",
    everything: Everything = False,
) -> None:
    """Compare variants in any table of outcomes, with the user as the unit."""
    from assay.report.views import experiments
    from assay.services import comparison

    results = comparison.compare(
        file,
        control=control,
        metrics=metric,
        planned_users=planned_users,
        weights=_weights(weight or []),
        higher_is_better=higher_is_better or (),
        before=before,
        user_column=user_column,
        variant_column=variant_column,
    )
    warnings = [f"Warning: {each.message}" for each in results.warnings]
    cli.show(results, *experiments.results(results), *warnings, everything=everything)


def _weights(given: list[str]) -> dict[str, float]:
    """Only their ratios count, so 50% beside 0.5 would read as a broken split."""
    shares = {name: share.strip() for name, _, share in (each.rpartition("=") for each in given)}
    with suppress(ValueError):
        if all(shares) and len({share.endswith("%") for share in shares.values()}) < 2:
            return {name: float(share.removesuffix("%")) for name, share in shares.items()}
    raise InputError("--weight: give each variant a share, all written alike, as in --weight control=0.5")
