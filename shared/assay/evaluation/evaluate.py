"""From a grid to a stored run that passes or fails: each target's counts, the comparisons, and the confirmed breaks."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from pydantic import BaseModel, Field

from assay.evaluation.breaks import confirm_breaks, resampling
from assay.evaluation.comparison import Rank, compare, failure_rates
from assay.evaluation.grid import ByTarget, Grid
from assay.evaluation.reruns import rerun_figures
from assay.evaluation.results import SampleResult, Status
from assay.evaluation.runs import Evaluation, TargetComparison, TargetSummary
from assay.evaluation.session import ForgivingSession
from assay.files.text import first_few, plural
from assay.llm.gateway import Session

_NAMED = 3


class PassMark(BaseModel):
    min_pass_rate: float = Field(default=1, ge=0, le=1)
    allow_broken: int = Field(default=0, ge=0)
    """How many confirmed breaks against a reference may pass."""


def evaluate(
    session: ForgivingSession, run_id: str, grid: Grid, mark: PassMark, ran: Iterable[SampleResult]
) -> Evaluation:
    """`ran` is the grid's results, in any order."""
    by_target = grid.by_target(ran)
    results = [result for each in by_target for result in each]
    errors = [result for result in results if result.status == "error"]
    targets = [summarise(grid, at, each) for at, each in enumerate(by_target)]
    comparisons = [compare_targets(grid, by_target, *pair, tests=len(grid.pairs)) for pair in grid.pairs]
    status, summary = _conclude(targets, comparisons, mark)
    if status == "passed" and grid.references:
        errors = confirm(session, grid, by_target, comparisons, mark.allow_broken)
        status, summary = _conclude(targets, comparisons, mark)
        if errors and status == "passed":
            status, summary = "error", "Not passed: a broken case met an error when it was sampled again."
    return Evaluation(
        run_id=run_id,
        files=[],
        status=status,
        summary=summary,
        small_model=grid.asks_judge and session.gateway.settings.provider_for("judge") == "local",
        samples=len(grid.samples),
        min_pass_rate=mark.min_pass_rate,
        allow_broken=mark.allow_broken,
        resumable=status == "error" and all(each.retry for each in errors) and not session.misconfigured,
        targets=targets,
        comparisons=comparisons,
        cases=grid.cases,
        results=results,
    )


def summarise(grid: Grid, at: int, results: Sequence[SampleResult]) -> TargetSummary:
    target, counts = grid.targets[at], Counter(result.status for result in results)
    costs = [result.cost_usd for result in results if result.error is None]
    known_costs = [cost for cost in costs if cost is not None]
    latencies = sorted(result.latency_ms for result in results if result.latency_ms is not None)
    return TargetSummary(
        name=target.name,
        prompt=target.prompt,
        model=target.model,
        reference=at in grid.references,
        passed=counts["passed"],
        failed=counts["failed"],
        errors=counts["error"],
        cost_usd=round(sum(known_costs), 10) if len(known_costs) == len(costs) else None,
        latency_ms=_percentile(latencies, 0.5),
        latency_p95_ms=_percentile(latencies, 0.95),
        unstable_cases=[case for case, rate in failure_rates(results).items() if 0 < rate < 1],
        reruns=rerun_figures(grid.cases, results, len(grid.samples)),
        text=target.words.text,
    )


def _percentile(ordered: list[int], share: float) -> int | None:
    return ordered[math.ceil(share * len(ordered)) - 1] if ordered else None


def compare_targets(
    grid: Grid, results: ByTarget, target: int, baseline: int, *, tests: int, rank: Rank | None = None
) -> TargetComparison:
    compared = compare(grid.cases, results[baseline], results[target], tests=tests, rank=rank)
    fixed, broken = compared.cases("fixed"), compared.cases("regressed")
    return TargetComparison(
        target=target,
        baseline=baseline,
        fixed=len(fixed),
        broken=len(broken),
        conclusion=compared.test.conclusion,
        fixed_cases=fixed,
        broken_cases=broken,
        failure_rate=compared.test,
        directional=compared.directional,
    )


def confirm(
    session: Session, grid: Grid, results: ByTarget, comparisons: Sequence[TargetComparison], allowed: int
) -> list[SampleResult]:
    """Sets each comparison's `confirmed_cases`, and returns the samples that met an error."""
    errors: list[SampleResult] = []
    tests = sum(each.broken for each in comparisons)
    for each in comparisons:
        draw = resampling(session, grid, (each.baseline, each.target), errors)
        each.confirmed_cases = confirm_breaks(each.broken_cases, draw, tests=tests, allowed=allowed)
        if len(each.confirmed_cases) > allowed:
            invented = {r.case for r in results[each.baseline] + results[each.target] if r.used_invented_data}
            each.directional = len(set(each.confirmed_cases) - invented) <= allowed
    return errors


def _conclude(targets: list[TargetSummary], comparisons: list[TargetComparison], mark: PassMark) -> tuple[Status, str]:
    """No pass rate excuses an error: what was not checked may be wrong."""
    tested, faults = [target for target in targets if not target.reference], []
    for each in comparisons:
        target, baseline = targets[each.target], targets[each.baseline]
        if each.conclusion == "worse":
            faults.append(f"{target.name} is worse than {baseline.name}")
        elif len(each.confirmed_cases) > mark.allow_broken:
            broken = plural(len(each.confirmed_cases), "case")
            faults.append(f"{target.name} breaks {broken} that {baseline.name} passes, and fresh samples confirm it")
        elif not mark.min_pass_rate and target.failed and not (target.passed or baseline.passed):
            faults.append(f"neither {target.name} nor {baseline.name} passes any case, so none could break")
    needed = f", and {mark.min_pass_rate * 100:g}% must pass" if mark.min_pass_rate < 1 else ""
    faults += [
        f"{target.name} failed {target.failed:,} of {target.samples:,}{needed}"
        for target in tested
        if target.failed and (target.samples - target.failed) / target.samples < mark.min_pass_rate - 1e-12
    ]
    if faults:
        return "failed", f"Failed: {'; '.join(first_few(faults, _NAMED))}."
    if errors := sum(target.errors for target in targets):
        return "error", f"Not passed: {plural(errors, 'result')} of {sum(t.samples for t in targets):,} met an error."
    return "passed", f"Passed: {sum(t.passed for t in tested):,} of {sum(t.samples for t in tested):,}{needed}."
