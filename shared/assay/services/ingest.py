"""One ingest run: take work from files, the store or quarantine, then judge it, queue it or estimate its cost."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from assay.conversations.intake.bodies import body_fetcher
from assay.conversations.intake.counts import IntakeCounts, IntakeResult
from assay.conversations.intake.examples import QuotedExample, examples_among
from assay.conversations.intake.files import LogFiles
from assay.conversations.intake.ingest import Ingest
from assay.conversations.intake.pending import unsettled_tickets
from assay.conversations.intake.redriving import redrive
from assay.conversations.intake.tickets import Ticket, deployed_queue
from assay.conversations.intake.writer import ConversationWriter
from assay.conversations.judging import rates
from assay.conversations.judging.models import JudgeVersion
from assay.conversations.judging.worker import batches_for, requests_for
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.pipeline import Pipeline, is_retryable
from assay.errors import AssayError, InputError
from assay.files.text import plural
from assay.llm.errors import BudgetSpent, RetryLater
from assay.llm.gateway import Session
from assay.llm.prices import Spend
from assay.local.retention import expire
from assay.local.stream import Backlog, drain
from assay.records import new_run_id
from assay.runtime import Runtime
from assay.services.progress import Progress
from assay.storage.folder import FolderBlobs
from assay.storage.sqlite import SqliteItems
from assay.storage.users import conversation_key


class IngestProgress(Progress):
    def judging(self, conversations: int, model: str) -> None:
        """Reading has ended, and the first model call is about to be made."""


_SILENT = IngestProgress()
_LONGEST_NAME = 512
_STATUS_COUNTS = ("conversations", "judged", "pending", "unjudged", "without_user", "discarded")


@dataclass(frozen=True)
class IngestOptions:
    dry_run: bool = False
    batch: bool = False
    judge_here: bool = False
    """Judge in this process, although the environment has a judge of its own. `batch` implies it."""


class JudgeRates(BaseModel):
    judge: JudgeVersion
    rates: rates.Rates

    def flat(self) -> dict[str, Any]:
        return {"prompt_id": self.judge.prompt_id, "judge_version": self.judge.version} | self.rates.model_dump(
            mode="json"
        )


class IngestReport(BaseModel):
    """Exactly one of `estimate`, `queued` and `counted` is set."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    judge: JudgeVersion
    records: int
    repeated: int
    quarantined: int
    skipped: dict[str, int]
    set_aside: dict[str, int]
    conflicts: int
    """Records whose cohort differs from that of other records of their conversation."""
    examples: list[QuotedExample] = Field(default_factory=list)
    waiting: int = 0
    """Conversations that are still to be judged by this process."""
    estimate: Spend | None = None
    queued: int | None = None
    counted: list[JudgeRates] | None = None
    """One for each standard that the conversations were judged by, and at least one."""
    run_id: str | None = None
    spent: Spend = Field(default_factory=Spend)
    error: AssayError | None = Field(default=None, exclude=True)
    """What was wrong with the input or else what stopped the judge. The rest of the report holds all the same."""

    def flat(self) -> dict[str, Any]:
        """The public JSON form."""
        fields = {"judge_version": self.judge.version}
        fields |= self.model_dump(include={"records", "repeated", "quarantined", "skipped", "set_aside", "conflicts"})
        if self.estimate:
            return {**fields, "dry_run": True, "conversations": self.waiting, **self.estimate.model_dump()}
        if self.counted:
            each = [judged.flat() for judged in self.counted]
            # Conversations add up across standards, and what was found in them does not.
            totals = {name: sum(judged[name] for judged in each) for name in _STATUS_COUNTS}
            counts = each[0] if len(each) == 1 else {"judge_version": None, **totals, "judges": each}
            return {**fields, "run_id": self.run_id, **counts, **self.spent.model_dump()}
        return {**fields, "queued": self.queued}


def ingest_files(
    runtime: Runtime,
    paths: list[Path],
    mapping: FieldMapping,
    options: IngestOptions,
    progress: IngestProgress = _SILENT,
) -> IngestReport:
    """Redact, store and judge the conversations in some files or folders, which count as finished."""
    source = LogFiles(paths, mapping, progress.note, body_fetcher(runtime.settings.conversations))
    with _open_run(runtime, options, progress, scratch=options.dry_run) as run:
        ingest = Ingest(run.pipeline, run, mapping, retry=True)
        run.count(ingest.take_all(source), source.warn)
        bad_input = source.finish()
        report = run.finish()
    report.error = bad_input or report.error
    return report


def rejudge(runtime: Runtime, options: IngestOptions, progress: IngestProgress = _SILENT) -> IngestReport:
    """Judge the stored conversations that the current judge has not judged, or has failed on."""
    with _open_run(runtime, options, progress) as run:
        run.pipeline.rejudging = True
        for ticket in unsettled_tickets(run.pipeline):
            run.send(ticket)
        return run.finish()


def redrive_quarantine(
    runtime: Runtime, mapping: FieldMapping, options: IngestOptions, progress: IngestProgress = _SILENT
) -> IngestReport:
    """Read the quarantined records again, and judge those that can now be read."""
    with _open_run(runtime, options, progress) as run:
        run.count(redrive(Ingest(run.pipeline, run, mapping)), lambda text: None)
        return run.finish()


