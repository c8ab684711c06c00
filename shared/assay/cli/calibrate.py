"""`assay calibrate`: how far to trust the judges."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from assay.cli.commands import JobCommand, app
from assay.cli.options import SelectionOptions
from assay.cli.terminal import note
from assay.errors import InputError
from assay.report.view import Bullets, first

_LISTED = 20


@app.command()
def calibrate(
    cli: JobCommand,
    labels: Annotated[
        Path | None, Argument(metavar="[LABELS]", help="Your labels of conversations, or of outputs.")
    ] = None,
    leniency: Annotated[
        bool, Option("--leniency", help="Check that degraded outputs fail the gate; exit 1 if any passes.")
    ] = False,
    limit: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Judge a random N conversations, outputs or recipes, or export N rows."),
    ] = None,
    export: Annotated[
        Path | None, Option(metavar="FILE", help="Write a stratified sample to label; 200 rows by default.")
    ] = None,
    rubric: Annotated[
        Path | None, Option(metavar="FILE|NAME", help="Try this rubric beside the current judge.")
    ] = None,
    policy: Annotated[Path | None, Option(metavar="FILE", help="Try this policy.")] = None,
    model: Annotated[str | None, Option(metavar="NAME", help="Try this model as the judge.")] = None,
    screen_model: Annotated[str | None, Option(metavar="NAME", help="Try this model as a screen.")] = None,
    propose: Annotated[
        Path | None, Option(metavar="FILE", help="Draft guidelines, measure them, and write a rubric with them.")
    ] = None,
    *,
    selection: SelectionOptions,
) -> None:
    """Measure a judge against your labels. With no file, measure the current judge against the last labels."""
    from assay.cli import job_runs
    from assay.insights.calibration.job import CALIBRATE, CalibrateInput, summary
    from assay.insights.calibration.results import judge_evidence
    from assay.report.views import calibration as view
    from assay.services import calibration

    if sum((labels is not None, leniency, export is not None)) > 1:
        raise InputError("give only one of LABELS, --leniency and --export")
    if not export and (selection.since or selection.until or selection.cohort or selection.surface or selection.topic):
        raise InputError("--since, --until, --cohort, --surface and --topic choose what --export samples; drop them")
    trying = any((rubric, policy, model, screen_model, propose))
    if trying and (leniency or export):
        raise InputError("--rubric, --policy, --model, --screen-model and --propose go with labels of conversations")
    if cli.detach and (propose or export):
        raise InputError("--propose and --export write a file, so they do not go with --detach")
    if propose:
        calibration.check_new_file(propose)
    chosen = selection.parse()
    if export:
        drawn = calibration.export_sample(cli.runtime, export, chosen, limit)
        again = f" --prompt-id {chosen.prompt_id}" if chosen.prompt_id else ""
        again += f" --judge-version {chosen.judge_version}" if chosen.judge_version else ""
        cli.show(
            drawn,
            f"Wrote {drawn.rows:,} of {sum(drawn.strata.values()):,} judged conversations to {export}.",
            "Write 1 or 0 in the empty columns, from the top, and keep the `sample` column. "
            f"Then run: {cli.command(f'calibrate {export}{again}')}",
        )
        return
    tried = calibration.store_judge(
        cli.runtime, chosen, rubric=rubric, policy=policy, model=model, screen_model=screen_model
    )
    given = CalibrateInput(
        leniency=leniency,
        judge_version=chosen.judge_version,
        prompt_id=chosen.prompt_id,
        limit=limit,
        tried=tried,
        propose=propose is not None,
    )
    if labels:
        given = calibration.with_file(cli.runtime, given, labels)
    result = job_runs.run(cli, CALIBRATE, given, [] if given.labels or trying else ["judge"])
    # An incomplete run writes nothing, so that the same command can resume it.
    if propose and result.proposal and not cli.error:
        calibration.write_rubric(result.proposal, propose)
        how = f'set rubric = "{propose}" under [conversations]'
        if own := chosen.judge(cli.runtime).prompt_id:
            how = f"name it as the rubric in the spec of {own}, then add and promote that"
        note(f"Wrote {propose}. To adopt it, {how}.")
    items = [
        view.disagreement(each, (at < _LISTED and judge_evidence(cli.runtime.items, result, each)) or [])
        for at, each in enumerate(result.disagreements)
    ] + [[view.output_disagreement(each)] for each in result.output_disagreements]
    listed = Bullets("Disagreements:", [] if result.tried else first(items, _LISTED, "--json"))
    figures = [view.lead(result), *view.agreement(result), *view.findings(result), listed]
    cli.show(result, *figures, *job_runs.ending(result), summary(result))
    if result.too_lenient:
        raise typer.Exit(1)
