"""`assay calibrate`: how far to trust the judges."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assay.cli import insights
from assay.cli.common import Concurrency, DryRun, JsonFlag, MaxCost, command, open_runtime, print_json, print_table, say
from assay.cli.insights import CohortOption, JudgeVersionOption, Since, Surface, Until
from assay.cli.progress import show_progress
from assay.errors import InputError
from assay.files.text import one_line, plural

if TYPE_CHECKING:
    from assay.insights.calibration.results import Calibration
    from assay.runtime import Runtime

_LISTED = 20


def register(app: typer.Typer) -> None:
    app.command()(calibrate)


def calibrate(
    context: typer.Context,
    labels: Annotated[
        Path | None, typer.Argument(metavar="[LABELS]", help="Your labels of conversations, or of outputs.")
    ] = None,
    leniency: Annotated[
        bool, typer.Option("--leniency", help="Check that degraded outputs fail the gate; exit 1 if any passes.")
    ] = False,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Judge a random N outputs or recipes, or export N rows.")
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a stratified sample to label; 200 rows by default.")
    ] = None,
    since: Since = None,
    until: Until = None,
    cohort: CohortOption = None,
    surface: Surface = None,
    judge_version: JudgeVersionOption = None,
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
    dry_run: DryRun = False,
    as_json: JsonFlag = False,
) -> None:
    """Measure a judge against your labels. With no file, measure the current judge against the last labels."""
    from assay.insights.calibration.job import CalibrateInput, summary
    from assay.insights.selection import parse_selection
    from assay.services import calibration

    if sum((labels is not None, leniency, export is not None)) > 1:
        raise InputError("give only one of LABELS, --leniency and --export")
    if not export and (since or until or cohort or surface):
        raise InputError("--since, --until, --cohort and --surface choose what --export samples; drop them here")
    chosen = parse_selection(since, until, cohort, surface, judge_version)
    with open_runtime(context, concurrency=concurrency, max_cost=max_cost) as runtime:
        if export:
            drawn = calibration.export_sample(runtime, export, chosen, limit)
            if as_json:
                return print_json(drawn)
            return say(
                f"Wrote {drawn.rows:,} of {sum(drawn.strata.values()):,} judged conversations to {export}.\n"
                "Write 1 or 0 in the empty columns, from the top, and keep the `sample` column. "
                f"Then run: {command(context, f'calibrate {export}')}"
            )
        given = CalibrateInput(leniency=leniency, judge_version=judge_version, limit=limit)
        if labels:
            given = calibration.with_file(runtime, given, labels)
        if dry_run:
            return insights.print_estimate(calibration.estimate(runtime, given), as_json)
        with show_progress(runtime, [] if given.labels else ["judge"]) as progress:
            ran = calibration.calibrate(runtime, given, progress)
        if as_json:
            print_json(ran.result)
        else:
            _print(runtime, ran.result)
            insights.print_ending(ran.result)
            say(summary(ran.result))
    if ran.result.too_lenient:
        raise typer.Exit(1)
    if ran.error:
        raise ran.error
    return None


def _print(runtime: "Runtime", result: "Calibration") -> None:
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
    _print_disagreements(runtime, result)


def _print_metrics(result: "Calibration") -> None:
    numbers = ["n", "Both flag", "Judge only", "You only", "Neither", "Precision", "Recall", "Kappa"]
    rows = [
        [
            name,
            *(each.n, each.true_positive, each.false_positive, each.false_negative, each.true_negative),
            _measured(each.precision, each.precision_interval),
            _measured(each.recall, each.recall_interval),
            _measured(each.kappa, each.kappa_interval),
        ]
        for name, each in result.metrics.items()
    ]
    print_table(["Metric", *numbers], rows, right=numbers)
    weighting = " The rates are weighted for the sample's strata; the counts are not." if result.weighted else ""
    say(f"Intervals are 95%.{weighting}")


def _print_disagreements(runtime: "Runtime", result: "Calibration") -> None:
    from assay.insights.calibration.results import judge_evidence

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
