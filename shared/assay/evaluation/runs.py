"""A run of a grid as it is stored, and as `assay test --json` prints it."""

from collections import Counter, defaultdict
from typing import Literal, Self

from pydantic import BaseModel

from assay.errors import DamagedRecord
from assay.evaluation.cases import Case
from assay.evaluation.paired import Paired
from assay.evaluation.reruns import RerunFigures
from assay.evaluation.results import SampleResult, Status
from assay.files.numerals import change_in_points
from assay.files.text import one_line, plural
from assay.jobs.results import History, JobResult
from assay.llm.schema import to_json
from assay.records import Record
from assay.runtime import Runtime
from assay.storage.ports import load_blob, store_once
from assay.storage.users import USERS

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
        rate = self.failure_rate
        if rate.difference is None:
            return "no case has a result on both"
        return change_in_points(-rate.difference, (-rate.interval[1], -rate.interval[0]))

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


class Evaluation(CompleteRun, JobResult):
    files: list[str]
    status: Status
    summary: str
    """The outcome, in a sentence or two."""
    min_pass_rate: float
    resumable: bool
    """It has errors, and the same command may cure them all."""


class PagedEvaluation(Evaluation):
    """As it is stored and listed, without its cases and results. So a large run is never one document in memory."""

    size: int
    """How many cases it has."""
    pages: list[str]
    """The blobs that hold them."""


EVALUATIONS = History("test", PagedEvaluation)


class RunPage(Record):
    """Some of a run's cases and results. Those that hold a user's words are stored in that user's folder."""

    cases: dict[int, Case] = {}
    """By position. A revalidation's are in the regression set."""
    targets: list[str] = []
    """Their names, for a run that keeps them nowhere else."""
    results: list[SampleResult] = []


def user_page(folder: str, run_id: str) -> str:
    return f"{folder}/{_FOLDER}/{run_id}.json"


def save_evaluation(runtime: Runtime, evaluation: Evaluation) -> None:
    run_id, pages = evaluation.run_id, defaultdict[str, RunPage](RunPage)

    def page_of(number: int, place: int) -> RunPage:
        folder = evaluation.cases[number].folder
        return pages[user_page(folder, run_id) if folder else f"{_FOLDER}/{run_id}/{place // _PAGE}.json"]

    for number, case in enumerate(evaluation.cases):
        page_of(number, number).cases[number] = case
    for place, result in enumerate(evaluation.results):
        page_of(result.case, place).results.append(result)
    for key, page in pages.items():
        store_once(runtime.blobs, key, page)
    lasting = evaluation.without_users().model_copy(update={"cases": [], "results": []})
    stored = EVALUATIONS.save(runtime, PagedEvaluation(**dict(lasting), size=len(evaluation.cases), pages=[*pages]))
    evaluation.cost_usd = stored.cost_usd


def load_evaluation(runtime: Runtime, run_id: str) -> Evaluation | None:
    """`run_id` may be anything that a person typed."""
    if (stored := EVALUATIONS.get(runtime, run_id)) is None:
        return None
    cases, results = dict.fromkeys(range(stored.size), GONE), []
    for key in stored.pages:
        if page := load_blob(runtime.blobs, key, RunPage):
            cases |= page.cases
            results += page.results
        elif not key.startswith(f"{USERS}/"):
            raise DamagedRecord(f"a part of test run {run_id} is missing; run the test again")
    results.sort(key=lambda result: (result.target, result.case, result.sample))
    return Evaluation(**dict(stored) | {"cases": [*cases.values()], "results": results})
