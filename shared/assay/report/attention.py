"""What needs a person now, the most urgent first."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from assay.files.text import plural
from assay.report.conversations import Judged
from assay.report.experiments import Tested
from assay.report.factory import ItemRow
from assay.report.insights import Latest
from assay.report.site import Site
from assay.report.wording import experiment_page, item_page


@dataclass(frozen=True)
class Need:
    """`title` and `advice` hold Assay's own words and nobody else's; users' text goes in `names`."""

    tone: Literal["bad", "warn", "good"]
    title: str
    advice: str
    page: str
    names: list[tuple[str, str]] = field(default_factory=list)
    """Each with the page of its evidence."""


def needs(site: Site, rows: list[ItemRow], judged: Judged | None, tested: list[Tested], latest: Latest) -> list[Need]:
    found = [*_experiments(tested), *_insights(latest), *_factory(rows), *_conversations(site, judged)]
    return sorted(found, key=lambda need: ("bad", "warn", "good").index(need.tone))


def _factory(rows: list[ItemRow]) -> Iterator[Need]:
    for state, title, advice in (
        ("review", "in review", "Failed the gate. Approve, dismiss or rewrite."),
        ("error", "could not be scored", "The same factory run resumes."),
    ):
        if names := [(row.outcome.id, item_page(row.outcome.id)) for row in rows if row.state == state]:
            yield Need("warn", f"{plural(len(names), 'item')} {title}", advice, f"factory.html#status={state}", names)
    if names := [(row.outcome.id, item_page(row.outcome.id)) for row in rows if row.outdated]:
        advice = "A recipe has changed since. The factory retests them in its next run."
        yield Need("warn", f"{plural(len(names), 'workflow')} to retest", advice, "factory.html#kind=workflow", names)


def _conversations(site: Site, judged: Judged | None) -> Iterator[Need]:
    if judged and (rates := judged.rates).unjudged:
        title = f"{rates.unjudged:,} of {plural(rates.conversations, 'conversation')} unjudged"
        page = site.listing(judged.judge.version, show="unjudged")
        yield Need("warn", title, "They are in no rate. The list gives each one's reason.", page)


def _experiments(tested: list[Tested]) -> Iterator[Need]:
    reports = [each.report for each in tested if each.report and each.report.state != "decided"]
    waiting = [
        (each, (f"{report.id}: {each.variant}", experiment_page(report.id)))
        for report in reports
        for each in report.recommendations
        if each.variant not in report.decisions
    ]
    if names := [name for each, name in waiting if each.harmful]:
        advice = "Worse than control on a primary metric, and not yet decided."
        yield Need("bad", plural(len(names), "harmful candidate"), advice, _page(names), names)
    if names := [(report.id, experiment_page(report.id)) for report in reports if report.sample_ratio_mismatch]:
        advice = "The cohorts' sizes do not match the weights, so nothing can be concluded."
        yield Need("bad", f"{plural(len(names), 'experiment')} with a broken split", advice, _page(names), names)
    if names := [name for each, name in waiting if not each.harmful and each.action != "keep_collecting"]:
        title = f"{plural(len(names), 'candidate')} ready for a decision"
        yield Need("good", title, "The evidence is in.", _page(names), names)


def _page(names: list[tuple[str, str]]) -> str:
    return names[0][1] if len({page for _, page in names}) == 1 else "experiments.html"


def _insights(latest: Latest) -> Iterator[Need]:
    for page, rerun in latest.revalidations.items():
        if worse := [(each.id, page) for each in rerun.recipes if each.status == "no_longer_passes"]:
            yield Need(
                "bad", "Promoted items no longer pass the gate", "They fail on a new runner.", page, _once(worse)
            )
        elif worse := [(each.after, page) for each in rerun.comparisons if each.regression]:
            advice = "A new model or prompt does worse."
            yield Need("bad", "The last revalidation found a regression", advice, page, _once(worse))
        elif rerun.incomplete:
            yield Need("warn", "A revalidation is incomplete", "The same command resumes.", page)
    for page, calibration in latest.calibrations.items():
        if calibration.too_lenient:
            yield Need("bad", "The judge is too lenient", "Degraded outputs passed the gate.", page)
    names = [
        (each.name, f"{page}#complaint-{number}")
        for page, diagnosis in latest.diagnoses.items()
        for number, each in enumerate(diagnosis.categories, start=1)
        if each.new
    ]
    if names:
        title = f"{len(names):,} new complaint {'category' if len(names) == 1 else 'categories'}"
        yield Need("warn", title, "No earlier diagnosis had seen this.", names[0][1].partition("#")[0], names)


def _once(names: list[tuple[str, str]]) -> list[tuple[str, str]]:
    return list(dict.fromkeys(names))
