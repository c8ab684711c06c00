"""The statistics on any table of outcomes: `assay.compare` and `assay compare`."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from math import isfinite
from pathlib import Path
from typing import Any

from assay.core.assignment import CONTROL
from assay.errors import InputError
from assay.experiments.report.logging_faults import hold_back_for_faults
from assay.experiments.results import PRIMARY, Results
from assay.experiments.sources.loading import TableOutcomes, table_outcomes
from assay.experiments.sources.table import Names, TableReader
from assay.experiments.stats.analysis import Analysis
from assay.experiments.stats.cohorts import Cohorts
from assay.experiments.stats.metrics import SLICES, Metric
from assay.files.tables import Table, cell_text, is_flag, open_table
from assay.files.text import did_you_mean, plural, snake_case

MAX_COLUMNS = 100
_NEGLIGIBLE = 0.01
_NOT_METRICS = {
    *("conversation_id", "judge_version", "status", "ambiguous", "confirmed", "discarded", "format_version"),
    *("revision", "minor", "audit_share"),
}

Rows = Iterable[Mapping[str, Any]] | Path


def compare(
    rows: Rows,
    *,
    control: str = CONTROL,
    metrics: Sequence[str] | None = None,
    planned_users: int | None = None,
    weights: Mapping[str, float] | None = None,
    higher_is_better: Sequence[str] = (),
    before: Rows | None = None,
    user_column: str = "user_id",
    variant_column: str = "variant",
) -> Results:
    """Compare every variant with `control`, with the user as the unit. Valid however often it is run on growing data.

    `rows` has one mapping a conversation: `user_id`, `variant`, and 0, 1, a number or None for each metric. Lower is
    better, unless the metric is in `higher_is_better`. `before` has such rows from before the experiment, and cuts
    variance. `planned_users` is users with a verdict, per cohort. Without `weights`, the sample ratio is not tested.
    A `Path` in place of rows is read as `assay compare` reads it.
    """
    if planned_users is not None and not 1 <= planned_users <= 10**9:
        raise InputError(f"planned users: {planned_users} is not between 1 and a billion")
    named, higher = ([each] if isinstance(each, str) else each or () for each in (metrics, higher_is_better))
    with (
        _opened("rows", rows, [user_column, variant_column]) as table,
        _opened("before", () if before is None else before, [user_column]) as earlier,
    ):
        if not table.columns:
            raise InputError("rows: there are none to compare")
        table.require([user_column, variant_column, *named, *higher])
        primary, exploratory = _metrics(table, named, higher, {snake_case(user_column), snake_case(variant_column)})
        if earlier.columns:
            earlier.require([user_column, next((each for each in primary if earlier.has(each.name)), primary[0]).name])
        reader = TableReader(primary, exploratory, Names([control, *(weights or ())]), user_column, variant_column)
        with table_outcomes(reader, table, earlier if earlier.columns else None) as outcomes:
            results = _analyse(table, outcomes, control, planned_users, weights)
    if earlier.columns and not outcomes.returning_users:
        advice = "so nothing is adjusted; check that the ids match"
        results.warn("history", f"No user of {earlier.source} is in {table.source}, {advice}.")
    return results


def _opened(name: str, rows: Rows, required: Sequence[str]) -> AbstractContextManager[Table]:
    return open_table(rows, required) if isinstance(rows, Path) else nullcontext(Table(name, enumerate(rows, 1)))


def _analyse(
    table: Table, outcomes: TableOutcomes, control: str, planned_users: int | None, weights: Mapping[str, float] | None
) -> Results:
    reader = outcomes.reader
    variants, control = sorted(outcomes.variants), reader.variants[control]
    if not variants:
        raise InputError(f"{table.source}: no row has both a {reader.user_column} and a {reader.variant_column}")
    if control not in variants:
        raise InputError(
            f"{table.source}: no row has the variant {control!r}{did_you_mean(control, variants)}; "
            f"the variants are: {', '.join(variants)}"
        )
    if weights:
        weights = _checked_weights({reader.variants[name]: weight for name, weight in weights.items()}, variants)
    candidates = sorted({*variants, *(weights or ())} - {control})
    if not candidates:
        raise InputError(f"{table.source}: every row is in {control}; there is no variant to compare with it")
    cohorts = Cohorts(outcomes, control, candidates, planned_users)
    results = Analysis(cohorts, outcomes.metrics, outcomes.exploratory, weights).results()
    _hold_back_without_timestamps(results, table, outcomes.without_time)
    _hold_back_for_missing_outcomes(results, outcomes.metrics)
    hold_back_for_faults(results, outcomes)
    for column, count in reader.left_out.items():
        results.warn("left_out", f"Left out {plural(count, 'row')} with no {column}.")
    return results


def _hold_back_without_timestamps(results: Results, table: Table, without_time: int) -> None:
    """Where usage differs, a gain rests on knowing which of a user's rows came first. Their order does not say."""
    if without_time <= _NEGLIGIBLE * sum(each.conversations for each in results.cohorts):
        return
    lack = "there is no timestamp column"
    if table.has("timestamp"):
        lack = f"the timestamp of {plural(without_time, 'row')} is blank or ambiguous"
    advice = "so each user's first is not known; give every row a timestamp such as 2026-10-01 09:30:00"
    for test in (each for each in results.stress_tests if each.assumption == "first_conversation"):
        results.hold_back(test.variant, test.hold_cause, f"{test.cause}, and {lack}, {advice}")
    results.stress_tests = [each for each in results.stress_tests if not each.first_only]


