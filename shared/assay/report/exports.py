"""Scores and verdicts as CSV for spreadsheets, and as JSON Lines, unaltered, for programs."""

import csv
from collections.abc import Iterable, Sequence

from pydantic import BaseModel

from assay.conversations.judging.models import SIGNALS, Finding, JudgeVersion, Verdict
from assay.factory.outcomes import Outcome
from assay.factory.results import WORKFLOW_DIMENSIONS
from assay.files.tables import spreadsheet_text
from assay.report.site import Site

_ITEM = ("id", "kind", "department", "status", "version", "overall")
_ITEM_END = ("cases", "repairs", "small_model", "run_id")
_VERDICT = ("conversation_id", "user_id", "surface", "model", "prompt_version", "status", "reason", *SIGNALS)
_VERDICT_END = ("discarded", "judge_version", "judge_model")


def write_scores(site: Site, outcomes: Sequence[Outcome]) -> None:
    rows = (
        [
            *_values(each, _ITEM),
            *map(each.scores.get, WORKFLOW_DIMENSIONS),
            *_values(each, _ITEM_END),
            each.at.isoformat(),
            "; ".join(each.reasons),
        ]
        for each in outcomes
    )
    _write_csv(site, "scores", [*_ITEM, *WORKFLOW_DIMENSIONS, *_ITEM_END, "at", "reasons"], rows)
    _write_lines(site, "scores", outcomes)


def write_verdicts(site: Site, judge: JudgeVersion | None, verdicts: Sequence[Verdict]) -> None:
    version, dimensions = (judge.version, judge.dimensions) if judge else (None, [])
    experiments = sorted({name for each in verdicts for name in each.assignments})

    def row(each: Verdict) -> list[object]:
        found = {finding.dimension for finding in each.findings}
        return [
            *_values(each, _VERDICT),
            *(int(name in found) if each.status == "judged" else None for name in dimensions),
            *map(each.assignments.get, experiments),
            each.timestamp.isoformat(),
            *_values(each, _VERDICT_END),
        ]

    columns = [*_VERDICT, *dimensions, *(f"assignments.{name}" for name in experiments), "timestamp", *_VERDICT_END]
    _write_csv(site, site.of_judge("verdicts", version), columns, map(row, verdicts))
    _write_lines(site, site.of_judge("verdicts", version), verdicts)
    fields = list(Finding.model_fields)
    findings = ([each.conversation_id, *_values(one, fields), version] for each in verdicts for one in each.findings)
    _write_csv(site, site.of_judge("findings", version), ["conversation_id", *fields, "judge_version"], findings)


def _values(record: BaseModel, names: Sequence[str]) -> list[object]:
    return [getattr(record, name) for name in names]


def _write_csv(site: Site, name: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    # Without a byte-order mark, Excel reads UTF-8 as a local code page.
    with site.open(f"exports/{name}.csv", "utf-8-sig") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(spreadsheet_text, columns))
        writer.writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return int(value)
    return spreadsheet_text(value) if isinstance(value, str) else value


def _write_lines(site: Site, name: str, records: Iterable[BaseModel]) -> None:
    """In ASCII, so that no character can act on a terminal or pass for the end of a line."""
    site.write(f"exports/{name}.jsonl", (f"{each.model_dump_json(ensure_ascii=True)}\n" for each in records))
