"""`assay calibrate`: how far to trust the judges."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assay.cli import insights
from assay.cli.common import Concurrency, DryRun, JsonFlag, MaxCost, command, note, open_runtime, print_json, say
from assay.cli.insights import CohortOption, JudgeVersionOption, PromptIdOption, Since, Surface, TopicOption, Until
from assay.cli.jobs import Detach, estimate_or_start
from assay.cli.progress import show_progress
from assay.errors import InputError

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
        int | None,
        typer.Option(min=1, metavar="N", help="Judge a random N conversations, outputs or recipes, or export N rows."),
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a stratified sample to label; 200 rows by default.")
    ] = None,
    rubric: Annotated[
        Path | None, typer.Option(metavar="FILE|NAME", help="Try this rubric beside the current judge.")
    ] = None,
    policy: Annotated[Path | None, typer.Option(metavar="FILE", help="Try this policy.")] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Try this model as the judge.")] = None,
    screen_model: Annotated[str | None, typer.Option(metavar="NAME", help="Try this model as a screen.")] = None,
    propose: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draft guidelines, measure them, and write a rubric with them.")
    ] = None,
    prompt_id: PromptIdOption = None,
    topic: TopicOption = None,
    since: Since = None,
    until: Until = None,
    cohort: CohortOption = None,
    surface: Surface = None,
    judge_version: JudgeVersionOption = None,
    concurrency: Concurrency = None,
    max_cost: MaxCost = None,
    dry_run: DryRun = False,
    detach: Detach = False,
    as_json: JsonFlag = False,
) -> None:
    """Measure a judge against your labels. With no file, measure the current judge against the last labels."""
    from assay.insights.calibration.job import CALIBRATE, CalibrateInput, summary
    from assay.insights.selection import parse_selection
    from assay.services import calibration
    from assay.services.jobs import run_job

    if sum((labels is not None, leniency, export is not None)) > 1:
        raise InputError("give only one of LABELS, --leniency and --export")
    if not export and (since or until or cohort or surface):
        raise InputError("--since, --until, --cohort and --surface choose what --export samples; drop them here")
    trying = any((rubric, policy, model, screen_model, propose))
    if trying and (leniency or export):
        raise InputError("--rubric, --policy, --model, --screen-model and --propose go with labels of conversations")
    if detach and (propose or export):
        raise InputError("--propose and --export write a file, so they do not go with --detach")
    if propose:
        calibration.check_new_file(propose)
    chosen = parse_selection(since, until, cohort, surface, judge_version, prompt_id, topic)
    with open_runtime(context, concurrency=concurrency, max_cost=max_cost) as runtime:
        if export:
            drawn = calibration.export_sample(runtime, export, chosen, limit)
            if as_json:
                return print_json(drawn)
            again = f" --prompt-id {chosen.prompt_id}" if prompt_id else ""
            again += f" --judge-version {judge_version}" if judge_version else ""
            return say(
                f"Wrote {drawn.rows:,} of {sum(drawn.strata.values()):,} judged conversations to {export}.\n"
                "Write 1 or 0 in the empty columns, from the top, and keep the `sample` column. "
                f"Then run: {command(context, f'calibrate {export}{again}')}"
            )
        tried = calibration.store_judge(
            runtime, chosen, rubric=rubric, policy=policy, model=model, screen_model=screen_model
        )
        given = CalibrateInput(
            leniency=leniency,
            judge_version=judge_version,
            prompt_id=prompt_id,
            limit=limit,
            tried=tried,
            propose=propose is not None,
        )
        if labels:
            given = calibration.with_file(runtime, given, labels)
        if dry_run or detach:
            return estimate_or_start(context, runtime, CALIBRATE, given)
        with show_progress(runtime, [] if given.labels or trying else ["judge"]) as progress:
            ran = run_job(runtime, CALIBRATE, given, progress)
        # An incomplete run writes nothing, so that the same command can resume it.
        if propose and ran.result.proposal and not ran.error:
            calibration.write_rubric(ran.result.proposal, propose)
            how = f'set rubric = "{propose}" under [conversations]'
            if own := chosen.judge(runtime).prompt_id:
                how = f"name it as the rubric in the spec of {own}, then add and promote that"
            note(f"Wrote {propose}. To adopt it, {how}.")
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
    from assay.cli.terminal import show
    from assay.insights.calibration.results import judge_evidence
    from assay.report.view import Bullets, first
    from assay.report.views import calibration as view

    items = [
        view.disagreement(each, (at < _LISTED and judge_evidence(runtime.items, result, each)) or [])
        for at, each in enumerate(result.disagreements)
    ] + [[view.output_disagreement(each)] for each in result.output_disagreements]
    listed = Bullets("Disagreements:", [] if result.tried else first(items, _LISTED, "--json"))
    show([view.lead(result), *view.agreement(result), *view.findings(result), listed])
