"""From samples to cells, comparisons and ablations. An unjudged sample is in no rate."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import get_args

from assay.evaluation.paired import CaseChange, change, paired
from assay.insights.revalidation.cases import StoredCase
from assay.insights.revalidation.grid import Grid
from assay.insights.revalidation.results import (
    Ablation,
    CaseResult,
    Cell,
    CellComparison,
    Replay,
    ReplayMetric,
    Replays,
    SampleCounts,
)

ReplayedCases = Sequence[tuple[StoredCase, Replays]]
_SECONDARY: tuple[ReplayMetric, ...] = ("quality_issue", "dissatisfaction_risk")


def cells(grid: Grid, replayed: ReplayedCases) -> Iterator[Cell]:
    for name, configuration in grid.cells.items():
        cases = [replays.cells[name] for _, replays in replayed]
        samples = [each for case in cases for each in case]
        answered = [each for each in samples if each.answered]
        priced = all(each.cost_usd is not None for each in answered)
        yield Cell(
            name=name,
            model=configuration.model,
            prompt=grid.prompt_name(configuration),
            effort=configuration.effort,
            samples=len(samples),
            judged=sum(each.failed is not None for each in samples),
            **{flag: _mean(_rate(case, flag) for case in cases) for flag in ("failed", *_SECONDARY)},
            **{use: _rate(answered, use) for use in ("input_tokens", "output_tokens", "latency_ms")},
            cost_usd=_rate(answered, "cost_usd") if priced else None,
        )


def case_results(grid: Grid, replayed: ReplayedCases) -> Iterator[CaseResult]:
    for stored, replays in replayed:
        flags = {name: [each.failed for each in replays.cells[name]] for name in grid.cells}
        tallies = {name: SampleCounts(judged=len(f) - f.count(None), failed=f.count(True)) for name, f in flags.items()}
        yield CaseResult(**dict(stored.ref), cells=tallies)


def comparisons(grid: Grid, replayed: ReplayedCases) -> Iterator[CellComparison]:
    """What went well gets a test of its own, or fixing old complaints could hide breaking it. Every test decides."""
    went_well = [each for each in replayed if each[0].ref.kind != "complaint"]
    tests: dict[ReplayMetric, tuple[ReplayedCases, str]] = {"failed": (replayed, "failed")}
    if 0 < len(went_well) < len(replayed):
        tests["failed_successes"] = (went_well, "failed")
    tests |= {name: (replayed, name) for name in _SECONDARY}
    family = sum(question != "prompt_before" for question, *_ in grid.questions) * len(tests)
    for question, title, before, after in grid.questions:
        metrics = {name: paired(_pairs(cases, before, after, flag), family) for name, (cases, flag) in tests.items()}
        worse = any(each.conclusion == "worse" for each in metrics.values())
        changes = {stored.ref.id: _change(replays.cells[before], replays.cells[after]) for stored, replays in replayed}
        counts = Counter(changes.values())
        yield CellComparison(
            question=question,
            title=title,
            before=before,
            after=after,
            metrics=metrics,
            counts={name: counts[name] for name in get_args(CaseChange)},
            changes=changes,
            regression=worse and question != "prompt_before",
        )


def ablations(grid: Grid, replayed: ReplayedCases) -> Iterator[Ablation]:
    for instruction, whole, lacking in grid.ablations:
        test = paired(_pairs(replayed, whole, lacking, "failed"), len(grid.ablations))
        effect = {"better": "removal_helps", "worse": "needed", "inconclusive": "no_measurable_use"}[test.conclusion]
        # An interval that excludes nothing is no measurement.
        untested = test.interval == (-1, 1)
        yield Ablation(
            instruction_id=instruction.id, text=instruction.text, failed=test, effect="untested" if untested else effect
        )


def _change(before: list[Replay], after: list[Replay]) -> CaseChange:
    return change(_rate(before, "failed"), _rate(after, "failed"))


def _pairs(replayed: ReplayedCases, before: str, after: str, flag: str) -> Iterator[tuple[str, float, float]]:
    for stored, replays in replayed:
        was, now = _rate(replays.cells[before], flag), _rate(replays.cells[after], flag)
        if was is not None and now is not None:
            yield stored.user, was, now


def _rate(samples: Iterable[Replay], name: str) -> float | None:
    return _mean(getattr(each, name) for each in samples)


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
