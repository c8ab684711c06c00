"""`assay diagnose`: recurring complaints, the instructions behind them, and a draft experiment."""

from pathlib import Path
from typing import Annotated

from typer import Option

from assay.cli.commands import JobCommand, app
from assay.cli.options import SelectionOptions
from assay.files.numerals import when
from assay.report.view import Bullets


@app.command()
def diagnose(
    cli: JobCommand,
    prompt: Annotated[
        Path | None,
        Option(metavar="FILE", help="The system prompt. By default, the version named or the one recorded."),
    ] = None,
    *,
    selection: SelectionOptions,
    top: Annotated[int, Option(min=1, max=50, metavar="N", help="How many categories to trace.")] = 5,
    out: Annotated[Path, Option(metavar="FILE", help="The draft experiment. If it exists, a number is added.")] = Path(
        "draft-experiment.yaml"
    ),
) -> None:
    """Group findings into complaints, trace them to the prompt, and draft an experiment."""
    from assay.cli import job_runs
    from assay.insights.diagnosis.draft import describe
    from assay.insights.diagnosis.job import DIAGNOSE, DiagnoseInput
    from assay.insights.system_prompts import store_prompt
    from assay.report.views import diagnosis as view
    from assay.services import diagnosis as service

    given = DiagnoseInput(selection=selection.parse(), prompt=store_prompt(cli.runtime.blobs, prompt), top=top)
    result = job_runs.run(cli, DIAGNOSE, given, ["author"])
    quotes = service.quotes_of(cli.runtime, result)
    specs = service.save_specs(cli.runtime, result, out.with_name(f"{out.stem}-prompts"))
    written = service.save_draft(result.draft, out) if result.draft else None
    shown = [
        {**dict(each), "examples": [{"conversation_id": name, **dict(found)} for name, found in quotes[each.id]]}
        for each in result.categories
    ]
    following = "\nNo hypothesis gave a change to test, so there is no draft experiment."
    if written:
        following = f"\nWrote {written}. Edit it, then run: {cli.command(f'experiment create {written}')}"
        following += f"\n{describe(result.draft_size)}" if result.draft_size else ""
    cli.show(
        {**dict(result), "categories": shown, "draft_file": written, "spec_files": specs},
        view.lead(result),
        *([f"Verdicts as of {when(result.as_of)}."] if result.as_of else []),
        *view.complaints(result, quotes),
        Bullets("Each edited prompt is a spec. To test one:", [[cli.command(f"test {at}")] for at in specs.values()]),
        following,
        *job_runs.ending(result),
    )
