"""A list of experiments, a page of results for each, and the list that each of its figures opens in the app."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import get_args
from urllib.parse import urlencode

from assay.conversations.judging.models import SIGNALS, VerdictStatus
from assay.experiments.design.goals import OUTCOME
from assay.experiments.design.variants import Variant
from assay.experiments.detail import ExperimentDetail
from assay.experiments.report.build import Report, build_report
from assay.experiments.report.figures import Figure, StartedExperiment
from assay.experiments.store import Experiment, ExperimentStore
from assay.files.documents import validate
from assay.parallel import in_order
from assay.records import now
from assay.registry.store import Registry
from assay.report import charts
from assay.report.addresses import cohort_filter, run_page
from assay.report.background_count import FRESH_FOR, BackgroundCount
from assay.report.calibration import calibrations
from assay.report.conversations import PAGE, read_verdicts, verdict_row, whole_number
from assay.report.diffs import Diff
from assay.report.site import Page, Site, read_once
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
        return ExperimentRow(experiment, site.once(("experiment", experiment.id), report), small)
    count = site.remember(f"experiment {experiment.id}", len(experiment.audit), lambda: BackgroundCount(report))
    counted, at = count.latest() or (None, None)
    return ExperimentRow(experiment, counted, small, at)


def experiments(site: Site) -> list[Experiment]:
    """The running ones first."""
    order = ("running", "paused", "draft", "decided")
    return sorted(ExperimentStore(site.runtime).all(), key=lambda each: (order.index(each.state), each.id))


@read_once
def experiment_rows(site: Site) -> list[ExperimentRow]:
    return in_order(partial(experiment_row, site, may_lag=True), experiments(site), site.workers)


@read_once
def open_experiments(site: Site) -> list[ExperimentRow]:
    """All that the overview needs."""
    undecided = [each for each in experiments(site) if each.state != "decided"]
    return in_order(partial(experiment_row, site, may_lag=True), undecided, site.workers)


def experiments_page(site: Site) -> Page:
    return Page("experiments", {"rows": experiment_rows(site), "view": view})


def experiment_page(site: Site, experiment: Experiment) -> Page:
    row = experiment_row(site, experiment)
    detail = ExperimentDetail(site.runtime, experiment)
    definition = detail.definition
    control, *others = (_parts(site, each) for each in definition.variants)
    comparisons = row.report.comparisons if row.report else []
    plots = {
        metric: charts.forest(
            [each for each in comparisons if each.metric == metric],
            f"{label(metric)}: change against control. The table below has the figures.",
        )
        for metric in dict.fromkeys(each.metric for each in comparisons)
    }
    measured = (each for each in calibrations(site).linked.values() if each.judge_version == experiment.judge_version)
    labels = next((run_page(each.run_id) for each in measured), "calibration.html")
    listing = partial(_listing, site, row)
    values = {
        "experiment": experiment,
        "report": row.report,
        "small": row.small_model,
        "design": definition.design,
        "changes": {
            variant.name: Diff(control, parts) for variant, parts in zip(definition.variants[1:], others, strict=True)
        },
        "resume_warnings": {name: detail.resume_warning(name) for name in experiment.paused_cohorts},
        "plots": plots,
        "goals": list(detail.goals.values()) if row.report else [],
        "results": [*view.results(row.report, listing), *view.corrected(row.report, labels)] if row.report else [],
        "view": view,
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


def figure_address(experiment: str, figure: Figure, page: int = 1) -> str:
    values = {"experiment": experiment, **figure.model_dump(exclude_defaults=True)}
    return f"figure.html?{urlencode(values | ({'page': page} if page > 1 else {}))}"


def figure_page(site: Site) -> Page:
    name, page = site.query.get("experiment", ""), max(whole_number(site.query.get("page")), 1)
    figure = validate(Figure, dict(site.query), "the address")
    started = StartedExperiment(site.runtime, site.snapshot, name)
    judge_version, listed = started.judge_version, started.listed(figure, PAGE, (page - 1) * PAGE)
    values = {
        "name": name,
        "figure": figure,
        "listed": listed,
        "rows": [verdict_row(site, each) for each in read_verdicts(site, judge_version, listed.conversation_ids)],
        "newer": figure_address(name, figure, page - 1) if page > 1 else None,
        "older": figure_address(name, figure, page + 1) if page * PAGE < listed.found else None,
    }
    return Page("figure", values)
