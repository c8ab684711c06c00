"""Looks for ways in which a candidate could seem better without being so, and measures again without them.

A rate per conversation moves when a candidate changes how many conversations there are, or which get an outcome.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from math import inf, log

from assay.experiments.results import Assumption, Comparison, DataWarning, HoldCause, StressTest
from assay.experiments.stats.cohorts import Cohorts
from assay.experiments.stats.comparison import describe
from assay.experiments.stats.means import MIN_USERS, Contrast, Mean, family_alpha
from assay.experiments.stats.metrics import Measure, Metric, Reading, Scale, Scope, Sums
from assay.experiments.wording import assumption_text, tell

JUDGED = Measure("judged", "share")
MISSING = {
    Measure("pending", "share"): "are pending",
    Measure("unjudged", "share"): "are unjudged",
    Measure("ambiguous", "share"): "are ambiguous",
    Measure("discarded", "share"): "have a discarded finding",
}

LEANS = 1.645
"""Standard errors for a one-sided test at 5%, at this look alone."""
SUSPECTED = 2
"""Standard errors. An imbalance too small to be certain of can still make a gain, so it calls for a lighter test."""
_COUNT, _LOGARITHM = Scale(0, inf, is_rate=False), Scale(-inf, inf, is_rate=False)


def measures_to_watch(metrics: Sequence[Metric], cohorts: Cohorts) -> list[Measure]:
    absent = [Measure(each.name, "absent") for each in metrics]
    uncapped = [Measure(each.name, "uncapped") for each in metrics if cohorts.outcomes.scales[each.name].cap]
    return [JUDGED, *MISSING, *absent, *uncapped]


@dataclass
class Safeguards:
    """For one candidate. `comparisons` are its results on `metrics`, in the same order; it may hold them back."""

    cohorts: Cohorts
    name: str
    metrics: Sequence[Metric]
    comparisons: Sequence[Comparison]
    warnings: list[DataWarning] = field(default_factory=list)
    stress_tests: list[StressTest] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._scope = self.cohorts.scope(self.name)
        self._first = self._scope._replace(first_only=True)
        self._alpha = family_alpha(len(self.cohorts.candidates))
        self._usage_test = self._usage()
        self._missing()
        self._tails()
        for each in self.comparisons:
            if loss := next(_losses(each.metric, self.stress_tests), None):
                each.hold_back(*loss)

    def _usage(self) -> StressTest | None:
        """The logarithm shows a change among ordinary users, and the plain count one among the most active."""
        plain, logged = self._per_user(float, _COUNT), self._per_user(log, _LOGARITHM)
        if plain.users < MIN_USERS:
            return None
        shown = any(each.differs_without_variance or each.differs(self._alpha / 2) for each in (plain, logged))
        cause = (
            f"Users have {plain.candidate.value:.2f} conversations each in {self.name}, against "
            f"{plain.control.value:.2f} in {self.cohorts.control}"
        )
        if shown:
            advice = "That alone moves a rate, so a gain must also show in each user's first conversation"
            self.warnings.append(DataWarning(code="usage", variant=self.name, message=f"{cause}. {advice}."))
        if not (shown or _suspected(plain) or _suspected(logged)):
            return None
        self.cohorts.fetch([JUDGED, *(Measure(each.name) for each in self.metrics)], self._first)
        test = self._stress("first_conversation", cause, shown, self.metrics, "capped", self._first)
        if _share_differs(self._first_is_known(), self._alpha):
            for each in test.comparisons:
                each.withheld, each.conclusion = "tied_times", "inconclusive"
        return test

    def _first_is_known(self) -> Contrast:
        """A user with two first conversations is left out, so instant retries after bad ones would hide those."""

        def share(name: str) -> Mean:
            users, known = (self.cohorts.mean(name, JUDGED, scope).users for scope in (self._scope, self._first))
            return Mean.of([Sums(1, users, known, known)])

        return Contrast(share(self.cohorts.control), share(self.name), self.cohorts.planned_users)

    def _per_user(self, transform: Callable[[int], float], scale: Scale) -> Contrast:
        def mean(name: str) -> Mean:
            counts = [(each.users, transform(each.n)) for each in self.cohorts.sums(name, JUDGED, self._scope)]
            return Mean.of((Sums(1, users, users * value, users * value**2) for users, value in counts), scale)

        return Contrast(mean(self.cohorts.control), mean(self.name), self.cohorts.planned_users)

    def _missing(self) -> None:
        judged = [each for each in self.metrics if each.judged]
        own = [each for each in self.metrics if not each.judged]
        absent = {each: (Measure(each.name, "absent"), f"have no {each.name}") for each in self.metrics}
        tests = len(MISSING) + len(absent)
        self._uneven([*MISSING.items(), *(absent[each] for each in judged)], judged, tests)
        for metric in own:
            self._uneven([absent[metric]], [metric], tests)

    def _uneven(self, shares: list[tuple[Measure, str]], affected: Sequence[Metric], tests: int) -> None:
        shown, suspected = [], []
        for measure, words in shares:
            contrast = self.cohorts.contrast(self.name, measure, self._scope)
            if not contrast.users:
                continue
            cause = (
                f"{contrast.candidate.value:.1%} of conversations {words} in {self.name}, against "
                f"{contrast.control.value:.1%} in {self.cohorts.control}"
            )
            if measure.name == "unjudged" and _share_differs(contrast, self._alpha):
                message = f"{cause}. The judged ones may not be comparable."
                self.warnings.append(DataWarning(code="unjudged_share", variant=self.name, message=message))
                shown.append(cause)
            elif _share_differs(contrast, self._alpha / tests):
                shown.append(cause)
            elif _suspected(contrast):
                suspected.append(cause)
        cause = "; ".join(shown or suspected)
        if shown:
            message = f"{cause}. What is missing may be the bad news, so a gain must hold whatever those outcomes were."
            self.warnings.append(DataWarning(code="missing_outcomes", variant=self.name, message=message))
        if cause and affected:
            # Either cohort may have more missing, so they are counted both ways, alike in the two cohorts.
            for reading in ("missing_as_high", "missing_as_low"):
                self._stress(reading, cause, bool(shown), affected, reading, self._scope)
                if usage := self._usage_test:
                    # Tested one at a time, each imbalance would carry a false gain through the other's test.
                    both = f"{usage.cause}; {cause}"
                    self._stress(reading, both, usage.shown and bool(shown), affected, reading, self._first)

    def _tails(self) -> None:
        for metric, capped in zip(self.metrics, self.comparisons, strict=True):
            if capped.cap and capped.conclusion != "worse":
                [uncapped] = self._measure([metric], "uncapped", self._scope)
                if uncapped.conclusion == "worse":
                    cause = f"{metric.name} is worse in {self.name} once its values beyond {capped.cap:g} count in full"
                    self.warnings.append(DataWarning(code="heavy_tail", variant=self.name, message=f"{cause}."))
                    self._stress("uncapped", cause, True, [metric], "uncapped", self._scope)

    def _stress(
        self, assumption: Assumption, cause: str, shown: bool, metrics: Sequence[Metric], reading: Reading, scope: Scope
    ) -> StressTest:
        test = StressTest(
            variant=self.name,
            assumption=assumption,
            first_only=scope.first_only,
            cause=cause,
            shown=shown,
            comparisons=self._measure(metrics, reading, scope),
        )
        self.stress_tests.append(test)
        return test

    def _measure(self, metrics: Sequence[Metric], reading: Reading, scope: Scope) -> list[Comparison]:
        """A further hurdle spends none of the error rate, so the metrics do not share it."""
        self.cohorts.fetch([Measure(each.name, reading) for each in metrics], scope)
        contrasts = (self.cohorts.contrast(self.name, Measure(each.name, reading), scope) for each in metrics)
        found = [describe(self.name, *each, self._alpha) for each in zip(metrics, contrasts, strict=True)]
        return [each.model_copy(update={"cap": None}) for each in found] if reading == "uncapped" else found


def _losses(metric: str, tests: Sequence[StressTest]) -> Iterator[tuple[HoldCause, str]]:
    """Why a gain in this metric does not stand, the established imbalances first."""
    for test in sorted(tests, key=lambda test: not test.shown):
        for each in (each for each in test.comparisons if each.metric == metric):
            leans_better = not each.withheld and -each.harm > LEANS * each.standard_error
            if each.withheld == "tied_times":
                advice = "the timestamps do not tell which came first; record them to the second"
                yield test.hold_cause, f"{test.cause}, and {advice}"
            elif not (each.conclusion == "better" if test.shown else leans_better):
                found = f"{assumption_text(test)}, {tell(each)}"
                yield test.hold_cause, f"{test.cause}, and {found}, which does not show a gain"


def _share_differs(contrast: Contrast, alpha: float) -> bool:
    """Even with few users or no variance, as when all of a cohort is pending."""
    change = contrast.change(alpha)
    return not change.low <= 0 <= change.high


def _suspected(contrast: Contrast) -> bool:
    gap = abs(contrast.candidate.value - contrast.control.value)
    return not contrast.withheld and gap > SUSPECTED * contrast.standard_error > 0
