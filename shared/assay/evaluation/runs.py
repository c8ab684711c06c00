"""A run of a grid as it is stored, and as `assay test --json` prints it."""

from collections import Counter, defaultdict
from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel, Field

from assay.errors import DamagedRecord
from assay.evaluation.cases import Case
from assay.evaluation.paired import Paired
from assay.evaluation.reruns import RerunFigures
from assay.evaluation.results import SampleResult, Status
from assay.files.text import one_line, plural
from assay.llm.schema import to_json
from assay.records import Record, now
from assay.runtime import Runtime
from assay.storage.ports import Partition, load_blob, store_once

SMALL_JUDGE = "A small local model was the judge, so do not rely on the rubrics and expected answers that it graded."
DIRECTIONAL = "That is directional: it does not hold without the cases that used invented data."
_FOLDER = "evaluations"
_PAGE = 1000
GONE = Case(description="(erased or expired)")


class TargetSummary(BaseModel):
    """Its counts are of samples."""

    name: str
    prompt: str
    model: str
    reference: bool
    """It was given with `--against`, so its own failures do not fail the run."""
    passed: int
    failed: int
    errors: int
    cost_usd: float | None
    """What its outputs cost when they were made, without the judge."""
    latency_ms: int | None
    """The median."""
    latency_p95_ms: int | None
    unstable_cases: list[int]
    """Those that both passed and failed among their samples."""
    reruns: RerunFigures | None = None
    text: str = ""
    """The prompt's words. They are not stored if a case is a user's, since they may be that user's too."""

    @property
    def samples(self) -> int:
        return self.passed + self.failed + self.errors


class TargetComparison(BaseModel):
    target: int
    baseline: int
    fixed: int
    broken: int
    conclusion: Literal["better", "worse", "inconclusive"]
    fixed_cases: list[int]
    broken_cases: list[int]
    confirmed_cases: list[int] = []
    """The broken ones that broke again in fresh samples. None are drawn once the run's outcome is settled."""
    failure_rate: Paired
    directional: bool = False
    """The conclusion, or the confirmed breaks, would not stand without the cases that used invented data."""

    @property
    def change_in_passes(self) -> str:
        """Such as `-35 points (95% interval -64 to +1)`."""
        rate = self.failure_rate
        if rate.difference is None:
            return "no case has a result on both"
        change, low, high = (round(-100 * each) for each in (rate.difference, rate.interval[1], rate.interval[0]))
        return f"{change:+} points (95% interval {low:+} to {high:+})"

    def describe(self) -> str:
        counts = f"{self.broken:,} broken and {self.fixed:,} fixed, of {plural(self.failure_rate.cases, 'case')}"
        again = f" Fresh samples confirm {plural(len(self.confirmed_cases), 'break')}." if self.confirmed_cases else ""
        caveat = f" {DIRECTIONAL}" if self.directional else ""
        return f"{counts}. Pass rate: {self.change_in_passes}: {self.conclusion}.{again}{caveat}"


class EvaluationRun(BaseModel):
    """What every run of a grid keeps. It holds no user's words, so it outlives the samples that do."""

    samples: int
    """Of each case on each target."""
    allow_broken: int = 0
    targets: list[TargetSummary]
    comparisons: list[TargetComparison]

    def is_worse(self, comparison: TargetComparison) -> bool:
        return comparison.conclusion == "worse" or len(comparison.confirmed_cases) > self.allow_broken

    def names(self, comparison: TargetComparison) -> tuple[str, str]:
        """Of its baseline and its target."""
        return self.targets[comparison.baseline].name, self.targets[comparison.target].name


class EvaluationSummary(Record):
    """Small enough to list."""

    run_id: str
    created: datetime = Field(default_factory=now)
    files: list[str]
    status: Status
    summary: str
    """The outcome, in a sentence or two."""
    small_model: bool
    """A small local model judged some of it."""
    cost_usd: float | None
    """What this run paid, the judge included. A stored reply is free."""


_SUMMARIES = Partition("evaluations", EvaluationSummary)


