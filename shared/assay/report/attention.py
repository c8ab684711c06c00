"""What needs a person now, the most urgent first."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from assay.conversations.intake.quarantine import count_quarantined
from assay.conversations.judging.outages import outages
from assay.experiments.report.decisions import Recommendation
from assay.files.numerals import day, when
from assay.files.text import plural
from assay.insights.monitor import check as monitor
from assay.insights.monitor.results import Alert, MonitorCheck, latest_check
from assay.insights.set_aside import runs_set_aside
from assay.report import calibration
from assay.report.addresses import experiment_page, item_page, run_page
from assay.report.conversations import current_rates
from assay.report.diagnosis import diagnoses
from assay.report.evaluations import evaluations
from assay.report.experiments import open_experiments
from assay.report.factory import item_rows
from assay.report.revalidation import compared, completion, revalidations
from assay.report.site import Site, read_once
from assay.report.views.calibration import is_low
from assay.report.wording import label, sentence

_ALERTS_TOLD = 4
_Candidate = tuple[Recommendation, tuple[str, str]]
"""With its name and page."""


@dataclass(frozen=True)
class Need:
    """`title` and `advice` hold Assay's own words and nobody else's; users' text goes in `names` and `warnings`."""

    tone: Literal["bad", "warn", "good"]
    title: str
    advice: str
    page: str | None
    names: list[tuple[str, str]] = field(default_factory=list)
    """Each with the page of its evidence."""
    warnings: list[str] = field(default_factory=list)
    run_id: str | None = None
    """The run that it comes from, if a person may set it aside: they may never run that file or model again."""


@read_once
def needs(site: Site) -> list[Need]:
    kinds = (_outages, _experiments, _alerts, _revalidations, _judges, _tests, _complaints, _factory, _conversations)
    set_aside = runs_set_aside(site.runtime.items)
    found = [each for kind in kinds for each in kind(site) if each.run_id not in set_aside]
    return sorted(found, key=lambda need: ("bad", "warn", "good").index(need.tone))


@read_once
def monitor_check(site: Site) -> MonitorCheck | None:
    """The app shows the last scheduled check, since making one takes too long for a request."""
    return latest_check(site.runtime.items) if site.live else monitor.check(site.runtime)


def _alerts(site: Site) -> Iterator[Need]:
    if (check := monitor_check(site)) is None:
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


def _factory(site: Site) -> Iterator[Need]:
    for state, noun, title, advice in (
        ("review", "item", "in review", "A draft failed the gate. Approve, dismiss or rewrite it."),
        ("error", "item", "could not be scored", "The same factory run resumes."),
        ("to_retest", "workflow", "to retest", "A recipe has changed since. The factory retests them in its next run."),
    ):
        if names := [(row.id, item_page(row.id)) for row in item_rows(site) if state in row.states]:
            yield Need("warn", f"{plural(len(names), noun)} {title}", advice, f"factory.html?status={state}", names)


def _conversations(site: Site) -> Iterator[Need]:
    for scope, rates in current_rates(site):
        if rates.unjudged:
            title = f"{rates.unjudged:,} of {plural(rates.conversations, 'conversation')} unjudged"
            title = f"{whose}: {title}" if (whose := scope.title(len(site.scopes))) else title
            page = site.listing(scope.judge.version, show="unjudged")
            yield Need("warn", title, "They are in no rate. The list gives each one's reason.", page)
    if records := count_quarantined(site.runtime.blobs):
        command = site.command("conversations quarantine")
        advice = f"They could not be read, and may hold complaints. `{command}` says why; `--redrive` reads them again."
        yield Need("warn", f"{plural(records, 'record')} in quarantine", advice, None)


def _experiments(site: Site) -> Iterator[Need]:
    reports = [each.report for each in open_experiments(site) if each.report]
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
    stalled = [(report.id, each) for report in reports for each in report.warnings if each.code == "not_served"]
    if names := [(name, experiment_page(name)) for name, _ in stalled]:
        advice = "The live version has changed since the start, so no results come in. Close each, or plan another."
        yield Need("warn", f"{plural(len(names), 'experiment')} serving nobody", advice, _page(names), names)
    if held := [(each, name) for each, name in waiting if each.held_back and each.action == "keep_collecting"]:
        advice = "It looks better, but the cohorts differ in a way that could explain that."
        yield need("warn", f"{plural(len(held), 'candidate')} held back", advice, held)
    if ready:
        yield need("good", f"{plural(len(ready), 'candidate')} ready for a decision", "The evidence is in.", ready)


