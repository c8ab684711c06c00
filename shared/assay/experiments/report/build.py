"""An experiment's results, from the verdicts of its one judge version."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from pydantic import BaseModel

from assay.conversations.intake.losses import unattributed
from assay.core.assignment import BUCKETS, bucket_ranges
from assay.experiments.design.models import Design
from assay.experiments.judge_errors import JudgeErrors, load_judge_errors
from assay.experiments.report.decisions import Recommendation, recommend
from assay.experiments.report.figures import StartedExperiment
from assay.experiments.report.judge_changes import warn_of_other_judge, warn_of_retired_judge
from assay.experiments.report.logging_faults import allow_for_unattributed, hold_back_for_faults
from assay.experiments.results import Comparison, Results
from assay.experiments.stats.analysis import Analysis
from assay.experiments.stats.cohorts import Cohorts
from assay.experiments.stats.comparison import to_comparison
from assay.experiments.stats.correction import Corrected, correct
from assay.experiments.stats.means import family_alpha
from assay.experiments.stats.metrics import Measure, Metric
from assay.experiments.store import AuditEntry, ExperimentState, ShipDecision
from assay.experiments.wording import tell
from assay.files.text import plural
from assay.runtime import Runtime
from assay.warehouse.snapshot import Snapshot


class Interaction(BaseModel):
    """A combined cohort that does worse than one of its parts, which stands as the control of `comparison`."""

    variant: str
    part: str
    message: str
    comparison: Comparison


class Report(Results):
    id: str
    state: ExperimentState
    judge_version: str | None
    coverage: float = 1
    as_of: datetime | None = None
    """Later verdicts may be missing. None means that none is, as on a laptop."""
    effect_of_interest: str
    tolerable_harm: str
    recommendations: list[Recommendation]
    interactions: list[Interaction]
    corrected: list[Corrected]
    """The primary metrics, corrected for the judge's errors. Empty until `assay calibrate` has measured those."""
    concluded: bool
    """No cohort that is still served is waiting for more data."""
    paused: list[str]
    decisions: dict[str, ShipDecision]
    audit: list[AuditEntry]


def build_report(runtime: Runtime, name: str, *, priced: bool = True) -> Report:
    """Without `priced` it reads no transcript, and so puts no price on judging any again."""
    snapshot = Snapshot(runtime)
    started = StartedExperiment(runtime, snapshot, name)
    experiment, design, outcomes = started.experiment, started.design, started.outcomes
    weights = _bucket_counts(design, started.coverage)
    results = Analysis(started.cohorts, outcomes.metrics, outcomes.exploratory, weights).results()
    hold_back_for_faults(results, outcomes, started.goals.values())
    allow_for_unattributed(results, unattributed(runtime.items), experiment.id, outcomes.since)
    for cause, count in sorted(outcomes.left_out.items()):
        results.warn("left_out", f"Left out {plural(count, 'conversation')} {cause}.")
    errors = load_judge_errors(runtime.items, started.judge_version)
    errors |= {name: errors[version] for name, version in experiment.questions.items() if version in errors}
    corrected = _corrected(results, errors)
    if experiment.state != "decided":
        warn_of_other_judge(results, runtime, experiment)
        warn_of_retired_judge(results, runtime, experiment, snapshot, priced=priced)
    if stopped := started.why_not_served:
        results.warn("not_served", f"The experiment is not being served: {stopped}. Everybody gets the live version.")
    if fault := started.definition.identical_cohorts():
        results.warn("identical_cohorts", f"{fault}.")
    recommendations = [recommend(results, each, started.goals) for each in design.treatments]
    conclusive = {each.variant for each in recommendations if each.action != "keep_collecting"}
    settled = {*conclusive, *experiment.paused_cohorts, *experiment.decisions}
    return Report(
        **dict(results),
        **experiment.model_dump(include={"id", "state", "judge_version", "decisions", "audit"}),
        **design.model_dump(include={"effect_of_interest", "tolerable_harm"}),
        coverage=started.coverage,
        as_of=snapshot.as_of,
        recommendations=recommendations,
        interactions=list(_interactions(started.cohorts, design, outcomes.metrics)),
        corrected=corrected,
        concluded=bool(conclusive) and settled.issuperset(design.treatments),
        paused=experiment.paused_cohorts,
    )


def _corrected(results: Results, errors: Mapping[str, JudgeErrors]) -> list[Corrected]:
    """Adds a warning for each metric whose labels cannot correct it."""
    if any(each.screen for each in results.cohorts):
        return []  # The labels would count the screen's misses, which the rates hold already.
    corrected, advice = [], "so it is not corrected; label more"
    for each in (each for each in results.comparisons if each.metric in errors):
        found = correct(each, errors[each.metric])
        if isinstance(found, Corrected):
            corrected.append(found)
        elif found == "weak_judge":
            message = f"The labels do not show that the judge beats chance on {each.metric}, {advice}."
            results.warn("weak_judge", message)
        elif found == "labels_do_not_fit":
            rates = f"the rates of {each.metric} in {each.variant} and {results.control}"
            message = f"A judge that erred as often as in the labels could not give {rates}, {advice}."
            results.warn("weak_judge", message, each.variant)
    return corrected


def _bucket_counts(design: Design, coverage: float) -> dict[str, float]:
    """The split that the hash really gives: a small cohort's range is rounded to whole buckets."""
    points = [bucket / BUCKETS for bucket in range(BUCKETS)]
    ranges = bucket_ranges(list(design.weights.values()), coverage)
    return {
        name: bisect_left(points, end) - bisect_left(points, start)
        for name, (start, end) in zip(design.weights, ranges, strict=True)
    }


def _interactions(cohorts: Cohorts, design: Design, metrics: Sequence[Metric]) -> Iterator[Interaction]:
    tests = [(each.name, part, metric) for each in design.combined for part in each.candidates for metric in metrics]
    for name, part, metric in tests:
        contrast = cohorts.contrast(name, Measure(metric.name), against=part)
        comparison = to_comparison(name, metric, contrast, family_alpha(len(tests)))
        if comparison.conclusion == "worse":
            message = f"{name} does worse than its part {part} alone: {tell(comparison)}."
            yield Interaction(variant=name, part=part, message=message, comparison=comparison)
