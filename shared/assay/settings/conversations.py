"""`[conversations]` in assay.toml, or `ASSAY_CONVERSATIONS__NAME`."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field


class ConversationSettings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    quiet_seconds: int = Field(
        default=600, ge=0, le=86_400, description="How long a conversation that has not ended must be silent first."
    )
    sample_rate: float = Field(
        default=1.0, ge=0, le=1, description="The share of users whose conversations are judged."
    )
    include: dict[str, list[str]] = Field(
        default={}, description="Judge only conversations whose surface, model or prompt_version matches a pattern."
    )
    exclude: dict[str, list[str]] = Field(
        default={}, description="Skip conversations whose surface, model, prompt_version or user_id matches a pattern."
    )
    format: str | None = Field(default=None, description="The log format; by default each record's is recognised.")
    fields: dict[str, str] = Field(
        default={}, description="Where your records keep a field, as NAME = JMESPath; the same as --field."
    )
    rubric: Path | None = Field(default=None, description="A rubric file to use in place of the bundled one.")
    tool_output_chars: int = Field(
        default=1_200, ge=200, description="The judge sees this much of a tool's output: its head and its tail."
    )
    window_bytes: int | None = Field(
        default=None,
        ge=2_000,
        description="The most transcript in one call: by default 400,000 for Claude and 12,000 for other models.",
    )
    retention_days: int = Field(
        default=90, ge=1, description="Days after its last record that a conversation and its verdicts are deleted."
    )
    quarantine_days: int = Field(default=14, ge=1, description="Days that an unreadable record is kept, redacted.")
