"""Asks for sums by user, no more often than it must, and pairs the cohorts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from assay.experiments.stats.means import Contrast, Mean
from assay.experiments.stats.metrics import RATE, Measure, Outcomes, Scope, Sums, SumsKey

WHOLE = Scope()


@dataclass
class Cohorts:
    outcomes: Outcomes
    control: str
    candidates: list[str]
    planned_users: int | None = None
    served: Mapping[str, frozenset[int]] = field(default_factory=dict)
    """For a cohort that was ever paused, the periods in which it was not."""
    _sums: dict[tuple[Scope, Measure], Mapping[SumsKey, Sequence[Sums]]] = field(default_factory=dict)

    def scope(self, name: str, against: str | None = None) -> Scope:
        """Two cohorts, only while both were served: otherwise a trend over time would pass for an effect."""
        limits = [self.served[each] for each in (name, against or self.control) if each in self.served]
        return Scope(frozenset.intersection(*limits) if limits else None)

    def fetch(self, measures: Sequence[Measure], scope: Scope) -> None:
        """Each query reads every conversation, so name together the measures that will be needed."""
        if new := [each for each in dict.fromkeys(measures) if (scope, each) not in self._sums]:
            self._sums |= dict.fromkeys(((scope, each) for each in new), self.outcomes.sums(new, scope))

    def sums(self, name: str, measure: Measure, scope: Scope = WHOLE, value: str | None = None) -> Sequence[Sums]:
        self.fetch([measure], scope)
        return self._sums[scope, measure].get((name, measure, value), ())

    def mean(self, name: str, measure: Measure, scope: Scope = WHOLE, value: str | None = None) -> Mean:
        scale = RATE if measure.reading in ("share", "absent") else self.outcomes.scales[measure.name]
        return Mean.of(self.sums(name, measure, scope, value), scale)

    def contrast(
        self, name: str, measure: Measure, scope: Scope | None = None, value: str | None = None, against: str = ""
    ) -> Contrast:
        """By default against control, over the time when both were served."""
        scope = scope or self.scope(name, against)
        control, candidate = (self.mean(each, measure, scope, value) for each in (against or self.control, name))
        return Contrast(control, candidate, self.planned_users)
