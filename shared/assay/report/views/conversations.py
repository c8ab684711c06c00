"""The counts and rates of one judge version's verdicts."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import get_args

from assay.conversations.judging.models import DISSATISFACTION, JudgeVersion, TaskOutcome, Verdict
from assay.conversations.judging.rates import Rates
from assay.conversations.judging.screening import EVERYONE
from assay.files.numerals import percent, share
from assay.files.text import one_line, plural
from assay.jobs.results import SMALL_MODEL
from assay.report.view import Bullets, Line, Notice, Table, Text, View, first
from assay.report.wording import estimate, sentence

_EXAMPLES_OF_A_KIND = 2
_MOST_REASONS = 10
_IN_NO_RATE = ("pending", "unjudged")
_NO_RUBRIC = "A small local model cannot fill in a rubric: this shows that the pipeline works, and no more."


@dataclass(frozen=True)
class Links:
    """Where a page leads from a signal, a dimension or a status."""

    listing: Callable[[str], str | None] = lambda _: None
    trend: Callable[[str], str | None] = lambda _: None


def rates(counted: Rates, judge: JudgeVersion, whose: str = "", links: Links | None = None) -> View:
    """A page lists every dimension, for the sake of its trend, and has its own notice of a small model."""
    to = links or Links()
    pending, unjudged = (Text(f"{getattr(counted, name):,} {name}", link=to.listing(name)) for name in _IN_NO_RATE)
    lead = (
        f"{f'{whose}: ' if whose else ''}{plural(counted.conversations, 'conversation')}: {counted.judged:,} judged, "
    )
    yield lead, pending, ", ", unjudged, "."
    reasons = [[f"{number:,} unjudged: {reason}"] for reason, number in Counter(counted.unjudged_reasons).most_common()]
    yield Bullets("", first(reasons, _MOST_REASONS, "the list of conversations"))
    if counted.judged:
        yield _table("Signal", counted.signals, counted, counted.judged, to)
        yield from screening(counted)
        yield from _dimensions(counted, links)
    if counted.outcomes:
        said = (f"{counted.outcomes[name]:,} {name}" for name in get_args(TaskOutcome) if name in counted.outcomes)
        yield f"Outcomes: {', '.join(said)}."
    if counted.discarded:
        yield f"Discarded {plural(counted.discarded, 'finding')} whose evidence did not check out."
    if counted.without_user:
        advice = "--field user_id=PATH supplies one"
        yield f"{counted.without_user:,} without a user, so left out of comparisons ({advice})."
    policy = f", policy {judge.policy}" if judge.policy else ""
    screen = f", screened by {judge.screen_model}" if judge.screen_model else ""
    yield f"Judge version {judge.version}: {judge.model}, rubric {judge.rubric}{policy}{screen}."
    if judge.provider == "local" and not links:
        yield Notice(SMALL_MODEL if judge.not_checked else _NO_RUBRIC)


def _table(heading: str, names: Iterable[str], counted: Rates, full_bar: int, to: Links) -> Table:
    def row(name: str) -> list[Line]:
        found, checked = counted.count(name)
        if not checked:
            return [Text(name, "term"), "not checked", ""]
        named = Text(name, "term", link=to.trend(name), bar=found / max(full_bar, 1))
        return [named, Text(f"{found:,} of {checked:,}", link=to.listing(name)), share(found, checked)]

    return Table(f"{heading}s", [heading, "Found", "Rate"], list(map(row, names)))


def _dimensions(counted: Rates, links: Links | None) -> View:
    found = counted.dimensions
    ranked = sorted(found, key=lambda name: (name in counted.not_checked, -found[name]))
    if listed := [name for name in ranked if found[name] or links]:
        yield _table("Dimension", listed, counted, max(found.values()), links or Links())
    checked = [name for name in found if name not in counted.not_checked]
    if unchecked := len(found) - len(checked):
        yield f"Not checked: the outcome, and {plural(unchecked, 'dimension')} of the rubric. They need a larger model."
    if clean := sum(not found[name] for name in checked):
        yield f"No major finding on {clean} of the {len(checked)} dimensions."


def screening(counted: Rates) -> View:
    if not (EVERYONE in counted.screen and (cleared := counted.screen[EVERYONE].cleared)):
        return
    yield Notice(f"A screen alone read {cleared:,}, so the plain counts lack what it missed. Its audit corrects them:")
    for group, each in sorted(counted.screen.items(), key=lambda pair: (pair[0] != EVERYONE, pair[0])):
        items: list[list[Line]] = []
        for signal, rate in each.corrected.items():
            missed = f": it missed {each.missed[signal]:,} of {each.audited:,} audited, which makes the rate "
            items.append([(Text(signal, "term"), missed, estimate(rate.rate, rate.interval, percent))])
        whose = "" if group == EVERYONE else f"In {group}, "
        yield Bullets(
            sentence(f"{whose}it passed on {each.passed_on:,} and cleared {each.cleared + each.audited:,}."), items
        )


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
