"""A revalidation in a sentence: for whoever ran it, and as a forecast on the version that it tested."""

from assay.files.text import first_few, plural
from assay.insights.revalidation.results import CellComparison, Revalidation
from assay.registry.models import Evidence

_NAMED = 5


def summary(result: Revalidation) -> str:
    worse = [_regression(result, each) for each in result.comparisons if each.regression]
    worse += [f"{each.id} no longer passes" for each in result.recipes if each.status == "no_longer_passes"]
    if worse:
        return f"Regression: {'; '.join(first_few(worse, _NAMED))}."
    if result.incomplete:
        return f"Incomplete, so a regression may have been missed: {result.incomplete}."
    if result.recipes:
        return f"Of {plural(len(result.recipes), 'rerun')}, none that passed the gate fails it now."
    for each in result.comparisons:
        if any(test.conclusion == "worse" for test in each.metrics.values()):
            return f"{_says(result, each, 'worse')}, but the new configuration shows no regression."
    if regressed := {case for each in result.deciding for case in each.broken_cases}:
        return (
            f"{len(regressed):,} of {plural(len(result.cases), 'case')} regressed, which the paired test cannot tell "
            "from chance. Read them before you ship."
        )
    if better := [each for each in result.deciding if each.conclusion == "better" and result.whole]:
        return f"{_says(result, better[0], 'better')}, and no case regressed."
    if result.comparisons:
        return "No case regressed. The intervals say how large a regression could have been missed."
    return f"Replayed {plural(len(result.cases), 'case')}."


def _regression(result: Revalidation, compared: CellComparison) -> str:
    if not compared.confirmed_cases:
        return _says(result, compared, "worse")
    (before, after), broken = result.names(compared), plural(len(compared.confirmed_cases), "case")
    return f"[{after}] breaks {broken} that [{before}] passes, and fresh samples confirm it{_caveat(compared)}"


def _says(result: Revalidation, compared: CellComparison, conclusion: str) -> str:
    before, after = result.names(compared)
    return f"[{after}] is {conclusion} than [{before}]{_caveat(compared)}"


def _caveat(compared: CellComparison) -> str:
    return " (directional)" if compared.directional else ""


def forecast(result: Revalidation) -> Evidence | None:
    """The new prompt against the baseline, which is what the version's experiment will compare it with."""
    found = (each for each in result.deciding if each.baseline == 0 and result.targets[each.target].prompt == "new")
    compared = next(found, None)
    if compared is None or (test := compared.failure_rate).difference is None:
        return None
    conclusion = "worse" if compared.regression else test.conclusion
    low, high = (round(100 * each) for each in test.interval)
    said = (
        f"{conclusion.capitalize()}{_caveat(compared)} on {plural(test.cases, 'rerun conversation')} with "
        f"{result.targets[compared.target].model}: {test.before:.0%} failed before and {test.after:.0%} after "
        f"(95% interval of the change {low:+} to {high:+} points)."
    )
    if result.reproduction:
        said += f" {result.reproduction.describe()}"
    passed = None if conclusion == "inconclusive" or compared.directional else conclusion == "better"
    return Evidence(kind="forecast", source=result.run_id, passed=passed, summary=said)
