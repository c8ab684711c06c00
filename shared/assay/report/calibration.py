"""A calibration: how a judge compares with people's labels, and where they disagree."""

from functools import partial

from assay.conversations.judging.verdicts import VerdictStore
from assay.insights.calibration import job
from assay.insights.calibration.agreement import between_reviewers
from assay.insights.calibration.files import LabelledOutput, Outputs
from assay.insights.calibration.labels import get_labels
from assay.insights.calibration.results import CALIBRATIONS, Calibration, Disagreement, judge_evidence
from assay.jobs.inputs import get_input
from assay.parallel import in_order
from assay.report.runs import Coverage, Runs, stored_runs
from assay.report.site import Page, Site, read_once
from assay.report.view import Bullets, Line
from assay.report.views import calibration as view

MOST_DISAGREEMENTS = 200
_SUBJECTS = {"paired": "Paired outputs", "graded": "Graded outputs", "leniency": "Leniency"}


@read_once
def calibrations(site: Site) -> Runs[Calibration]:
    def coverage(result: Calibration) -> Coverage:
        if result.kind == "labels":
            measured = frozenset((result.judge_version, name) for name in result.metrics)
            return Coverage(f"Labels, judge {result.judge_version}", measured)
        return Coverage(_SUBJECTS[result.kind], frozenset(each.id for each in result.leniency))

    return stored_runs(site, CALIBRATIONS, coverage)


def measured(runs: Runs[Calibration], judge_version: str | None) -> dict[str, Calibration]:
    """For each question that this judge was ever measured on, the last run that did so."""
    return {name: run for run, standing in runs.standing for name in run.metrics if (judge_version, name) in standing}


def too_lenient(runs: Runs[Calibration]) -> list[Calibration]:
    return [run for run, standing in runs.standing if any(each.id in standing for each in run.too_lenient)]


def calibration_page(site: Site, run_id: str | None = None) -> Page:
    runs = calibrations(site)
    # It never opens on an older judge's run, whose figures would be taken for a current one's.
    current = [each for each in runs.linked.values() if each.kind == "labels" and site.is_current(each.judge_version)]
    result = runs.get(run_id) if run_id or not site.judges else next(iter(current), None)
    versions = {each.judge_version for each in current}
    values = {
        "runs": runs,
        "result": result,
        "unmeasured": next((each.judge for each in site.scopes if each.judge.version not in versions), None),
        "lenient": next(iter(too_lenient(runs)), None),
    }
    if result is None:
        return Page("calibration", values)
    given = get_labels(site.runtime, result.labels).given if result.labels else []
    limit = None if site.full else MOST_DISAGREEMENTS

    def explained(each: Disagreement) -> list[Line] | None:
        own = [one for one in given if one.conversation_id == each.conversation_id and each.metric in one.answers]
        quotes = judge_evidence(site.runtime.items, result, each)
        transcript = partial(site.transcript, each.conversation_id, result.judge_version)
        verdict = VerdictStore(site.runtime.items).get(result.judge_version or "", each.conversation_id)
        return view.disagreement(each, quotes or [], own, transcript, verdict.goal) if verdict else None

    found = in_order(explained, result.disagreements[:limit], site.workers)
    rows = _output_rows(site, result)
    details = {
        "view": view,
        "elsewhere": {
            name: run for name, run in measured(runs, result.judge_version).items() if name not in result.metrics
        },
        "summary": job.summary(result),
        "people": between_reviewers(given),
        "disagreements": Bullets("Disagreements", list(filter(None, found))),
        "outputs": [(each, rows.get(each.row)) for each in result.output_disagreements[:limit]],
        "cut": limit is not None and max(len(result.disagreements), len(result.output_disagreements)) > limit,
    }
    return Page("calibration", {**values, **details})


def _output_rows(site: Site, result: Calibration) -> dict[int, LabelledOutput]:
    if not (result.outputs and result.output_disagreements):
        return {}
    return {each.row: each for each in get_input(site.runtime.blobs, result.outputs, Outputs).rows}
