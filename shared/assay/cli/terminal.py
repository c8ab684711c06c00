"""Draws a view in a terminal."""

import re
from collections.abc import Iterator
from textwrap import indent

from assay.cli.common import draw_table, say
from assay.report.view import Bullets, Line, Notice, Section, Table, Verbatim, View, pieces_of

_ASCII_DASHES = str.maketrans("−–", "--")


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
            case Notice(line):
                yield _text(line)
            case _:
                yield _text(block)


def _text(line: Line) -> str:
    return "".join(
        (f'"{each.text}"' if each.style == "quote" else each.text) + (f" ({each.detail})" if each.detail else "")
        for each in pieces_of(line)
    )
