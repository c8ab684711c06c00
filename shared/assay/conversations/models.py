"""The public shape of a conversation."""

import math
import re
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from assay.core.messages import Message
from assay.core.prompts import PromptRef
from assay.files.times import read_time

_TRUTH = {"true": True, "yes": True, "false": False, "no": False}
_EPOCH = re.compile(r"\d{9,}(\.\d*)?")


def _utc(time: datetime) -> datetime:
    if not 1970 <= time.year < 9000:
        raise ValueError("should be a date after 1970")
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


def _spelt(value: object) -> object:
    """Seconds or milliseconds since 1970 are left to pydantic, in a string too."""
    return read_time(value) if isinstance(value, str) and not _EPOCH.fullmatch(value) else value


def read_metric(value: object) -> bool | float:
    """Span attributes, table cells and `--set` give these as text."""
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and (word := value.strip().lower()) in _TRUTH:
        return _TRUTH[word]
    try:
        if isinstance(value, str | int | float) and math.isfinite(number := float(value)):
            return number
    except (ValueError, OverflowError):
        pass
    raise ValueError("should be true, false or a number")


def _is_none(value: object) -> bool:
    return value is None


SLICES = ("surface", "model", "prompt_version")
"""The fields by which conversations are filtered and grouped."""

ShortText = Annotated[str, Field(max_length=512)]
Timestamp = Annotated[datetime, BeforeValidator(_spelt), AfterValidator(_utc)]
MetricValue = Annotated[bool | float, BeforeValidator(read_metric)]
Quantity = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Incompleteness = Literal[
    "no_bodies", "moved", "unreadable", "continued", "no_replies", "second_user", "start_dropped", "end_dropped"
]
"""Why messages are absent. `logs.transcript.INCOMPLETE` spells each out."""


class ModelCall(BaseModel):
    """Says that a record is one request to a model with its reply. Where it belongs follows from its content."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: ShortText | None = Field(default=None, exclude_if=_is_none)
    kind: Literal["model", "fragment", "agent"] = Field(default="model", exclude_if=lambda kind: kind == "model")
    """A fragment is some of a call's messages. An agent's span counts only in a trace that has no model call."""
    trace: ShortText | None = Field(default=None, exclude_if=_is_none)
    below: ShortText | None = Field(default=None, exclude_if=_is_none)
    """The nearest span above the call that was not exported with it, and that may yet say whose call it is."""
    input_tokens: Quantity | None = Field(default=None, exclude_if=_is_none)
    output_tokens: Quantity | None = Field(default=None, exclude_if=_is_none)
    latency_ms: Quantity | None = Field(default=None, exclude_if=_is_none)


class SpanLinks(BaseModel):
    """What one export says about the shape of a trace."""

    id: ShortText
    span: ShortText | None = None
    """The span whose user, cohort and conversation the record gives."""
    parents: dict[ShortText, ShortText] = Field(default_factory=dict)
    """A root's parent is empty."""
    tools: list[ShortText] = Field(default_factory=list)
    """The spans that run a tool. A model call below one is a sub-agent's."""


class Conversation(BaseModel):
    """A whole conversation or, from `offset` on, a part of one."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    conversation_id: ShortText | None = None
    user_id: ShortText | None = None
    timestamp: Timestamp | None = None
    surface: ShortText | None = None
    model: ShortText | None = None
    prompt_version: ShortText | None = None
    assignments: dict[ShortText, ShortText] = Field(default_factory=dict, max_length=100)
    system_prompt: str | None = None
    tools: list[dict[str, Any]] = Field(default_factory=list)
    offset: int = Field(default=0, ge=0, le=10_000_000)
    ended: bool = False
    messages: list[Message] = Field(default_factory=list)
    metrics: dict[ShortText, MetricValue] = Field(default_factory=dict, max_length=100)
    incomplete: Incompleteness | None = Field(default=None, exclude_if=_is_none)
    prompt_messages: int = Field(default=0, ge=0, exclude_if=lambda count: not count)
    """How many opening messages became `system_prompt`. The sender's later offsets still count them."""
    forked_from: ShortText | None = Field(default=None, exclude_if=_is_none)
    call: ModelCall | None = Field(default=None, exclude_if=_is_none)
    trace: SpanLinks | None = Field(default=None, exclude_if=_is_none)
    plain_reading: "Conversation | None" = Field(default=None, exclude=True, repr=False)
    """What a reader that does not know the log's tool makes of it, if that gives another derived id."""

    @property
    def prompt_id(self) -> str | None:
        ref = PromptRef.parse(self.prompt_version)
        return ref.id if ref else None

    @property
    def trace_id(self) -> str | None:
        return self.trace.id if self.trace else self.call.trace if self.call else None

    @property
    def is_addendum(self) -> bool:
        """It only adds metrics or identity to messages that come in other records."""
        adds = self.metrics or self.trace or self.user_id or self.assignments or self.ended
        return bool(adds) and not (self.messages or self.incomplete or self.call)
