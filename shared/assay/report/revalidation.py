"""A revalidation: before and after, for replayed conversations and for promoted items."""

from collections.abc import Hashable
from functools import partial

from assay.factory.gate.records import GateRecords
from assay.factory.outcomes import ItemTrials, read
from assay.insights.revalidation.cells import lacking
from assay.insights.revalidation.conclusions import summary
from assay.insights.revalidation.results import (
    REVALIDATIONS,
    CaseResult,
    CellComparison,
    RecipeResult,
    Revalidation,
    evidence,
)
from assay.parallel import in_order
from assay.report import cases
from assay.report.addresses import item_page, slug
from assay.report.cases import CaseTable
from assay.report.runs import Coverage, Runs, stored_runs
from assay.report.site import Page, Site, read_once
from assay.report.views import revalidation as view
from assay.report.wording import abridged

MOST_RERUNS = 25


@read_once
def revalidations(site: Site) -> Runs[Revalidation]:
    return stored_runs(site, REVALIDATIONS, _coverage)


def completion(result: Revalidation) -> Hashable:
    """The question of whether a run of these very configurations and items was finished."""
    items = ((each.id, each.runner, each.effort) for each in result.recipes)
    return _subject(result), frozenset([*result.prompt_ids, *(each.name for each in result.targets), *items])


def compared(result: Revalidation, comparison: CellComparison) -> Hashable:
    """The question of whether one configuration does worse than another, for the same agent."""
    return tuple(result.prompt_ids), result.whole, *result.names(comparison)


def _coverage(result: Revalidation) -> Coverage:
    """A run that was cut short may find a regression, but cannot clear one."""
    questions = [compared(result, each) for each in result.comparisons if each.regression or not result.incomplete]
    questions += [
        (each.id, each.version, each.runner, each.effort) for each in result.recipes if each.status != "error"
    ]
    return Coverage(_subject(result), frozenset([completion(result), *questions]))


def _subject(result: Revalidation) -> str:
    if result.recipes:
        return "Promoted items"
    if result.whole:
        return "Whole conversations"
    return "Replayed conversations" if result.comparisons else "Instructions" if result.ablations else "Baseline"


def revalidation_page(site: Site, run_id: str | None = None) -> Page:
    runs = revalidations(site)
    result = runs.get(run_id)
    if result is None:
        return Page("revalidation", {"runs": runs, "result": None})

    def severity(case: CaseResult) -> int:
        return min((view.WORST_FIRST.index(case.change_in(each)) for each in result.comparisons), default=0)

    found = in_order(partial(evidence, site.runtime, result.run_id), sorted(result.cases, key=severity), site.workers)
    replayed, headings = list(filter(None, found)), _headings(result)
    reruns = view.worst_first(result)
    detailed = list(enumerate(reruns if site.full else reruns[:MOST_RERUNS], start=1))

    def link(rerun: RecipeResult) -> str:
        return f"#rerun-{slug(rerun.id)}" if site.full or rerun in reruns[:MOST_RERUNS] else item_page(rerun.id)

    versions = {"Control": result.baseline_version, "New prompt": result.version}
    values = {
        "figures": [*view.comparisons(result), *view.trust(result), *view.promoted_items(reruns, link)],
        "cells": view.cells(result),
        "runs": runs,
        "result": result,
        "cases": replayed,
        "beside": [cases.Sides((headings[name], each.replays[name]) for name in headings) for each in replayed],
        "reruns": reruns,
        "outputs": in_order(lambda each: _outputs(site, *each), detailed, site.workers),
        "ablated": {lacking(each.instruction_id): f"Without “{abridged(each.text, 120)}”" for each in result.ablations},
        "headings": headings,
        "changes": view.WORST_FIRST,
        "prompts": [f"{role}: {version}" for role, version in versions.items() if version] or result.prompt_ids,
        "summary": summary(result),
    }
    return Page("revalidation", values)


def _headings(result: Revalidation) -> dict[str, str]:
    """By the name of each cell."""
    headings = {each.name: each.name for each in result.targets}
    if len(result.comparisons) == 1:
        before, after = result.names(*result.comparisons)
        headings |= {before: f"Before, {before}", after: f"After, {after}"}
    return headings


def _outputs(site: Site, number: int, rerun: RecipeResult) -> CaseTable | None:
    if rerun.trial is None:
        return None
    before = GateRecords(site.runtime).of(rerun.id, rerun.version).trial
    after = read(site.runtime.blobs, rerun.trial, ItemTrials).trials[-1]
    return cases.beside(before, after, ("Before", "After"), f"item-{number}-case", rerun.reasons, full=site.full)
