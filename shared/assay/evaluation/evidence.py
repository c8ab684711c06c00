"""A run of `assay test` as evidence on the versions that it tested."""

from collections.abc import Sequence

from assay.evaluation.runs import Evaluation
from assay.evaluation.targets import NamedTarget
from assay.files.text import one_line, plural
from assay.registry.models import Evidence
from assay.registry.store import Registry
from assay.runtime import Runtime


def attach_results(runtime: Runtime, evaluation: Evaluation, targets: Sequence[NamedTarget]) -> None:
    """A baseline ran another's cases, so it keeps its own result. So does a target that has only errors."""
    for number, (target, result) in enumerate(zip(targets, evaluation.targets, strict=True)):
        if target.version is None or result.reference or not (graded := result.passed + result.failed):
            continue
        own = [each for each in evaluation.comparisons if each.target == number]
        comparisons = [each for each in own if evaluation.targets[each.baseline].reference]
        unit = "case" if evaluation.samples == 1 else "sample"
        summary = f"{result.passed:,} of {plural(graded + result.errors, unit)} passed on {result.model}"
        summary += f", with {plural(result.errors, 'error')}." if result.errors else "."
        summary += "".join(
            f" Against {evaluation.targets[each.baseline].name}: {each.describe()}" for each in comparisons
        )
        is_below = (result.passed + result.errors) / (graded + result.errors) < evaluation.min_pass_rate
        passed = False if is_below or any(map(evaluation.is_worse, comparisons)) else None if result.errors else True
        evidence = Evidence(kind="test", source=evaluation.run_id, passed=passed, summary=one_line(summary, 490))
        Registry(runtime).record(target.version, evidence)
