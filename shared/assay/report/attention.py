"""What needs a person now, the most urgent first."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from assay.conversations.intake.quarantine import count_quarantined
from assay.experiments.report.decisions import Recommendation
from assay.files.text import plural
from assay.insights.monitor.results import Alert
from assay.report import calibration
from assay.report.addresses import experiment_page, item_page, run_page
from assay.report.contents import Contents
from assay.report.experiments import ExperimentRow
from assay.report.factory import ItemRow
from assay.report.wording import day, label, when

_ALERTS_TOLD = 4
_Candidate = tuple[Recommendation, tuple[str, str]]
"""With its name and page."""


@dataclass(frozen=True)
class Need:
    """`title` and `advice` hold Assay's own words and nobody else's; users' text goes in `names` and `warnings`."""

    tone: Literal["bad", "warn", "good"]
    title: str
    advice: str
    page: str
    names: list[tuple[str, str]] = field(default_factory=list)
    """Each with the page of its evidence."""
    warnings: list[str] = field(default_factory=list)


def needs(contents: Contents) -> list[Need]:
    found = [
        *_experiments(contents.open_experiments),
        *_alerts(contents),
        *_revalidations(contents),
        *_judges(contents),
        *_tests(contents),
        *_complaints(contents),
        *_factory(contents.items),
        *_conversations(contents),
    ]
    return sorted(found, key=lambda need: ("bad", "warn", "good").index(need.tone))


def _alerts(contents: Contents) -> Iterator[Need]:
    site, check = contents.site, contents.monitor_check
    if check is None:
        return

    def name(alert: Alert) -> tuple[str, str]:
        filters = {"since": alert.since, "show": None if alert.kind == "metric" else alert.metric}
        if alert.slice:
            filters["prompt" if alert.slice == "prompt_version" else alert.slice] = alert.value
        text = f"{label(alert.metric)}, {alert.value}" if alert.slice else label(alert.metric)
        text = f"{alert.prompt_id}: {text}" if alert.prompt_id else text
        return text, site.listing(alert.judge_version or check.judge_version, **filters)

    # One bad release moves several measures on the same day.
    for since in dict.fromkeys(each.since for each in check.alerts):
        alerts = [each for each in check.alerts if each.since == since]
        names, said = [name(each) for each in alerts], [each.summary for each in alerts[:_ALERTS_TOLD]]
        if rest := alerts[_ALERTS_TOLD:]:
            said.append(f"`{site.command('monitor')}` shows {len(rest)} more.")
        leads = [f"At about that time: {' '.join(alerts[0].also_changed)}"] if alerts[0].also_changed else []
        title = f"{plural(len(alerts), 'measure')} changed on about {day(since)}"
        advice = f"The monitor last checked on {when(check.checked)}."
        yield Need("bad", title, advice, names[0][1], names, [" ".join(said), *leads])


def _factory(rows: list[ItemRow]) -> Iterator[Need]:
    for state, noun, title, advice in (
        ("review", "item", "in review", "A draft failed the gate. Approve, dismiss or rewrite it."),
        ("error", "item", "could not be scored", "The same factory run resumes."),
        ("to_retest", "workflow", "to retest", "A recipe has changed since. The factory retests them in its next run."),
    ):
        if names := [(row.id, item_page(row.id)) for row in rows if state in row.states]:
            yield Need("warn", f"{plural(len(names), noun)} {title}", advice, f"factory.html?status={state}", names)


def _conversations(contents: Contents) -> Iterator[Need]:
    for each in contents.every_judged:
        if (rates := each.rates).unjudged:
            title = f"{rates.unjudged:,} of {plural(rates.conversations, 'conversation')} unjudged"
            title = f"{each.title}: {title}" if each.title else title
            page = contents.site.listing(each.judge.version, show="unjudged")
            yield Need("warn", title, "They are in no rate. The list gives each one's reason.", page)
    judged = contents.judged
    if records := count_quarantined(contents.site.runtime.blobs):
        advice = f"They may hold complaints. `{contents.site.command('conversations quarantine')}` gives the reasons."
        page = contents.site.listing(judged.judge.version, show="unjudged") if judged else "index.html"
        yield Need("warn", f"{plural(records, 'record')} in quarantine", advice, page)


