"""An experiment's plan, and its results or those of `assay compare`."""

from collections.abc import Callable, Sequence

from assay.experiments.design.goals import Goal
from assay.experiments.detail import ExperimentDetail
from assay.experiments.report.build import Report
from assay.experiments.report.decisions import Recommendation
from assay.experiments.report.figures import Figure
from assay.experiments.results import Comparison, Counts, Results, SliceComparison, StressTest
from assay.experiments.store import Experiment
from assay.experiments.wording import assumption_text, change_text, interval_text, level_text
from assay.files.numerals import percent, points, when
from assay.report.view import Block, Bullets, Line, Notice, Section, Table, Text, View, badge
from assay.report.wording import estimate, label

Listing = Callable[[Figure], str | None]
"""The address of the conversations behind a figure."""

_WITHHELD = {"few_users": "under 30 users", "zero_variance": "zero variance", "tied_times": "the order is unknown"}
_COUNTS = ("conversations", "judged", "ambiguous", "pending", "unjudged")


def plan(detail: ExperimentDetail) -> View:
    experiment, definition, design = detail.experiment, detail.definition, detail.definition.design
    yield f"{experiment.id} is {'a draft' if experiment.state == 'draft' else experiment.state}."
    kinds: dict[str, str] = {each.name: each.category for each in design.candidates}
    kinds |= {each.name: " + ".join(each.candidates) for each in design.combined}
    rows = [
        [each.name, kinds.get(each.name, ""), str(each.ref or ""), percent(design.weights[each.name] * detail.coverage)]
        for each in definition.variants
    ]
    yield Table("Cohorts", ["Cohort", "Kind", "Version" if definition.variants[0].ref else "", "Users"], rows, left=3)
    if definition.why_not_versions:
        yield f"Only ExperimentClient serves it, and shipping makes nothing live: {definition.why_not_versions}."
    elif any(each.needs_version for each in definition.variants):
        yield "Only Prompts serves it: its cohorts differ in more than ExperimentClient can say."
    columns = ["Metric", "Role", "Better", "Assumed", "Gain sought", "Tolerable harm"]
    yield Table("Goals", columns, list(map(_goal, detail.goals.values())), left=3)
    size, usage = experiment.plan, design.traffic.conversations_per_user
    passing = f", out of {size.traffic:,} who come by" if design.coverage < 1 else ""
    yield f"It needs {size.users:,} users with a verdict in each cohort: enrol {size.enrol:,} in all{passing}."
    power = f"a chance of {size.power:.0%} to show the gain in one primary metric and rule out harm in the others"
    yield f"With that, it has {power}.\nThe gain alone needs {size.users_to_detect:,} a cohort."
    if size.users_if_usage_differs:
        yield f"If a candidate changes how much people use the product, it needs {size.users_if_usage_differs:,}."
    yield f"This assumes {usage:g} conversation{'' if usage == 1 else 's'} a user; set your own under `traffic`."


def _goal(goal: Goal) -> list[str]:
    metric, deviation = goal.metric, goal.deviation
    assumed = percent(goal.expected) if deviation is None else f"spread {deviation / goal.expected:.2g} × mean"
    role, effect = ("guardrail", "") if metric.guardrail else ("primary", str(goal.effect))
    return [metric.name, role, "higher" if metric.higher_is_better else "lower", assumed, effect, str(goal.harm)]


def results(found: Results, listing: Listing = lambda *_: None) -> View:
    yield Section(f"Against {found.control}", list(_primary(found, listing)))
    yield Section("Cohorts", list(_cohorts(found, listing)))
    for name, explored in (("Dimensions", found.exploratory), ("Slices", found.slices)):
        differ = [each for each in explored if each.conclusion != "inconclusive"]
        rest = [each for each in explored if each.conclusion == "inconclusive"]
        blocks: list[Block] = [f"Exploratory, at a 5% false-discovery rate: {len(differ)} of {len(explored)} differ."]
        if differ:
            blocks.append(_table(name, differ, found, listing))
        if rest:
            blocks.append(Section("The rest", [_table(f"{name}, the rest", rest, found, listing)], folded=True))
        if explored:
            yield Section(name, blocks)


def _primary(found: Results, listing: Listing) -> View:
    higher = dict.fromkeys(each.metric for each in (*found.comparisons, *found.exploratory) if each.higher_is_better)
    direction = f"Higher is better for {', '.join(higher)}, and lower for any other" if higher else "Lower is better"
    yield f"{direction}. The intervals hold together, at 95%, however often you look."
    yield _table("Primary metrics", found.comparisons, found, listing)
    for each in {each.metric: each for each in found.comparisons if each.cap}.values():
        yield f"Values of {each.metric} beyond {level_text(each, each.cap)}, the largest 1% or fewer, count as that."
    for each in found.comparisons:
        if each.variance_saved:
            saved = f"{each.variance_saved:.0%} of the variance of {each.metric} in {each.variant}"
            yield f"The users' history saved {saved}; the change is adjusted for it."
        if each.held_back:
            yield Notice(f"The gain of {each.variant} in {each.metric} is held back. {each.held_back}.")
    if any(each.directional for each in found.comparisons):
        planned = f"the planned {found.planned_users:,} users" if found.planned_users else "the plan for"
        yield f"Directional: under {planned} a cohort. Good for locating a regression; not an estimate of impact."
    for test in found.stress_tests:
        if test.shown:
            table = _table("Stress test", test.comparisons, found, listing, test)
            yield Section(f"{test.variant}, measured again {assumption_text(test)}", [table])


