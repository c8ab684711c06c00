"""A message, whether it comes from a log, goes to a model or is part of a test's transcript."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Speaker = Literal["user", "assistant", "tool", "system"]
ToolSource = Literal["own", "recorded", "derived", "invented"]
"""The team's own tool, the recording, or a model: from facts that it had seen, or with some that it made up."""


class ToolCall(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str | None = None
    name: str
    arguments: Any = None
    """An object in a model's reply. A log may hold any value, or none."""


class Message(BaseModel):
    """Role `user` is only what a person typed or did; context that their tool injected is `system`."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    role: Speaker
    content: str = ""
    tool_calls: list[ToolCall] = Field(default_factory=list, exclude_if=lambda calls: not calls)
    tool_call_id: str | None = Field(default=None, exclude_if=lambda value: value is None)
    is_error: bool = Field(default=False, exclude_if=lambda value: not value)
    source: ToolSource | None = Field(default=None, exclude_if=lambda value: value is None)
    """Of a tool's result in a simulated conversation."""

    def identity(self) -> dict[str, object]:
        """Its part in the key of a paid reply. A new field must enter only when it is set."""
        calls = [{"id": it.id or "", "name": it.name, "arguments": it.arguments or {}} for it in self.tool_calls]
        return {
            "role": self.role,
            "content": self.content,
            "tool_calls": calls,
            "tool_call_id": self.tool_call_id or "",
            "is_error": self.is_error,
        }
