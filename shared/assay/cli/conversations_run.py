"""Shows an ingest run: its progress on stderr, then its report."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from assay.cli.commands import Invocation
from assay.cli.progress import show_progress
from assay.cli.terminal import note, print_json, show
from assay.conversations.intake.selection import SKIP_REASONS
from assay.conversations.judging.scopes import scope_title
from assay.conversations.logs.outcomes import SET_ASIDE
from assay.conversations.pipeline import Pipeline
from assay.files.text import plural
from assay.llm.prices import dollars
from assay.report.view import View
from assay.report.views.conversations import examples, rates
from assay.services.ingest import IngestReport, IngestRun, scratch_pipeline
from assay.services.progress import Progress


@contextmanager
def ingest_run(cli: Invocation, *, batch: bool = False, scratch: bool = False) -> Iterator[tuple[IngestRun, Progress]]:
    """The block gives the run its work, which is then judged and shown."""
    runtime, judge_here = cli.runtime, cli.max_cost is not None or cli.concurrency is not None
    with scratch_pipeline(runtime) if scratch else nullcontext(Pipeline(runtime)) as pipeline:
        run = IngestRun(pipeline, dry_run=cli.dry_run, batch=batch, judge_here=judge_here)
        with show_progress(runtime) as progress:
            yield run, progress
        if (number := run.to_judge()) and not sys.stderr.isatty():
            note(f"Judging {plural(number, 'conversation')} with {pipeline.judge.version.model}")
        with show_progress(runtime, ["judge"] if number else []) as progress:
            report = run.finish(progress)
        if cli.as_json:
            print_json(report.flat())
        else:
            show([*examples(run.verdicts() if report.counted else []), *_intake(cli, report), *_judging(cli, report)])
    cli.error = report.error


def _intake(cli: Invocation, report: IngestReport) -> View:
    intake = report.intake
    if report.records:
        seen = f", {intake.repeated:,} of them seen before" if intake.repeated else ""
        yield f"Read {plural(report.records, 'record')}{seen}."
    yield from (f"Skipped {number:,}: {SKIP_REASONS[reason]}." for reason, number in intake.skipped.items())
    yield from (f"Set aside {number:,}: {SET_ASIDE[reason]}." for reason, number in intake.set_aside.items())
    if intake.conflicts:
        records = plural(intake.conflicts, "record")
        yield f"Found a conflict of cohorts in {records}; the warnings say how to correct it."
    if intake.quarantined:
        where = "" if report.estimate else f" See: {cli.command('conversations quarantine')}"
        yield f"Could not read {plural(intake.quarantined, 'record')}.{where}"


def _judging(cli: Invocation, report: IngestReport) -> View:
    if report.estimate:
        calls, cost = plural(report.estimate.calls, "model call"), report.estimate.cost_usd
        yield f"Dry run: {calls}, {'' if cost is None else 'about '}{dollars(cost)}. Nothing was stored."
    elif not report.counted:
        yield f"Queued {report.due:,}. See: {cli.command('conversations verdicts')}"
    elif any(found.conversations for _, found in report.counted):
        for judge, found in report.counted:
            yield from rates(found, judge, scope_title(judge.prompt_id, len(report.counted)))
        yield f"{report.spent.describe()}."
        if any(found.signals["dissatisfied"] or found.signals["quality_issue"] for _, found in report.counted):
            yield f"Next: {cli.command('conversations verdicts --flagged')}"
    elif not any(report.intake.totals().values()):
        yield "Nothing to judge."
