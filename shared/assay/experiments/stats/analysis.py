"""From sums by user to results: which cohorts are contrasted, at what error rate, and what to warn of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from assay.experiments.results import Cohort, Comparison, Results, ScreenAudit, SliceComparison
from assay.experiments.stats.cohorts import WHOLE, Cohorts
from assay.experiments.stats.comparison import to_comparison
from assay.experiments.stats.cuped import adjust
from assay.experiments.stats.means import MIN_USERS, Contrast, discovery_alpha, family_alpha
from assay.experiments.stats.metrics import MAX_SLICE_VALUES, Measure, Metric
from assay.experiments.stats.safeguards import JUDGED, Safeguards, measures_to_watch
from assay.experiments.stats.sequential import sample_ratio_evidence, sample_ratio_mismatch
from assay.files.text import plural

DOMINANT_SHARE = 0.25

_WITH_VERDICT = Measure("with_verdict", "share")
_SCREEN = {name: Measure(name, "share") for name in ScreenAudit.model_fields}


class _Test(NamedTuple):
    variant: str
    metric: Metric
    contrast: Contrast


@dataclass
class Analysis:
    cohorts: Cohorts
    metrics: Sequence[Metric]
    """Those that a decision rests on: the primary metrics and the guardrails."""
    exploratory: Sequence[Metric] = ()
    weights: Mapping[str, float] | None = None

    def results(self) -> Results:
        cohorts = self.cohorts
        measures = [Measure(each.name) for each in (*self.metrics, *self.exploratory)]
        measures += [*measures_to_watch(self.metrics, cohorts), _WITH_VERDICT]
        for scope in {WHOLE, *map(cohorts.scope, cohorts.candidates)}:
            cohorts.fetch([*measures, *(_SCREEN.values() if cohorts.outcomes.screened else ())], scope)
        others = [(name, metric) for name in cohorts.candidates for metric in self.exploratory]
        results = Results(
            control=cohorts.control,
            planned_users=cohorts.planned_users,
            cohorts=[self._cohort(name) for name in (cohorts.control, *cohorts.candidates)],
            exploratory=_explore(
                [_Test(name, each, cohorts.contrast(name, Measure(each.name))) for name, each in others]
            ),
            slices=self._slices(),
        )
        if self.weights:
            self._check_sample_ratio(results, self.weights)
        for name in cohorts.candidates:
            self._add_candidate(results, name)
        self._check_users(results)
        for kind, values in sorted(cohorts.outcomes.slice_values.items()):
            if len(values) > MAX_SLICE_VALUES:
                message = f"Left out the slices by {kind}, which has more than {MAX_SLICE_VALUES} values."
                results.warn("left_out", message)
        return results

    def _add_candidate(self, results: Results, name: str) -> None:
        cohorts, comparisons = self.cohorts, []
        alpha = family_alpha(len(cohorts.candidates) * len(self.metrics))
        for metric in self.metrics:
            contrast = cohorts.contrast(name, Measure(metric.name))
            sums = (cohorts.sums(each, Measure(metric.name), cohorts.scope(name)) for each in (cohorts.control, name))
            adjustment = adjust(contrast, *sums)
            comparisons.append(to_comparison(name, metric, contrast, alpha, adjustment=adjustment))
            if adjustment and adjustment.unbalanced:
                message = (
                    f"The users of {name} and {cohorts.control} already differed in {metric.name} beforehand, by more "
                    "than chance explains. Check that the earlier data is from before the experiment, and that "
                    "assignment is random. The interval covers both the adjusted and the unadjusted result."
                )
                results.warn("history", message, name)
        Safeguards(cohorts, name, self.metrics, results).check(comparisons)
        results.comparisons += comparisons

    def _cohort(self, name: str) -> Cohort:
        def count(state: str) -> int:
            return round(self.cohorts.mean(name, Measure(state, "share")).total)

        everybody = self.cohorts.mean(name, JUDGED)
        screen = ScreenAudit(**{state: count(state) for state in _SCREEN}) if self.cohorts.outcomes.screened else None
        return Cohort(
            variant=name,
            users=everybody.users,
            users_with_verdict=self.cohorts.mean(name, _WITH_VERDICT).users,
            conversations=everybody.conversations,
            screen=screen,
            **{state: count(state) for state in ("judged", "ambiguous", "pending", "unjudged", "discarded")},
        )

    def _slices(self) -> list[SliceComparison]:
        cohorts, primary = self.cohorts, [each for each in self.metrics if not each.guardrail]
        tests: list[tuple[str, str, _Test]] = []
        for kind, values in cohorts.outcomes.slice_values.items():
            if not 1 < len(values) <= MAX_SLICE_VALUES:
                continue
            scopes = {name: cohorts.scope(name)._replace(slice=kind) for name in cohorts.candidates}
            for scope in scopes.values():
                cohorts.fetch([Measure(each.name) for each in primary], scope)
            found = [
                (kind, value, _Test(name, metric, contrast))
                for value in values
                for name, scope in scopes.items()
                for metric in primary
                if (contrast := cohorts.contrast(name, Measure(metric.name), scope, value)).users
            ]
            # With one value, the slice would only repeat the whole.
            if len({value for _, value, _ in found}) > 1:
                tests += found
        comparisons = _explore([test for _, _, test in tests])
        return [
            SliceComparison(**dict(each), slice=kind, value=value)
            for (kind, value, _), each in zip(tests, comparisons, strict=True)
        ]

    def _check_sample_ratio(self, results: Results, weights: Mapping[str, float]) -> None:
        cohorts, splits = self.cohorts, []
        for name in cohorts.candidates:
            pair = cohorts.contrast(name, JUDGED)
            planned = weights[name] / weights[cohorts.control]
            evidence = sample_ratio_evidence(pair.candidate.users, pair.control.users, planned / (1 + planned))
            splits.append((evidence, name, pair.candidate.users, pair.control.users, planned))
        if sample_ratio_mismatch([evidence for evidence, *_ in splits]):
            _, name, users, control_users, planned = max(splits)
            results.warn(
                "sample_ratio",
                f"{name} has {plural(users, 'user')} against {control_users:,} in {cohorts.control}, where the "
                f"weights plan {planned:.3g} to 1. Assignment or logging is losing users, so the cohorts cannot be "
                "compared; find the cause and run the experiment again.",
            )

    def _check_users(self, results: Results) -> None:
        cohorts = self.cohorts
        if crossed := cohorts.outcomes.users_in_two_cohorts:
            advice = "Each conversation counts where it was recorded; check that assignment uses a stable user id"
            message = f"{plural(crossed, 'user')} appeared in more than one cohort. {advice}."
            results.warn("users_in_two_cohorts", message)
        for cohort in results.cohorts:
            most = max((each.n for each in cohorts.sums(cohort.variant, _WITH_VERDICT)), default=0)
            if cohort.users >= MIN_USERS and most > max(DOMINANT_SHARE * cohort.judged, MIN_USERS):
                message = (
                    f"One user has {most / cohort.judged:.0%} of the judged conversations in {cohort.variant}, "
                    "which widens its intervals. Check whether it is a bot or a shared account."
                )
                results.warn("dominant_user", message, None if cohort.variant == cohorts.control else cohort.variant)


def _explore(tests: list[_Test]) -> list[Comparison]:
    alpha = discovery_alpha([test.contrast for test in tests])
    return [to_comparison(*test, alpha, tuned_for=family_alpha(len(tests))) for test in tests]
