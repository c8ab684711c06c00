"""A page for each diagnosis, revalidation and calibration. The newest of each is the one in the menu."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from assay.conversations.judging.rendering import message_text
from assay.files.text import one_line
from assay.insights.calibration import job as calibration_job
from assay.insights.calibration.results import CALIBRATIONS, Calibration, judge_evidence
from assay.insights.diagnosis.results import DIAGNOSES, Diagnosis, examples
from assay.insights.history import History, Kept
from assay.insights.revalidation import job as revalidation_job
from assay.insights.revalidation.grid import lacking
from assay.insights.revalidation.results import REVALIDATIONS, Revalidation, evidence
from assay.insights.selection import Selection
from assay.parallel import in_order
from assay.report.site import Site
from assay.report.wording import slug

MOST_RUNS = 10
_WORST_FIRST = ("regressed", "still_failing", "unjudged", "fixed", "unchanged")
_CALIBRATED = {"paired": "Paired outputs", "graded": "Graded outputs", "leniency": "Leniency"}


@dataclass(frozen=True)
class Latest:
    """By page, the last run on each subject: a run on one must not hide what another found."""

    diagnoses: dict[str, Diagnosis]
    revalidations: dict[str, Revalidation]
    calibrations: dict[str, Calibration]


def write_insights(site: Site) -> Latest:
    return Latest(
        _write_runs(site, "diagnosis", DIAGNOSES, _diagnosed, _diagnosis),
        _write_runs(site, "revalidation", REVALIDATIONS, _revalidated, _revalidation),
        _write_runs(site, "calibration", CALIBRATIONS, _calibrated, _calibration),
    )


def _write_runs(
    site: Site,
    section: str,
    history: History[Kept],
    subject: Callable[[Kept], str],
    details: Callable[[Site, Kept], dict[str, Any]],
) -> dict[str, Kept]:
    found = history.all(site.runtime)
    results = list(islice(found, None if site.full else MOST_RUNS))
    pages = [f"{section}.html", *(f"runs/{slug(result.run_id)}.html" for result in results[1:])]
    runs, more = list(zip(pages, map(subject, results), results, strict=False)), next(found, None) is not None
    last: dict[str, tuple[str, Kept]] = {}
    for page, about, result in runs:
        last.setdefault(about, (page, result))
    for page, _, result in runs:
        site.page(page, section, result=result, runs=runs, last=last, more=more, **details(site, result))
    if not results:
        site.page(pages[0], section, result=None)
    return dict(last.values())


def _diagnosed(result: Diagnosis) -> str:
    return f"Complaints{Selection(cohort=result.selection.cohort, surface=result.selection.surface).describe()}"


def _revalidated(result: Revalidation) -> str:
    if result.recipes:
        return "Promoted items"
    return "Replayed conversations" if result.comparisons else "Instructions" if result.ablations else "Baseline"


def _calibrated(result: Calibration) -> str:
    return _CALIBRATED.get(result.kind) or f"Labels, judge {result.judge_version}"


def _diagnosis(site: Site, result: Diagnosis) -> dict[str, Any]:
    quotes = in_order(lambda each: list(examples(site.runtime.items, result, each)), result.categories, site.workers)
    return {"quotes": quotes, "pieces": list(_pieces(result))}


def _pieces(result: Diagnosis) -> Iterator[tuple[str, list[int]]]:
    """The whole prompt in order, each piece with the numbers of the complaints that are blamed on it."""
    blamed: dict[str | None, list[int]] = {}
    for number, category in enumerate(result.categories, start=1):
        if category.hypothesis and category.hypothesis.relation == "contributing":
            blamed.setdefault(category.hypothesis.instruction_id, []).append(number)
    at = 0
    for instruction in result.instructions:
        if instruction.id in blamed:
            yield result.prompt[at : instruction.start], []
            yield instruction.text, blamed[instruction.id]
            at = instruction.end
    yield result.prompt[at:], []


def _revalidation(site: Site, result: Revalidation) -> dict[str, Any]:
    def severity(case_id: str) -> int:
        return min((_WORST_FIRST.index(each.changes[case_id]) for each in result.comparisons), default=0)

    cases = sorted(result.cases, key=lambda case: severity(case.id))
    found = in_order(lambda case: evidence(site.runtime, result.run_id, case), cases, site.workers)
    return {
        "cases": [(case, *words) for case, words in zip(cases, found, strict=True) if words],
        "ablated": {lacking(each.instruction_id): f"Without “{one_line(each.text, 120)}”" for each in result.ablations},
        "changes": _WORST_FIRST,
        "message_text": message_text,
        "summary": revalidation_job.summary(result),
    }


def _calibration(site: Site, result: Calibration) -> dict[str, Any]:
    found = in_order(lambda each: judge_evidence(site.runtime.items, result, each), result.disagreements, site.workers)
    disputes = [(each, quotes) for each, quotes in zip(result.disagreements, found, strict=True) if quotes is not None]
    return {"disputes": disputes, "summary": calibration_job.summary(result)}
