"""What a comparison returns, and `--json` prints. Rates and changes are fractions: -0.08 is 8 points lower."""

from typing import Literal

from pydantic import BaseModel

from assay.experiments.rates import Conclusion, Withheld

PRIMARY = ("dissatisfied", "quality_issue")

Interval = tuple[float, float]
WarningCode = Literal[
    "sample_ratio", "unjudged_share", "users_in_two_cohorts", "dominant_user", "left_out", "other_judge", "weak_judge"
]


class Cohort(BaseModel):
    variant: str
    users: int
    users_with_verdict: int
    conversations: int
    judged: int
    ambiguous: int
    """Among the judged. They stay in the denominator."""
    pending: int
    unjudged: int


class Counts(BaseModel):
    """What a rate is made of: `events` of `conversations`, which came from `users`."""

    users: int
    conversations: int
    events: int


class Comparison(BaseModel):
    variant: str
    metric: str
    control_rate: float | None
    rate: float | None
    difference: float | None
    interval: Interval = (-1.0, 1.0)
    """Of the difference. It excludes nothing while the conclusion is `withheld`."""
    relative: float | None
    conclusion: Conclusion
    directional: bool
    relative_interval: Interval | None = None
    control_rate_interval: Interval | None = None
    rate_interval: Interval | None = None
    withheld: Withheld | None
    standard_error: float
    """Of the difference: cluster-robust, for a fixed horizon. `interval` is wider than 1.96 of them on purpose."""
    alpha: float
    """This interval's share of the error rate."""
    control_counts: Counts
    counts: Counts


class SliceComparison(Comparison):
    slice: str
    value: str


class DataWarning(BaseModel):
    code: WarningCode
    message: str


class Results(BaseModel):
    control: str
    planned_users: int | None
    cohorts: list[Cohort]
    comparisons: list[Comparison]
    """The primary metrics: the chance of any false conclusion among them, ever, is at most 5%."""
    exploratory: list[Comparison]
    """The dimensions, with the false-discovery rate held to 5%."""
    slices: list[SliceComparison]
    """The primary metrics by surface and by model. Exploratory too."""
    warnings: list[DataWarning]

    @property
    def sample_ratio_mismatch(self) -> bool:
        return any(warning.code == "sample_ratio" for warning in self.warnings)
