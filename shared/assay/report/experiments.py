"""A list of experiments, and a page of results for each."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import get_args

from assay.conversations.judging.models import SIGNALS, VerdictStatus
from assay.experiments.design.goals import OUTCOME, goals_of
from assay.experiments.design.variants import Variant
from assay.experiments.report.build import Report, build_report
from assay.experiments.report.figures import Figure
from assay.experiments.serving_state import resume_warning
from assay.experiments.store import Experiment, ExperimentStore
from assay.insights.calibration.results import Calibration
from assay.records import now
from assay.registry.store import Registry
from assay.report import charts
from assay.report.addresses import cohort_filter, run_page
from assay.report.diffs import differences
from assay.report.figures import figure_address
from assay.report.memory import FRESH_FOR
from assay.report.runs import Runs
from assay.report.site import Page, Site
from assay.report.views import experiments as view
from assay.report.wording import label


@dataclass(frozen=True)
class ExperimentRow:
    experiment: Experiment
    report: Report | None
    """None until it has started, and while it is first being counted."""
    small_model: bool
    counted_at: datetime | None = None
    """Set when the report is not of this moment."""

    @property
    def is_behind(self) -> bool:
        """It is being counted in the background, and what there is of it is too old to go by."""
        if self.counted_at:
            return now() - self.counted_at > 2 * FRESH_FOR
        return self.report is None and self.experiment.judge_version is not None


def experiment_row(site: Site, experiment: Experiment, *, may_lag: bool = False) -> ExperimentRow:
    """The page on which a person decides never lags."""
    small = any(judge.version == experiment.judge_version and judge.provider == "local" for judge in site.judges)
    report = partial(build_report, site.runtime, experiment.id)
    if experiment.judge_version is None:
        return ExperimentRow(experiment, None, small)
    if not (may_lag and site.counts_slowly):
        return ExperimentRow(experiment, report(), small)
    last = site.memory.recent(f"experiment {experiment.id}", len(experiment.audit), report)
    return ExperimentRow(experiment, last.value, small, last.at) if last else ExperimentRow(experiment, None, small)


def experiments(site: Site) -> list[Experiment]:
    """The running ones first."""
    order = ("running", "paused", "draft", "decided")
    return sorted(ExperimentStore(site.runtime).all(), key=lambda each: (order.index(each.state), each.id))


def experiment_page(site: Site, row: ExperimentRow, calibrations: Runs[Calibration]) -> Page:
    definition = ExperimentStore(site.runtime).definition(row.experiment)
    control, *others = (_parts(site, each) for each in definition.variants)
    comparisons = row.report.comparisons if row.report else []
    plots = {
        metric: charts.forest(
            [each for each in comparisons if each.metric == metric],
            f"{label(metric)}: change against control. The table below has the figures.",
        )
        for metric in dict.fromkeys(each.metric for each in comparisons)
    }
    measured = (each for each in calibrations.all if each.judge_version == row.experiment.judge_version)
    labels = next((run_page(each.run_id) for each in measured), "calibration.html")
    listing = partial(_listing, site, row)
    values = {
        "experiment": row.experiment,
        "report": row.report,
        "small": row.small_model,
        "design": definition.design,
        "unstated": definition.design.unstated,
        "changes": {
            variant.name: differences(control, parts)
            for variant, parts in zip(definition.variants[1:], others, strict=True)
        },
        "resume_warnings": {
            name: resume_warning(row.experiment, definition.design, name) for name in row.experiment.paused_cohorts
        },
        "part_of": {name: definition.design.combined_with(name) for name in definition.design.treatments},
        "plots": plots,
        "goals": list(goals_of(definition.design, row.experiment.dimensions).values()) if row.report else [],
        "results": [*view.results(row.report, listing), *view.corrected(row.report, labels)] if row.report else [],
        "audit_trail": view.audit_trail(row.experiment),
    }
    return Page("experiment", values, shown_of_experiment(row))


def shown_of_experiment(row: ExperimentRow) -> dict[str, object]:
    """Verdicts keep arriving, so the evidence counts as changed only when the advice or its warnings do."""
    advice = row.report.recommendations if row.report else []
    return {
        f"the experiment {row.experiment.id}": len(row.experiment.audit),
        f"the evidence on {row.experiment.id}": [
            (each.variant, each.action, each.harmful, each.held_back, len(each.warnings)) for each in advice
        ],
    }


def _listing(site: Site, row: ExperimentRow, figure: Figure) -> str | None:
    """The static report can only filter a list, so there a figure is a link only if that gives its conversations."""
    experiment, report = row.experiment, row.report
    if site.live:
        return figure_address(experiment.id, figure)
    assert report
    left_out = any(each.code == "left_out" for each in report.warnings) or any(each.screen for each in report.cohorts)
    if left_out or experiment.pauses or figure.first_only or figure.reading not in ("capped", "share"):
        return None
    filters: dict[str, object] = {figure.slice: figure.value} if figure.slice else {}
    if figure.name in (*SIGNALS, *experiment.dimensions, *get_args(VerdictStatus), *experiment.questions):
        filters["show"] = experiment.questions.get(figure.name, figure.name)
    elif figure.name == OUTCOME:
        filters["outcome"] = "achieved"
    elif figure.name != "conversations":
        return None
    return site.listing(experiment.judge_version, cohort=cohort_filter(experiment.id, figure.variant), **filters)


def _parts(site: Site, variant: Variant) -> dict[str, str]:
    if not variant.ref:
        return {"Prompt": variant.prompt or "", "Model": variant.model or "", "Settings": _settings(variant.settings)}
    prompt = Registry(site.runtime).version(variant.ref.id, variant.ref.version).prompt
    limits = {"effort": prompt.effort, "max_tokens": prompt.max_tokens}
    return {"Prompt": prompt.text, "Model": prompt.model or "", "Settings": _settings(limits)}


def _settings(settings: Mapping[str, object]) -> str:
    return "\n".join(f"{name}: {value}" for name, value in settings.items())
