"""What a result says, as sentences, tables and lists. A terminal, a page and Markdown each draw it in their own way.

Every string is text, whoever wrote it: no renderer reads markup in it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from assay.report.diffs import Diff


@dataclass(frozen=True)
class Text:
    text: str
    style: Literal["plain", "strong", "name", "term", "quote", "badge", "score"] = "plain"
    """A user chose a `name`. A `term` such as `quality_issue` stays so in a terminal, and is put in words elsewhere."""
    detail: str = ""
    """Small print on a page, and elsewhere in brackets."""
    link: str | None = None
    """An address from the site's root. Only a page shows it: on the detail, if that is a figure's."""
    state: str = ""
    """What colours a badge, as `worse`."""
    bar: float | None = None
    """From 0 to 1. Only a page draws it."""


Line = str | Text | tuple[str | Text, ...]
"""Pieces are joined with nothing between them, but for badges."""


@dataclass(frozen=True)
class Notice:
    line: Line
    tone: Literal["warn", "bad"] = "warn"


@dataclass(frozen=True)
class Table:
    name: str
    """For screen readers."""
    columns: Sequence[str]
    rows: Sequence[Sequence[Line]]
    left: int = 1
    """How many columns hold words. The rest hold figures."""


@dataclass(frozen=True)
class Bullets:
    """Without items it shows nothing, not even its title."""

    title: Line
    items: Sequence[Sequence[Line]]
    """Each is a line, and then any lines that go under it."""


@dataclass(frozen=True)
class Verbatim:
    """Text whose line breaks matter, such as a prompt or a reply."""

    text: str


@dataclass(frozen=True)
class Section:
    title: Line
    blocks: Sequence["Block"]
    folded: bool = False
    """A page shows it on a click, a terminal with `--all`, and Markdown never."""


Block = Line | Notice | Table | Bullets | Verbatim | Diff | Section
View = Iterable[Block]


def badge(state: str, text: str = "", detail: str = "") -> Text:
    return Text(text or state.replace("_", " "), "badge", detail, state=state)


def pieces_of(line: Line, between_badges: str = ", ") -> Iterator[Text]:
    pieces = [Text(each) if isinstance(each, str) else each for each in (line if isinstance(line, tuple) else [line])]
    for at, piece in enumerate(pieces):
        if at and piece.style == pieces[at - 1].style == "badge":
            yield Text(between_badges)
        yield piece


def first(items: Sequence[Sequence[Line]], most: int, where: str) -> list[Sequence[Line]]:
    """The first items of a list, and a last one that says `where` the others are."""
    return [*items[:most], *([[f"and {len(items) - most:,} more, in {where}"]] if items[most:] else [])]
