"""The report's exports: CSV for spreadsheets, JSON Lines, unaltered, for programs, JUnit XML and Markdown."""

import csv
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import TextIO

from pydantic import BaseModel

from assay.conversations.judging.models import LABELLED, SIGNALS
from assay.conversations.judging.scopes import Scope
from assay.factory.results import WORKFLOW_DIMENSIONS
from assay.files.tables import spreadsheet_text
from assay.insights.calibration.label_store import Label, LabelStore
from assay.report import junit
from assay.report.addresses import slug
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
    _write_verdicts(site, folder, site.scopes)
    complete = {scope.judge.version for scope in site.scopes if not scope.other_than}
    for judge in site.judges:
        if judge.version not in complete:
            _write_verdicts(site, folder, [Scope(judge)], f"-{slug(judge.version)}")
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


def _write_verdicts(site: Site, folder: Folder, scopes: Sequence[Scope], suffix: str = "") -> None:
    """A verdict at a time, so that any number fit in memory."""
    dimensions = list(dict.fromkeys(name for scope in scopes for name in scope.judge.dimensions))
    experiments = sorted({name for scope in scopes for name, _ in site.choices(scope.judge).cohorts})
    columns = [*_VERDICT, *dimensions, *(f"assignments.{name}" for name in experiments), *_VERDICT_END]
    with (
        folder.open(f"exports/verdicts{suffix}.csv", CSV_ENCODING) as table,
        folder.open(f"exports/findings{suffix}.csv", CSV_ENCODING) as findings,
        folder.open(f"exports/verdicts{suffix}.jsonl") as lines,
    ):
        add, add_finding = _csv(table, columns), _csv(findings, ["conversation_id", *_FINDING, "judge_version", "rule"])
        for scope in scopes:
            for each in scope.verdicts(site.runtime.items):
                flags = (each.flag(name) if name in scope.judge.dimensions else None for name in dimensions)
                cohorts = map(each.assignments.get, experiments)
                add([*_values(each, _VERDICT), *flags, *cohorts, *_values(each, _VERDICT_END)])
                lines.write(_line(each))
                for finding in each.findings:
                    add_finding([each.conversation_id, *_values(finding, _FINDING), each.judge_version, finding.rule])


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
