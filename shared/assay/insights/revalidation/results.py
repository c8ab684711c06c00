"""A stored revalidation. `REVALIDATIONS.all(runtime)` reads them; `evidence` gives the words behind a case."""

from typing import Literal

from pydantic import BaseModel, computed_field

from assay.conversations.store import ConversationStore
from assay.core.messages import Message
from assay.evaluation.paired import CaseChange, Paired
from assay.insights.history import History, InsightResult
from assay.llm.calls import Tool
from assay.records import Record
from assay.runtime import Runtime
from assay.storage.ports import load_blob
from assay.storage.users import conversation_key, user_folder

CaseOrigin = Literal["complaint", "success", "clean"]
"""A success is one that its user confirmed. In a clean conversation the judge found no fault."""
ReplayMetric = Literal["failed", "failed_successes", "quality_issue", "dissatisfaction_risk"]
Question = Literal["model", "effort", "prompt", "prompt_before", "overall"]


class CaseRef(BaseModel):
    id: str
    conversation_id: str
    kind: CaseOrigin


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
    """Where the quote is in the conversation. A case of format 1 does not say."""
    known_tools: list[str] = []
    """What the agent had in other conversations, when this was frozen."""


class Replay(BaseModel):
    """One sample of one case in one cell. The flags are None when it is unjudged, and `critique` then says why."""

    text: str = ""
    critique: str
    failed: bool | None = None
    quality_issue: bool | None = None
    dissatisfaction_risk: bool | None = None
    retry: bool = False
    """Another run may get it judged."""
    answered: bool = False
    input_tokens: int = 0
    output_tokens: int = 0
    latency_ms: int = 0
    cost_usd: float | None = None


class Replays(Record):
    """A case's samples, by the name of their cell. They are stored in its user's folder."""

    cells: dict[str, list[Replay]]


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


def case_folder(runtime: Runtime, ref: CaseRef) -> str | None:
    """None once the case's conversation has been erased or has expired."""
    head = ConversationStore(runtime.blobs, runtime.items).head(conversation_key(ref.conversation_id))
    return None if head is None or head.tombstone else f"{user_folder(head.user, ref.conversation_id)}/cases/{ref.id}"


def evidence(runtime: Runtime, run_id: str, ref: CaseRef) -> tuple[RegressionCase, Replays] | None:
    """A case and what each cell made of it in one run, unless they are gone."""
    if (folder := case_folder(runtime, ref)) is None:
        return None
    case = load_blob(runtime.blobs, f"{folder}/case.json", RegressionCase)
    replays = load_blob(runtime.blobs, f"{folder}/{run_id}.json", Replays)
    return (case, replays) if case and replays else None
