"""The counts and rates of one judge version's verdicts."""

from collections.abc import Iterable, Mapping
from typing import get_args

from assay.conversations.judging.models import DISSATISFACTION, JudgeVersion, TaskOutcome, Verdict
from assay.conversations.judging.rates import Rates
from assay.conversations.judging.screening import EVERYONE, ScreenCounts
from assay.files.text import one_line, plural
from assay.report.view import Bullets, Line, Notice, Table, Text, View
from assay.report.wording import estimate, percent, share

_EXAMPLES_OF_A_KIND = 2


def rates(counted: Rates, judge: JudgeVersion, whose: str = "") -> View:
    yield (f"{whose}: " if whose else "") + (
        f"{plural(counted.conversations, 'conversation')}: {counted.judged:,} judged, {counted.pending:,} pending, "
        f"{counted.unjudged:,} unjudged."
    )
    yield Bullets("", [[f"{number:,} unjudged: {reason}"] for reason, number in counted.unjudged_reasons.items()])
    if counted.judged:
        yield from _signals(counted, judge)
    if EVERYONE in counted.screen and counted.screen[EVERYONE].cleared:
        yield "The rates above lack what the screen missed. Its audit corrects them:"
        yield _screening(counted.screen)
    if counted.discarded:
        yield f"Discarded {plural(counted.discarded, 'finding')} whose evidence did not check out."
    if counted.without_user:
        advice = "--field user_id=PATH supplies one"
        yield f"{counted.without_user:,} without a user, so left out of comparisons ({advice})."
    policy = f", policy {judge.policy}" if judge.policy else ""
    screen = f", screened by {judge.screen_model}" if judge.screen_model else ""
    yield f"Judge version {judge.version}: {judge.model}, rubric {judge.rubric}{policy}{screen}."
    if judge.provider == "local" and not judge.not_checked:
        yield Notice("A small local model cannot fill in a rubric: this shows that the pipeline works, and no more.")


def _signals(counted: Rates, judge: JudgeVersion) -> View:
    def row(name: str, number: int, indent: str = "") -> list[Line]:
        figures = (f"{number:,} of {counted.judged:,}", share(number, counted.judged))
        return [(indent, Text(name, "term")), *(("not checked", "-") if name in judge.not_checked else figures)]

    found = sorted((pair for pair in counted.dimensions.items() if pair[1]), key=lambda pair: -pair[1])
    rows = []
    for name, number in counted.signals.items():
        rows.append(row(name, number))
        if name == "quality_issue":
            rows += [row(dimension, count, "  ") for dimension, count in found]
    yield Table("Signals", ["Signal", "Conversations", "Rate"], rows)
    if counted.outcomes:
        said = (f"{counted.outcomes[name]:,} {name}" for name in get_args(TaskOutcome) if name in counted.outcomes)
        yield f"Outcomes: {', '.join(said)}."
    checked = [name for name in counted.dimensions if name not in judge.not_checked]
    if unchecked := len(counted.dimensions) - len(checked):
        yield f"Not checked: the outcome, and {plural(unchecked, 'dimension')} of the rubric. They need a larger model."
    if clean := sum(not counted.dimensions[name] for name in checked):
        yield f"No major finding on {clean} of the {len(checked)} dimensions."


def _screening(counts: Mapping[str, ScreenCounts]) -> Table:
    rows: list[list[Line]] = [
        [
            *(group, Text(signal, "term"), f"{each.passed_on:,}", f"{each.cleared + each.audited:,}"),
            *(f"{each.missed[signal]:,} of {each.audited:,}", estimate(rate.rate, rate.interval, percent)),
        ]
        for group, each in sorted(counts.items(), key=lambda pair: (pair[0] != EVERYONE, pair[0]))
        for signal, rate in each.corrected.items()
    ]
    columns = ["Cohort", "Signal", "Passed on", "Cleared", "Missed in the audit", "Corrected rate (95%)"]
    return Table("The screen's audit", columns, rows, left=2)


def examples(verdicts: Iterable[Verdict]) -> View:
    """The first few complaints, then confirmed successes, then faults of the agent: what the rates stand for."""
    complaints: list[str] = []
    successes: list[str] = []
    faults: list[str] = []
    for verdict in verdicts:
        complaint = next((each for each in verdict.findings if each.dimension == DISSATISFACTION), None)
        fault = next((each for each in verdict.findings if each.dimension != DISSATISFACTION), None)
        for shown, title, found in (
            (complaints, "Complaint", complaint),
            (successes, "Confirmed success", verdict.confirmation),
            (faults, f"Fault ({fault.dimension})" if fault else "", fault),
        ):
            if found and len(shown) < _EXAMPLES_OF_A_KIND:
                place = f"{one_line(verdict.conversation_id)}, message {found.message}"
                shown.append(f'{title} in {place}:\n  "{one_line(found.quote)}"')
    yield from (*complaints, *successes, *faults, "")
