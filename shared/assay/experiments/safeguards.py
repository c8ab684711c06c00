"""Looks for ways in which a candidate could seem better without being so, and measures again without them.

A rate per conversation moves when a candidate changes how many conversations there are, or which get an outcome.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf, log

from assay.experiments.cohorts import Cohorts
from assay.experiments.comparing import describe
from assay.experiments.means import MIN_USERS, Contrast, Mean, family_alpha
from assay.experiments.metrics import Measure, Metric, Reading, Scale, Scope, Sums
from assay.experiments.results import Assumption, Comparison, DataWarning, StressTest

JUDGED = Measure("judged", "share")
MISSING = {
    Measure("pending", "share"): "are pending",
    Measure("unjudged", "share"): "are unjudged",
    Measure("ambiguous", "share"): "are ambiguous",
    Measure("discarded", "share"): "have a discarded finding",
}

_SUSPECTED = 2
"""Standard errors. An imbalance too small to be certain of can still make a gain, so it calls for a lighter test."""
_COUNT, _LOGARITHM = Scale(0, inf, is_rate=False), Scale(-inf, inf, is_rate=False)


def measures_to_watch(metrics: Sequence[Metric], cohorts: Cohorts) -> list[Measure]:
    absent = [Measure(each.name, "absent") for each in metrics]
    uncapped = [Measure(each.name, "uncapped") for each in metrics if cohorts.outcomes.scales[each.name].cap]
    return [JUDGED, *MISSING, *absent, *uncapped]


@dataclass
class Safeguards:
    """For one candidate. `comparisons` are its results on `metrics`, in the same order."""

    cohorts: Cohorts
    name: str
    metrics: Sequence[Metric]
    comparisons: Sequence[Comparison]
    warnings: list[DataWarning] = field(default_factory=list)
    stress_tests: list[StressTest] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._scope = self.cohorts.scope(self.name)
        self._alpha = family_alpha(len(self.cohorts.candidates))
        self._usage()
        self._missing()
        self._tails()

    def _usage(self) -> None:
        """The logarithm shows a change among ordinary users, and the plain count one among the most active."""
        plain, logged = self._per_user(float, _COUNT), self._per_user(log, _LOGARITHM)
        if plain.users < MIN_USERS:
            return
        shown = any(each.differs_without_variance or each.differs(self._alpha / 2) for each in (plain, logged))
        cause = (
            f"Users have {plain.candidate.value:.2f} conversations each in {self.name}, against "
            f"{plain.control.value:.2f} in {self.cohorts.control}"
        )
        if shown:
            advice = "That alone moves a rate, so a gain must also show in each user's first conversation"
            self.warnings.append(DataWarning(code="usage", variant=self.name, message=f"{cause}. {advice}."))
        if shown or _suspected(plain) or _suspected(logged):
            first = self._scope._replace(first_only=True)
            self._stress("first_conversation", cause, shown, self.metrics, "capped", first)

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
    ) -> None:
        comparisons = self._measure(metrics, reading, scope)
        self.stress_tests.append(
            StressTest(variant=self.name, assumption=assumption, cause=cause, shown=shown, comparisons=comparisons)
        )

    def _measure(self, metrics: Sequence[Metric], reading: Reading, scope: Scope) -> list[Comparison]:
        """A further hurdle spends none of the error rate, so the metrics do not share it."""
        self.cohorts.fetch([Measure(each.name, reading) for each in metrics], scope)
        contrasts = (self.cohorts.contrast(self.name, Measure(each.name, reading), scope) for each in metrics)
        found = [describe(self.name, *each, self._alpha) for each in zip(metrics, contrasts, strict=True)]
        return [each.model_copy(update={"cap": None}) for each in found] if reading == "uncapped" else found


def _share_differs(contrast: Contrast, alpha: float) -> bool:
    """Even with few users or no variance, as when all of a cohort is pending."""
    change = contrast.change(alpha)
    return not change.low <= 0 <= change.high


def _suspected(contrast: Contrast) -> bool:
    gap = abs(contrast.candidate.value - contrast.control.value)
    return not contrast.withheld and gap > _SUSPECTED * contrast.standard_error > 0
