"""A revalidation: before and after, for replayed conversations and for promoted items."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Final

from assay.evaluation.paired import Paired
from assay.evaluation.runs import DIRECTIONAL
from assay.files.numerals import number, percent, points
from assay.files.text import first_few, one_line, plural
from assay.insights.revalidation.results import CellComparison, RecipeResult, Revalidation
from assay.report.view import Line, Notice, Section, Table, Text, View, badge
from assay.report.views.evaluation import whole_conversations
from assay.report.wording import abridged, estimate, label, score

WORST_FIRST: Final = ("regressed", "still_failing", "unjudged", "fixed", "unchanged")
_LISTED = 5
_PAIRED = ("Cases", "Before", "After", "Change, points", "p")


def comparisons(result: Revalidation) -> View:
    for each in result.comparisons:
        title = (each.title, " ", badge("regression", "REGRESSION")) if each.regression else each.title
        yield Section(title, list(_comparison(result, each)))
    ranked = sorted(result.ablations, key=lambda each: each.failed.difference or 0)
    if rows := [
        [each.instruction_id, abridged(each.text, 160), badge(each.effect), *_paired(each.failed)] for each in ranked
    ]:
        caveat = "No measurable use is about these cases only, and an instruction may guard against what they lack."
        table = Table("Instructions", ["Id", "Instruction", "Effect", *_PAIRED], rows, left=3)
        yield Section("Failures with each instruction (before) and without it (after)", [table, caveat])


def _comparison(result: Revalidation, each: CellComparison) -> View:
    (before, after), changes = result.names(each), result.count_changes(each)
    yield "Before: ", Text(before, "strong"), ". After: ", Text(after, "strong"), ". Lower is better."
    counts = [(name, changes[name]) for name in WORST_FIRST if changes[name]]
    badges = [badge(name, f"{count:,} of {len(result.cases):,} {name.replace('_', ' ')}") for name, count in counts]
    yield tuple(badges)
    rows = [[label(name), badge(test.conclusion), *_paired(test)] for name, test in each.metrics.items()]
    yield Table(each.title, ["Metric", "Conclusion", *_PAIRED], rows, left=2)
    if each.directional:
        yield Notice(DIRECTIONAL)
    if worse := [*dict.fromkeys(result.cases[at].conversation_id for at in each.broken_cases)]:
        yield f"Regressed: {', '.join(first_few(worse, _LISTED))}. `assay revalidate --case ID` shows the turns."


def _paired(test: Paired) -> list[Line]:
    cases = Text(f"{test.cases:,}", detail=plural(test.users, "user"))
    p_value = "<0.001" if test.p_value < 0.001 else f"{test.p_value:.3f}"
    return [cases, percent(test.before), percent(test.after), estimate(test.difference, test.interval, points), p_value]


def trust(result: Revalidation) -> View:
    reproduced = [result.reproduction.describe()] if result.reproduction else []
    if blocks := [*reproduced, *whole_conversations((each.name, each.reruns) for each in result.targets)]:
        yield Section("How far to trust the simulation", blocks)


def cells(result: Revalidation) -> View:
    kinds = Counter(each.kind for each in result.cases)
    gone = f" Erased or expired: {result.gone}." if result.gone else ""
    lead = (
        f"Regression set {result.regression_set}: {plural(len(result.cases), 'case')} ({kinds['complaint']} of a "
        f"complaint, {kinds['success']} of a confirmed success, {kinds['clean']} of a clean conversation), "
        f"{plural(result.samples, 'sample')} a cell.{gone}"
    )
    rows = [
        [
            *(each.name, f"{each.passed + each.failed:,} of {each.samples:,}"),
            *map(percent, each.failure_rates.values()),
            *(number(each.usage[use], ",.0f") for use in ("input_tokens", "output_tokens", "latency_ms")),
            number(each.usage["cost_usd"], ".5f"),
        ]
        for each in result.targets
    ]
    cost = "$ each" if result.whole else "$ a turn"
    columns = ["Cell", "Judged", "Failed", "Quality issue", "Dissat. risk", "Tokens in", "out", "ms", cost]
    if rows:
        yield Section("Configurations", [lead, Table("Configurations", columns, rows)])


def worst_first(result: Revalidation) -> list[RecipeResult]:
    return sorted(result.recipes, key=lambda each: (each.status != "no_longer_passes", each.status == "passes"))


def promoted_items(reruns: Sequence[RecipeResult], link: Callable[[RecipeResult], str | None] = lambda _: None) -> View:
    rows: list[list[Line]] = [
        [
            (Text(each.id, link=link(each)), f" v{each.version}"),
            badge(each.status, detail="; ".join(map(one_line, first_few(each.reasons, 3)))),
            Text(
                each.runner + (f", {each.effort} effort" if each.effort else ""),
                detail="" if each.runner == each.runner_before else f"was {each.runner_before}",
            ),
            *(score(each.overall_before), score(each.overall), number(each.cases or None)),
        ]
        for each in reruns
    ]
    if rows:
        yield Table("Promoted items, rerun", ["Item", "Gate", "Runner", "Before", "After", "Cases"], rows, left=3)
