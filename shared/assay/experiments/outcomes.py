"""The statistics on any table of outcomes: `assay.compare` and `assay compare`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import isfinite
from typing import Any
from unicodedata import normalize

from assay.errors import InputError
from assay.experiments.analysis import Analysis
from assay.experiments.assignment import CONTROL
from assay.experiments.design import MAX_COHORTS
from assay.experiments.results import PRIMARY, DataWarning, Results
from assay.experiments.tally import SLICES, Tally
from assay.files.tables import Table, cell_text, is_flag
from assay.files.text import did_you_mean, plural, snake_case

MAX_METRICS = 100
_MAX_CACHED = 100_000
_NOT_METRICS = {"conversation_id", "judge_version", "status", "ambiguous", "confirmed", "discarded", "format_version"}


def compare(
    rows: Iterable[Mapping[str, Any]],
    *,
    control: str = CONTROL,
    metrics: Sequence[str] | None = None,
    planned_users: int | None = None,
    weights: Mapping[str, float] | None = None,
) -> Results:
    """Compare every variant with `control`, with the user as the unit. Valid however often it is run on growing data.

    `rows` has one mapping a conversation: `user_id`, `variant`, and 0, 1 or None for each metric; lower is better.
    `planned_users` is users with a verdict, per cohort. Without `weights`, the sample ratio is not tested.
    """
    table = Table("rows", enumerate(rows, 1))
    if not table.columns:
        raise InputError("rows: there are none to compare")
    return compare_table(table, control, [metrics] if isinstance(metrics, str) else metrics, planned_users, weights)


def compare_table(
    table: Table,
    control: str,
    metrics: Sequence[str] | None = None,
    planned_users: int | None = None,
    weights: Mapping[str, float] | None = None,
    *,
    user_column: str = "user_id",
    variant_column: str = "variant",
) -> Results:
    if planned_users is not None and not 1 <= planned_users <= 10**9:
        raise InputError(f"planned users: {planned_users} is not between 1 and a billion")
    table.require([user_column, variant_column, *(metrics or ())])
    tally = Tally(*_metrics(table, metrics, {snake_case(user_column), snake_case(variant_column)}))
    names = _Names([control, *(weights or ())])
    left_out = _read(table, tally, names, user_column, variant_column)
    variants, control = tally.variants, names[control]
    if not variants:
        raise InputError(f"{table.source}: no row has both a {user_column} and a {variant_column}")
    if control not in variants:
        raise InputError(
            f"{table.source}: no row has the variant {control!r}{did_you_mean(control, variants)}; "
            f"the variants are: {', '.join(variants)}"
        )
    if weights:
        weights = _checked({names[name]: weight for name, weight in weights.items()}, variants)
    candidates = sorted({*variants, *(weights or ())} - {control})
    if not candidates:
        raise InputError(f"{table.source}: every row is in {control}; there is no variant to compare with it")
    results = Analysis(tally, control, candidates, planned_users, weights).results()
    for column, count in left_out.items():
        results.warnings.append(
            DataWarning(code="left_out", message=f"Left out {plural(count, 'row')} with no {column}.")
        )
    return results


class _Names(dict[object, str]):
    """One spelling for each name, whatever its letter case: the first that was seen."""

    def __init__(self, preferred: Iterable[str] = ()) -> None:
        self.spellings = {_folded(cell_text(name)): cell_text(name) for name in preferred}

    def __missing__(self, cell: object) -> str:
        name = cell_text(cell)
        self[cell] = name and self.spellings.setdefault(_folded(name), name)
        return self[cell]


def _folded(name: str) -> str:
    return normalize("NFKC", name).casefold()


def _metrics(table: Table, asked: Sequence[str] | None, keys: set[str]) -> tuple[list[str], list[str]]:
    """The primary metrics and the exploratory ones."""
    if asked:
        return list({snake_case(name): name for name in asked}.values()), []
    flags = []
    for name in table.columns[: 10 * MAX_METRICS]:
        if name not in {*keys, *SLICES, *_NOT_METRICS, *PRIMARY}:
            cells = [cell for cell in table.sample(name) if cell_text(cell)]
            # Mostly flags is enough: a stray value in such a column is then reported, not a reason to skip it.
            if sum(map(is_flag, cells)) > 0.9 * len(cells):
                flags.append(name)
    primary = [name for name in PRIMARY if name in table.columns]
    if len(flags) > MAX_METRICS or not (primary or flags):
        raise InputError(
            f"{table.source}: {len(flags)} columns hold 0s and 1s; name 1 to {MAX_METRICS} with --metric. "
            f"The columns are: {', '.join(table.columns[:50])}"
        )
    return (primary, flags) if primary else (flags, [])


def _read(table: Table, tally: Tally, variants: _Names, user_column: str, variant_column: str) -> Counter[str]:
    """Fill the tally. Rows repeat a few patterns, so each is parsed once. Returns what was left out."""
    left_out: Counter[str] = Counter()
    seen: dict[tuple[Any, ...], tuple[dict[str, int], int]] = {}
    slices, judges = _Names(), _Names()
    columns = [user_column, variant_column, *SLICES, "judge_version", "status", "ambiguous", *tally.metrics]
    for number, row in table.rows(columns):
        user, pattern = cell_text(row[0]), row[1:]
        try:
            parsed = seen.get(pattern)
        except TypeError:
            name = next(name for name, cell in zip(columns[1:], pattern, strict=True) if not cell.__hash__)
            raise table.error(number, f"{name} holds a list or an object; it should be one value") from None
        if not user or not (parsed or variants[row[1]]):
            left_out[variant_column if user else user_column] += 1
            continue
        if parsed is None:
            _, variant, surface, model, judge, *outcome = row
            if judges[judge] and len(judges.spellings) > 1:
                both = " and ".join(judges.spellings.values())
                raise table.error(
                    number, f"judge versions {both} cannot be pooled; compare one version's rows at a time"
                )
            if len(variants.spellings) > MAX_COHORTS:
                raise table.error(number, f"more than {MAX_COHORTS} variants; is {variant_column} the right column?")
            increment = tally.increment(*_judgement(table, tally, number, *outcome), slices[surface], slices[model])
            parsed = tally.users[variants[variant], 0], increment
            if len(seen) < _MAX_CACHED:
                seen[pattern] = parsed
        users, increment = parsed
        users[user] = users.get(user, 0) + increment
    return left_out


def _judgement(
    table: Table, tally: Tally, number: int, status: object, ambiguous: object, *cells: object
) -> tuple[str, bool, Sequence[bool | None]]:
    outcomes = [table.flag(cell, number, name) for cell, name in zip(cells, tally.metrics, strict=True)]
    if (state := cell_text(status).lower()) in ("pending", "unjudged"):
        return state, False, [None] * len(outcomes)
    if all(outcome is None for outcome in outcomes):
        return "unjudged", False, outcomes
    return "judged", bool(table.flag(ambiguous, number, "ambiguous")), outcomes


def _checked(weights: dict[str, float], variants: Sequence[str]) -> dict[str, float]:
    if missing := [name for name in variants if name not in weights]:
        raise InputError(f"weights: none is given for {', '.join(missing)}; give every variant its intended share")
    weights = {name: weight for name, weight in weights.items() if weight != 0 or name in variants}
    for name, weight in weights.items():
        if not (isfinite(weight) and weight > 1e-9 * max(weights.values()) and weight > 0):
            raise InputError(f"weights: {name} has {weight}; give it a share above 0")
    return weights
