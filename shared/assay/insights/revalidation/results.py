"""A stored revalidation: an evaluation run on the regression set, with the conversations that its cases came from."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal, get_args

from pydantic import BaseModel

from assay.evaluation.paired import CaseChange, Paired, change
from assay.evaluation.results import SampleResult
from assay.evaluation.runs import EvaluationRun, RunPage, TargetComparison, TargetSummary, user_page
from assay.insights.revalidation.cases import CaseRef, RegressionCase, frozen_case
from assay.jobs.results import History, JobResult
from assay.runtime import Runtime
from assay.storage.ports import load_blob

ReplayMetric = Literal["failed", "failed_successes", "quality_issue", "dissatisfaction_risk"]
Question = Literal["model", "effort", "prompt", "prompt_before", "overall"]


class CellSummary(TargetSummary):
    """One model, prompt and effort. Its `prompt` is `control` or `new`."""

    effort: str | None
    failure_rates: dict[ReplayMetric, float | None]
    """Means over cases."""
    usage: dict[str, float | None]
    """Tokens, latency and cost, as means over the samples that were answered."""


class CellComparison(TargetComparison):
    question: Question
    title: str
    other_rates: dict[ReplayMetric, Paired]
    regression: bool

    @property
    def metrics(self) -> dict[ReplayMetric, Paired]:
        return {"failed": self.failure_rate, **self.other_rates}


class SampleCounts(BaseModel):
    judged: int
    failed: int

    @property
    def rate(self) -> float | None:
        return self.failed / self.judged if self.judged else None


class CaseResult(CaseRef):
    counts: list[SampleCounts]
    """For each cell."""

    def change_in(self, comparison: TargetComparison) -> CaseChange:
        return change(self.counts[comparison.baseline].rate, self.counts[comparison.target].rate)


class Reproduction(BaseModel):
    """How the baseline's reruns compare with the logged verdicts. A case fails when half of its samples do."""

    flagged: int
    flagged_again: int
    clean: int
    clean_again: int

    def describe(self) -> str:
        return (
            f"The baseline failed again in {self.flagged_again:,} of {self.flagged:,} flagged conversations, "
            f"and passed again in {self.clean_again:,} of {self.clean:,} clean ones."
        )


class Ablation(BaseModel):
    instruction_id: str
    text: str
    failed: Paired
    """`after` is without the instruction."""
    effect: Literal["removal_helps", "needed", "no_measurable_use", "untested"]


class RecipeResult(BaseModel):
    id: str
    version: int
    status: Literal["passes", "no_longer_passes", "never_passed", "error"]
    runner_before: str
    runner: str
    effort: str | None = None
    cases: int = 0
    overall_before: float
    overall: float | None = None
    reasons: list[str] = []
    trial: str | None = None
    """The blob that holds the rerun's outputs and scores."""


class Revalidation(EvaluationRun, JobResult):
    """Its targets are the cells, the baseline first. With `recipes` it has none."""

    samples: int = 0
    targets: list[CellSummary] = []  # type: ignore[assignment]
    comparisons: list[CellComparison] = []  # type: ignore[assignment]
    cases: list[CaseResult] = []
    judge_model: str
    regression_set: int | None = None
    """Its version."""
    whole: bool = False
    """Whole conversations were rerun, not single turns."""
    prompt_ids: list[str] = []
    """The prompts that its conversations name."""
    baseline_version: str | None = None
    version: str | None = None
    """The registered versions that it was asked to compare."""
    reproduction: Reproduction | None = None
    gone: int = 0
    """Cases of the set that have been erased or have expired."""
    ablations: list[Ablation] = []
    recipes: list[RecipeResult] = []
    incomplete: str | None = None

    @property
    def regression(self) -> bool:
        fails_gate = any(each.status == "no_longer_passes" for each in self.recipes)
        return fails_gate or any(each.regression for each in self.comparisons)

    @property
    def deciding(self) -> list[CellComparison]:
        """Those that are about the new configuration."""
        return [each for each in self.comparisons if each.question != "prompt_before"]

    def count_changes(self, comparison: CellComparison) -> Counter[CaseChange]:
        return Counter(case.change_in(comparison) for case in self.cases)

    def as_json(self) -> dict[str, Any]:
        """What `--json` prints. It has names and ids where the run has positions."""
        names = [each.name for each in self.targets]
        cells = [
            each.model_dump(include={"name", "model", "prompt", "effort", "reruns"})
            | {"samples": each.samples, "judged": each.passed + each.failed, **each.usage}
            | {str(metric): rate for metric, rate in each.failure_rates.items()}
            for each in self.targets
        ]
        comparisons = [
            each.model_dump(include={"question", "title", "regression", "directional"})
            | {
                "before": names[each.baseline],
                "after": names[each.target],
                "metrics": each.metrics,
                "counts": dict.fromkeys(get_args(CaseChange), 0) | self.count_changes(each),
                "changes": {case.id: case.change_in(each) for case in self.cases},
                "confirmed_breaks": [self.cases[at].id for at in each.confirmed_cases],
            }
            for each in self.comparisons
        ]
        cases = [
            case.model_dump(exclude={"counts"}) | {"cells": dict(zip(names, case.counts, strict=True))}
            for case in self.cases
        ]
        named = {"cells": cells, "comparisons": comparisons, "cases": cases, "regression": self.regression}
        return self.model_dump(exclude={"targets", *named}) | named


REVALIDATIONS = History("revalidate", Revalidation)


@dataclass(frozen=True)
class ReplayedCase:
    run_id: str
    ref: CaseResult
    case: RegressionCase
    replays: dict[str, list[SampleResult]]
    """Its samples, by the name of their cell. Those of ablated prompts come last."""


def evidence(runtime: Runtime, run_id: str, ref: CaseResult) -> ReplayedCase | None:
    """The words behind one of a run's cases, unless they are gone."""
    if (folder := ref.folder(runtime)) is None:
        return None
    case, page = frozen_case(runtime, folder), load_blob(runtime.blobs, user_page(folder, run_id), RunPage)
    if not (case and page):
        return None
    replays = {name: [each for each in page.results if each.target == at] for at, name in enumerate(page.targets)}
    return ReplayedCase(run_id, ref, case, replays)
