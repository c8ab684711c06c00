"""Every page by its address. The static report writes them all; the app makes the one that is asked for."""

from collections.abc import Callable, Iterator
from functools import partial

from assay.conversations.judging.models import SIGNALS
from assay.experiments.store import Experiment
from assay.report import addresses, calibration, experiments, figures, prompts, trends
from assay.report.contents import Contents
from assay.report.conversations import conversations_page
from assay.report.diagnosis import diagnosis_page
from assay.report.evaluations import evaluation_page
from assay.report.factory import factory_page
from assay.report.items import item_page
from assay.report.revalidation import revalidation_page
from assay.report.runs import Runs, StoredRun
from assay.report.site import Page, Site
from assay.report.topics import topics_page

Addressed = Iterator[tuple[str, Callable[[], Page]]]


def every_page(contents: Contents) -> Addressed:
    """But for the overview and the transcript, which each form makes in its own way."""
    for section in _FOLDERS.values():
        yield from section(contents)


def find_page(contents: Contents, address: str) -> Page | None:
    folder = address.rpartition("/")[0].partition("-")[0]
    candidates = _FOLDERS[folder](contents) if folder in _FOLDERS else iter(())
    return next((make() for name, make in candidates if name == address), None)


def _sections(contents: Contents) -> Addressed:
    site = contents.site
    yield "conversations.html", lambda: conversations_page(site, site.judges[0] if site.judges else None)
    yield "prompts.html", partial(prompts.prompts_page, site)
    yield "topics.html", partial(topics_page, site)
    yield "experiments.html", lambda: Page("experiments", {"rows": contents.experiments})
    yield "factory.html", lambda: factory_page(contents.items)
    yield "tests.html", lambda: evaluation_page(site, contents.evaluations, contents.evaluations.newest)
    yield "diagnosis.html", lambda: diagnosis_page(site, contents.diagnoses, contents.diagnoses.newest)
    yield "revalidation.html", lambda: revalidation_page(site, contents.revalidations, contents.revalidations.newest)
    yield "calibration.html", partial(_calibration, contents)
    if site.live:
        yield figures.ADDRESS, partial(figures.figure_page, site)
    for judge in site.judges[0 if site.live else 1 :]:
        yield f"{site.of_judge('conversations', judge.version)}.html", partial(conversations_page, site, judge)


def _calibration(contents: Contents) -> Page:
    site, runs = contents.site, contents.calibrations
    return calibration.calibration_page(site, runs, calibration.opening_run(site, runs))


def _items(contents: Contents) -> Addressed:
    for row in contents.items:
        yield addresses.item_page(row.id), partial(item_page, contents.site, row)


def _prompts(contents: Contents) -> Addressed:
    for entry in prompts.prompt_entries(contents.site):
        yield addresses.prompt_page(entry.id), partial(prompts.prompt_page, contents.site, entry)


def _experiments(contents: Contents) -> Addressed:
    def page(experiment: Experiment) -> Page:
        row = experiments.experiment_row(contents.site, experiment)
        return experiments.experiment_page(contents.site, row, contents.calibrations)

    for experiment in experiments.experiments(contents.site):
        yield addresses.experiment_page(experiment.id), partial(page, experiment)


def _runs(contents: Contents) -> Addressed:
    site = contents.site
    yield from _pages_of(site, contents.evaluations, evaluation_page)
    yield from _pages_of(site, contents.diagnoses, diagnosis_page)
    yield from _pages_of(site, contents.revalidations, revalidation_page)
    yield from _pages_of(site, contents.calibrations, calibration.calibration_page)


def _pages_of(
    site: Site, runs: Runs[StoredRun], page: Callable[[Site, Runs[StoredRun], StoredRun | None], Page]
) -> Addressed:
    def make(run_id: str) -> Page:
        return page(site, runs, runs.every[run_id]())

    for run_id in runs.every if site.live else runs.linked:
        yield addresses.run_page(run_id), partial(make, run_id)


def _trends(contents: Contents) -> Addressed:
    site, counted = contents.site, dict[str, list[trends.Split]]()
    for judge in site.judges:
        for metric in (*SIGNALS, *judge.dimensions):
            if metric not in judge.not_checked:
                yield site.trend(judge.version, metric), partial(trends.trend_page, site, judge, metric, counted)
                if site.live and judge is site.judges[0]:
                    yield f"trends/{metric}.html", partial(trends.trend_page, site, judge, metric, counted)


_FOLDERS = {
    "": _sections,
    "prompts": _prompts,
    "items": _items,
    "experiments": _experiments,
    "runs": _runs,
    "trends": _trends,
}
