"""What the monitor found. `latest_check` reads the last result without computing anything."""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel, Field, computed_field

from assay.files.numerals import significant
from assay.records import Record, now
from assay.storage.ports import Items, Partition

MeasureKind = Literal["signal", "dimension", "metric"]


class Alert(BaseModel):
    metric: str
    kind: MeasureKind
    prompt_id: str | None = None
    judge_version: str | None = None
    slice: str | None = None
    """`surface`, `model`, `prompt_version` or `topic`, if it is about one `value` of that and not all."""
    value: str | None = None
    since: date
    """The likeliest first day of the change."""
    direction: Literal["rose", "fell"]
    is_rate: bool
    baseline: float
    rate: float
    """For a number, this and `baseline` are means."""
    baseline_conversations: int
    conversations: int
    also_in: list[str] = []
    """The slices that show the same change on their own."""
    also_changed: list[str] = []
    """What else changed at about that time, each a sentence. It need not be the cause."""
    command: str = ""
    """Lists the conversations."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> str:
        where = f" on {self.slice.replace('_', ' ')} {self.value}" if self.slice else ""
        where = f" of {self.prompt_id}{where}" if self.prompt_id else where
        before, after = (f"{each:.1%}" if self.is_rate else significant(each) for each in (self.baseline, self.rate))
        return (
            f"{self.metric}{where} {self.direction} from {'' if self.is_rate else 'a mean of '}{before} to {after} "
            f"since {self.since} ({self.baseline_conversations:,} conversations before, {self.conversations:,} since)."
        )

    def lines(self) -> list[str]:
        shown = [self.summary]
        if self.also_in:
            shown.append(f"It is clear even on {', '.join(self.also_in)} alone; the others may have it too.")
        shown += [f"At about that time: {each}" for each in self.also_changed] or ["Nothing else was seen to change."]
        return [*shown, f"To see the conversations: {self.command}"]


class MonitorCheck(Record):
    checked: datetime = Field(default_factory=now)
    as_of: datetime | None = None
    """Later verdicts may be missing. None means that none is."""
    judge_version: str | None = None
    """None where several standards are watched. Each alert has its own."""
    through: date | None = None
    """The last day that has a judged conversation."""
    watched: int = 0
    """How many series have the history and the users that it takes."""
    alerts: list[Alert] = []
    notes: list[str] = []


_CHECKS = Partition("monitor", MonitorCheck)


def latest_check(items: Items) -> MonitorCheck | None:
    return _CHECKS.get(items, "latest")


def store_check(items: Items, check: MonitorCheck) -> None:
    _CHECKS.put(items, "latest", check)
