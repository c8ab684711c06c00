"""A stored calibration. `CALIBRATIONS.all(runtime)` reads them."""

from typing import Literal

from pydantic import BaseModel

from assay.conversations.judging.models import DISSATISFACTION, Finding, Quote
from assay.conversations.judging.rubric import Rubric
from assay.conversations.judging.verdicts import VerdictStore
from assay.experiments.results import Interval
from assay.jobs.results import History, JobResult
from assay.storage.ports import Items

Degradation = Literal["intact", "emptied", "cut", "swapped"]


class Agreement(BaseModel):
    """The counts are of labels; the rates are weighted. A rate is None when its denominator is zero."""

    n: int
    true_positive: int
    false_positive: int
    false_negative: int
    true_negative: int
    precision: float | None
    precision_interval: Interval | None
    recall: float | None
    recall_interval: Interval | None
    kappa: float | None
    kappa_interval: Interval | None
    accuracy: float | None
    accuracy_interval: Interval | None


class Disagreement(BaseModel):
    conversation_id: str
    metric: str
    label: bool
    """The judge said the opposite."""


class Pairs(BaseModel):
    """Each output of a pair is scored alone. A tie is not agreement."""

    n: int
    agreed: int
    tied: int
    agreement: float
    interval: Interval


class OutputDisagreement(BaseModel):
    row: int
    label: str
    scores: list[float]


class Degraded(BaseModel):
    id: str
    degradation: Degradation
    passed: bool | None = None
    """Whether it passed the gate, which only `intact` should. None if it could not be judged."""
    overall: float | None = None


class JudgeComparison(BaseModel):
    """Two judges against the same labels."""

    current: Agreement | None
    """None if the current judge does not answer this question."""
    tried: Agreement
    fixed: int = 0
    """Labels that only the tried judge agrees with."""
    broken: int = 0
    p_value: float = 1
    """The chance of so uneven a split between judges that are equally good."""


class ScreenTrial(BaseModel):
    model: str
    passed_on: float
    """The share of conversations, weighted for the sample's strata."""
    flagged: dict[str, int]
    """By signal: the labelled conversations that the current judge flags."""
    missed: dict[str, int]
    """Those of them that the screen clears."""


class TriedJudge(BaseModel):
    model: str
    rubric: str
    policy: str | None
    conversations: int
    unjudged: int
    metrics: dict[str, JudgeComparison]
    cost_per_1000: float | None
    """US dollars for 1,000 conversations like these, without an audit. None if a price is not known."""
    current_cost_per_1000: float | None
    screen: ScreenTrial | None = None

    @property
    def conclusions(self) -> dict[str, Literal["better", "worse", "inconclusive"]]:
        """On the questions that both judges answer. They share the 5%, so asking many finds nothing by chance."""
        compared = {name: each for name, each in self.metrics.items() if each.current}
        return {
            name: ("better" if each.fixed > each.broken else "worse")
            if each.p_value < 0.05 / len(compared)
            else "inconclusive"
            for name, each in compared.items()
        }


class ProposedRubric(BaseModel):
    guidelines: list[str]
    """The new ones."""
    drafted_from: int
    """Conversations. `Calibration.tried` is measured on other users'."""
    rubric: Rubric


class Calibration(JobResult):
    kind: Literal["labels", "graded", "paired", "leniency"]
    judge_model: str
    judge_version: str | None = None
    labels: str | None = None
    """The id of the stored labels."""
    outputs: str | None = None
    """The id of the stored outputs."""
    rows: int = 0
    unmatched: int = 0
    unjudged: int = 0
    weighted: bool = False
    metrics: dict[str, Agreement] = {}
    """By signal or dimension; for graded outputs, `fails_gate`."""
    disagreements: list[Disagreement] = []
    pairs: Pairs | None = None
    mean_absolute_error: float | None = None
    output_disagreements: list[OutputDisagreement] = []
    leniency: list[Degraded] = []
    tried: TriedJudge | None = None
    proposal: ProposedRubric | None = None

    @property
    def too_lenient(self) -> list[Degraded]:
        return [each for each in self.leniency if each.passed and each.degradation != "intact"]


CALIBRATIONS = History("calibrate", Calibration)


def judge_evidence(items: Items, calibration: Calibration, each: Disagreement) -> list[Finding | Quote] | None:
    """What the judge quoted on the disputed point. None if the conversation has been erased or has expired."""
    verdict = VerdictStore(items).get(calibration.judge_version or "", each.conversation_id)
    if verdict is None:
        return None
    if each.metric == "confirmed":
        return [verdict.confirmation] if verdict.confirmation else []
    signal = {DISSATISFACTION: "dissatisfied"}
    return [it for it in verdict.findings if each.metric in (it.dimension, signal.get(it.dimension, "quality_issue"))]
