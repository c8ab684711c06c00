"""The public shape of a conversation."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from assay.files.times import read_time

Speaker = Literal["user", "assistant", "tool", "system"]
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

    role: Speaker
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
