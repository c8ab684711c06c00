"""How often a judge version disagreed with labels. `calibrate` saves it; `experiment report` corrects for it."""

from datetime import datetime

from pydantic import BaseModel, Field, NonNegativeInt

from assay.records import Record, digest, now
from assay.storage.ports import Items, Partition


class Stratum(BaseModel):
    """The confusion counts of labelled conversations that were sampled with the same probability."""

    weight: float = Field(gt=0, allow_inf_nan=False)
    """How many conversations each labelled one stands for: the stratum's size over its sample's."""
    true_positive: NonNegativeInt = 0
    false_positive: NonNegativeInt = 0
    false_negative: NonNegativeInt = 0
    true_negative: NonNegativeInt = 0

    @property
    def counts(self) -> tuple[int, int, int, int]:
        return self.true_positive, self.false_positive, self.false_negative, self.true_negative


class JudgeErrors(Record):
    judge_version: str
    metric: str
    """`dissatisfied`, `quality_issue` or a dimension."""
    strata: list[Stratum] = Field(min_length=1)
    """One stratum of weight 1 describes a simple random sample."""
    saved_at: datetime = Field(default_factory=now)


_ERRORS = Partition("judge-errors", JudgeErrors)


def save_judge_errors(items: Items, errors: JudgeErrors) -> None:
    """Replace what was known about this judge version and metric."""
    _ERRORS.below(digest(errors.judge_version)).put(items, errors.metric, errors)


def load_judge_errors(items: Items, judge_version: str) -> dict[str, JudgeErrors]:
    return _ERRORS.below(digest(judge_version)).by_key(items)