class CompleteRun(EvaluationRun):
    """With its cases and their results: a run of `assay test`, a round at the gate, or the gate's comparison."""

    cases: list[Case]
    results: list[SampleResult]
    """In the order of target, case and sample. A target need not have run every case."""

    def without_users(self) -> Self:
        """What outlives any user. The other cases keep their positions."""
        if not any(case.source for case in self.cases):
            return self
        cases = [GONE if case.source else case for case in self.cases]
        results = [result for result in self.results if not self.cases[result.case].source]
        targets = [each.model_copy(update={"text": ""}) for each in self.targets]
        return self.model_copy(update={"cases": cases, "results": results, "targets": targets})

    def by_target_and_case(self) -> dict[tuple[int, int], list[SampleResult]]:
        grouped = defaultdict(list)
        for result in self.results:
            grouped[result.target, result.case].append(result)
        return grouped

    def failed_cases(self, target: int) -> list[int]:
        """Those with a sample that failed."""
        return list(dict.fromkeys(r.case for r in self.results if r.target == target and r.status == "failed"))

    def errors(self) -> Counter[str]:
        """Each cause and how often it was met, also in a sample that failed on another check."""
        causes = Counter(result.error for result in self.results if result.error)
        checks = (check for result in self.results for check in result.checks if check.type != "assert-set")
        return causes + Counter(f"{check.type}: {check.reason}" for check in checks if check.status == "error")

    def case_name(self, number: int, limit: int = 60) -> str:
        """For a person, who counts from 1."""
        case = self.cases[number]
        opening = case.user and (case.user.opening or case.user.goal or " | ".join(case.user.script))
        values = (value if isinstance(value, str) else to_json(value) for value in case.given().values())
        return f"case {number + 1}: {one_line(case.description or opening or ' | '.join(values), limit)}"


class Evaluation(CompleteRun, EvaluationSummary):
    min_pass_rate: float
    resumable: bool
    """It has errors, and the same command may cure them all."""
    notes: list[str]


class _Page(Record):
    cases: list[Case]
    results: list[SampleResult]


class _StoredEvaluation(Record):
    """Its cases and results are in pages, so that a large run is never in memory a second time as one document."""

    evaluation: Evaluation
    pages: int


class UserPage(Record):
    """The part of a run that holds one user's words. It is stored in that user's folder."""

    cases: dict[int, Case] = {}
    """By position. A revalidation's are in the regression set."""
    targets: list[str] = []
    """Their names, for a run that keeps them nowhere else."""
    results: list[SampleResult] = []


def user_page(folder: str, run_id: str) -> str:
    return f"{folder}/{_FOLDER}/{run_id}.json"


class _UserPageRef(Record):
    blob: str


_USER_PAGES = Partition("evaluations", _UserPageRef)


def save_evaluation(runtime: Runtime, evaluation: Evaluation) -> None:
    """The run's own pages and its head hold no user's words, so they outlive any user."""
    run_id, lasting = evaluation.run_id, evaluation.without_users()
    by_folder: dict[str, UserPage] = defaultdict(UserPage)
    for number, case in enumerate(evaluation.cases):
        if case.folder:
            by_folder[case.folder].cases[number] = case
    for result in evaluation.results:
        if folder := evaluation.cases[result.case].folder:
            by_folder[folder].results.append(result)
    for number, (folder, own) in enumerate(by_folder.items()):
        store_once(runtime.blobs, blob := user_page(folder, run_id), own)
        _USER_PAGES.below(run_id).add(runtime.items, str(number), _UserPageRef(blob=blob))
    starts = range(0, max(len(lasting.cases), len(lasting.results)), _PAGE)
    for number, start in enumerate(starts):
        page = _Page(cases=lasting.cases[start : start + _PAGE], results=lasting.results[start : start + _PAGE])
        store_once(runtime.blobs, _key(run_id, number), page)
    head = _StoredEvaluation(evaluation=lasting.model_copy(update={"cases": [], "results": []}), pages=len(starts))
    store_once(runtime.blobs, _key(run_id, "head"), head)
    fields = {name: getattr(evaluation, name) for name in EvaluationSummary.model_fields}
    _SUMMARIES.add(runtime.items, run_id, EvaluationSummary(**fields | {"files": evaluation.files[:20]}))


def list_evaluations(runtime: Runtime) -> list[EvaluationSummary]:
    """The newest first."""
    return sorted(_SUMMARIES.all(runtime.items), key=lambda each: each.created, reverse=True)


def load_evaluation(runtime: Runtime, run_id: str) -> Evaluation | None:
    """`run_id` may be anything that a person typed."""
    is_known = _SUMMARIES.get(runtime.items, run_id) is not None
    head = load_blob(runtime.blobs, _key(run_id, "head"), _StoredEvaluation) if is_known else None
    if head is None:
        return None
    for number in range(head.pages):
        page = load_blob(runtime.blobs, _key(run_id, number), _Page)
        if page is None:
            raise DamagedRecord(f"a part of test run {run_id} is missing; run the test again")
        head.evaluation.cases += page.cases
        head.evaluation.results += page.results
    for ref in _USER_PAGES.below(run_id).all(runtime.items):
        if own := load_blob(runtime.blobs, ref.blob, UserPage):
            head.evaluation.results += own.results
            for number, case in own.cases.items():
                head.evaluation.cases[number] = case
    head.evaluation.results.sort(key=lambda result: (result.target, result.case, result.sample))
    return head.evaluation


def _key(run_id: str, part: int | str) -> str:
    return f"{_FOLDER}/{run_id}/{part}.json"
