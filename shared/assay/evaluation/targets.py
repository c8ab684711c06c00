"""A target: whatever answers a case. It is a prompt on a model, a team's own agent, or outputs that exist already."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from assay.evaluation.results import Output, SomeCase, SomeOutput
from assay.llm.calls import PlannedCall, Request
from assay.llm.gateway import Session

_Case_contra = TypeVar("_Case_contra", contravariant=True)
_Output_co = TypeVar("_Output_co", bound=Output, covariant=True)


class Target(Protocol[_Case_contra, _Output_co]):
    def run(self, session: Session, case: _Case_contra, sample: int) -> _Output_co:
        """Raises `Unusable` when there is no output through no fault of the target's."""

    def calls(self, case: _Case_contra, sample: int) -> Iterable[Request | PlannedCall]:
        """The model calls that `run` would make, for an estimate."""


@dataclass(frozen=True)
class ModelTarget(Generic[SomeCase]):
    """One request a sample. The reply is stored, so it is paid for once."""

    request: Callable[[SomeCase, int], Request]

    def run(self, session: Session, case: SomeCase, sample: int) -> Output:
        return Output.of(session.reply(self.request(case, sample)))

    def calls(self, case: SomeCase, sample: int) -> list[Request]:
        return [self.request(case, sample)]


@dataclass(frozen=True)
class Recorded(Generic[SomeCase, SomeOutput]):
    """Outputs that need no model."""

    output: Callable[[SomeCase], SomeOutput]

    def run(self, session: Session, case: SomeCase, sample: int) -> SomeOutput:
        return self.output(case)

    def calls(self, case: SomeCase, sample: int) -> list[Request]:
        return []
