"""A diagnosis: the system prompt with each blamed instruction marked, beside the complaints."""

from collections.abc import Iterator
from functools import partial

from assay.conversations.judging.models import Finding, Verdict
from assay.insights.diagnosis.results import DIAGNOSES, Complaint, Diagnosis, FindingRef
from assay.report.conversations import read_verdicts
from assay.report.runs import Coverage, Runs, stored_runs
from assay.report.site import Page, Site, read_once
from assay.report.views import diagnosis as words

MOST_CONVERSATIONS = 200


@read_once
def diagnoses(site: Site) -> Runs[Diagnosis]:
    return stored_runs(site, DIAGNOSES, lambda each: Coverage(_subject(each)))


def _subject(result: Diagnosis) -> str:
    return f"Complaints{result.selection.model_copy(update={'since': None, 'until': None}).describe()}"


def diagnosis_page(site: Site, run_id: str | None = None) -> Page:
    runs = diagnoses(site)
    result = runs.get(run_id)
    values = {"runs": runs, "result": result}
    if result is None:
        return Page("diagnosis", values)
    complaints = list(map(partial(_complaint, site, result), result.categories))
    return Page("diagnosis", {**values, "words": words, "complaints": complaints, "pieces": list(_pieces(result))})


def _complaint(
    site: Site, result: Diagnosis, complaint: Complaint
) -> tuple[Complaint, list[tuple[Verdict, Finding]], int]:
    """With a quote from each conversation that is still stored, and how many the page leaves out."""
    refs: dict[str, FindingRef] = {}
    for ref in complaint.members:
        refs.setdefault(ref.conversation_id, ref)
    shown = list(refs) if site.full else list(refs)[:MOST_CONVERSATIONS]
    quotes = []
    for verdict in read_verdicts(site, result.judge_version, shown):
        ref = refs[verdict.conversation_id]
        found = [each for each in verdict.findings if (each.dimension, each.message) == (ref.dimension, ref.message)]
        quotes += [(verdict, finding) for finding in found[:1]]
    return complaint, quotes, len(refs) - len(shown)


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
