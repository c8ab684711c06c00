"""A prompt's page: who gets which version, how each does, what people complain of, the drafts and the next step."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from assay.conversations.judging.models import JudgeVersion
from assay.conversations.judging.scopes import Scope, scopes
from assay.core.prompts import PromptRef
from assay.experiments.store import Experiment, ExperimentStore
from assay.factory.versions import Versions
from assay.insights.diagnosis.results import DIAGNOSES, Diagnosis
from assay.insights.topics.counts import TopicsReport, count_topics
from assay.records import digest
from assay.registry.models import Evidence, RegistryEntry
from assay.registry.store import Registry
from assay.report import charts, trends
from assay.report.addresses import experiment_page, item_page, job_page, run_page
from assay.report.site import Page, Site
from assay.report.views import diagnosis as diagnosis_view
from assay.report.views import versions as view
from assay.report.views.topics import most_harmful

MOST_DRAFTS = 5
_SIGNALS = ("quality_issue", "dissatisfied")


@dataclass(frozen=True)
class PromptRow:
    entry: RegistryEntry
    experiment: Experiment | None
    """The one that divides its users now."""
    stalled: list[tuple[Experiment, str]]
    """Those that are open and serve nobody, each with the cause."""
    shares: dict[int, float]
    """The share of users who get each version, the live one first."""
    drafts: list[int]
    """The versions that were never live, the newest first."""


class Step(NamedTuple):
    title: str
    why: str
    link: str
    """A place on the prompt's page, or an address from the site's root."""


def prompt_entries(site: Site) -> list[RegistryEntry]:
    """A workflow has only the factory's page."""
    return [each for each in Registry(site.runtime).entries() if each.kind == "recipe"]


def prompts_page(site: Site) -> Page:
    experiments = ExperimentStore(site.runtime).all()
    rows = [_row(site, entry, experiments) for entry in prompt_entries(site)]
    judged = {each.prompt_id for each in site.scopes}
    rows.sort(key=lambda row: (not row.experiment, not row.drafts, row.entry.id not in judged, row.entry.id))
    return Page("prompts", {"rows": rows})


def prompt_page(site: Site, entry: RegistryEntry) -> Page:
    every_experiment = ExperimentStore(site.runtime).all()
    row, versions = _row(site, entry, every_experiment), Versions(site.runtime)
    stored = versions.read(entry, entry.live_or_newest)
    scope = next(iter(scopes(site.runtime, entry.id)), None)
    quality = _quality(site, scope) if scope else None
    tried = _experiments_by_version(site, entry, every_experiment)
    diagnosis = next((each for each in DIAGNOSES.all(site.runtime) if _is_about(each, entry.id)), None)
    flagged = sum(line.count(name)[0] for line in quality.cohorts for name in _SIGNALS) if quality else 0
    topics = _topics(site, scope) if scope and quality and site.snapshot.topics.topics else None
    values = {
        "row": row,
        "entry": entry,
        "stored": stored,
        "is_chat": not (stored.version.prompt.template or stored.version.prompt.inputs),
        "judge": scope.judge if scope else None,
        "quality": quality,
        "signals": [name for name in _SIGNALS if scope and name not in scope.judge.not_checked],
        "marks": [(each.at.date(), f"v{each.version}") for each in entry.history],
        "symbols": charts.SYMBOLS,
        "topics": topics,
        "most_harmful": topics and most_harmful(topics, partial(_topic_listing, site, topics.judge)),
        "diagnosis": diagnosis,
        "drafts": [_draft(site, entry, each) for each in row.drafts[: None if site.full else MOST_DRAFTS]],
        "tried": tried,
        "step": _next_step(row, tried, diagnosis, flagged),
        "version_view": view,
        "diagnosis_view": diagnosis_view,
    }
    shown = {
        "the live version": [entry.current, len(entry.history)],
        "the evidence": {number: [each.source for each in known.values()] for number, known in entry.evidence.items()},
        "the experiment": row.experiment and [row.experiment.id, len(row.experiment.audit)],
    }
    return Page("prompt", values, shown)


def _row(site: Site, entry: RegistryEntry, experiments: list[Experiment]) -> PromptRow:
    store, were_live = ExperimentStore(site.runtime), {each.version for each in entry.history}
    drafts = [number for number in range(len(entry.versions), 0, -1) if number not in were_live]
    shares, dividing = {entry.current: 1.0} if entry.current else {}, None
    stalled = []
    for each in experiments:
        if not (each.is_open and (split := each.split) and split.prompt_id == entry.id):
            continue
        if cause := split.why_not_served(entry):
            stalled.append((each, cause))
        else:
            dividing, coverage = each, each.coverage_of(store.definition(each).design)
            for cohort, number in split.versions.items():
                if entry.current and not each.is_paused(cohort):
                    shares[entry.current] -= coverage * split.weights[cohort]
                    shares[number] = shares.get(number, 0) + coverage * split.weights[cohort]
    return PromptRow(entry, dividing, stalled, shares, drafts)


