"""What a comparison returns, and `--json` prints. Rates and changes are fractions: -0.08 is 8 points lower."""

from math import isfinite
from typing import Literal

from pydantic import BaseModel, field_serializer

from assay.experiments.stats.means import Withheld

PRIMARY = ("dissatisfied", "quality_issue")
"""The primary metrics, unless an experiment names its own."""

Interval = tuple[float, float]
Conclusion = Literal["better", "worse", "inconclusive", "held_back"]
HoldCause = Literal["imbalance", "suspected_imbalance", "faulty_logs"]
"""An imbalance is in usage or in missing outcomes. More data may clear one that is only suspected."""
Assumption = Literal["first_conversation", "missing_as_high", "missing_as_low", "uncapped"]
WarningCode = Literal[
    "sample_ratio",
    "not_served",
    "identical_cohorts",
    "usage",
    "missing_outcomes",
    "unjudged_share",
    "heavy_tail",
    "not_a_rate",
    "history",
    "users_in_two_cohorts",
    "dominant_user",
    "left_out",
    "other_judge",
    "retired_judge",
    "weak_judge",
]


class ScreenAudit(BaseModel):
    cleared: int
    """By the screen alone."""
    audited: int
    """Cleared by the screen, and drawn at random for the judge proper."""
    missed: int
    """Among the audited, those that the judge proper flagged."""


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
    discarded: int = 0
    """Among the judged, those with a finding whose evidence did not check out."""
    screen: ScreenAudit | None = None


class Counts(BaseModel):
    """What a rate is made of: `events` of `conversations`, which came from `users`."""

    users: int
    conversations: int
    events: int | float
    """For a number, its total."""


class Comparison(BaseModel):
    variant: str
    metric: str
    control_rate: float | None
    rate: float | None
    """For a number, this and `control_rate` are means."""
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
    kind: Literal["rate", "number"] = "rate"
    higher_is_better: bool = False
    guardrail: bool = False
    cap: float | None = None
    """Larger values of a number count as this."""
    variance_saved: float | None = None
    """By the users' earlier behaviour. If set, the difference, the relative change and their intervals are adjusted."""
    held_back: str | None = None
    """Why the conclusion is `held_back`, in words."""
    held_back_by: HoldCause | None = None

    @property
    def is_gain(self) -> bool:
        """The interval lies on the good side, whether or not that can be trusted."""
        return self.conclusion in ("better", "held_back")

    def hold_back(self, cause: HoldCause, reason: str) -> None:
        """Only a gain is held back. Harm stands."""
        if self.is_gain:
            self.conclusion, self.held_back_by, self.held_back = "held_back", cause, reason

    @property
    def harm(self) -> float:
        """The difference, turned so that positive is worse."""
        change = self.difference or 0
        return -change if self.higher_is_better else change

    @field_serializer("interval", when_used="json")
    def _without_infinity(self, interval: Interval) -> list[float | None]:
        return [limit if isfinite(limit) else None for limit in interval]


class SliceComparison(Comparison):
    slice: str
    value: str


class StressTest(BaseModel):
    """A candidate's metrics measured again, in a way that an imbalance between the cohorts cannot flatter."""

    variant: str
    assumption: Assumption
    first_only: bool = False
    """Only each user's first conversation counts."""
    cause: str
    shown: bool
    """The imbalance is established, and has a warning. Otherwise it is only suspected."""
    comparisons: list[Comparison]

    @property
    def hold_cause(self) -> HoldCause:
        return "imbalance" if self.shown else "suspected_imbalance"


class DataWarning(BaseModel):
    code: WarningCode
    message: str
    variant: str | None = None
    """The candidate that it is about. None if it bears on all."""


class Results(BaseModel):
    control: str
    planned_users: int | None
    cohorts: list[Cohort]
    comparisons: list[Comparison] = []
    """The primary metrics and guardrails: the chance of any false conclusion among them, ever, is at most 5%."""
    exploratory: list[Comparison]
    """The dimensions, with the false-discovery rate held to 5%."""
    slices: list[SliceComparison]
    """The primary metrics by surface and by model. Exploratory too."""
    warnings: list[DataWarning] = []
    stress_tests: list[StressTest] = []

    @property
    def treatments(self) -> list[Cohort]:
        """The cohorts other than control."""
        return [each for each in self.cohorts if each.variant != self.control]

    def gains(self, variant: str | None) -> list[Comparison]:
        """Those of one candidate, or of all, in every family of tests."""
        every = (*self.comparisons, *self.exploratory, *self.slices)
        return [each for each in every if each.is_gain and variant in (None, each.variant)]

    def stress_tests_of(self, variant: str | None) -> list[StressTest]:
        return [each for each in self.stress_tests if each.variant == variant]

    def hold_back(self, variant: str | None, cause: HoldCause, reason: str) -> None:
        for each in self.gains(variant):
            each.hold_back(cause, reason)

    def warn(self, code: WarningCode, message: str, variant: str | None = None) -> None:
        if (warning := DataWarning(code=code, message=message, variant=variant)) not in self.warnings:
            self.warnings.append(warning)

    @property
    def sample_ratio_mismatch(self) -> bool:
        return any(warning.code == "sample_ratio" for warning in self.warnings)
