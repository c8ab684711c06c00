"""Shows an ingest run: its progress on stderr, then its report."""

import sys
from collections.abc import Callable

from assay.cli.commands import (
    Invocation,
)
from assay.cli.progress import fetch_local_models, progress_bar
from assay.cli.terminal import note, print_json, say, show
from assay.conversations.intake.examples import QuotedExample
from assay.conversations.intake.selection import SKIP_REASONS
from assay.conversations.judging.models import DISSATISFACTION
from assay.conversations.judging.scopes import scope_title
from assay.conversations.logs.sources import SET_ASIDE
from assay.files.text import one_line, plural
from assay.llm.prices import dollars
from assay.report.views.conversations import rates
from assay.runtime import Runtime
from assay.services.ingest import IngestOptions, IngestProgress, IngestReport
from assay.settings import Settings

_TITLES = {DISSATISFACTION: "Complaint", "confirmed": "Confirmed success"}


class _TerminalProgress(IngestProgress):
    def __init__(self, settings: Settings) -> None:
        self.bar = progress_bar()
        self._task = self.bar.add_task("reading", total=None)
        self._settings = settings

    def update(self, done: int, total: int | None, activity: str) -> None:
        self.bar.update(self._task, completed=done, total=total, description=activity)

    def note(self, text: str) -> None:
        note(text)

    def judging(self, conversations: int, model: str) -> None:
        if sys.stderr.isatty():
            self.bar.stop()
            fetch_local_models(self._settings, ["judge"])
            self.update(0, conversations, f"judging with {model}")
            self.bar.start()
        else:
            note(f"Judging {plural(conversations, 'conversation')} with {model}")


def run_and_show(
    cli: Invocation,
    service: Callable[[Runtime, IngestOptions, IngestProgress], IngestReport],
    *,
    batch: bool = False,
) -> None:
    options = IngestOptions(cli.dry_run, batch, judge_here=cli.max_cost is not None or cli.concurrency is not None)
    shown = _TerminalProgress(cli.runtime.settings)
    with shown.bar:
        report = service(cli.runtime, options, shown)
    if cli.as_json:
        print_json(report.flat())
    else:
        _print_examples(report.examples)
        _print_intake(cli, report)
        _print_judging(cli, report)
    cli.error = report.error


def _print_examples(examples: list[QuotedExample]) -> None:
    for example in examples:
        title = _TITLES.get(example.kind) or f"Fault ({example.kind})"
        say(
            f'{title} in {one_line(example.conversation_id)}, message {example.message}:\n  "{one_line(example.quote)}"'
        )
    if examples:
        say()


def _print_intake(cli: Invocation, report: IngestReport) -> None:
    if report.records:
        seen = f", {report.repeated:,} of them seen before" if report.repeated else ""
        say(f"Read {plural(report.records, 'record')}{seen}.")
    for reason, number in report.skipped.items():
        say(f"Skipped {number:,}: {SKIP_REASONS[reason]}.")
    for reason, number in report.set_aside.items():
        say(f"Set aside {number:,}: {SET_ASIDE[reason]}.")
    if report.conflicts:
        say(f"Found a conflict of cohorts in {plural(report.conflicts, 'record')}; the warnings say how to correct it.")
    if report.quarantined:
        where = "" if report.estimate else f" See: {cli.command('conversations quarantine')}"
        say(f"Could not read {plural(report.quarantined, 'record')}.{where}")


def _print_judging(cli: Invocation, report: IngestReport) -> None:
    if report.estimate:
        calls, cost = plural(report.estimate.calls, "model call"), report.estimate.cost_usd
        say(f"Dry run: {calls}, {'' if cost is None else 'about '}{dollars(cost)}. Nothing was stored.")
    elif report.counted is None:
        say(f"Queued {report.queued:,}. See: {cli.command('conversations verdicts')}")
    elif report.counted[0].rates.conversations:
        for each in report.counted:
            show(rates(each.rates, each.judge, scope_title(each.judge.prompt_id, len(report.counted))))
        say(f"{report.spent.describe()}.")
        if any(each.rates.signals["dissatisfied"] or each.rates.signals["quality_issue"] for each in report.counted):
            say(f"Next: {cli.command('conversations verdicts --flagged')}")
    elif not (report.records or report.skipped or report.set_aside or report.quarantined):
        say("Nothing to judge.")
