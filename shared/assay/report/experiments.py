"""A list of experiments, and a page of results for each."""

from dataclasses import dataclass

from assay.experiments.report import Report, build_report
from assay.experiments.results import PRIMARY
from assay.experiments.store import Experiment, ExperimentStore
from assay.parallel import in_order
from assay.report import charts
from assay.report.insights import Latest
from assay.report.site import Site
from assay.report.wording import experiment_page, label


@dataclass(frozen=True)
class Tested:
    experiment: Experiment
    report: Report | None
    """None until it has started."""
    small_model: bool


def write_experiments(site: Site, latest: Latest) -> list[Tested]:
    """Returns them with the running ones first."""
    small = {judge.version for judge in site.judges if judge.provider == "local"}
    calibrations = {each.judge_version: page for page, each in latest.calibrations.items()}

    def read(experiment: Experiment) -> Tested:
        report = build_report(site.runtime, experiment.id) if experiment.judge_version else None
        return Tested(experiment, report, experiment.judge_version in small)

    tested = in_order(read, ExperimentStore(site.runtime).all(), site.workers)
    tested.sort(key=lambda each: (each.experiment.state != "running", each.experiment.id))
    for each in tested:
        if report := each.report:
            by_metric = {metric: [one for one in report.comparisons if one.metric == metric] for metric in PRIMARY}
            plots = {
                metric: charts.forest(
                    found, f"{label(metric)}: change against control. The table below has the figures."
                )
                for metric, found in by_metric.items()
                if found
            }
            about = {"small": each.small_model, "labels": calibrations.get(report.judge_version, "calibration.html")}
            site.page(experiment_page(report.id), "experiment", report=report, plots=plots, **about)
    site.page("experiments.html", "experiments", tested=tested)
    return tested
