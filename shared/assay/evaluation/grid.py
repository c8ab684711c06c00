"""The one runner: every case on every target, some number of times, each output graded. And the calls that takes."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

from assay.conversations.judging.standard import shared_lines
from assay.evaluation.cases import Case
from assay.evaluation.checks import Grader
from assay.evaluation.results import Output, SampleResult
from assay.evaluation.simulation.conversation import target_for
from assay.evaluation.simulation.tools import ToolProvider
from assay.evaluation.simulation.user import SimulatorFailed
from assay.evaluation.targets import NamedTarget, Target, Unsupported
from assay.llm.calls import PlannedCall, Reply, Request
from assay.llm.errors import OutOfTime, Overflow, Unusable
from assay.llm.gateway import Gateway, Session
from assay.parallel import as_finished

ByTarget = list[list[SampleResult]]


@dataclass
class Grid:
    cases: list[Case] = field(default_factory=list)
    targets: list[NamedTarget] = field(default_factory=list)
    assigned: list[set[int]] = field(default_factory=list)
    """For each target, the cases that it runs."""
    samples: range = range(1)
    references: set[int] = field(default_factory=set)
    """The targets that are there only to be compared with."""
    pairs: list[tuple[int, int]] = field(default_factory=list)
    """Each a target and its baseline."""
    own_tools: ToolProvider | None = None

    def target_for(self, named: NamedTarget, case: Case) -> Target:
        return target_for(named.target, case, named.words.tools, self.own_tools)

    def add_target(self, target: NamedTarget, cases: list[int] | None = None) -> int:
        """It runs those of `cases` that it takes; by default, of all."""
        names = {each.name for each in self.targets}
        prompt, count = target.prompt, 1
        while target.name in names:
            count += 1
            target = replace(target, prompt=f"{prompt} #{count}")
        self.targets.append(target)
        numbers = range(len(self.cases)) if cases is None else cases
        self.assigned.append({number for number in numbers if target.takes(self.cases[number])})
        return len(self.targets) - 1

    @property
    def size(self) -> int:
        return sum(map(len, self.assigned)) * len(self.samples)

    @cached_property
    def asks_judge(self) -> bool:
        return any(map(Grader.asks_judge, self.cases))

    def run(self, session: Session, workers: int = 1, judge_sample: int | str = 0) -> Iterator[SampleResult]:
        """Results as they finish. An error that every later call would meet too is raised; any other is a result."""
        grader = self._grader(session, judge_sample)

        def one(place: tuple[int, int, int]) -> SampleResult:
            case, named = self.cases[place[0]], self.targets[place[1]]
            try:
                output = self.target_for(named, case).run(session, case, place[2])
            except SimulatorFailed as error:
                result = SampleResult.without_output(*place, str(error), retry=False)
                return result.model_copy(update={"simulator_faults": error.faults})
            except Unusable as error:
                return SampleResult.without_output(*place, str(error), not isinstance(error, Unsupported | Overflow))
            return SampleResult.of(*place, output, grader.grade(case, output, named.words))

        return as_finished(one, self._places(), workers)

    def calls(self, gateway: Gateway, judge_sample: int | str = 0) -> Iterator[Request | PlannedCall]:
        """What `run` would ask, for an estimate. No model is called."""
        session = StoredReplies(gateway)
        grader = self._grader(session, judge_sample)
        for number, target, sample in self._places():
            case, named = self.cases[number], self.targets[target]
            planned = list(self.target_for(named, case).calls(case, sample))
            # A team's own agent and tools really run, so an estimate leaves them alone.
            is_free = any(each.role == "runner" for each in planned) and not (case.user and self.own_tools)
            output = session.output(self.target_for(named, case), case, sample) if is_free else None
            yield from planned if output is None else []
            yield from grader.planned_calls(case, output, named.words)

    def by_target(self, results: Iterable[SampleResult]) -> ByTarget:
        """For each target, its results in the order of case and sample."""
        grouped: ByTarget = [[] for _ in self.targets]
        for result in sorted(results, key=lambda result: (result.case, result.sample)):
            grouped[result.target].append(result)
        return grouped

    def _grader(self, session: Session, sample: int | str) -> Grader:
        systems = list(dict.fromkeys(each.words.system for each in self.targets)) or [""]
        return Grader(session, sample, compares_prompts=len(systems) > 1, shared_prompt=shared_lines(systems))

    def _places(self) -> Iterator[tuple[int, int, int]]:
        """Case by case, so that a run which is cut short still has pairs to compare."""
        places = product(range(len(self.cases)), range(len(self.targets)), self.samples)
        return (place for place in places if place[0] in self.assigned[place[1]])


class StoredReplies(Session):
    """Asks no model, and so needs no key."""

    def __init__(self, gateway: Gateway) -> None:
        super().__init__(gateway, gateway.session("estimate").ledger, deadline=0)
        self._was_asked = False

    def reply(self, request: Request) -> Reply:
        self._was_asked = True
        return super().reply(request)

    def reply_uncached(self, request: Request) -> Reply:
        raise OutOfTime("an estimate buys no reply", 0)

    def output(self, target: Target, case: Case, sample: int) -> Output | None:
        """What the target answered, if every step of that is stored."""
        self._was_asked = False
        with suppress(OutOfTime, Unusable):
            output = target.run(self, case, sample)
            # An estimate's made-up steps or inputs may fail before any call, which says nothing of the real ones.
            return output if self._was_asked else None
        return None
