"""One ingest run: take work from files, the store or quarantine, then judge it, queue it or estimate its cost."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from assay.conversations.intake.counts import IntakeCounts, IntakeResult
from assay.conversations.intake.files import LogFiles
from assay.conversations.intake.ingest import Ingest
from assay.conversations.intake.pending import unsettled_tickets
from assay.conversations.intake.redriving import redrive
from assay.conversations.intake.tickets import Ticket, deployed_queue
from assay.conversations.intake.writer import ConversationWriter
from assay.conversations.judging import rates
from assay.conversations.judging.models import JudgeVersion, Verdict
from assay.conversations.judging.worker import batches_for, requests_for
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.pipeline import Pipeline, is_retryable
from assay.errors import AssayError, InputError
from assay.files.text import plural
from assay.jobs.store import Job
from assay.jobs.tasks import job_session
from assay.llm.errors import BudgetSpent, RetryLater
from assay.llm.gateway import Session
from assay.llm.prices import Spend
from assay.local.judging import LocalJudge
from assay.local.queue import LocalQueue
from assay.local.retention import expire
from assay.records import new_run_id
from assay.runtime import Runtime
from assay.services.jobs import run_here
from assay.services.progress import SILENT, Progress
from assay.storage.folder import FolderBlobs
from assay.storage.sqlite import SqliteItems

_KIND = "conversations"
_LONGEST_NAME = 512
_STATUS_COUNTS = ("conversations", "judged", "pending", "unjudged", "without_user", "discarded")


@dataclass
class IngestReport:
    """With neither `estimate` nor `counted`, the conversations were queued for the deployed judge."""

    judge: JudgeVersion
    intake: IntakeCounts = field(default_factory=IntakeCounts)
    due: int = 0
    """Conversations that needed a verdict."""
    estimate: Spend | None = None
    counted: list[tuple[JudgeVersion, rates.Rates]] = field(default_factory=list)
    """One for each standard that the conversations were judged by, and at least one."""
    run_id: str | None = None
    spent: Spend = field(default_factory=Spend)
    error: AssayError | None = None
    """What was wrong with the input or else what stopped the judge. The rest of the report holds all the same."""

    @property
    def records(self) -> int:
        return self.intake.stored + self.intake.repeated

    def flat(self) -> dict[str, Any]:
        """The public JSON form."""
        fields = {"judge_version": self.judge.version, "records": self.records}
        fields |= self.intake.model_dump(exclude={"stored", "problems"})
        if self.estimate:
            return {**fields, "dry_run": True, "conversations": self.due, **self.estimate.model_dump()}
        if not self.counted:
            return {**fields, "queued": self.due}
        each = [
            {"prompt_id": judge.prompt_id, "judge_version": judge.version, **found.model_dump(mode="json")}
            for judge, found in self.counted
        ]
        # Conversations add up across standards, and what was found in them does not.
        totals = {name: sum(judged[name] for judged in each) for name in _STATUS_COUNTS}
        counts = each[0] if len(each) == 1 else {"judge_version": None, **totals, "judges": each}
        return {**fields, "run_id": self.run_id, **counts, **self.spent.model_dump()}


class IngestRun:
    """Call one of `take_files`, `rejudge`, `redrive` and `assign`, and then `finish`."""

    def __init__(
        self, pipeline: Pipeline, *, dry_run: bool = False, batch: bool = False, judge_here: bool = False
    ) -> None:
        """`judge_here` judges in this process, although the environment has a judge of its own."""
        self._pipeline, self._dry_run, self._batch = pipeline, dry_run, batch
        self._deployed = None if dry_run or batch or judge_here else deployed_queue(pipeline.runtime)
        self._queue = LocalQueue(retry=True)
        self._report = IngestReport(pipeline.judge.version)
        expire(pipeline.runtime, writing=not dry_run)

    def take_files(self, paths: list[Path], mapping: FieldMapping, progress: Progress = SILENT) -> None:
        """Redact and store the conversations in some files or folders."""
        source = LogFiles(paths, mapping, progress.note)
        self._count(Ingest(self._pipeline, self, mapping, retry=True).take_all(source), progress, source.warn)
        self._report.error = source.finish()

    def rejudge(self) -> None:
        """Take the stored conversations that the current judge has not judged, or has failed on."""
        self._pipeline.rejudging = True
        for ticket in unsettled_tickets(self._pipeline):
            self.send(ticket)

    def redrive(self, mapping: FieldMapping, progress: Progress = SILENT) -> None:
        self._count(redrive(Ingest(self._pipeline, self, mapping)), progress, warn=lambda text: None)

    def assign(self, conversation_id: str, assignments: Mapping[str, str], progress: Progress = SILENT) -> None:
        """Put a conversation in a cohort on a person's word, which no record overrides."""
        if not all(0 < len(name) <= _LONGEST_NAME for pair in assignments.items() for name in pair):
            raise InputError(f"name an experiment and a variant, each in up to {_LONGEST_NAME} characters")
        stored = self._pipeline.transcript(conversation_id)
        for experiment, variant in assignments.items():
            if variant not in (stored.runs()[0].assignments.get(experiment), *stored.conflicts().get(experiment, [])):
                progress.note(f"warning: no record of this conversation names {experiment}={variant}")
        ConversationWriter(self._pipeline, self).edit(stored.conversation_id, lambda it: it.corrected(assignments))

    def send(self, ticket: Ticket, delay: float = 0) -> None:
        """It is the queue of what it takes. Files count as finished, so here nothing waits for a quiet period."""
        self._queue.include(ticket.key)
        self._queue.add(ticket.key, ticket.revision)
        if self._deployed:
            self._deployed.send(ticket, delay)

    def to_judge(self) -> int:
        """How many conversations `finish` will give to a model."""
        return 0 if self._dry_run or self._deployed else self._queue.waiting()

    def finish(self, progress: Progress = SILENT) -> IngestReport:
        report = self._report
        report.due = self._queue.waiting()
        if self._dry_run:
            requests = requests_for(self._pipeline, self._queue.tickets())
            report.estimate = self._pipeline.runtime.gateway.estimate(requests, batch=self._batch)
        elif self._deployed is None:
            report.run_id, judge = new_run_id(_KIND), partial(self._judge, progress=progress)
            stopped = run_here(self._pipeline.runtime, _KIND, report.run_id, judge) if report.due else None
            report.counted = self._rates()
            report.error = report.error or stopped or self._failure()
        return report

    def verdicts(self) -> Iterator[Verdict]:
        """Of all the conversations that the run met, whether or not they needed judging."""
        return filter(None, map(self._pipeline.current_row, self._queue.included()))

    def _count(self, results: Iterable[IntakeResult], progress: Progress, warn: Callable[[str], None]) -> None:
        for number, result in enumerate(results, 1):
            progress.update(number, None, "reading")
            self._report.intake.add(result)
            if result.key:
                self._queue.include(result.key)
            if result.problem:
                warn(result.problem)

    def _judge(self, job: Job, progress: Progress) -> str:
        runtime, report, done = self._pipeline.runtime, self._report, count(1)
        session = job_session(runtime, job, rereads=False)

        def advance() -> None:
            job.progress = next(done), report.due, f"judging with {report.judge.model}"
            progress.update(*job.progress)

        held = self._prefetch(session, progress) if self._batch else None
        session.stored_only = bool(held)  # Use the replies that came, and buy no more at full price.
        patience = 0 if held else runtime.settings.patience
        stopped = LocalJudge(self._pipeline, self._queue, session).drain(patience=patience, advance=advance)
        report.spent = session.spent
        if stopped:
            raise AssayError(f"{plural(self._queue.waiting(), 'conversation')} left to judge: {held or stopped}")
        return f"Judged {plural(report.due, 'conversation')}."

    def _failure(self) -> AssayError | None:
        any_unjudged = any(found.unjudged for _, found in self._report.counted)
        if any_unjudged and (failed := sum(map(is_retryable, self.verdicts()))):
            return AssayError(f"the judge failed on {plural(failed, 'conversation')}; the same command tries again")
        return None

    def _rates(self) -> list[tuple[JudgeVersion, rates.Rates]]:
        judges = {each.version.version: each for each in self._pipeline.judge_for.built()}
        counted = []
        for version, judge in sorted(judges.items(), key=lambda pair: pair[1].version.prompt_id or "~"):
            found = rates.count((each for each in self.verdicts() if each.judge_version == version), judge.version)
            if found.conversations:  # A judge without verdicts would hide those of the others.
                self._pipeline.register(judge)
                counted.append((judge.version, found))
        return counted or [(self._report.judge, rates.count([], self._report.judge))]

    def _prefetch(self, session: Session, progress: Progress) -> AssayError | None:
        from assay.llm.batches import prefetch

        def waiting(left: int) -> None:
            progress.note(f"Waiting for {plural(left, 'request')}; stopping now loses nothing.")

        try:
            for requests in batches_for(self._pipeline, self._queue.tickets):
                prefetch(session, requests, waiting=waiting)
        except (RetryLater, BudgetSpent) as error:
            return error
        return None


@contextmanager
def scratch_pipeline(runtime: Runtime) -> Iterator[Pipeline]:
    """For a dry run of files: what it takes goes to a store that is thrown away."""
    with TemporaryDirectory() as folder, closing(SqliteItems(Path(folder) / "items.sqlite")) as items:
        yield Pipeline(runtime, (FolderBlobs(Path(folder)), items))
