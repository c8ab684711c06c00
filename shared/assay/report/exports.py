"""The report's exports: CSV for spreadsheets, JSON Lines, unaltered, for programs, JUnit XML and Markdown."""

import csv
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import TextIO

from pydantic import BaseModel

from assay.conversations.judging.models import LABELLED, SIGNALS, JudgeVersion, Verdict
from assay.conversations.judging.verdicts import VerdictStore
from assay.factory.results import WORKFLOW_DIMENSIONS
from assay.files.tables import spreadsheet_text
from assay.insights.calibration.label_store import Label, LabelStore
from assay.report import junit
from assay.report.factory import item_rows
from assay.report.folder import Folder
from assay.report.markdown import markdown
from assay.report.revalidation import revalidations
from assay.report.site import Site
from assay.report.summary import summary

# Without a byte-order mark, Excel reads UTF-8 as a local code page.
CSV_ENCODING = "utf-8-sig"

_ITEM = ("id", "kind", "department", "status", "version", "overall")
_ITEM_END = ("cases", "repairs", "small_model", "run_id", "at")
_VERDICT = ("conversation_id", "user_id", "surface", "model", "prompt_version", "status", "reason", *SIGNALS)
_VERDICT_END = ("timestamp", "discarded", "judge_version", "judge_model", "outcome")
_FINDING = ("dimension", "message", "quote", "summary")
_DISPUTE = ("conversation_id", "kind", "dimension", "message", "quote", "reviewer", "note", "judge_version", "at")


def write_exports(site: Site, folder: Folder) -> None:
    store = LabelStore(site.runtime)
    _write_scores(site, folder)
    for judge in site.judges:
        _write_verdicts(site, folder, judge)
    if not site.judges:
        _write_verdicts(site, folder, None)
    folder.write("exports/gate.xml", junit.gate(item_rows(site)))
    folder.write("exports/revalidation.xml", junit.revalidations(revalidations(site).last.values()))
    folder.write("exports/summary.md", markdown("Assay", summary(site)))
    if labels := store.labels():
        with folder.open("exports/labels.csv", CSV_ENCODING) as file:
            write_labels(file, labels)
    if disputes := store.disputes():
        with folder.open("exports/disputes.csv", CSV_ENCODING) as file:
            add = _csv(file, _DISPUTE)
            for each in disputes:
                add(_values(each, _DISPUTE))


def write_labels(file: TextIO, labels: Sequence[Label]) -> None:
    """In the form that `assay calibrate` reads."""
    asked = {metric for each in labels for metric in each.answers}
    metrics = [*LABELLED, *sorted(asked - set(LABELLED))]
    add = _csv(file, ["conversation_id", *metrics, "reviewer", "note", "at", "sample"])
    for each in labels:
        about = [each.reviewer, each.note, each.at, each.sample and f"sample-{each.sample}"]
        add([each.conversation_id, *map(each.answers.get, metrics), *about])


def _write_scores(site: Site, folder: Folder) -> None:
    with folder.open("exports/scores.csv", CSV_ENCODING) as table, folder.open("exports/scores.jsonl") as lines:
        add = _csv(table, [*_ITEM, *WORKFLOW_DIMENSIONS, *_ITEM_END, "reasons", "live_version"])
        for row in item_rows(site):
            if each := row.outcome:
                scores, live = map(each.scores.get, WORKFLOW_DIMENSIONS), row.entry and row.entry.current
                add([*_values(each, _ITEM), *scores, *_values(each, _ITEM_END), "; ".join(each.reasons), live])
                lines.write(_line(each))


def _write_verdicts(site: Site, folder: Folder, judge: JudgeVersion | None) -> None:
    """A verdict at a time, so that any number fit in memory."""
    version, dimensions = (judge.version, judge.dimensions) if judge else (None, [])
    experiments = sorted({name for name, _ in site.choices(judge).cohorts}) if judge else []
    verdicts: Iterable[Verdict] = VerdictStore(site.runtime.items).read(version) if version else []
    columns = [*_VERDICT, *dimensions, *(f"assignments.{name}" for name in experiments), *_VERDICT_END]
    with (
        folder.open(f"exports/{site.of_judge('verdicts', version)}.csv", CSV_ENCODING) as table,
        folder.open(f"exports/{site.of_judge('findings', version)}.csv", CSV_ENCODING) as findings,
        folder.open(f"exports/{site.of_judge('verdicts', version)}.jsonl") as lines,
    ):
        add, add_finding = _csv(table, columns), _csv(findings, ["conversation_id", *_FINDING, "judge_version", "rule"])
        for each in verdicts:
            middle = [*map(each.flag, dimensions), *map(each.assignments.get, experiments)]
            add([*_values(each, _VERDICT), *middle, *_values(each, _VERDICT_END)])
            lines.write(_line(each))
            for finding in each.findings:
                add_finding([each.conversation_id, *_values(finding, _FINDING), version, finding.rule])


def _values(record: BaseModel, names: Sequence[str]) -> list[object]:
    return [getattr(record, name) for name in names]


def _csv(file: TextIO, columns: Sequence[str]) -> Callable[[Iterable[object]], object]:
    """Writes the header, and returns what writes a row."""
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, columns))
    return lambda row: writer.writerow(map(_cell, row))


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return int(value)
    if isinstance(value, datetime):
        return value.isoformat()
    return spreadsheet_text(value) if isinstance(value, str) else value


def _line(record: BaseModel) -> str:
    """In ASCII, so that no character can act on a terminal or pass for the end of a line."""
    return f"{record.model_dump_json(ensure_ascii=True)}\n"
