"""A comparison on whole conversations, kept as evidence on the version that it tested."""

from assay.core.prompts import PromptRef
from assay.files.text import plural
from assay.insights.revalidation.results import Revalidation
from assay.registry.models import Evidence
from assay.registry.store import Registry
from assay.runtime import Runtime


def attach_forecast(runtime: Runtime, ref: PromptRef, result: Revalidation) -> None:
    """Against the baseline, which is what the version's experiment will compare it with."""
    baseline, *_ = result.cells
    new = {cell.name: cell for cell in result.cells if cell.prompt == "new"}
    found = [each for each in result.comparisons if each.before == baseline.name and each.after in new]
    compared = next((each for each in found if each.question != "prompt_before"), None)
    if compared is None or (test := compared.metrics["failed"]).difference is None:
        return
    conclusion = "worse" if compared.regression else test.conclusion
    low, high = (round(100 * each) for each in test.interval)
    summary = (
        f"{conclusion.capitalize()}{' (directional)' if compared.directional else ''} on "
        f"{plural(test.cases, 'rerun conversation')} with {new[compared.after].model}: {test.before:.0%} failed before "
        f"and {test.after:.0%} after (95% interval of the change {low:+} to {high:+} points)."
    )
    if result.reproduction:
        summary += f" {result.reproduction.describe()}"
    passed = None if conclusion == "inconclusive" or compared.directional else conclusion == "better"
    evidence = Evidence(kind="forecast", source=result.run_id, passed=passed, summary=summary)
    Registry(runtime).attach(ref.id, ref.version, evidence)
