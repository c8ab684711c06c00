"""A stored calibration. `CALIBRATIONS.all(runtime)` reads them."""

from typing import Literal

from pydantic import BaseModel

from assay.conversations.judging.models import DISSATISFACTION, Finding, Quote
from assay.conversations.judging.verdicts import VerdictStore
from assay.insights.history import History, InsightResult
from assay.storage.ports import Items

Interval = tuple[float, float]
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
    passed: bool | None
    """Whether it passed the gate, which only `intact` should. None if it could not be judged."""
    overall: float | None


class Calibration(InsightResult):
    kind: Literal["labels", "graded", "paired", "leniency"]
    judge_model: str
    judge_version: str | None = None
    labels: str | None = None
    """The id of the stored labels."""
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
    return [
        finding
        for finding in verdict.findings
        if each.metric
        in (finding.dimension, "dissatisfied" if finding.dimension == DISSATISFACTION else "quality_issue")
    ]
