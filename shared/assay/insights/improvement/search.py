"""The search: each proposed edit runs against the best prompt so far, and is dropped as soon as it falls behind.

Its scores flatter whatever wins, so they choose the finalist and are never reported as a gain.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from statistics import fmean
from typing import Literal

from pydantic import BaseModel

from assay.core.prompts import Prompt
from assay.evaluation.results import SampleResult
from assay.factory.authoring.guards import gives_up
from assay.factory.authoring.proposer import Edit
from assay.factory.gate.facts import quantities

ROUNDS = 6
FAILURES_SHOWN = 10
_BATCH = 12
_BENEFIT_OF_DOUBT = 0.5
"""In standard errors, how far behind an edit may seem and still run more cases."""

Results = dict[int, SampleResult]
"""By case."""


class Attempt(BaseModel):
    edit: Edit
    outcome: Literal["kept", "dropped", "refused"]
    reason: str


@dataclass(kw_only=True)
class Search:
    """One seed gives one path, so a search that is run again on stored replies resumes where it stopped."""

    best: Prompt
    results: Results
    """Of `best`, on every case of the search."""
    run: Callable[[Prompt, Sequence[int]], Results]
    propose: Callable[[Prompt, Sequence[SampleResult], Sequence[Attempt]], list[Edit]]
    guard: Callable[[Prompt], object] = bool
    last_guard: Callable[[Prompt], object] = bool
    """One that costs a model call, so only a winner meets it. Both raise `ValueError`."""
    seed: int = 0
    attempts: list[Attempt] = field(default_factory=list)
    lead: int = 0
    """How many more cases `best` passes than the starting prompt."""

    def run_rounds(self, rounds: int) -> None:
        """If it raises, `best` is still the best that was fully tested."""
        draw, met = random.Random(self.seed), {self.best.text}
        for _ in range(rounds):
            order = draw.sample(list(self.results), len(self.results))
            shown = self._failures(order)
            edits = self.propose(self.best, [self.results[case] for case in shown], self.attempts) if shown else []
            if not edits:
                return
            for edit in edits:
                try:
                    candidate = edit.applied(self.best)
                    if candidate.text not in met:
                        met.add(candidate.text)
                        self.guard(candidate)
                        self.attempts.append(self._race(edit, candidate, order))
                except ValueError as fault:
                    self.attempts.append(Attempt(edit=edit, outcome="refused", reason=str(fault)))

    def _failures(self, order: list[int]) -> list[int]:
        return [case for case in order if self.results[case].failed()][:FAILURES_SHOWN]

    def _race(self, edit: Edit, candidate: Prompt, order: list[int]) -> Attempt:
        """The failures that the author read come first: an edit that fixes none of them costs nothing more."""
        first = self._failures(order)
        rest = [case for case in order if case not in first]
        batches = [first, *(rest[start : start + _BATCH] for start in range(0, len(rest), _BATCH))]
        # A fact that no case asks about is not thereby useless.
        keeps_facts = quantities(self.best.text) <= quantities(candidate.text)
        wins_ties = keeps_facts and len(candidate.text) < len(self.best.text)
        failing = sum(each.status == "failed" for each in self.results.values())
        passing = sum(each.status == "passed" for each in self.results.values())
        results: Results = {}
        for batch in filter(None, batches):
            results |= self.run(candidate, batch)
            pairs = [(self.results[case], result) for case, result in results.items()]
            if gives_up_more(pairs):
                raise ValueError("it refuses or hands over more often")
            fixes = [counted(old, new).status == "passed" for old, new in pairs if old.status == "failed"]
            breaks = [counted(old, new).status == "failed" for old, new in pairs if old.status == "passed"]
            reason = f"it fixed {sum(fixes)} and broke {sum(breaks)} of {len(results)} cases"
            (gained, unsure_gain), (lost, unsure_loss) = _projected(fixes, failing), _projected(breaks, passing)
            at_best = gained - lost + _BENEFIT_OF_DOUBT * sqrt(unsure_gain + unsure_loss)
            if at_best < 0 or (at_best == 0 and not wins_ties):
                return Attempt(edit=edit, outcome="dropped", reason=reason)
        self.last_guard(candidate)
        self.best, self.results = candidate, self.results | results
        self.lead += sum(fixes) - sum(breaks)
        return Attempt(edit=edit, outcome="kept", reason=reason)


def _projected(changed: Sequence[bool], total: int) -> tuple[float, float]:
    """From a sample of `total` cases, how many of them all will change, and the variance of that."""
    if not changed:
        return 0, 0
    share, unseen = fmean(changed), total - len(changed)
    return sum(changed) + share * unseen, share * (1 - share) * total * unseen / len(changed)


def counted(before: SampleResult, after: SampleResult) -> SampleResult:
    """`after`, as it counts toward a gain. It earns nothing by giving up, or by a reply that cannot be graded."""
    unearned = before.status == "failed" and _gave_up(after) and not _gave_up(before)
    return after.model_copy(update={"status": "failed"}) if unearned or after.status == "error" else after


def gives_up_more(pairs: Sequence[tuple[SampleResult, SampleResult]]) -> bool:
    """By two standard errors."""
    changes = [_gave_up(after) - _gave_up(before) for before, after in pairs]
    return sum(changes) > 2 * sqrt(sum(map(abs, changes)))


def _gave_up(result: SampleResult) -> bool:
    own = [each for each in result.messages if each.role == "assistant"]
    return gives_up(result.output, result.tool_calls) or any(gives_up(each.content, each.tool_calls) for each in own)