def assign_cohort(
    runtime: Runtime,
    conversation_id: str,
    assignments: Mapping[str, str],
    options: IngestOptions,
    progress: IngestProgress = _SILENT,
) -> IngestReport:
    """Put a conversation in a cohort on a person's word, which no record overrides, and give it its verdicts there."""
    for experiment, variant in assignments.items():
        if not (0 < len(experiment) <= _LONGEST_NAME and 0 < len(variant) <= _LONGEST_NAME):
            raise InputError(f"name an experiment and a variant, each in up to {_LONGEST_NAME} characters")
    with _open_run(runtime, options, progress) as run:
        name = run.pipeline.pseudonyms.conversation(conversation_id)
        if (stored := run.pipeline.store.state(conversation_key(name)).transcript) is None:
            raise InputError(
                f"no conversation {conversation_id!r} is stored; `assay conversations verdicts` lists them"
            )
        for experiment, variant in assignments.items():
            named = {stored.runs()[0].assignments.get(experiment), *stored.conflicts().get(experiment, [])}
            if variant not in named:
                progress.note(f"warning: no record of this conversation names {experiment}={variant}")
        ConversationWriter(run.pipeline, run).edit(name, lambda transcript: transcript.corrected(assignments))
        return run.finish()


class _IngestRun:
    """It is the queue of what it takes: a ticket goes on to the deployed judge, or waits in the backlog."""

    def __init__(self, pipeline: Pipeline, backlog: Backlog, options: IngestOptions, progress: IngestProgress) -> None:
        here = options.dry_run or options.batch or options.judge_here
        self.pipeline = pipeline
        self._deployed = None if here else deployed_queue(pipeline.runtime)
        self._counts = IntakeCounts()
        self._backlog = backlog
        self._options = options
        self._progress = progress

    def send(self, ticket: Ticket, delay: float = 0) -> None:
        self._backlog.send(ticket)
        if self._deployed:
            self._deployed.send(ticket, delay)

    def count(self, results: Iterable[IntakeResult], warn: Callable[[str], None]) -> None:
        for number, result in enumerate(results, 1):
            self._progress.update(number, None, "reading")
            self._counts.add(result)
            if result.key:
                self._backlog.include(result.key)
            if result.problem:
                warn(result.problem)

    def finish(self) -> IngestReport:
        report = IngestReport(
            judge=self.pipeline.judge.version,
            records=self._counts.stored + self._counts.repeated,
            **self._counts.model_dump(exclude={"stored", "problems"}),
            waiting=self._backlog.waiting(),
        )
        if self._options.dry_run:
            requests = requests_for(self.pipeline, self._backlog.tickets())
            report.estimate = self.pipeline.runtime.gateway.estimate(requests, batch=self._options.batch)
        elif self._deployed is None:
            self._judge(report)
        else:
            report.queued = self._backlog.waiting()
        return report

    def _judge(self, report: IngestReport) -> None:
        pipeline, backlog, total = self.pipeline, self._backlog, report.waiting
        runtime = pipeline.runtime
        session = runtime.gateway.session(new_run_id("conversations"), max_cost=runtime.settings.max_cost)
        if total:
            self._progress.judging(total, report.judge.model)
        held = self._prefetch(session) if self._options.batch and total else None
        if held:
            session.stored_only = True  # Use the replies that came, and buy no more at full price.
        done = 0

        def advance() -> None:
            nonlocal done
            done += 1
            self._progress.update(done, total, f"judging with {report.judge.model}")

        stopped = drain(pipeline, session, backlog, advance, patient=not held)
        report.examples = examples_among(backlog.verdicts(pipeline))
        report.counted = self._count()
        report.run_id, report.spent, report.waiting = session.ledger.run_id, session.spent, backlog.waiting()
        if stopped:
            report.error = AssayError(f"{plural(report.waiting, 'conversation')} left to judge: {held or stopped}")
        elif any(each.rates.unjudged for each in report.counted) and (
            failed := sum(map(is_retryable, backlog.verdicts(pipeline)))
        ):
            number = plural(failed, "conversation")
            report.error = AssayError(f"the judge failed on {number}; the same command tries again")

    def _count(self) -> list[JudgeRates]:
        pipeline, backlog = self.pipeline, self._backlog
        judges = {each.version.version: each for each in pipeline.judge_for.built()}
        counted = []
        for version, judge in sorted(judges.items(), key=lambda pair: pair[1].version.prompt_id or "~"):
            verdicts = (each for each in backlog.verdicts(pipeline) if each.judge_version == version)
            found = rates.count(verdicts, judge.version)
            if found.conversations:  # A judge without verdicts would hide those of the others.
                pipeline.register(judge)
                counted.append(JudgeRates(judge=judge.version, rates=found))
        settings_judge = pipeline.judge.version
        return counted or [JudgeRates(judge=settings_judge, rates=rates.count([], settings_judge))]

    def _prefetch(self, session: Session) -> AssayError | None:
        from assay.llm.batches import prefetch

        def waiting(left: int) -> None:
            self._progress.note(f"Waiting for {plural(left, 'request')}; stopping now loses nothing.")

        try:
            for requests in batches_for(self.pipeline, self._backlog.tickets):
                prefetch(session, requests, waiting=waiting)
        except (RetryLater, BudgetSpent) as error:
            return error
        return None


@contextmanager
def _open_run(
    runtime: Runtime, options: IngestOptions, progress: IngestProgress, *, scratch: bool = False
) -> Iterator[_IngestRun]:
    """With `scratch`, what is taken goes to a store that is thrown away."""
    expire(runtime, writing=not options.dry_run)
    with ExitStack() as stack:
        stores = None
        if scratch:
            folder = Path(stack.enter_context(TemporaryDirectory()))
            stores = FolderBlobs(folder), stack.enter_context(closing(SqliteItems(folder / "items.sqlite")))
        yield _IngestRun(Pipeline(runtime, stores), stack.enter_context(closing(Backlog())), options, progress)