def _page(names: list[tuple[str, str]]) -> str:
    return names[0][1] if len({page for _, page in names}) == 1 else "experiments.html"


def _revalidations(site: Site) -> Iterator[Need]:
    """An item that has been replaced since it failed needs nobody."""
    failing = [(row.id, row.failed_rerun[0]) for row in item_rows(site) if row.failed_rerun]
    for run_id in dict.fromkeys(run_id for _, run_id in failing):
        names = [(name, item_page(name)) for name, failed_in in failing if failed_in == run_id]
        title, advice = "Promoted items no longer pass the gate", "They fail on a new runner."
        yield Need("bad", title, advice, run_page(run_id), names, run_id=run_id)
    for rerun, standing in revalidations(site).standing:
        page = run_page(rerun.run_id)
        worse = [each for each in rerun.comparisons if each.regression and compared(rerun, each) in standing]
        if names := list(dict.fromkeys((rerun.targets[each.target].name, page) for each in worse)):
            advice = "A new model or prompt does worse, and has not passed since."
            yield Need("bad", "A revalidation found a regression", advice, page, names, run_id=rerun.run_id)
        elif rerun.incomplete and completion(rerun) in standing:
            names = [(each.id, item_page(each.id)) for each in rerun.recipes if each.status == "error"]
            advice = "Running it again resumes it."
            yield Need("warn", "A revalidation is incomplete", advice, page, names, run_id=rerun.run_id)


def _judges(site: Site) -> Iterator[Need]:
    for each in calibration.too_lenient(calibration.calibrations(site)):
        advice = "Degraded outputs passed the gate."
        yield Need("bad", "The judge is too lenient", advice, run_page(each.run_id), run_id=each.run_id)
    for scope in site.scopes:
        runs = calibration.measured(calibration.calibrations(site), scope.judge.version)
        if low := [(label(name), run_page(run.run_id)) for name, run in runs.items() if is_low(run.metrics[name])]:
            title = f"The judge{f' of {scope.prompt_id}' if scope.prompt_id else ''} often disagrees with people"
            yield Need("warn", title, "Read where they differ before you trust its rates.", low[0][1], low)


def _outages(site: Site) -> Iterator[Need]:
    frozen = {row.experiment.judge_version or "" for row in open_experiments(site)}
    if found := outages(site.runtime.items, {*frozen, *(each.judge.version for each in site.scopes)}):
        lasting = any(each.needs_a_change for each in found)
        advice = f"Conversations are stored, and wait until it can. It last tried on {when(found[0].at)}."
        page = site.listing(found[0].judge_versions[0], show="pending")
        causes = [sentence(each.cause) for each in found]
        yield Need("bad" if lasting else "warn", "The judge cannot work", advice, page, warnings=causes)


def _tests(site: Site) -> Iterator[Need]:
    for run, standing in evaluations(site).standing:
        page = run_page(run.run_id)
        names = [(name, page) for name in run.files if name in standing]
        if run.status == "failed":
            yield Need("warn", "A test is failing", "The cases that broke come first.", page, names, run_id=run.run_id)
        elif run.status != "passed":
            advice = "What could not be run counts as no pass."
            yield Need("warn", "A test has errors", advice, page, names, run_id=run.run_id)


def _complaints(site: Site) -> Iterator[Need]:
    names = [
        (each.name, f"{run_page(diagnosis.run_id)}#complaint-{number}")
        for diagnosis in diagnoses(site).last.values()
        for number, each in enumerate(diagnosis.categories, start=1)
        if each.new
    ]
    if names:
        title = f"{len(names):,} new complaint {'category' if len(names) == 1 else 'categories'}"
        yield Need("warn", title, "No earlier diagnosis had seen this.", names[0][1].partition("#")[0], names)
