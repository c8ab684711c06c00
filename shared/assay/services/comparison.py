"""Compares the variants in a file of outcomes."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path

from assay.core.assignment import CONTROL
from assay.experiments.compare import compare_table
from assay.experiments.results import Results
from assay.files.tables import open_table


def compare_file(
    file: Path,
    *,
    control: str = CONTROL,
    metrics: Sequence[str] | None = None,
    planned_users: int | None = None,
    weights: Mapping[str, float] | None = None,
    higher_is_better: Sequence[str] = (),
    before: Path | None = None,
    user_column: str = "user_id",
    variant_column: str = "variant",
) -> Results:
    with (
        open_table(file, [user_column, variant_column]) as table,
        open_table(before, [user_column]) if before else nullcontext() as earlier,
    ):
        return compare_table(
            table,
            control,
            metrics,
            planned_users,
            weights,
            higher_is_better=higher_is_better,
            before=earlier,
            user_column=user_column,
            variant_column=variant_column,
        )
