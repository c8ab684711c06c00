"""What a screening model misses, as its audit shows, and the rates corrected for that."""

from collections.abc import Mapping

from pydantic import BaseModel, Field, computed_field

from assay.conversations.judging.models import Screening
from assay.intervals import Z_95, wilson

EVERYONE = "all"
SCREENED = ("dissatisfied", "quality_issue")


class CorrectedRate(BaseModel):
    rate: float | None
    interval: tuple[float, float]
    """At 95%."""


class ScreenCounts(BaseModel):
    passed_on: int = 0
    audited: int = 0
    cleared: int = 0
    """By the screen alone: the judge saw none of these."""
    flagged: dict[str, int] = Field(default_factory=lambda: dict.fromkeys(SCREENED, 0))
    """By signal, among those passed on."""
    missed: dict[str, int] = Field(default_factory=lambda: dict.fromkeys(SCREENED, 0))
    """By signal, among those audited."""

    def add(self, screening: Screening, conversations: int, flagged: Mapping[str, int]) -> None:
        setattr(self, screening, getattr(self, screening) + conversations)
        for signal in SCREENED:
            (self.missed if screening == "audited" else self.flagged)[signal] += flagged.get(signal, 0)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def corrected(self) -> dict[str, CorrectedRate]:
        """What the judge alone would have given these conversations. No rate until a cleared one is audited."""
        return {signal: self._corrected(signal) for signal in SCREENED}

    def _corrected(self, signal: str) -> CorrectedRate:
        """The audited are a random sample of what the screen cleared, so the rest hold as large a share of misses."""
        total, missed = self.passed_on + self.audited + self.cleared, self.missed[signal]

        def rate(share_missed: float) -> float:
            return (self.flagged[signal] + missed + share_missed * self.cleared) / max(total, 1)

        if not self.cleared:
            return CorrectedRate(rate=rate(0), interval=(rate(0), rate(0)))
        if not self.audited:
            return CorrectedRate(rate=None, interval=(rate(0), rate(1)))
        # Chance moves the share of misses in the audit and in the rest, so the two variances add.
        share = wilson(missed / self.audited, 1 / (1 / self.audited + 1 / self.cleared), Z_95)
        return CorrectedRate(rate=rate(share.value), interval=(rate(share.low), rate(share.high)))
