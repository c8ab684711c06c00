"""From a tally to results: which cohorts are contrasted, at what error rate, and what to warn of."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from assay.experiments.intervals import difference, ratio
from assay.experiments.rates import MIN_USERS, Contrast, discovery_alpha, family_alpha
from assay.experiments.results import Cohort, Comparison, Counts, DataWarning, Results, SliceComparison
from assay.experiments.sequential import split_evidence, split_is_off
from assay.experiments.tally import MAX_SLICE_VALUES, SLICES, Group, Slice, Tally
from assay.files.text import plural

DOMINANT_SHARE = 0.25


@dataclass
class Analysis:
    tally: Tally
    control: str
    candidates: list[str]
    planned_users: int | None = None
    weights: Mapping[str, float] | None = None
    served: Mapping[str, frozenset[int]] = field(default_factory=dict)
    """For a cohort that was ever paused, the periods in which it was not."""
    _groups: dict[tuple[str, frozenset[int] | None], Group] = field(default_factory=dict)

    def results(self) -> Results:
        primary = [(name, metric) for name in self.candidates for metric in self.tally.primary]
        others = [(name, metric) for name in self.candidates for metric in self.tally.exploratory]
        alpha = family_alpha(len(primary))
        return Results(
            control=self.control,
            planned_users=self.planned_users,
            cohorts=[self._cohort(name) for name in (self.control, *self.candidates)],
            comparisons=[describe(name, metric, self.contrast(name, metric), alpha) for name, metric in primary],
            exploratory=_explore([(name, metric, self.contrast(name, metric)) for name, metric in others]),
            warnings=[*self._sample_ratio(), *self._unjudged_share(), *self._odd_users(), *self._unsliced()],
            slices=self._slices(primary),
        )

    def contrast(self, name: str, metric: str, against: str | None = None, where: Slice | None = None) -> Contrast:
        control, candidate = self._pair(name, against)
        return Contrast(control.rate(metric, where), candidate.rate(metric, where), self.planned_users)

    def _pair(self, name: str, against: str | None = None) -> tuple[Group, Group]:
        """Two cohorts, only while both were served: otherwise a trend over time would pass for an effect."""
        against = against or self.control
        limits = [self.served[each] for each in (name, against) if each in self.served]
        periods = frozenset.intersection(*limits) if limits else None
        return self._group(against, periods), self._group(name, periods)

    def _group(self, name: str, periods: frozenset[int] | None = None) -> Group:
        if (name, periods) not in self._groups:
            self._groups[name, periods] = self.tally.group(name, periods)
        return self._groups[name, periods]

    def _cohort(self, name: str) -> Cohort:
        group = self._group(name)
        judged = group.state("judged")
        return Cohort(
            variant=name,
            users=group.users,
            users_with_verdict=sum(map(bool, group.judged_by_user)),
            conversations=judged.conversations,
            judged=judged.events,
            **{state: group.state(state).events for state in ("ambiguous", "pending", "unjudged")},
        )

    def _slices(self, primary: list[tuple[str, str]]) -> list[SliceComparison]:
        tests, places = [], []
        for kind in (each for each in SLICES if each not in self.tally.too_varied):
            found = [
                (name, metric, contrast, value)
                for value in sorted(value for each, value in self.tally.slices if each == kind)
                for name, metric in primary
                if (contrast := self.contrast(name, metric, where=(kind, value))).users
            ]
            # With one value, the slice would only repeat the whole.
            if len({value for *_, value in found}) > 1:
                tests += [test[:3] for test in found]
                places += [{"slice": kind, "value": value} for *_, value in found]
        return [SliceComparison(**dict(each), **place) for each, place in zip(_explore(tests), places, strict=True)]

    def _unsliced(self) -> Iterator[DataWarning]:
        for kind in sorted(self.tally.too_varied):
            message = f"Left out the slices by {kind}, which has more than {MAX_SLICE_VALUES} values."
            yield DataWarning(code="left_out", message=message)

    def _sample_ratio(self) -> Iterator[DataWarning]:
        if not self.weights:
            return
        splits = []
        for name in self.candidates:
            control, candidate = self._pair(name)
            planned = self.weights[name] / self.weights[self.control]
            evidence = split_evidence(candidate.users, control.users, planned / (1 + planned))
            splits.append((evidence, name, candidate.users, control.users, planned))
        if split_is_off([evidence for evidence, *_ in splits]):
            _, name, users, control_users, planned = max(splits)
            yield DataWarning(
                code="sample_ratio",
                message=f"{name} has {plural(users, 'user')} against {control_users:,} in {self.control}, where the "
                f"weights plan {planned:.3g} to 1. Assignment or logging is losing users, so the cohorts cannot be "
                "compared; find the cause and run the experiment again.",
            )

    def _unjudged_share(self) -> Iterator[DataWarning]:
        for name in self.candidates:
            control, candidate = (group.state("unjudged") for group in self._pair(name))
            contrast = Contrast(control, candidate, self.planned_users)
            if contrast.users:
                change = contrast.change(family_alpha(len(self.candidates)))
                if not change.low <= 0 <= change.high:
                    yield DataWarning(
                        code="unjudged_share",
                        message=f"{candidate.value:.1%} of conversations are unjudged in {name}, against "
                        f"{control.value:.1%} in {self.control}. The judged ones may not be comparable.",
                    )

    def _odd_users(self) -> Iterator[DataWarning]:
        if crossed := self.tally.users_in_two_cohorts():
            yield DataWarning(
                code="users_in_two_cohorts",
                message=f"{plural(crossed, 'user')} appeared in more than one cohort. Each conversation counts where "
                "it was recorded; check that assignment uses a stable user id.",
            )
        for name in (self.control, *self.candidates):
            judged = self._group(name).judged_by_user
            if len(judged) >= MIN_USERS and max(judged) > max(DOMINANT_SHARE * sum(judged), MIN_USERS):
                yield DataWarning(
                    code="dominant_user",
                    message=f"One user has {max(judged) / sum(judged):.0%} of the judged conversations in {name}, "
                    "which widens its intervals. Check whether it is a bot or a shared account.",
                )


def _explore(tests: list[tuple[str, str, Contrast]]) -> list[Comparison]:
    alpha = discovery_alpha([contrast for *_, contrast in tests])
    return [describe(*test, alpha, tuned_for=family_alpha(len(tests))) for test in tests]


def describe(name: str, metric: str, contrast: Contrast, alpha: float, tuned_for: float | None = None) -> Comparison:
    control, candidate = contrast.control, contrast.candidate
    comparison = Comparison(
        variant=name,
        metric=metric,
        control_rate=control.value if control.users else None,
        rate=candidate.value if candidate.users else None,
        difference=candidate.value - control.value if contrast.users else None,
        relative=candidate.value / control.value - 1 if candidate.users and control.value else None,
        conclusion=contrast.conclusion(alpha, tuned_for),
        directional=contrast.users < (contrast.planned_users or 0),
        withheld=contrast.withheld,
        standard_error=contrast.standard_error,
        alpha=alpha,
        control_counts=Counts.model_validate(control, from_attributes=True),
        counts=Counts.model_validate(candidate, from_attributes=True),
    )
    if not contrast.withheld:
        before, after = contrast.rates(alpha, tuned_for)
        comparison.control_rate_interval, comparison.rate_interval = before.interval, after.interval
        comparison.interval = difference(after, before).interval
        if times := ratio(after, before):
            comparison.relative_interval = (times.low - 1, times.high - 1)
    return comparison
