"""Draws a view as Markdown, short enough for a comment on a pull request."""

import re
from collections.abc import Iterator

from assay.files.text import one_line, printable
from assay.report.diffs import Diff
from assay.report.view import Bullets, Line, Notice, Section, Table, Text, Verbatim, View, pieces_of
from assay.report.wording import label, sentence

_LONGEST = 1500
_MOST_CHARACTERS = 60_000
"""A comment on GitHub may have 65,536."""
_INERT = re.compile(r"(?!\s*(\d+[.)]|[-+])(\s|$))(?:[^\W_]|[ ,;%()'+×−–]|[.:](?= |$|\d)|\$(?=\d)|-(?!-))*")
"""Words, figures and punctuation that can start no list, link, image, HTML, emphasis or @mention."""


def markdown(title: str, view: View) -> str:
    text = "\n\n".join([f"## {title}", *_blocks(view)])
    if len(text) > _MOST_CHARACTERS:
        text = text[:_MOST_CHARACTERS].rpartition("\n")[0] + "\n\nThe rest is left out."
    return f"{text}\n"


def code(text: str, limit: int = 200) -> str:
    """Text as a code span, the one place where Markdown makes nothing else of it."""
    line = printable(one_line(text, limit))
    ticks = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{ticks} {line} {ticks}" if "`" in line or not line else f"`{line}`"


def _blocks(view: View, heading: str = "###") -> Iterator[str]:
    for block in view:
        match block:
            case Section(title, blocks, folded):
                yield from () if folded else (f"{heading} {_line(title)}", *_blocks(blocks, f"{heading}#"))
            case Table(_, columns, rows, left):
                head, *body = ([_line(cell).replace("|", "\\|") for cell in row] for row in (columns, *rows))
                rule = ["---" if at < left else "---:" for at in range(len(columns))]
                yield "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body))
            case Bullets(title, items):
                lines = [f"{'  ' if at else ''}- {_line(each)}" for item in items for at, each in enumerate(item)]
                yield from filter(None, (_line(title), "\n".join(lines))) if items else ()
            case Verbatim(text):
                yield code(text, _LONGEST)
            case Diff():
                yield from map(code, block.lines())
            case Notice(line):
                yield _line(line)
            case _:
                yield _line(block)


def _line(line: Line) -> str:
    said = (_piece(each) + (f" ({_inert(each.detail)})" if each.detail else "") for each in pieces_of(line))
    return "".join(said).strip()


def _piece(piece: Text) -> str:
    if piece.style in ("name", "quote"):
        return code(piece.text, _LONGEST)
    if piece.style in ("strong", "badge"):
        return f"**{_inert(sentence(piece.text) if piece.style == 'badge' else piece.text)}**"
    return _inert(label(piece.text) if piece.style == "term" else piece.text)


def _inert(text: str) -> str:
    if len(text) <= _LONGEST and _INERT.fullmatch(text):
        return text
    return code(text, _LONGEST) + (" " if text.endswith(" ") else "")
