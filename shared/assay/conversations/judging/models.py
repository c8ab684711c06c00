"""The public shape of a verdict."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from assay.records import Record

DISSATISFACTION = "dissatisfaction"
"""The `dimension` of a finding about the user's own words; every other comes from the rubric."""
LABELLED = ("dissatisfied", "quality_issue", "confirmed")
"""The signals that a person can label."""
SIGNALS = (*LABELLED, "ambiguous")

VerdictStatus = Literal["judged", "pending", "unjudged"]


class Quote(BaseModel):
    message: int
    """Position in the conversation, from 0."""
    quote: str


class Finding(BaseModel):
    dimension: str
    message: int
    """Position in the conversation, from 0."""
    quote: str
    summary: str


class Verdict(Record):
    """The flags are None unless `status` is `judged`."""

    conversation_id: str
    user_id: str | None = None
    """A pseudonym. A conversation with no user is judged, and left out of comparisons."""
    assignments: dict[str, str] = Field(default_factory=dict)
    timestamp: datetime
    """When the conversation began or, if its log does not say, when it first arrived."""
    surface: str | None = None
    model: str | None = None
    """The agent's model, not the judge's."""
    prompt_version: str | None = None
    status: VerdictStatus
    reason: str | None = None
    dissatisfied: bool | None = None
    quality_issue: bool | None = None
    confirmed: bool | None = None
    ambiguous: bool | None = None
    findings: list[Finding] = Field(default_factory=list)
    confirmation: Quote | None = None
    discarded: int = 0
    judge_version: str
    judge_model: str

    def flag(self, metric: str) -> bool | None:
        """A flag by its name, or whether a dimension has a finding. None unless judged."""
        if self.status != "judged":
            return None
        if metric in SIGNALS:
            return bool(getattr(self, metric))
        return any(finding.dimension == metric for finding in self.findings)

    def outcome(self, metric: str) -> bool | None:
        return self.flag(metric)


class JudgeVersion(Record):
    """One rubric, prompt and model. Verdicts of two versions are never pooled."""

    version: str
    provider: str
    model: str
    rubric: str
    """The rubric's own name and version."""
    dimensions: list[str]
    last_used: datetime
