"""Output for a terminal, in which users' text stays text: lines, JSON, tables and views."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from textwrap import indent

from assay.files.text import printable
from assay.report.diffs import Diff
from assay.report.view import Bullets, Line, Notice, Section, Table, Verbatim, View, pieces_of
from assay.services.progress import Progress

_ASCII_DASHES = str.maketrans("−–", "--")


def say(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    """Progress, warnings and errors go to stderr."""
    print(printable(text), file=sys.stderr)


class Notes(Progress):
    def note(self, text: str) -> None:
        note(text)


def print_json(value: object, *, indent: int | None = 2) -> None:
    """Pydantic models may be anywhere in `value`. `indent=None` prints one line."""
    from pydantic_core import to_jsonable_python

    print(json.dumps(to_jsonable_python(value, inf_nan_mode="null"), indent=indent))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], *, right: Sequence[str] = ()) -> None:
    print(draw_table(columns, rows, right=right))


def draw_table(columns: Sequence[str], rows: Iterable[Sequence[object]], *, right: Sequence[str] = ()) -> str:
    """Cells are text, never markup. The columns in `right` hold numbers. Only a terminal's width wraps anything."""
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in columns:
        table.add_column(Text(printable(column)), justify="right" if column in right else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 200)
    with console.capture() as captured:
        console.print(table)
    return "\n".join(line.rstrip() for line in captured.get().splitlines())


def show(view: View, *, everything: bool = False) -> None:
    say(re.sub(r"\n{3,}", "\n\n", "\n".join(_lines(view, everything))).strip("\n"))


def _lines(view: View, everything: bool, *, nested: bool = False) -> Iterator[str]:
    for block in view:
        match block:
            case Section(title, blocks, folded):
                if everything or not folded:
                    yield from ("", _text(title), *_lines(blocks, everything, nested=True), "")
                else:
                    yield f"{_text(title)}: --all shows them."
            case Table(_, columns, rows, left):
                cells = [
                    [*map(_text, row[:left]), *(_text(each).translate(_ASCII_DASHES) for each in row[left:])]
                    for row in rows
                ]
                yield from ("", draw_table(columns, cells, right=columns[left:]), "")
            case Bullets(title, items):
                if items and title:
                    yield _text(title) if nested else f"\n{_text(title)}"
                for head, *under in items:
                    yield from (indent(_text(head), "  "), *(indent(_text(each), "    ") for each in under))
            case Verbatim(text):
                # The margin keeps it from passing for Assay's own words.
                yield indent(text, "  | ", lambda line: True)
            case Diff():
                yield from _lines([Verbatim("\n".join(block.lines()) or "Nothing differs.")], everything)
            case Notice(line):
                yield _text(line)
            case _:
                yield _text(block)


def _text(line: Line) -> str:
    return "".join(
        (f'"{each.text}"' if each.style == "quote" else each.text) + (f" ({each.detail})" if each.detail else "")
        for each in pieces_of(line)
    )
