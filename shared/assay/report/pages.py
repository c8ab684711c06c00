"""Every page by its address. The static report writes them all; the app makes the one that is asked for."""

from collections.abc import Callable, Iterator
from functools import partial

from assay.conversations.judging.models import SIGNALS
from assay.report import addresses, experiments, factory, prompts
from assay.report.calibration import calibration_page, calibrations
from assay.report.conversations import conversations_page
from assay.report.diagnosis import diagnoses, diagnosis_page
from assay.report.evaluations import evaluation_page, evaluations
from assay.report.items import item_page
from assay.report.revalidation import revalidation_page, revalidations
from assay.report.site import Page, Site
from assay.report.topics import topics_page
from assay.report.trends import trend_page

Addressed = Iterator[tuple[str, Callable[[Site], Page]]]

_SECTIONS: dict[str, Callable[[Site], Page]] = {
    "conversations.html": conversations_page,
    "prompts.html": prompts.prompts_page,
    "topics.html": topics_page,
    "experiments.html": experiments.experiments_page,
    "factory.html": factory.factory_page,
    "tests.html": evaluation_page,
    "diagnosis.html": diagnosis_page,
    "revalidation.html": revalidation_page,
    "calibration.html": calibration_page,
}
_RUNS = (
    (evaluations, evaluation_page),
    (diagnoses, diagnosis_page),
    (revalidations, revalidation_page),
    (calibrations, calibration_page),
)


def pages(site: Site, address: str | None = None) -> Addressed:
    """But for the overview and the transcript, which each form makes in its own way.

    Given an address, it reads only what it takes to list the pages of that folder.
    """

    def wants(folder: str) -> bool:
        return address is None or address.startswith(folder)

    yield from _SECTIONS.items()
    for judge in site.judges[0 if site.live else 1 :] if wants("conversations-") else ():
        yield site.listing(judge.version), partial(conversations_page, judge=judge)
    for entry in prompts.prompt_entries(site) if wants("prompts/") else ():
        yield addresses.prompt_page(entry.id), partial(prompts.prompt_page, entry=entry)
    for row in factory.item_rows(site) if wants("items/") else ():
        yield addresses.item_page(row.id), partial(item_page, row=row)
    for experiment in experiments.experiments(site) if wants("experiments/") else ():
        yield addresses.experiment_page(experiment.id), partial(experiments.experiment_page, experiment=experiment)
    for runs, page in _RUNS if wants("runs/") else ():
        for run_id in runs(site).every if site.live else runs(site).linked:
            yield addresses.run_page(run_id), partial(page, run_id=run_id)
    for judge in site.judges if wants("trends") else ():
        for metric in (name for name in (*SIGNALS, *judge.dimensions) if name not in judge.not_checked):
            yield site.trend(judge.version, metric), partial(trend_page, judge=judge, metric=metric)
            if site.live and judge is site.judges[0]:
                yield f"trends/{metric}.html", partial(trend_page, judge=judge, metric=metric)
