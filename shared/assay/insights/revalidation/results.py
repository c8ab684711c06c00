"""A stored revalidation. `REVALIDATIONS.all(runtime)` reads them; `evidence` gives the words behind a case."""

from typing import Literal

from pydantic import BaseModel, computed_field

from assay.core.messages import Message
from assay.core.prompts import Tool
from assay.evaluation.cases import CaseOrigin
from assay.evaluation.paired import CaseChange, Paired
from assay.evaluation.reruns import RerunFigures
from assay.evaluation.results import SampleResult
from assay.evaluation.runs import UserPage, user_page
from assay.evaluation.sources import case_folder
from assay.evaluation.turns import conversation_fields, message_fields
from assay.insights.history import History, InsightResult
from assay.records import Record, digest
from assay.runtime import Runtime
from assay.storage.ports import load_blob
from assay.storage.users import conversation_key

ReplayMetric = Literal["failed", "failed_successes", "quality_issue", "dissatisfaction_risk"]
Question = Literal["model", "effort", "prompt", "prompt_before", "overall"]


class CaseRef(BaseModel):
    id: str
    conversation_id: str
    kind: CaseOrigin

    def folder(self, runtime: Runtime) -> str | None:
        """None once its conversation has been erased or has expired."""
        return case_folder(runtime.blobs, runtime.items, conversation_key(self.conversation_id), self.id)


class RegressionCase(Record):
    """A conversation up to the turn in question. It is stored in its user's folder."""

    kind: CaseOrigin
    messages: list[Message]
    tools: list[Tool]
    system_prompt: str | None
    model: str | None
    original: Message
    """The agent's turn as it was recorded."""
    summary: str
    quote: str
    """The finding's evidence, or the user's confirmation."""
    message: int | None = None
    """Where the quote is in the conversation."""
    known_tools: list[str] = []
    """What the agent had in other conversations, when this was frozen."""

    def id_in(self, conversation_id: str) -> str:
        """Changing any of this would orphan the replies that were paid for."""
        identity = self.model_dump(include={"kind", "system_prompt", "model", "summary", "quote"})
        identity |= conversation_fields(self.messages, self.tools)
        return digest(conversation_id, identity | {"format_version": 1, "original": message_fields(self.original)})[:16]


class SampleCounts(BaseModel):
    judged: int
    failed: int


class CaseResult(CaseRef):
    cells: dict[str, SampleCounts]


class Cell(BaseModel):
    """One model, prompt and effort. Rates are means over cases; the rest are means over answered samples."""

    name: str
    model: str
    prompt: Literal["control", "new"]
    effort: str | None
    samples: int
    judged: int
    failed: float | None
    quality_issue: float | None
    dissatisfaction_risk: float | None
    input_tokens: float | None
    output_tokens: float | None
    latency_ms: float | None
    cost_usd: float | None
    reruns: RerunFigures | None = None


class CellComparison(BaseModel):
    question: Question
    title: str
    before: str
    after: str
    """The names of two cells."""
    metrics: dict[ReplayMetric, Paired]
    counts: dict[CaseChange, int]
    changes: dict[str, CaseChange]
    """By case id."""
    regression: bool
    confirmed_breaks: list[str] = []
    """In whole conversations, the regressed cases that fresh samples on both sides show to be broken."""
    directional: bool = False
    """What it concludes does not hold without the cases that used invented data."""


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
    overall: float | None
    reasons: list[str]
    trial: str | None = None
    """The blob that holds the rerun's outputs and scores."""


class Revalidation(InsightResult):
    judge_model: str
    regression_set: int | None = None
    """Its version. None when only recipes were rerun."""
    whole: bool = False
    """Whole conversations were rerun, not single turns."""
    prompt_ids: list[str] = []
    """The prompts that its conversations name."""
    reproduction: Reproduction | None = None
    samples: int = 0
    gone: int = 0
    """Cases of the set that have been erased or have expired."""
    cells: list[Cell] = []
    comparisons: list[CellComparison] = []
    cases: list[CaseResult] = []
    ablations: list[Ablation] = []
    recipes: list[RecipeResult] = []
    incomplete: str | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def regression(self) -> bool:
        return any(each.regression for each in self.comparisons) or any(
            each.status == "no_longer_passes" for each in self.recipes
        )


REVALIDATIONS = History("revalidate", Revalidation)


Replays = dict[str, list[SampleResult]]
"""A case's samples, by the name of their cell."""


def load_replays(runtime: Runtime, folder: str, run_id: str) -> Replays | None:
    page = load_blob(runtime.blobs, user_page(folder, run_id), UserPage)
    if page is None:
        return None
    return {name: [r for r in page.results if r.target == at] for at, name in enumerate(page.targets)}


def evidence(runtime: Runtime, run_id: str, ref: CaseRef) -> tuple[RegressionCase, Replays] | None:
    """A case and what each cell made of it in one run, unless they are gone."""
    if (folder := ref.folder(runtime)) is None:
        return None
    case, replays = (
        load_blob(runtime.blobs, f"{folder}/case.json", RegressionCase),
        load_replays(runtime, folder, run_id),
    )
    return (case, replays) if case and replays else None
