"""The search: each proposed edit runs against the best prompt so far, and is dropped as soon as it falls behind.

Its scores flatter whatever wins, so they choose the finalist and are never reported as a gain.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import Literal

from pydantic import BaseModel

from assay.core.prompts import Prompt
from assay.evaluation.results import SampleResult
from assay.factory.edits.guards import gives_up
from assay.factory.edits.proposer import Edit
from assay.factory.facts import quantities

FAILURES_SHOWN = 10
_BATCH = 12
_MARGIN = 1.5
"""In standard errors, by how much a longer prompt must lead."""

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

    def go(self, rounds: int) -> None:
        """If it raises, `best` is still the best that was fully tested."""
        draw, met = random.Random(self.seed), {self.best.text}
        for _ in range(rounds):
            order = draw.sample(list(self.results), len(self.results))
            shown = [case for case in order if self.results[case].failed()][:FAILURES_SHOWN]
            edits = self.propose(self.best, [self.results[case] for case in shown], self.attempts) if shown else []
            if not edits:
                return
            for edit in edits:
                try:
                    candidate = edit.applied(self.best)
                    if candidate.text not in met:
                        met.add(candidate.text)
                        self.guard(candidate)
                        self.attempts.append(self._race(edit, candidate, shown, order))
                except ValueError as fault:
                    self.attempts.append(Attempt(edit=edit, outcome="refused", reason=str(fault)))

    def _race(self, edit: Edit, candidate: Prompt, shown: list[int], order: list[int]) -> Attempt:
        """The failures that the author read come first: an edit that fixes none of them costs nothing more."""
        first = [case for case in shown if self.results[case].failed()]
        rest = [case for case in order if case not in first]
        batches = [first, *(rest[start : start + _BATCH] for start in range(0, len(rest), _BATCH))]
        # A fact that no case asks about is not thereby useless.
        wins_ties = len(candidate.text) < len(self.best.text) and quantities(self.best.text) <= quantities(
            candidate.text
        )
        results: Results = {}
        for batch in filter(None, batches):
            results |= self.run(candidate, batch)
            pairs = [(self.results[case], result) for case, result in results.items()]
            moves = [counted(before, after).failed() for before, after in pairs]
            fixed = sum(before.failed() is True and now is False for (before, _), now in zip(pairs, moves, strict=True))
            broken = sum(before.failed() is False and bool(now) for (before, _), now in zip(pairs, moves, strict=True))
            reason = f"it fixed {fixed} and broke {broken} of {len(results)} cases"
            needed = 0 if wins_ties else max(_MARGIN * sqrt(fixed + broken) * len(results) / len(order), 1)
            if gives_up_more(pairs):
                raise ValueError("it refuses or hands over more often")
            if fixed - broken < needed:
                return Attempt(edit=edit, outcome="dropped", reason=reason)
        self.last_guard(candidate)
        self.best, self.results, self.lead = candidate, self.results | results, self.lead + fixed - broken
        return Attempt(edit=edit, outcome="kept", reason=reason)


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
