"""The one runner: every case on every target, some number of times, each output graded. And what that would cost."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product

from assay.errors import DamagedRecord
from assay.evaluation.results import CheckResult, Output, Result, SomeCase, SomeOutput
from assay.evaluation.targets import Target
from assay.llm.calls import PlannedCall, Reply, Request
from assay.llm.errors import Unusable
from assay.llm.gateway import Gateway, Session
from assay.llm.prices import Spend
from assay.parallel import as_finished
from assay.storage.ports import load_blob

Grading = Callable[[SomeCase, Output | None], Iterable[Request | PlannedCall]]
"""The judge's calls for a case's output. That is None when it is not known yet."""


def run_grid(
    session: Session,
    cases: Sequence[SomeCase],
    targets: Sequence[Target[SomeCase, SomeOutput]],
    grade: Callable[[SomeCase, SomeOutput], list[CheckResult]] | None = None,
    *,
    samples: int = 1,
    first_sample: int = 0,
    workers: int = 1,
    only: Sequence[Container[int]] | None = None,
) -> Iterator[Result[SomeOutput]]:
    """Results as they finish. An error that every later call would meet too is raised; any other is a result.

    `only` gives, for each target, the positions of the cases that it runs.
    """

    def one(place: tuple[int, int, int]) -> Result[SomeOutput]:
        case, target, sample = place[0], place[1], first_sample + place[2]
        output = None
        try:
            output = targets[target].run(session, cases[case], sample)
            return Result(target, case, sample, output, grade(cases[case], output) if grade else [])
        except Unusable as error:
            return Result(target, case, sample, output, error=error)

    return as_finished(one, _places(len(cases), len(targets), samples, only), workers)


def _places(
    cases: int, targets: int, samples: int, only: Sequence[Container[int]] | None
) -> Iterator[tuple[int, int, int]]:
    """Case by case, so that a run which is cut short still has pairs to compare."""
    places = product(range(cases), range(targets), range(samples))
    return ((case, target, sample) for case, target, sample in places if only is None or case in only[target])


def estimate(
    gateway: Gateway,
    cases: Sequence[SomeCase],
    targets: Sequence[Target[SomeCase, Output]],
    grading: Grading[SomeCase] | None = None,
    *,
    samples: int = 1,
    only: Sequence[Container[int]] | None = None,
) -> Spend:
    """The likely cost of `run_grid`, less what is stored. No model is called."""

    def calls() -> Iterator[Request | PlannedCall]:
        for case, target, sample in _places(len(cases), len(targets), samples, only):
            planned = list(targets[target].calls(cases[case], sample))
            yield from planned
            if grading:
                yield from grading(cases[case], _stored_output(gateway, planned))

    return gateway.estimate(calls())


def _stored_output(gateway: Gateway, planned: list[Request | PlannedCall]) -> Output | None:
    if len(planned) == 1 and isinstance(planned[0], Request):
        with suppress(DamagedRecord):
            if reply := load_blob(gateway.blobs, gateway.key(planned[0]), Reply):
                return Output.of(reply)
    return None
