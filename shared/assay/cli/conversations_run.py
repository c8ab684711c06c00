"""One run of `conversations ingest`, `rejudge` or `quarantine --redrive`: take work, judge it, report."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typer

from assay.cli.common import command, fetch_local_models, note, open_runtime, print_json, progress, say
from assay.cli.conversations_view import print_rates
from assay.conversations.intake.ingest import Ingest, IntakeResult
from assay.conversations.intake.selection import SKIP_REASONS
from assay.conversations.intake.tickets import Queue, SqsQueue
from assay.conversations.judging import rates
from assay.conversations.judging.worker import requests_for, unsettled
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.reading import Read, read_file
from assay.conversations.logs.sources import Unreadable, log_files
from assay.conversations.pipeline import Pipeline, curable
from assay.errors import AssayError, InputError
from assay.files.text import plural
from assay.llm.errors import BudgetSpent, RetryLater
from assay.llm.gateway import Session
from assay.llm.prices import dollars
from assay.local.stream import Backlog, drain, expire
from assay.parallel import as_finished
from assay.records import new_run_id
from assay.storage.folder import FolderBlobs
from assay.storage.sqlite import SqliteItems

SAMPLES = Path(str(files("assay.conversations") / "samples.jsonl"))
_SHOWN_WARNINGS = 10
_AWS_WORKERS = 8


class Files:
    """The records of some files. A file that gives nothing is bad input, reported once the others are done."""

    def __init__(self, paths: list[Path], mapping: FieldMapping) -> None:
        self.mapping = mapping
        self._paths = log_files(paths)
        self._unreadable: list[str] = []
        self._any_read = False
        self._warnings = 0

    def __iter__(self) -> Iterator[Read]:
        for path in self._paths:
            good, first_fault = False, None
            for found in read_file(path, self.mapping):
                if isinstance(found, Unreadable):
                    first_fault = first_fault or found
                else:
                    good = self._any_read = True
                yield found
            if first_fault and not good:
                self._unreadable.append(f"{first_fault.place}: {first_fault.reason}")
            elif not good:
                self.warn(f"{path}: holds no conversation")

    def warn(self, text: str) -> None:
        self._warnings += 1
        if self._warnings <= _SHOWN_WARNINGS:
            note(f"warning: {text}")

    def finish(self) -> None:
        if self._warnings > _SHOWN_WARNINGS:
            note(f"warning: and {self._warnings - _SHOWN_WARNINGS:,} more")
        for field in sorted(self.mapping.unmatched):
            note(f"warning: --field {field}={self.mapping.fields[field]} found nothing in any record")
        if self._unreadable:
            raise InputError(
                f"nothing could be read from {plural(len(self._unreadable), 'file')}. {self._unreadable[0]}"
            )
        if not self._any_read:
            raise InputError("no conversation was found; check that these are the right files, and not empty")


class IngestRun:
    def __init__(self, context: typer.Context, pipeline: Pipeline, backlog: Backlog, mode: str, batch: bool) -> None:
        """`mode` is `judge`, `estimate`, or `queue` for the deployed judge."""
        self.pipeline = pipeline
        self._context = context
        self._backlog = backlog
        self._mode = mode
        self._batch = batch
        self._queue: Queue = SqsQueue(pipeline.runtime) if mode == "queue" else backlog
        self._outcomes: Counter[str] = Counter()
        self._skipped: Counter[str] = Counter()

    def take_files(self, source: Files) -> None:
        ingest = Ingest(self.pipeline, self._queue, source.mapping, retry=True)
        workers = _AWS_WORKERS if self.pipeline.runtime.settings.resources and self._mode != "estimate" else 1
        self._count(as_finished(ingest.take, source, workers), source.warn)

    def take_quarantined(self, mapping: FieldMapping) -> None:
        self._count(Ingest(self.pipeline, self._queue, mapping).redrive(), lambda text: None)

    def take_unsettled(self) -> None:
        for ticket in unsettled(self.pipeline):
            self._queue.send(ticket)
            self._outcomes["unsettled"] += 1

    def finish(self, as_json: bool, check_input: Callable[[], None] = lambda: None) -> None:
        result: dict[str, Any] = {
            "judge_version": self.pipeline.judge.version.version,
            "records": self._outcomes["stored"] + self._outcomes["repeated"],
            "repeated": self._outcomes["repeated"],
            "quarantined": self._outcomes["quarantined"],
            "skipped": dict(self._skipped),
        }
        if not as_json:
            self._say_intake()
        stopped = None
        if self._mode == "judge":
            stopped = self._judge(result, as_json)
        elif self._mode == "estimate":
            requests = requests_for(self.pipeline, self._backlog.tickets())
            spend = self.pipeline.runtime.gateway.estimate(requests, batch=self._batch)
            result |= {"dry_run": True, "conversations": self._backlog.waiting(), **spend.model_dump()}
            if not as_json:
                calls = plural(spend.calls, "model call")
                say(f"Dry run: {calls}, about {dollars(spend.cost_usd)}. Nothing was stored.")
        else:
            result["queued"] = self._outcomes["stored"] + self._outcomes["unsettled"]
            if not as_json:
                say(f"Queued {result['queued']:,}. See: {command(self._context, 'conversations verdicts')}")
        if as_json:
            print_json(result)
        check_input()
        if stopped:
            raise stopped

    def _count(self, outcomes: Iterable[IntakeResult], warn: Callable[[str], None]) -> None:
        with progress() as bar:
            task = bar.add_task("reading", total=None)
            for taken in outcomes:
                bar.advance(task)
                self._outcomes[taken.outcome] += 1
                if taken.key:
                    self._backlog.include(taken.key)
                elif taken.outcome == "skipped":
                    self._skipped[taken.reason] += 1
                else:
                    warn(f"{taken.place}: {taken.reason}")

    def _say_intake(self) -> None:
        if records := self._outcomes["stored"] + self._outcomes["repeated"]:
            repeated = self._outcomes["repeated"]
            say(f"Read {plural(records, 'record')}" + (f", {repeated:,} of them seen before." if repeated else "."))
        for reason, number in self._skipped.items():
            say(f"Skipped {number:,}: {SKIP_REASONS[reason]}.")
        if number := self._outcomes["quarantined"]:
            where = "" if self._mode == "estimate" else f" See: {command(self._context, 'conversations quarantine')}"
            say(f"Could not read {plural(number, 'record')}.{where}")

    def _judge(self, result: dict[str, Any], as_json: bool) -> AssayError | None:
        runtime, judge = self.pipeline.runtime, self.pipeline.judge.version
        session = runtime.gateway.session(new_run_id("conversations"), max_cost=runtime.settings.max_cost)
        if (waiting := self._backlog.waiting()) and not sys.stderr.isatty():
            note(f"Judging {plural(waiting, 'conversation')} with {judge.model}")
        fetch_local_models(runtime.settings, ["judge"] if waiting else [])
        with progress() as bar:
            task = bar.add_task(f"judging with {judge.model}", total=waiting)
            held = self._prefetch(session) if self._batch and waiting else None
            if held:
                session.deadline = 0  # Use the replies that came, and buy no more at full price.
            stopped = drain(self.pipeline, session, self._backlog, lambda: bar.advance(task), patient=not held)
        counted = rates.count(self._backlog.verdicts(self.pipeline), judge.dimensions)
        if counted.conversations or any(self.pipeline.store.heads()):
            self.pipeline.register()
        spent = session.spent
        result |= {"run_id": session.ledger.run_id, **counted.model_dump(), **spent.model_dump()}
        if not as_json and counted.conversations:
            print_rates(counted, judge)
            say(f"{plural(spent.calls, 'model call')}, {dollars(spent.cost_usd)}.")
            if counted.signals["dissatisfied"] or counted.signals["quality_issue"]:
                say(f"Next: {command(self._context, 'conversations verdicts --flagged')}")
        elif not as_json and not self._outcomes.total() - self._outcomes["unsettled"]:
            say("Nothing to judge.")
        if stopped:
            return AssayError(f"{plural(self._backlog.waiting(), 'conversation')} left to judge: {held or stopped}")
        if counted.unjudged and (failed := sum(map(curable, self._backlog.verdicts(self.pipeline)))):
            return AssayError(f"the judge failed on {plural(failed, 'conversation')}; the same command tries again")
        return None

    def _prefetch(self, session: Session) -> AssayError | None:
        from assay.llm.batches import prefetch

        try:
            prefetch(
                session,
                requests_for(self.pipeline, self._backlog.tickets()),
                waiting=lambda left: note(f"Waiting for {plural(left, 'request')}; stopping now loses nothing."),
            )
        except (RetryLater, BudgetSpent) as error:
            return error
        return None


@contextmanager
def open_run(
    context: typer.Context,
    concurrency: int | None,
    max_cost: float | None,
    *,
    dry_run: bool = False,
    batch: bool = False,
    scratch: bool = False,
) -> Iterator[IngestRun]:
    with ExitStack() as stack:
        runtime = stack.enter_context(open_runtime(context, concurrency=concurrency, max_cost=max_cost))
        expire(runtime)
        stores = None
        if scratch:
            folder = Path(stack.enter_context(TemporaryDirectory()))
            stores = FolderBlobs(folder), stack.enter_context(closing(SqliteItems(folder / "items.sqlite")))
        here = not runtime.settings.resources or batch or max_cost is not None or concurrency is not None
        mode = "estimate" if dry_run else "judge" if here else "queue"
        yield IngestRun(context, Pipeline(runtime, stores), stack.enter_context(closing(Backlog())), mode, batch)