def _quality(site: Site, scope: Scope) -> trends.Split | None:
    """A line for each version, the newest first."""

    def count() -> trends.Split:
        found = trends.split(site, scope, by_version=True)
        found.cohorts.sort(key=lambda line: -(PromptRef.parse(line.name) or PromptRef("", 0)).version)
        return found

    found = site.slow_moving(f"versions {scope.condition} {site.full}", count)
    return found if found.cohorts else None


def _topics(site: Site, scope: Scope) -> TopicsReport:
    names = digest([each.name for each in site.snapshot.topics.topics])
    count = partial(count_topics, site.snapshot, scope)
    return site.slow_moving(f"topics of {scope.condition} {names}", count)


def _topic_listing(site: Site, judge: JudgeVersion, name: str) -> str | None:
    """Only the list of a prompt's own judge holds that prompt's conversations alone."""
    return site.listing(judge.version, topic=site.topic_in_address(name)) if judge.prompt_id else None


def _is_about(diagnosis: Diagnosis, prompt_id: str) -> bool:
    """One of a cohort, a surface or a topic is not the whole story."""
    chosen, ref = diagnosis.selection, diagnosis.prompt_version
    named = chosen.prompt_id or (ref.id if ref else None)
    return named == prompt_id and not (chosen.cohort or chosen.surface or chosen.topic)


def _experiments_by_version(site: Site, entry: RegistryEntry, among: list[Experiment]) -> dict[int, list[Experiment]]:
    """Those in which each version is a candidate, the newest first."""
    store, found = ExperimentStore(site.runtime), dict[int, list[Experiment]]()

    def candidates(experiment: Experiment) -> list[PromptRef]:
        return [each.ref for each in store.definition(experiment).variants[1:] if each.ref]

    for each in sorted(among, key=lambda each: each.audit[0].at, reverse=True):
        for ref in site.remember(f"candidates {each.id}", each.definition, partial(candidates, each)):
            if ref.id == entry.id:
                found.setdefault(ref.version, []).append(each)
    return found


def _draft(site: Site, entry: RegistryEntry, number: int) -> dict[str, object]:
    versions, against = Versions(site.runtime), entry.compared_with(number)
    stored = versions.read(entry, number)
    return {
        "number": number,
        "against": against,
        "changes": against and view.changes(versions.read(entry, against), stored),
        "evidence": [(each, _result_page(site, entry, each)) for each in entry.evidence.get(number, {}).values()],
        "has_cases": bool(stored.cases),
    }


def _result_page(site: Site, entry: RegistryEntry, evidence: Evidence) -> str | None:
    """The static report holds only the latest runs, so it links to none."""
    pages = {"gate": item_page(entry.id), "experiment": experiment_page(evidence.source)}
    run = job_page(evidence.source) if evidence.kind == "improvement" else run_page(evidence.source)
    return pages.get(evidence.kind, run if site.live else None)


def _next_step(
    row: PromptRow, tried: dict[int, list[Experiment]], diagnosis: Diagnosis | None, flagged: int
) -> Step | None:
    """Where the prompt is on the way from a complaint to a shipped fix. `tried` has each draft's experiments."""
    entry = row.entry
    if not entry.current:
        return Step("Make a version live", "Applications get this prompt only once a version is live.", "#drafts")
    if dividing := row.experiment:
        why = "It is paused, so everybody gets the live version." if dividing.state == "paused" else ""
        why = why or "Its page has the results so far. Ramp it to more users there, or decide."
        return Step(f"Follow the experiment {dividing.id}", why, experiment_page(dividing.id))
    changed = entry.history[-1].at
    # A draft from before the live version last changed was made for another prompt than today's.
    for number in (each for each in row.drafts if each in entry.added and entry.added[each].at > changed):
        if step := _step_for_draft(entry, number, tried.get(number, [])):
            return step
    if not flagged:
        return None
    if diagnosis is None or diagnosis.created < changed:
        return Step(
            "Find out what goes wrong", "Group the judge's findings, and trace them to the prompt.", "#complaints"
        )
    if not any(each.candidate for each in diagnosis.categories):
        return None
    return Step("Fix the top complaint", "Edit the prompt, or let Assay search for a better one.", "#complaints")


def _step_for_draft(entry: RegistryEntry, number: int, experiments: list[Experiment]) -> Step | None:
    """None for a draft that failed a test, or has had its experiment."""
    evidence, place = entry.evidence.get(number, {}).values(), f"#version-{number}"
    if waiting := next((each for each in experiments if each.state == "draft"), None):
        return Step(
            f"Start the experiment {waiting.id}", "It is ready, and serves nobody yet.", experiment_page(waiting.id)
        )
    if experiments or any(each.passed is False for each in evidence):
        return None
    if not evidence:
        return Step(f"Test version {number}", f"Nothing yet says that it beats version {entry.current}.", place)
    said = "It did well in a test" if any(each.passed for each in evidence) else "Its test was not conclusive"
    return Step(f"Try version {number} on users", f"{said}. An experiment shows how it does in real use.", place)
