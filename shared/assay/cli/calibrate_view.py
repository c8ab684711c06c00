"""A calibration, for a terminal."""

from assay.cli.common import print_table, say
from assay.files.text import one_line, plural
from assay.insights.calibration.results import Agreement, Calibration, TriedJudge, judge_evidence
from assay.llm.prices import dollars
from assay.runtime import Runtime

_LISTED = 20
_FIGURES = ("n", "Both flag", "Judge only", "You only", "Neither", "Precision", "Recall", "Kappa")


def print_calibration(runtime: Runtime, result: Calibration) -> None:
    judge = result.judge_model + (f", version {result.judge_version}" if result.judge_version else "")
    left_out = f" Matching no conversation: {result.unmatched:,}." if result.kind == "labels" else ""
    say(f"Judge {judge}. {plural(result.rows, 'row')}.{left_out} Unjudged: {result.unjudged:,}.\n")
    if result.metrics:
        _print_metrics(result)
    if pairs := result.pairs:
        say(f"Agreement: {_measured(pairs.agreement, pairs.interval)}, on {plural(pairs.n, 'pair')}.")
        say(f"It scored both outputs alike in {pairs.tied}, which does not count as agreement.")
    if result.mean_absolute_error is not None:
        say(f"Its scores are {result.mean_absolute_error:.1f} points from yours, on average.")
    if result.leniency:
        outcome = {True: "passed", False: "failed", None: "unjudged"}
        rows = [
            [each.id, each.degradation, "-" if each.overall is None else f"{each.overall:.1f}", outcome[each.passed]]
            for each in result.leniency
        ]
        print_table(["Recipe", "Outputs", "Overall", "Gate"], rows, right=["Overall"])
    if result.proposal:
        say(f"\nGuidelines, drafted from {plural(result.proposal.drafted_from, 'conversation')} of half the users:")
        for guideline in result.proposal.guidelines:
            say(f"  - {guideline}")
    if result.tried:
        _print_tried(result.tried, held_out=result.proposal is not None)
    else:
        _print_disagreements(runtime, result)


def _print_tried(tried: TriedJudge, *, held_out: bool) -> None:
    policy = f", policy {tried.policy}" if tried.policy else ""
    screen = f", screened by {tried.screen.model}" if tried.screen else ""
    judged = plural(tried.conversations, "conversation") + (" of the other users" if held_out else "")
    say(f"\nTried {tried.model}, rubric {tried.rubric}{policy}{screen}, on {judged}.\n")
    rows = [
        [name, judge, *_figures(agreement)]
        for name, each in tried.metrics.items()
        for judge, agreement in (("current", each.current), ("tried", each.tried))
        if agreement
    ]
    print_table(["Metric", "Judge", *_FIGURES], rows, right=_FIGURES)
    if tried.screen:
        say(f"The screen passes on {tried.screen.passed_on:.0%} of conversations.")
        for name, flagged in tried.screen.flagged.items():
            say(f"It misses {tried.screen.missed[name]:,} of the {flagged:,} that the current judge flags as {name}.")
    if tried.cost_per_1000 is not None:
        costs = f"{dollars(tried.cost_per_1000)} with it, and {dollars(tried.current_cost_per_1000)} now"
        say(f"1,000 such conversations cost {costs}.")
    say("The current judge and its verdicts are unchanged.")


def _print_metrics(result: Calibration) -> None:
    rows = [[name, *_figures(each)] for name, each in result.metrics.items()]
    print_table(["Metric", *_FIGURES], rows, right=_FIGURES)
    weighting = " The rates are weighted for the sample's strata; the counts are not." if result.weighted else ""
    say(f"Intervals are 95%.{weighting}")


def _print_disagreements(runtime: Runtime, result: Calibration) -> None:
    if count := len(result.disagreements) + len(result.output_disagreements):
        rest = f"; --json has those after the first {_LISTED}" if count > _LISTED else ""
        say(f"\n{plural(count, 'disagreement')}{rest}:")
    for each in result.disagreements[:_LISTED]:
        quoted = judge_evidence(runtime.items, result, each)
        judge = f'quoted "{one_line(quoted[0].quote)}"' if quoted else "found nothing"
        say(f"  {each.conversation_id}, {each.metric}: you said {int(each.label)}; the judge {judge}")
    for row in result.output_disagreements[:_LISTED]:
        say(f"  row {row.row}: you said {row.label}; the judge gave {' and '.join(f'{s:.0f}' for s in row.scores)}")


def _measured(value: float | None, interval: tuple[float, float] | None) -> str:
    return "-" if value is None or interval is None else f"{value:.2f} ({interval[0]:.2f} to {interval[1]:.2f})"


def _figures(each: Agreement) -> list[object]:
    return [
        *(each.n, each.true_positive, each.false_positive, each.false_negative, each.true_negative),
        _measured(each.precision, each.precision_interval),
        _measured(each.recall, each.recall_interval),
        _measured(each.kappa, each.kappa_interval),
    ]
