"""What one file asks `assay test` to run."""

from collections.abc import Callable
from dataclasses import dataclass, field

from assay.evaluation.cases import Case, Check
from assay.evaluation.results import Output
from assay.evaluation.targets import Target
from assay.llm.calls import Request
from assay.llm.errors import Unusable
from assay.llm.schema import Schema


class Unsupported(Unusable):
    """The file asks for something that Assay cannot do, so no rerun will cure it."""


@dataclass(frozen=True, kw_only=True)
class NamedTarget:
    prompt: str
    model: str
    target: Target[Case, Output]
    request: Callable[[Case, int], Request] | None = None
    """The prompt as it is sent, for a team's own agent. A workflow has none."""
    takes: Callable[[Case], bool] = lambda case: True

    @property
    def name(self) -> str:
        return f"{self.prompt} on {self.model}"


@dataclass(frozen=True, kw_only=True)
class Suite:
    name: str
    cases: list[Case]
    """Each with all of its checks."""
    targets: list[NamedTarget]
    input_schema: Schema
    shared_checks: list[Check]
    """Those that every case has, and that any other output must pass too."""
    samples: int = 1
    notes: list[str] = field(default_factory=list)
