"""What became of the records of one run, request or invocation. None of it is conversation text."""

from dataclasses import dataclass
from typing import Literal, get_args

from pydantic import BaseModel, Field

Intake = Literal["stored", "repeated", "skipped", "quarantined", "set_aside"]
INTAKES = get_args(Intake)
_NAMED_PROBLEMS = 10


@dataclass(frozen=True, slots=True)
class IntakeResult:
    outcome: Intake
    reason: str = ""
    """A code if the record was skipped or set aside, and a sentence if it was quarantined."""
    place: str = ""
    key: str = ""
    """The conversation that the record went into."""
    count: int = 1
    has_messages: bool = False
    side_calls: int = 0
    """How many of the conversation's calls this record showed to be no part of it, as one that writes a title."""
    conflict: str = ""
    """Set when the conversation's records name two cohorts of one experiment."""
    warning: str = ""

    @property
    def problem(self) -> str | None:
        """What a person should put right."""
        text = self.reason if self.outcome == "quarantined" else self.conflict or self.warning
        return f"{self.place}: {text}" if text else None


class IntakeCounts(BaseModel):
    stored: int = 0
    repeated: int = 0
    quarantined: int = 0
    skipped: dict[str, int] = Field(default_factory=dict)
    """Conversations that are not to be judged, by reason."""
    set_aside: dict[str, int] = Field(default_factory=dict)
    """Records and spans that are no part of a person's conversation, by reason."""
    conflicts: int = 0
    had_messages: bool = Field(default=False, exclude=True)
    problems: list[str] = Field(default_factory=list)
    """The first few, each with its place."""

    def add(self, result: IntakeResult) -> None:
        if isinstance(count := getattr(self, result.outcome), dict):
            count[result.reason] = count.get(result.reason, 0) + result.count
        else:
            setattr(self, result.outcome, count + result.count)
        if result.side_calls:
            self.add(IntakeResult("set_aside", "side_call", count=result.side_calls))
        self.had_messages |= result.has_messages
        self.conflicts += bool(result.conflict)
        if result.problem and len(self.problems) < _NAMED_PROBLEMS:
            self.problems.append(result.problem)

    def totals(self) -> dict[str, int]:
        counts = {name: getattr(self, name) for name in INTAKES}
        return {name: sum(count.values()) if isinstance(count, dict) else count for name, count in counts.items()}
