"""Settings of the factory and its gate."""

from pydantic import BaseModel, Field, model_validator


class Weights(BaseModel, extra="forbid", allow_inf_nan=False, serialize_by_alias=True):
    """Each dimension's share of the overall score. The last two apply to workflows only."""

    conformance: float = Field(default=10, ge=0, alias="schema", description="Weight of schema conformance.")
    completeness: float = Field(default=25, ge=0, description="Weight of completeness.")
    actionability: float = Field(default=25, ge=0, description="Weight of actionability.")
    format: float = Field(default=20, ge=0, description="Weight of format.")
    consistency: float = Field(default=20, ge=0, description="Weight of consistency across cases.")
    integrity: float = Field(default=25, ge=0, description="Weight of data integrity between a workflow's steps.")
    coherence: float = Field(default=15, ge=0, description="Weight of a workflow's overall coherence.")

    @model_validator(mode="after")
    def _something_is_judged(self) -> "Weights":
        if not self.completeness + self.actionability + self.format:
            raise ValueError("completeness, actionability and format cannot all be 0")
        return self


class GateSettings(BaseModel, extra="forbid"):
    min_overall: float = Field(default=75, ge=0, le=100, description="The lowest weighted mean that is promoted.")
    min_dimension: float = Field(default=50, ge=0, le=100, description="No dimension may be under this.")
    min_case: float = Field(default=50, ge=0, le=100, description="No single case may be under this.")
    weights: Weights = Weights()


class FactorySettings(BaseModel, extra="forbid"):
    repairs: int = Field(default=2, ge=0, le=2, description="How often a failed item is rewritten.")
    cases: int | None = Field(
        default=None, ge=3, le=5, description="Cases to synthesize: 5, or 3 on the slow local model."
    )
    coverage_rounds: int = Field(
        default=2, ge=0, le=5, description="How often a workflow's missed branches get further cases."
    )
    output_tokens: int = Field(
        default=8000, ge=16, le=64000, description="The runner's limit for one reply, thinking included."
    )