def _experiments(rows: list[ExperimentRow]) -> Iterator[Need]:
    reports = [each.report for each in rows if each.report]
    waiting = [
        (each, (f"{report.id}: {each.variant}", experiment_page(report.id)))
        for report in reports
        for each in report.recommendations
        if each.variant not in report.decisions
    ]
    harmful = [(each, name) for each, name in waiting if each.harmful]
    ready = [(each, name) for each, name in waiting if not each.harmful and each.action != "keep_collecting"]

    def need(tone: Literal["bad", "warn", "good"], title: str, advice: str, found: list[_Candidate]) -> Need:
        names = [name for _, name in found]
        warnings = list(dict.fromkeys(warning for each, _ in found for warning in each.warnings))
        return Need(tone, title, advice, _page(names), names, warnings)

    if harmful:
        advice = "Worse than control on a primary metric or a guardrail, and not yet decided."
        yield need("bad", plural(len(harmful), "harmful candidate"), advice, harmful)
    if names := [(report.id, experiment_page(report.id)) for report in reports if report.sample_ratio_mismatch]:
        advice = "The cohorts' sizes do not match the weights, so nothing can be concluded."
        yield Need("bad", f"{plural(len(names), 'experiment')} with a broken split", advice, _page(names), names)
    if held := [(each, name) for each, name in waiting if each.held_back and each.action == "keep_collecting"]:
        advice = "It looks better, but the cohorts differ in a way that could explain that."
        yield need("warn", f"{plural(len(held), 'candidate')} held back", advice, held)
    if ready:
        yield need("good", f"{plural(len(ready), 'candidate')} ready for a decision", "The evidence is in.", ready)


def _page(names: list[tuple[str, str]]) -> str:
    return names[0][1] if len({page for _, page in names}) == 1 else "experiments.html"


def _revalidations(contents: Contents) -> Iterator[Need]:
    """An item that has been replaced since it failed needs nobody."""
    failing = [(row.id, row.failed_rerun[0]) for row in contents.items if row.failed_rerun]
    if failing:
        names = [(name, item_page(name)) for name, _ in failing]
        page = run_page(failing[0][1])
        yield Need("bad", "Promoted items no longer pass the gate", "They fail on a new runner.", page, names)
    for rerun in contents.revalidations.last.values():
        page = run_page(rerun.run_id)
        if worse := list(dict.fromkeys((each.after, page) for each in rerun.comparisons if each.regression)):
            yield Need(
                "bad", "The last revalidation found a regression", "A new model or prompt does worse.", page, worse
            )
        elif rerun.incomplete:
            yield Need("warn", "A revalidation is incomplete", "The same command resumes.", page)


def _judges(contents: Contents) -> Iterator[Need]:
    for each in contents.calibrations.last.values():
        if each.too_lenient:
            yield Need("bad", "The judge is too lenient", "Degraded outputs passed the gate.", run_page(each.run_id))
    for scope in contents.site.scopes:
        current = calibration.of_judge(contents.calibrations, scope.judge.version)
        if current and (low := calibration.low_agreement(current)):
            advice, page = "Read where they differ before you trust its rates.", run_page(current.run_id)
            title = f"The judge{f' of {scope.prompt_id}' if scope.prompt_id else ''} often disagrees with people"
            yield Need("warn", title, advice, page, [(label(name), page) for name in low])


def _tests(contents: Contents) -> Iterator[Need]:
    if (last := contents.evaluations.newest) and last.status != "passed":
        page = run_page(last.run_id)
        names = [(name, page) for name in last.files]
        if last.status == "failed":
            yield Need("warn", "The last test run failed", "The cases that broke come first.", page, names)
        else:
            yield Need("warn", "The last test run has errors", "What could not be run counts as no pass.", page, names)


def _complaints(contents: Contents) -> Iterator[Need]:
    names = [
        (each.name, f"{run_page(diagnosis.run_id)}#complaint-{number}")
        for diagnosis in contents.diagnoses.last.values()
        for number, each in enumerate(diagnosis.categories, start=1)
        if each.new
    ]
    if names:
        title = f"{len(names):,} new complaint {'category' if len(names) == 1 else 'categories'}"
        yield Need("warn", title, "No earlier diagnosis had seen this.", names[0][1].partition("#")[0], names)
