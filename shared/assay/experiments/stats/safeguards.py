"""Looks for ways in which a candidate could seem better without being so, and measures again without them.

A rate per conversation moves when a candidate changes how many conversations there are, or which get an outcome.
"""

from collections.abc import Callable, Iterator, Sequence
from math import inf, log

from assay.experiments.results import Assumption, Comparison, HoldCause, Results, StressTest
from assay.experiments.stats.cohorts import Cohorts
from assay.experiments.stats.comparison import to_comparison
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

ONE_SIDED_Z = 1.645
"""Standard errors for a one-sided test at 5%, at this look alone."""
SUSPECTED_Z = 2
"""Standard errors. An imbalance too small to be certain of can still make a gain, so it calls for a lighter test."""
_COUNT, _LOGARITHM = Scale(0, inf, is_rate=False), Scale(-inf, inf, is_rate=False)


def measures_to_watch(metrics: Sequence[Metric], cohorts: Cohorts) -> list[Measure]:
    absent = [Measure(each.name, "absent") for each in metrics]
    uncapped = [Measure(each.name, "uncapped") for each in metrics if cohorts.outcomes.scales[each.name].cap]
    return [JUDGED, *MISSING, *absent, *uncapped]


class Safeguards:
    """For one candidate. It adds its warnings and stress tests to `results`."""

    def __init__(self, cohorts: Cohorts, name: str, metrics: Sequence[Metric], results: Results) -> None:
        self.cohorts, self.name, self.metrics, self.results = cohorts, name, metrics, results
        self._scope = cohorts.scope(name)
        self._first_only = self._scope._replace(first_only=True)
        self._alpha = family_alpha(len(cohorts.candidates))

    def check(self, comparisons: Sequence[Comparison]) -> None:
        """Hold back each gain that fails a stress test. `comparisons` are in the order of `metrics`."""
        self._check_missing(self._check_usage())
        self._check_tails(comparisons)
        tests = self.results.stress_tests_of(self.name)
        for each in comparisons:
            if failure := next(_failures(each.metric, tests), None):
                each.hold_back(*failure)
        # Dimensions and slices are not measured again, so their gains stand only beside a gain that was.
        causes = [each.held_back_by for each in comparisons if each.held_back_by]
        if not any(each.is_gain for each in comparisons):
            causes = [test.hold_cause for test in tests if test.shown]
        if causes:
            reason = "The cohorts differ in usage or missing outcomes, which may have made this gain"
            self.results.hold_back(self.name, causes[0], reason)

    def _check_usage(self) -> StressTest | None:
        """The logarithm shows a change among ordinary users, and the plain count one among the most active."""
        plain, logged = self._per_user(float, _COUNT), self._per_user(log, _LOGARITHM)
        if plain.users < MIN_USERS:
            return None
        established = any(each.differs_without_variance or each.differs(self._alpha / 2) for each in (plain, logged))
        cause = (
            f"Users have {plain.candidate.value:.2f} conversations each in {self.name}, against "
            f"{plain.control.value:.2f} in {self.cohorts.control}"
        )
        if established:
            advice = "That alone moves a rate, so a gain must also show in each user's first conversation"
            self.results.warn("usage", f"{cause}. {advice}.", self.name)
        if not (established or _suspected(plain) or _suspected(logged)):
            return None
        self.cohorts.fetch([JUDGED, *(Measure(each.name) for each in self.metrics)], self._first_only)
        test = self._stress_test("first_conversation", cause, self.metrics, self._first_only, shown=established)
        if self._share_with_known_first().excludes_zero(self._alpha):
            for each in test.comparisons:
                each.withheld, each.conclusion = "tied_times", "inconclusive"
        return test

    def _share_with_known_first(self) -> Contrast:
        """A user with two first conversations is left out, so instant retries after bad ones would hide those."""

        def share(name: str) -> Mean:
            users, known = (self.cohorts.mean(name, JUDGED, scope).users for scope in (self._scope, self._first_only))
            return Mean.of([Sums(1, users, known, known)])

        return Contrast(share(self.cohorts.control), share(self.name), self.cohorts.planned_users)

    def _per_user(self, transform: Callable[[int], float], scale: Scale) -> Contrast:
        def mean(name: str) -> Mean:
            counts = [(each.users, transform(each.n)) for each in self.cohorts.sums(name, JUDGED, self._scope)]
            return Mean.of((Sums(1, users, users * value, users * value**2) for users, value in counts), scale)

        return Contrast(mean(self.cohorts.control), mean(self.name), self.cohorts.planned_users)

    def _check_missing(self, usage: StressTest | None) -> None:
        judged = [each for each in self.metrics if each.judged]
        absent = {each: (Measure(each.name, "absent"), f"have no {each.name}") for each in self.metrics}
        tests = len(MISSING) + len(absent)
        self._check_shares([*MISSING.items(), *(absent[each] for each in judged)], judged, tests, usage)
        for metric in (each for each in self.metrics if not each.judged):
            self._check_shares([absent[metric]], [metric], tests, usage)

    def _check_shares(
        self, shares: list[tuple[Measure, str]], affected: Sequence[Metric], tests: int, usage: StressTest | None
    ) -> None:
        established, suspected = [], []
        for measure, words in shares:
            contrast = self.cohorts.contrast(self.name, measure)
            if not contrast.users:
                continue
            cause = (
                f"{contrast.candidate.value:.1%} of conversations {words} in {self.name}, against "
                f"{contrast.control.value:.1%} in {self.cohorts.control}"
            )
            if measure.name == "unjudged" and contrast.excludes_zero(self._alpha):
                self.results.warn("unjudged_share", f"{cause}. The judged ones may not be comparable.", self.name)
                established.append(cause)
            elif contrast.excludes_zero(self._alpha / tests):
                established.append(cause)
            elif _suspected(contrast):
                suspected.append(cause)
        cause, shown = "; ".join(established or suspected), bool(established)
        if shown:
            message = f"{cause}. What is missing may be the bad news, so a gain must hold whatever those outcomes were."
            self.results.warn("missing_outcomes", message, self.name)
        if cause and affected:
            # Either cohort may have more missing, so they are counted both ways, alike in the two cohorts.
            for assumption in ("missing_as_high", "missing_as_low"):
                self._stress_test(assumption, cause, affected, self._scope, shown=shown)
                if usage:
                    # Tested one at a time, each imbalance would carry a false gain through the other's test.
                    both = f"{usage.cause}; {cause}"
                    self._stress_test(assumption, both, affected, self._first_only, shown=usage.shown and shown)

    def _check_tails(self, comparisons: Sequence[Comparison]) -> None:
        for metric, capped in zip(self.metrics, comparisons, strict=True):
            if capped.cap and capped.conclusion != "worse":
                [uncapped] = self._measure([metric], "uncapped", self._scope)
                if uncapped.conclusion == "worse":
                    cause = f"{metric.name} is worse in {self.name} once its values beyond {capped.cap:g} count in full"
                    self.results.warn("heavy_tail", f"{cause}.", self.name)
                    self._stress_test("uncapped", cause, [metric], self._scope, shown=True)

    def _stress_test(
        self, assumption: Assumption, cause: str, metrics: Sequence[Metric], scope: Scope, *, shown: bool
    ) -> StressTest:
        reading: Reading = "capped" if assumption == "first_conversation" else assumption
        test = StressTest(
            variant=self.name,
            assumption=assumption,
            first_only=scope.first_only,
            cause=cause,
            shown=shown,
            comparisons=self._measure(metrics, reading, scope),
        )
        self.results.stress_tests.append(test)
        return test

    def _measure(self, metrics: Sequence[Metric], reading: Reading, scope: Scope) -> list[Comparison]:
        """A further hurdle spends none of the error rate, so the metrics do not share it."""
        self.cohorts.fetch([Measure(each.name, reading) for each in metrics], scope)
        contrasts = (self.cohorts.contrast(self.name, Measure(each.name, reading), scope) for each in metrics)
        found = [to_comparison(self.name, *each, self._alpha) for each in zip(metrics, contrasts, strict=True)]
        return [each.model_copy(update={"cap": None}) for each in found] if reading == "uncapped" else found


def _failures(metric: str, tests: Sequence[StressTest]) -> Iterator[tuple[HoldCause, str]]:
    """Why a gain in this metric does not stand, the established imbalances first."""
    for test in sorted(tests, key=lambda test: not test.shown):
        for each in (each for each in test.comparisons if each.metric == metric):
            leans_better = not each.withheld and -each.harm > ONE_SIDED_Z * each.standard_error
            if each.withheld == "tied_times":
                advice = "the timestamps do not tell which came first; record them to the second"
                yield test.hold_cause, f"{test.cause}, and {advice}"
            elif not (each.conclusion == "better" if test.shown else leans_better):
                found = f"{assumption_text(test)}, {tell(each)}"
                yield test.hold_cause, f"{test.cause}, and {found}, which does not show a gain"


def _suspected(contrast: Contrast) -> bool:
    gap = abs(contrast.candidate.value - contrast.control.value)
    return not contrast.withheld and gap > SUSPECTED_Z * contrast.standard_error > 0
