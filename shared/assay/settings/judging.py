"""The part of `[conversations]` that decides how they are judged."""

from pathlib import Path

from pydantic import BaseModel, Field


class JudgingSettings(BaseModel):
    rubric: Path | None = Field(default=None, description="A rubric file to use in place of the bundled one.")
    tool_output_chars: int = Field(
        default=600, ge=200, description="The judge sees this much of a tool's output: its head and its tail."
    )
