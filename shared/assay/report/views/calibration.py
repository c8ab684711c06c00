"""How a judge compares with people's labels."""

from collections.abc import Callable, Sequence
from functools import partial

from assay.conversations.judging.models import Finding, Quote
from assay.factory.gate.rules import shown
from assay.files.numerals import number, percent
from assay.files.text import one_line, plural
from assay.insights.calibration.label_store import Label
from assay.insights.calibration.results import Agreement, Calibration, Disagreement, OutputDisagreement, TriedJudge
from assay.llm.prices import dollars
from assay.report.addresses import item_page
from assay.report.view import Bullets, Line, Section, Table, Text, View, badge
from assay.report.wording import estimate, score

_MEASURES = ("precision", "recall", "kappa", "accuracy")
_FIGURES = ("n", "Agreed yes", "False alarm", "Missed", "Agreed no", *map(str.capitalize, _MEASURES))
LOW_KAPPA = 0.6
_ENOUGH_TO_TELL = 30
_YES_OR_NO = {True: "yes", False: "no"}


def lead(result: Calibration) -> str:
    version = f", version {result.judge_version}," if result.judge_version else ""
    unmatched = f"{result.unmatched:,} that match no conversation, " if result.kind == "labels" else ""
    left_out = f" Left out: {unmatched}{result.unjudged:,} unjudged." if result.unmatched or result.unjudged else ""
    return f"The judge {result.judge_model}{version} on {plural(result.rows, 'row')}.{left_out}"


def is_low(each: Agreement) -> bool:
    return each.n >= _ENOUGH_TO_TELL and each.kappa is not None and each.kappa < LOW_KAPPA


def metric(name: str, each: Agreement) -> Line:
    return (Text(name, "term"), " ", badge("failed", "low agreement")) if is_low(each) else Text(name, "term")


def measures(each: Agreement) -> dict[str, Text]:
    spell = partial(number, spec=".2f")
    return {name: estimate(getattr(each, name), getattr(each, f"{name}_interval"), spell) for name in _MEASURES}


def agreement(result: Calibration) -> View:
    """A page draws the four counts as a confusion matrix."""
    if rows := [[metric(name, each), *_figures(each)] for name, each in result.metrics.items()]:
        yield Table("Agreement", ["Metric", *_FIGURES], rows)


def findings(result: Calibration) -> View:
    if result.metrics:
        yield "Precision is how often a flag is right; recall, how much is caught; kappa, agreement beyond chance."
        yield "Intervals are 95%."
    if result.weighted:
        yield "The rates are weighted for the sample's strata; the counts are not."
    if pairs := result.pairs:
        agreed = ("Agreement is ", estimate(pairs.agreement, pairs.interval, percent))
        yield (*agreed, f" on {plural(pairs.n, 'pair')}. Ties, which do not count as agreement: {pairs.tied:,}.")
    if result.mean_absolute_error is not None:
        yield f"Its scores are {result.mean_absolute_error:.1f} points from the labels, on average."
    rows: list[list[Line]] = []
    for each in result.leniency:
        said = {True: "passed", False: "failed", None: "unjudged"}[each.passed]
        gate = badge("failed", "passed, wrongly") if each in result.too_lenient else badge("", said)
        rows.append([Text(each.id, link=item_page(each.id)), Text(each.degradation, "term"), gate, score(each.overall)])
    if rows:
        yield Table("Degraded outputs", ["Recipe", "Outputs", "Gate", "Overall"], rows, left=3)
    if proposal := result.proposal:
        title = f"Guidelines, drafted from {plural(proposal.drafted_from, 'conversation')} of half the users:"
        yield Bullets(title, [[each] for each in proposal.guidelines])
    if result.tried:
        yield Section("Another judge on the same labels", list(_tried(result.tried, held_out=proposal is not None)))


def _tried(tried: TriedJudge, *, held_out: bool) -> View:
    policy = f", policy {tried.policy}" if tried.policy else ""
    screen = f", screened by {tried.screen.model}" if tried.screen else ""
    judged = plural(tried.conversations, "conversation") + (" of the other users" if held_out else "")
    yield f"Tried {tried.model}, rubric {tried.rubric}{policy}{screen}, on {judged}."
    rows: list[list[Line]] = [
        [Text(name, "term"), judge, *_figures(measured)]
        for name, each in tried.metrics.items()
        for judge, measured in (("current", each.current), ("tried", each.tried))
        if measured
    ]
    yield Table("Another judge", ["Metric", "Judge", *_FIGURES], rows, left=2)
    for name, conclusion in tried.conclusions.items():
        verdict = badge(conclusion, "not clearly different" if conclusion == "inconclusive" else "")
        counts = f". Verdicts it fixes: {tried.metrics[name].fixed:,}; breaks: {tried.metrics[name].broken:,}."
        yield Text(name, "term"), ": ", verdict, counts
    if tried.screen:
        yield f"The screen passes on {tried.screen.passed_on:.0%} of conversations."
        for name, flagged in tried.screen.flagged.items():
            yield f"It misses {tried.screen.missed[name]:,} of the {flagged:,} that the current judge flags as {name}."
    if tried.cost_per_1000 is not None:
        costs = f"{dollars(tried.cost_per_1000)} with it, and {dollars(tried.current_cost_per_1000)} now"
        yield f"1,000 such conversations cost {costs}."
    yield "The current judge and its verdicts are unchanged."


def _figures(each: Agreement) -> list[Line]:
    counts = (each.n, each.true_positive, each.false_positive, each.false_negative, each.true_negative)
    return [*map(number, counts), *measures(each).values()]


def disagreement(
    each: Disagreement,
    quotes: Sequence[Finding | Quote],
    labels: Sequence[Label] = (),
    transcript: Callable[[Finding | Quote | None], str | None] = lambda at: None,
    goal: str | None = None,
) -> list[Line]:
    kind = badge("review", "missed" if each.label else "false alarm")
    said = f": the label is {_YES_OR_NO[each.label]}, and the judge said {_YES_OR_NO[not each.label]}."
    lines: list[Line] = [
        (Text(goal or each.conversation_id, link=transcript(None)), " ", kind),
        (Text(each.metric, "term"), said),
    ]
    for one in labels:
        if one.reviewer or one.note:
            answer = _YES_OR_NO[bool(one.answers[each.metric])]
            lines.append(f"{one.reviewer or 'The file'} said {answer}{f': {one.note}' if one.note else '.'}")
    for found in quotes:
        summary = one_line(found.summary) if isinstance(found, Finding) else ""
        lines.append(Text(one_line(found.quote, 500), "quote", summary, transcript(found)))
    return lines


def output_disagreement(each: OutputDisagreement) -> str:
    gave = " and ".join(map(shown, each.scores))
    return f"Row {each.row}: the label is {each.label.replace('_', ' ')}; the judge gave {gave}."
