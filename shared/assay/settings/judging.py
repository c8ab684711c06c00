"""The part of `[conversations]` that decides how they are judged."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from assay.settings.endpoints import AnyCase


class JudgingSettings(BaseModel):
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