def _table(
    name: str, comparisons: Sequence[Comparison], found: Results, listing: Listing, test: StressTest | None = None
) -> Table:
    reading = test.assumption if test and test.assumption != "first_conversation" else "capped"
    stress = {"reading": reading, "first_only": bool(test and test.first_only)}

    def row(each: Comparison) -> list[Line]:
        part = {each.slice: each.value} if isinstance(each, SliceComparison) else {}

        def level(variant: str, value: float | None, counts: Counts) -> Text:
            of = f"{f'{counts.events:,.0f}' if each.kind == 'rate' else 'mean'} of {counts.conversations:,}"
            about = each.model_dump(include={"slice", "value"}) | stress
            figure = Figure(variant=variant, name=each.metric, candidate=each.variant, **about)
            return Text(level_text(each, value), detail=of, link=listing(figure))

        about = [*map(" ".join, part.items()), *(["guardrail"] if each.guardrail else [])]
        conclusion = ("", f"withheld: {_WITHHELD[each.withheld]}") if each.withheld else (each.conclusion, "")
        change = change_text(each, each.difference)
        return [
            each.variant,
            Text(each.metric, "term", ", ".join(about)),
            badge(*conclusion, detail="directional" if each.directional else ""),
            level(found.control, each.control_rate, each.control_counts),
            level(each.variant, each.rate, each.counts),
            Text(change, "strong", "" if each.withheld else interval_text(each, each.interval)),
            estimate(each.relative, each.relative_interval, points),
        ]

    columns = ["Candidate", "Metric", "Conclusion", "Control", "With it", "Change", "Relative, %"]
    return Table(name, columns, list(map(row, comparisons)), left=3)


def _cohorts(found: Results, listing: Listing) -> View:
    rows: list[list[Line]] = [
        [each.variant, f"{each.users:,}", f"{each.users_with_verdict:,}"]
        + [
            Text(f"{getattr(each, name):,}", link=listing(Figure(variant=each.variant, name=name, reading="share")))
            for name in _COUNTS
        ]
        for each in found.cohorts
    ]
    yield Table("Cohorts", ["Cohort", "Users", "With verdict", *map(label, _COUNTS)], rows)
    for each in found.cohorts:
        if screen := each.screen:
            yield (
                f"In {each.variant} the screen cleared {screen.cleared:,}, and had missed something in "
                f"{screen.missed:,} of the {screen.audited:,} that were audited; the rates are corrected for that."
            )


def corrected(report: Report, labels: str | None = None) -> View:
    """`labels` is the address of the calibration."""
    rows: list[list[Line]] = [
        [
            *(each.variant, Text(each.metric, "term"), Text(f"{each.labels:,}", link=labels)),
            estimate(each.control_rate, each.control_rate_interval, percent),
            estimate(each.rate, each.rate_interval, percent),
            estimate(each.difference, each.interval, points),
        ]
        for each in report.corrected
    ]
    if rows:
        table = Table(
            "Corrected rates", ["Candidate", "Metric", "Labels", "Control", "With it", "Change, points"], rows, 2
        )
        yield Section(
            "Corrected for the judge's errors", ["This holds if the judge errs alike in every cohort.", table]
        )


def audit_trail(experiment: Experiment | Report) -> Bullets:
    items: list[list[Line]] = []
    for each in experiment.audit:
        step = Text(" ".join(filter(None, (label(each.action), each.cohort))), "strong")
        items.append([(step, f" by {each.by}, {when(each.at)}"), *filter(None, [each.reason]), *each.advice_then])
    return Bullets("Audit trail", items)


def recommendation(report: Report, each: Recommendation) -> Section:
    """It is never shown without its warnings."""
    marks = {"harmful": each.harmful, "held_back": each.held_back, "directional": each.directional}
    badges = [badge(each.action, f"Recommended: {each.action.replace('_', ' ').upper()}")]
    badges += [badge(name) for name, holds in marks.items() if holds]
    if decided := report.decisions.get(each.variant):
        badges.append(badge("", f"decided: {decided}"))
    elif each.variant in report.paused or report.state == "paused":
        badges.append(badge("paused"))
    own = [one.message for one in report.interactions if one.variant == each.variant]
    warnings = [Notice(("Warning: ", warning)) for warning in dict.fromkeys([*each.warnings, *own])]
    return Section(Text(each.variant, "name"), [tuple(badges), each.evidence, *warnings])


def other_warnings(report: Report) -> View:
    said = {warning for each in report.recommendations for warning in each.warnings}
    return [Notice(("Warning: ", each.message)) for each in report.warnings if each.message not in said]


def advice(report: Report) -> View:
    return [*(recommendation(report, each) for each in report.recommendations), *other_warnings(report)]