def _hold_back_for_missing_outcomes(results: Results, metrics: Sequence[Metric]) -> None:
    """A rate named with --metric may be a judge's, and then an ambiguous verdict may hide one of its events."""
    named = {each.name for each in metrics if not each.judged}
    for warning in (each for each in results.warnings if each.code == "missing_outcomes"):
        tests = [each for each in results.stress_tests_of(warning.variant) if each.assumption == "missing_as_high"]
        retested = {each.metric for test in tests for each in test.comparisons}
        for each in results.gains(warning.variant):
            if each.kind == "rate" and each.metric in named - retested and not each.held_back:
                each.hold_back("imbalance", "The cohorts differ in missing outcomes, which may hide some of its events")


def _metrics(
    table: Table, asked: Sequence[str], higher_is_better: Sequence[str], keys: set[str]
) -> tuple[list[Metric], list[Metric]]:
    """The primary metrics and the exploratory ones. Only a column that was named may hold numbers."""
    higher = {snake_case(name): name for name in higher_is_better}

    def metric(name: str, *, is_flags: bool) -> Metric:
        return Metric(name, higher_is_better=snake_case(name) in higher, judged=is_flags)

    if asked:
        named = {snake_case(name): name for name in asked}
        if stray := [name for key, name in higher.items() if key not in named]:
            raise InputError(f"higher is better for {stray[0]}, but it is not among the metrics; name it as one too")
        return [metric(name, is_flags=key in PRIMARY) for key, name in named.items()], []
    flags = []
    for name in table.columns[: 10 * MAX_COLUMNS]:
        if name not in {*keys, *SLICES, *_NOT_METRICS, *PRIMARY, *higher}:
            cells = [cell for cell in table.sample(name) if cell_text(cell)]
            # Mostly flags is enough: a stray value in such a column is then reported, not a reason to skip it.
            if sum(map(is_flag, cells)) > 0.9 * len(cells):
                flags.append(metric(name, is_flags=True))
    others = flags + [metric(name, is_flags=False) for key, name in higher.items() if key not in PRIMARY]
    primary = [metric(name, is_flags=True) for name in PRIMARY if name in table.columns]
    if len(others) > MAX_COLUMNS or not (primary or others):
        raise InputError(
            f"{table.source}: {len(flags)} columns hold 0s and 1s; name 1 to {MAX_COLUMNS} with --metric. "
            f"The columns are: {', '.join(table.columns[:50])}"
        )
    return (primary, others) if primary else (others, [])


def _checked_weights(weights: dict[str, float], variants: Sequence[str]) -> dict[str, float]:
    if missing := [name for name in variants if name not in weights]:
        raise InputError(f"weights: none is given for {', '.join(missing)}; give every variant its intended share")
    weights = {name: weight for name, weight in weights.items() if weight != 0 or name in variants}
    for name, weight in weights.items():
        if not (isfinite(weight) and weight > 1e-9 * max(weights.values()) and weight > 0):
            raise InputError(f"weights: {name} has {weight}; give it a share above 0")
    return weights
