"""What a feature declares to be a job. Its state machine, function, estimate and place in `assay jobs` follow."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from assay.jobs.definitions import State, single_task
from assay.jobs.store import Job, JobInput
from assay.llm.calls import PlannedCall, Request
from assay.llm.gateway import Session
from assay.runtime import Runtime
from assay.settings import Role

Input = TypeVar("Input", bound=JobInput)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Part:
    """One function's share of a job's cases."""

    number: int
    of: int
    workers: int

    def share(self, cases: int) -> range:
        return range(self.number, cases, self.of)


@dataclass(frozen=True, kw_only=True)
class FanOut(Generic[Input]):
    """In AWS, several functions run the cases before `work` does, which finds their results and does what is left."""

    prepare: Callable[[Runtime, Input, Job, Session], int]
    """Stores whatever the parts must agree on, and returns the number of cases."""
    work: Callable[[Runtime, Input, Job, Session, Part], object]


@dataclass(frozen=True, kw_only=True)
class JobKind(Generic[Input, Result]):
    name: str
    input: type[Input]
    calls: Callable[[Runtime, Input], Iterable[Request | PlannedCall]]
    """The model calls that it plans, which is all that an estimate needs."""
    result: Callable[[Runtime, str], Result | None]
    """What the job with this id has stored."""
    roles: tuple[Role, ...]
    """Whose models it may call."""
    work: Callable[[Runtime, Input, Job, Session], str] | None = None
    """Stores the result and returns a summary. It raises `RetryLater` to be called again, and finds its replies."""
    fan_out: FanOut[Input] | None = None
    states: Callable[[], State] | None = None
    """In place of `work`: a state machine of its own, for a job that has stages."""
    check_cap: Callable[[Runtime, Input, Job], object] | None = None
    """Refuses a cap that `work` would refuse at once, for those who start a job and do not wait."""
    runs_own_code: bool = False
    """Only on a copy that is given a team's code, which runs nowhere but in the process of the command that waits."""
    queries: bool = False
    """Whether it runs SQL on the warehouse."""
    progress: Callable[[Runtime, str], tuple[int, int | None, str]] | None = None
    """From a running job's id: what is done, the total if known, and a few words. The default counts model calls."""

    def definition(self) -> State:
        return self.states() if self.states else single_task(self.name, fans_out=bool(self.fan_out))
