"""The public shapes: a conversation, and the verdict on it."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from assay.records import Record
from assay.times import read_time

DISSATISFACTION = "dissatisfaction"
"""The `dimension` of a finding about the user's own words; every other comes from the rubric."""
SIGNALS = ("dissatisfied", "quality_issue", "confirmed", "ambiguous")

Role = Literal["user", "assistant", "tool", "system"]
Status = Literal["judged", "pending", "unjudged"]
_EPOCH = re.compile(r"\d{9,}(\.\d*)?")


def _utc(time: datetime) -> datetime:
    if not 1970 <= time.year < 9000:
        raise ValueError("should be a date after 1970")
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


def _spelt(value: object) -> object:
    """Seconds or milliseconds since 1970 are left to pydantic, in a string too."""
    return read_time(value) if isinstance(value, str) and not _EPOCH.fullmatch(value) else value


Label = Annotated[str, Field(max_length=512)]


class ToolCall(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str | None = None
    name: str
    arguments: Any = None


class Message(BaseModel):
    """Role `user` is only what a person typed or did; context that their tool injected is `system`."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    role: Role
    content: str = ""
    tool_calls: list[ToolCall] = Field(default_factory=list, exclude_if=lambda calls: not calls)
    tool_call_id: str | None = Field(default=None, exclude_if=lambda value: value is None)
    is_error: bool = Field(default=False, exclude_if=lambda value: not value)


class Conversation(BaseModel):
    """A whole conversation or, from `offset` on, a part of one."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    conversation_id: Label | None = None
    user_id: Label | None = None
    timestamp: Annotated[datetime, BeforeValidator(_spelt), AfterValidator(_utc)] | None = None
    surface: Label | None = None
    model: Label | None = None
    prompt_version: Label | None = None
    assignments: dict[Label, Label] = Field(default_factory=dict, max_length=100)
    system_prompt: str | None = None
    tools: list[dict[str, Any]] = Field(default_factory=list)
    offset: int = Field(default=0, ge=0, le=10_000_000)
    ended: bool = False
    messages: list[Message]


class Evidence(BaseModel):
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
    status: Status
    reason: str | None = None
    dissatisfied: bool | None = None
    quality_issue: bool | None = None
    confirmed: bool | None = None
    ambiguous: bool | None = None
    findings: list[Finding] = Field(default_factory=list)
    confirmation: Evidence | None = None
    discarded: int = 0
    judge_version: str
    judge_model: str

    def outcome(self, metric: str) -> bool | None:
        """A flag by its name, or whether a dimension has a finding. None unless judged."""
        if self.status != "judged":
            return None
        if metric in SIGNALS:
            return bool(getattr(self, metric))
        return any(finding.dimension == metric for finding in self.findings)


class JudgeVersion(Record):
    """One rubric, prompt and model. Verdicts of two versions are never pooled."""

    version: str
    provider: str
    model: str
    rubric: str
    """The rubric's own name and version."""
    dimensions: list[str]
    last_used: datetime
