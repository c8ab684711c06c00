"""An experiment's results, from the verdicts of its one judge version."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime

from pydantic import BaseModel

from assay.conversations.judging.models import Verdict
from assay.conversations.judging.verdicts import VerdictStore
from assay.errors import InputError
from assay.experiments.analysis import Analysis, describe
from assay.experiments.assignment import BUCKETS, CONTROL, bucket_ranges
from assay.experiments.correction import Corrected, correct
from assay.experiments.decisions import Recommendation, recommend, tell
from assay.experiments.design import Design
from assay.experiments.judge_errors import JudgeErrors, load_judge_errors
from assay.experiments.rates import family_alpha
from assay.experiments.results import PRIMARY, Comparison, DataWarning, Results
from assay.experiments.store import AuditEntry, Experiment, ExperimentState, ExperimentStore, Pause, ShipDecision
from assay.experiments.tally import Tally
from assay.files.text import plural
from assay.runtime import Runtime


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


def build_report(runtime: Runtime, name: str) -> Report:
    store, verdicts = ExperimentStore(runtime), VerdictStore(runtime.items)
    experiment = store.get(name)
    if experiment.judge_version is None:
        raise InputError(f"{name} has not started; run `assay experiment start {name}`")
    report = analyse(
        experiment,
        store.definition(experiment).design,
        verdicts.read(experiment.judge_version),
        load_judge_errors(runtime.items, experiment.judge_version),
    )
    latest, started = verdicts.version(), next(entry.at for entry in experiment.audit if entry.action == "start")
    is_over = experiment.state == "decided"
    if latest and latest.version != experiment.judge_version and latest.last_used >= started and not is_over:
        message = (
            f"Conversations were last judged by version {latest.version}, and this experiment counts only verdicts of "
            f"{experiment.judge_version}. Restore that judge's model and rubric, or start a new experiment."
        )
        report.warnings.append(DataWarning(code="other_judge", message=message))
    return report


def analyse(
    experiment: Experiment, design: Design, verdicts: Iterable[Verdict], errors: Mapping[str, JudgeErrors]
) -> Report:
    edges, served = _periods(experiment.pauses)
    tally, left_out = _tally(experiment, design, verdicts, edges, served)
    candidates, planned = list(design.weights)[1:], experiment.plan.users
    analysis = Analysis(tally, CONTROL, candidates, planned, _buckets(design), served)
    results = analysis.results()
    recommendations = [
        recommend(
            design,
            [each for each in results.comparisons if each.variant == name],
            planned,
            sample_ratio_mismatch=results.sample_ratio_mismatch,
        )
        for name in candidates
    ]
    for cause, count in sorted(left_out.items()):
        results.warnings.append(
            DataWarning(code="left_out", message=f"Left out {plural(count, 'conversation')} {cause}.")
        )
    labelled = [each for each in results.comparisons if each.metric in errors and not each.withheld]
    corrected = [found for each in labelled if (found := correct(each, errors[each.metric]))]
    for metric in sorted({each.metric for each in labelled} - {each.metric for each in corrected}):
        message = f"The labels do not show that the judge beats chance on {metric}, so it is not corrected; label more."
        results.warnings.append(DataWarning(code="weak_judge", message=message))
    settled = {*experiment.paused_cohorts, *experiment.decisions}
    return Report(
        **dict(results),
        id=experiment.id,
        state=experiment.state,
        judge_version=experiment.judge_version,
        effect_of_interest=design.effect_of_interest,
        tolerable_harm=design.tolerable_harm,
        recommendations=recommendations,
        interactions=list(_interactions(analysis, design)),
        corrected=corrected,
        concluded=all(each.action != "keep_collecting" or each.variant in settled for each in recommendations)
        and any(each.action != "keep_collecting" for each in recommendations),
        paused=experiment.paused_cohorts,
        decisions=experiment.decisions,
        audit=experiment.audit,
    )


def _periods(pauses: list[Pause]) -> tuple[list[datetime], dict[str, frozenset[int]]]:
    """The times at which a cohort stopped or resumed, and the periods between them in which each was served."""
    edges = sorted({time for pause in pauses for time in (pause.since, pause.until) if time})
    every, served = frozenset(range(len(edges) + 1)), dict[str, frozenset[int]]()
    for pause in pauses:
        stopped = range(
            bisect_right(edges, pause.since), bisect_right(edges, pause.until) if pause.until else len(every)
        )
        served[pause.cohort] = served.get(pause.cohort, every).difference(stopped)
    return edges, served


def _tally(
    experiment: Experiment,
    design: Design,
    verdicts: Iterable[Verdict],
    edges: list[datetime],
    served: Mapping[str, frozenset[int]],
) -> tuple[Tally, Counter[str]]:
    tally, left_out, cohorts = Tally(PRIMARY, experiment.dimensions), Counter[str](), design.weights
    increments: dict[tuple[object, ...], int] = {}
    for verdict in verdicts:
        if (variant := verdict.assignments.get(experiment.id)) is None:
            continue
        period = bisect_right(edges, verdict.timestamp)
        if verdict.judge_version != experiment.judge_version:
            left_out["that another judge version judged"] += 1
        elif not verdict.user_id:
            left_out["with no user"] += 1
        elif variant not in cohorts:
            left_out["recorded under a variant that this experiment does not have"] += 1
        elif variant in served and period not in served[variant]:
            left_out[f"that began in {variant} while it was paused"] += 1
        else:
            found, places = frozenset(each.dimension for each in verdict.findings), (verdict.surface, verdict.model)
            pattern = (verdict.status, verdict.ambiguous, verdict.dissatisfied, verdict.quality_issue, found, places)
            if pattern not in increments:
                outcomes = [verdict.flag(metric) for metric in tally.metrics]
                increments[pattern] = tally.increment(verdict.status, bool(verdict.ambiguous), outcomes, *places)
            users = tally.users[variant, period]
            users[verdict.user_id] = users.get(verdict.user_id, 0) + increments[pattern]
    return tally, left_out


def _buckets(design: Design) -> dict[str, float]:
    """The split that the hash really gives: a small cohort's range is rounded to whole buckets."""
    points = [bucket / BUCKETS for bucket in range(BUCKETS)]
    ranges = bucket_ranges(list(design.weights.values()), design.coverage)
    return {
        name: bisect_left(points, end) - bisect_left(points, start)
        for name, (start, end) in zip(design.weights, ranges, strict=True)
    }


def _interactions(analysis: Analysis, design: Design) -> Iterator[Interaction]:
    tests = [(each.name, part, metric) for each in design.combined for part in each.candidates for metric in PRIMARY]
    for name, part, metric in tests:
        comparison = describe(name, metric, analysis.contrast(name, metric, against=part), family_alpha(len(tests)))
        if comparison.conclusion == "worse":
            message = f"{name} does worse than its part {part} alone: {tell(comparison)}."
            yield Interaction(variant=name, part=part, message=message, comparison=comparison)
