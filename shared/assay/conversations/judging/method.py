"""A method is one way of asking a model about a conversation. `Judge` turns what it finds into a verdict."""

from collections.abc import Sequence
from typing import Protocol

from pydantic import BaseModel, Field

from assay.conversations.judging.models import Finding, Quote, TaskOutcome
from assay.conversations.models import Conversation
from assay.llm.calls import Request
from assay.llm.gateway import Session


class Assessment(BaseModel):
    """Every quote in it is the transcript's own text."""

    goal: str | None = None
    outcome: TaskOutcome | None = None
    findings: list[Finding] = Field(default_factory=list)
    """Of either severity."""
    confirmation: Quote | None = None
    ambiguous: bool = False
    discarded: int = 0


class Method(Protocol):
    @property
    def identity(self) -> object:
        """A JSON value of all that determines its verdicts, but for the model and its server."""

    @property
    def checks(self) -> Sequence[str]:
        """What it looks at, of `dissatisfied`, `confirmed` and the rubric's dimensions."""

    def requests(self, conversation: Conversation, scope: str) -> list[Request]:
        """What `assess` would ask first, for an estimate or a batch."""

    def assess(self, session: Session, conversation: Conversation, scope: str) -> Assessment:
        """Raises the errors of `assay.llm.errors`. Nothing that differs by cohort may reach the model."""
