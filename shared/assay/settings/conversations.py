"""`[conversations]` in assay.toml, or `ASSAY_CONVERSATIONS__NAME`."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from assay.settings.endpoints import AnyCase
from assay.settings.redaction import RedactionSettings

FilterField = Literal["surface", "model", "prompt_version", "user_id"]


class ConversationSettings(BaseModel, extra="forbid"):
    policy: Path | None = Field(
        default=None, description="A text file of what the agent must and must not do; else its logged system prompt."
    )
    rubric: Path | None = Field(
        default=None, description="A rubric file, or a bundled name: coding (the default), support or research."
    )
    method: Annotated[Literal["auto", "rubric", "narrow"], AnyCase] = Field(
        default="auto",
        description="rubric, narrow (yes-or-no questions), or auto: narrow on the default local model.",
    )
    keep_wording: bool = Field(
        default=True, description="After an upgrade, a judge in use keeps its instructions, and so its verdicts."
    )
    transcript_chars: int = Field(
        default=40_000, ge=1000, description="The judge sees a conversation whole up to this; then tool text is cut."
    )
    tool_output_chars: int = Field(default=600, ge=200, description="The least that is kept of a tool's output.")
    screen_model: str | None = Field(
        default=None, description="A cheap model that reads every conversation first. Calibrate it before you set it."
    )
    audit_share: float = Field(
        default=0.05, ge=0.01, le=1, description="The share of what the screen clears that the judge checks anyway."
    )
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
