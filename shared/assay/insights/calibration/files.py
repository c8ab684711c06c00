"""Reads a team's labels: of conversations, or of outputs, graded or in pairs."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, JsonValue

from assay.conversations.judging.models import LABELLED
from assay.errors import InputError
from assay.files.tables import Table, cell_text, is_flag, open_table
from assay.files.text import did_you_mean, snake_case
from assay.insights.calibration.label_store import MAX_NOTE, Label
from assay.records import Record
from assay.warehouse.answers import ANSWERS

MAX_ROWS = 20_000
_REVIEWER = ("reviewer", "labeller", "labeler", "annotator", "rater")
_NOTE = ("note", "notes", "comment", "comments")
_OWN = ("conversation_id", "sample", "transcript", *_REVIEWER, *_NOTE)
_SIDES = {"1": 0, "a": 0, "output_1": 0, "2": 1, "b": 1, "output_2": 1}


class LabelFile(BaseModel):
    given: list[Label] = []
    sample: str | None = None
    """The exported sample that they fill in."""
    ignored: list[str] = []


class LabelledOutput(BaseModel):
    row: int
    task: str
    input: JsonValue
    outputs: list[JsonValue]
    better: int | None = None
    good: bool | None = None
    score: float | None = None


class Outputs(Record):
    rows: list[LabelledOutput]


def holds_outputs(path: Path) -> bool:
    with suppress(InputError), open_table(path, ["input"]) as table:
        return not table.has("conversation_id")
    return False


def read_labels(path: Path, dimensions: Sequence[str], with_version: Callable[[str], str] = str) -> LabelFile:
    """`with_version` gives the metric that a column `answers.NAME` means."""
    with open_table(path, ["conversation_id"]) as table:
        questions = {name: with_version(name) for name in table.columns if name.startswith(ANSWERS)}
        known = [*LABELLED, *dimensions, *questions]
        metrics = [name for name in known if name in table.columns]
        others = [name for name in table.columns if name not in (*known, *_OWN)]
        flags = [name for name in others if all(map(is_flag, table.sample(name)))]
        labels = LabelFile(ignored=[name + did_you_mean(name, known) for name in flags])
        if not metrics:
            hint = "".join(did_you_mean(name, known) for name in others)
            raise InputError(f"{path}: no column is a signal or a dimension{hint}; name one of: {', '.join(known)}")
        given: dict[tuple[str, str], Label] = {}
        spelt = [next((name for name in names if name in table.columns), names[0]) for names in (_REVIEWER, _NOTE)]
        columns = ["conversation_id", "sample", *spelt, *metrics]
        for number, (name, sample, reviewer, note, *cells) in _rows(table, columns):
            read = {metric: table.flag(cell, number, metric) for metric, cell in zip(metrics, cells, strict=True)}
            said = {questions.get(metric, metric): flag for metric, flag in read.items() if flag is not None}
            if not said:
                continue
            if not (name := _unguarded(name)):
                raise table.error(number, "has labels but no conversation_id")
            if exported := re.fullmatch(r"sample-([0-9a-f]{32})", cell_text(sample).lower()):
                if labels.sample not in (None, exported[1]):
                    raise table.error(number, "is from another exported sample, with other weights; use one at a time")
                labels.sample = exported[1]
            who = " ".join(_unguarded(reviewer).split())
            label = given.setdefault((name, who.casefold()), Label(conversation_id=name, reviewer=who, answers={}))
            if any(label.answers.setdefault(metric, flag) != flag for metric, flag in said.items()):
                cause = f"{name} has other labels on an earlier row; keep one, or name each row's `reviewer`"
                raise table.error(number, cause)
            if (text := _unguarded(note)) not in label.note:
                label.note = f"{label.note}\n{text}".strip()
            if len(label.note) + len(who) > MAX_NOTE:
                raise table.error(number, f"the note is longer than {MAX_NOTE:,} characters; shorten it")
    labels.given = list(given.values())
    if not given:
        raise InputError(f"{path}: holds no label yet; write 1 or 0 under {' and '.join(metrics)}")
    return labels


def _unguarded(cell: object) -> str:
    """An export puts an apostrophe before what a spreadsheet would run."""
    return cell_text(cell).removeprefix("'")


def read_outputs(path: Path) -> Outputs:
    with open_table(path, ["input"]) as table:
        paired = table.has("output_1")
        texts = ["output_1", "output_2"] if paired else ["output"]
        grade = "score" if not paired and table.has("score") else "label"
        table.require([*texts, grade])
        rows = []
        for number, (task, given, label, *outputs) in _rows(table, ["task", "input", grade, *texts]):
            if not (said := cell_text(label)):
                continue
            task = cell_text(task) or "Do what the input asks."
            row = LabelledOutput(row=number, task=task, input=given, outputs=outputs)
            if paired:
                row.better = _SIDES.get(snake_case(said).removesuffix(".0"))
                if row.better is None:
                    raise table.error(number, f"label is {said[:40]!r}; write 1 or 2, for the better output")
            elif grade == "score":
                row.score = _score(table, number, said)
            elif (good := table.flag(label, number, "label")) is None:
                continue
            else:
                row.good = good
            rows.append(row)
    if not rows:
        raise InputError(f"{path}: no row has a {grade}")
    if grade == "score" and max(row.score or 0 for row in rows) <= 10:
        raise InputError(f"{path}: no score is over 10; rescale them to 0-100, or give a 0/1 `label` column instead")
    return Outputs(rows=rows)


def _score(table: Table, number: int, text: str) -> float:
    with suppress(ValueError):
        if 0 <= (score := float(text.replace(",", ".").removesuffix("%"))) <= 100:
            return score
    raise table.error(number, f"score is {text[:40]!r}; write a number from 0 to 100")


def _rows(table: Table, names: Sequence[str]) -> Iterator[tuple[int, tuple[Any, ...]]]:
    for count, row in enumerate(table.rows(names)):
        if count == MAX_ROWS:
            raise InputError(f"{table.source}: has over {MAX_ROWS:,} rows; a random sample of them says as much")
        yield row
