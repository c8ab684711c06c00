"""`[conversations]` in assay.toml, or `ASSAY_CONVERSATIONS__NAME`."""

from typing import Literal

from pydantic import ConfigDict, Field

from assay.settings.judging import JudgingSettings
from assay.settings.redaction import RedactionSettings

FilterField = Literal["surface", "model", "prompt_version", "user_id"]


class ConversationSettings(JudgingSettings):
    model_config = ConfigDict(extra="forbid")

    quiet_seconds: int = Field(
        default=600, ge=0, le=86_400, description="How long a conversation that has not ended must be silent first."
    )
    sample_rate: float = Field(
        default=1.0, ge=0, le=1, description="The share of users whose conversations are judged."
    )
    include: dict[FilterField, list[str]] = Field(
        default={}, description="Judge only conversations that match a pattern for each field named."
    )
    exclude: dict[FilterField, list[str]] = Field(
        default={},
        description="Skip conversations that match any pattern, by surface, model, prompt_version or user_id.",
    )
    format: str | None = Field(default=None, description="The log format; by default each record's is recognised.")
    fields: dict[str, str] = Field(
        default={}, description="Where your records keep a field, as NAME = JMESPath; the same as --field."
    )
    bedrock_bodies: str | None = Field(
        default=None,
        pattern=r"^s3://[a-z0-9.-]{3,63}(/[\w./=-]*)?$",
        description="Where Bedrock's invocation log keeps large bodies, as s3://BUCKET/PREFIX. Only those are fetched.",
    )
    redaction: RedactionSettings = RedactionSettings()
    retention_days: int = Field(
        default=90, ge=1, description="Days after its last record that a conversation and its verdicts are deleted."
    )
    quarantine_days: int = Field(default=14, ge=1, description="Days that an unreadable record is kept, redacted.")
