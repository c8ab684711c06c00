"""From samples to each target's counts, the comparisons, and whether the run passes. An error is in no paired rate."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean

from assay.evaluation.cases import Case
from assay.evaluation.paired import change, paired
from assay.evaluation.results import Status
from assay.evaluation.runs import SampleResult, TargetComparison, TargetSummary
from assay.evaluation.suites import NamedTarget
from assay.files.text import plural
from assay.llm.schema import to_json

_NAMED = 3


def failure_rates(results: Sequence[SampleResult]) -> dict[int, float]:
    """By case, of one target's results."""
    flags = defaultdict(list)
    for result in results:
        if result.status != "error":
            flags[result.case].append(result.status == "failed")
    return {case: fmean(failed) for case, failed in flags.items()}


def summarise(target: NamedTarget, results: Sequence[SampleResult], *, reference: bool) -> TargetSummary:
    counts = Counter(result.status for result in results)
    costs = [result.cost_usd for result in results if result.error is None]
    known_costs = [cost for cost in costs if cost is not None]
    latencies = sorted(result.latency_ms for result in results if result.latency_ms is not None)
    return TargetSummary(
        name=target.name,
        prompt=target.prompt,
        model=target.model,
        reference=reference,
        passed=counts["passed"],
        failed=counts["failed"],
        errors=counts["error"],
        cost_usd=round(sum(known_costs), 10) if len(known_costs) == len(costs) else None,
        latency_ms=_percentile(latencies, 0.5),
        latency_p95_ms=_percentile(latencies, 0.95),
        unstable_cases=[case for case, rate in failure_rates(results).items() if 0 < rate < 1],
    )


def _percentile(ordered: list[int], share: float) -> int | None:
    return ordered[math.ceil(share * len(ordered)) - 1] if ordered else None


def compare(
    cases: Sequence[Case], results: Sequence[Sequence[SampleResult]], pairs: Sequence[tuple[int, int]]
) -> list[TargetComparison]:
    """`results` are by target, and each pair is a target and its baseline."""
    comparisons = []
    for target, baseline in pairs:
        before, after = failure_rates(results[baseline]), failure_rates(results[target])
        changes = {case: change(before[case], after[case]) for case in before if case in after}
        fixed, broken = ([case for case in changes if changes[case] == name] for name in ("fixed", "regressed"))
        # Cases with one input share one reply, so they are no more independent than one user's are.
        rates = [(cases[at].group or to_json(cases[at].input), before[at], after[at]) for at in changes]
        test = paired(rates, len(pairs))
        comparisons.append(
            TargetComparison(
                target=target,
                baseline=baseline,
                fixed=len(fixed),
                broken=len(broken),
                conclusion=test.conclusion,
                fixed_cases=fixed,
                broken_cases=broken,
                failure_rate=test,
            )
        )
    return comparisons


def conclude(
    targets: Sequence[TargetSummary], comparisons: Sequence[TargetComparison], min_pass_rate: float, allow_broken: int
) -> tuple[Status, str]:
    """No pass rate excuses an error: what was not checked may be wrong."""
    tested = [target for target in targets if not target.reference]
    faults = [
        f"{targets[each.target].name} is worse than {targets[each.baseline].name}"
        for each in comparisons
        if each.conclusion == "worse"
    ]
    for each in comparisons:
        target, baseline = targets[each.target], targets[each.baseline]
        if len(each.confirmed_cases) > allow_broken:
            broken = plural(len(each.confirmed_cases), "case")
            faults.append(f"{target.name} breaks {broken} that {baseline.name} passes, and fresh samples confirm it")
        elif not min_pass_rate and target.failed and not (target.passed or baseline.passed):
            faults.append(f"neither {target.name} nor {baseline.name} passes any case, so none could break")
    needed = f", and {min_pass_rate * 100:g}% must pass" if min_pass_rate < 1 else ""
    faults += [
        f"{target.name} failed {target.failed:,} of {target.samples:,}{needed}"
        for target in tested
        if target.failed and (target.samples - target.failed) / target.samples < min_pass_rate - 1e-12
    ]
    if faults:
        more = [f"and {len(faults) - _NAMED} more"] if len(faults) > _NAMED else []
        return "failed", f"Failed: {'; '.join([*faults[:_NAMED], *more])}."
    if errors := sum(target.errors for target in targets):
        return "error", f"Not passed: {plural(errors, 'result')} of {sum(t.samples for t in targets):,} met an error."
    return "passed", f"Passed: {sum(t.passed for t in tested):,} of {sum(t.samples for t in tested):,}{needed}."
