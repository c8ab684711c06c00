"""The public shape of a verdict."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field, computed_field

from assay.core.prompts import PromptRef
from assay.records import Record
from assay.warehouse.answers import ANSWERS

DISSATISFACTION = "dissatisfaction"
"""The `dimension` of a finding about the user's own words; every other comes from the rubric."""
LABELLED = ("dissatisfied", "quality_issue", "confirmed")
"""The signals that a person can label."""
SIGNALS = (*LABELLED, "ambiguous")

VerdictStatus = Literal["judged", "pending", "unjudged"]
TaskOutcome = Literal["achieved", "declined", "failed", "unclear"]
Severity = Literal["major", "minor"]
Screening = Literal["passed_on", "audited", "cleared"]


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
    severity: Severity = "major"
    rule: str | None = None
    """For a breach of the policy: the policy's own words."""


class Assessment(BaseModel):
    """What a model found, before `Judge` makes a verdict of it. Every quote in it is the transcript's own text."""

    goal: str | None = None
    outcome: TaskOutcome | None = None
    findings: list[Finding] = Field(default_factory=list)
    """Of either severity."""
    confirmation: Quote | None = None
    ambiguous: bool = False
    discarded: int = 0


class Verdict(Record):
    """A signal is None unless `status` is `judged` and the judge checked it."""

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
    metrics: dict[str, bool | float] = Field(default_factory=dict)
    """The conversation's own, which the judge never sees."""
    answers: dict[str, bool | None] = Field(default_factory=dict, exclude_if=lambda answers: not answers)
    """To saved questions, by `answers.NAME@VERSION`. None is unclear. The judge has no part in them."""
    status: VerdictStatus
    reason: str | None = None
    goal: str | None = None
    """What the person wanted, in the judge's words."""
    topic_id: str | None = None
    """Set by `assay topics`, whose list has the name."""
    outcome: TaskOutcome | None = None
    dissatisfied: bool | None = None
    quality_issue: bool | None = None
    confirmed: bool | None = None
    ambiguous: bool | None = None
    findings: list[Finding] = Field(default_factory=list)
    """The major ones, which alone count in a rate."""
    minor: list[Finding] = Field(default_factory=list)
    confirmation: Quote | None = None
    discarded: int = 0
    not_checked: list[str] = Field(default_factory=list)
    """The signals and dimensions that the judge did not look at. They belong in no denominator."""
    screen: Screening | None = None
    """A screening model `passed_on` to the judge, or `cleared`; the judge `audited` some of those that it cleared."""
    audit_share: float | None = None
    """The chance that a conversation which the screen clears is audited."""
    judge_version: str
    judge_model: str

    @computed_field  # type: ignore[prop-decorator]
    @property
    def prompt_id(self) -> str | None:
        """From a `prompt_version` such as `support/faq@3`."""
        ref = PromptRef.parse(self.prompt_version)
        return ref.id if ref else None

    def flag(self, metric: str) -> bool | None:
        """A flag by its name, or whether a dimension has a finding. None unless judged and checked.

        A saved question's metric gives its answer.
        """
        if metric.startswith(ANSWERS):
            return self.answers.get(metric)
        if self.status != "judged" or metric in self.not_checked:
            return None
        if metric in SIGNALS:
            return bool(getattr(self, metric))
        return any(finding.dimension == metric for finding in self.findings)


class JudgeVersion(Record):
    """One rubric, policy, prompt and model. Verdicts of two versions are never pooled."""

    version: str
    provider: str
    model: str
    rubric: str
    """The rubric's own name and version."""
    dimensions: list[str]
    last_used: datetime
    prompt_id: str | None = None
    """The prompt whose own policy and rubric it judges by. None for the settings' judge."""
    policy: str | None = None
    """The name of the policy file."""
    not_checked: list[str] = Field(default_factory=list)
    screen_model: str | None = None
    audit_share: float | None = None
