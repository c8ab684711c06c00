"""`[monitor]` in assay.toml, or `ASSAY_MONITOR__NAME`."""

from pydantic import BaseModel, Field


class MonitorSettings(BaseModel, extra="forbid", allow_inf_nan=False):
    webhook: str | None = Field(
        default=None,
        pattern=r"^(https?://|arn:)\S+$",
        description="Where alerts are posted, as Slack takes them. In AWS, the ARN of a secret that holds the address.",
    )
    higher_is_better: list[str] = Field(default=[], description="Your own metrics that alert only when they fall.")
    lower_is_better: list[str] = Field(default=[], description="Your own metrics that alert only when they rise.")
    smallest_change: float = Field(
        default=0.2, ge=0, le=10, description="The smallest change that is worth an alert, as a share of the baseline."
    )
