"""Splits a system prompt into instructions, whose ids depend on their words and not on their place."""

import re
from collections import Counter
from collections.abc import Iterator

from pydantic import BaseModel

from assay.records import digest

LIST_MARKER = re.compile(r"[ \t]*(?:[-*+•]|\d+[.)])[ \t]+")
_STRUCTURE = re.compile(r"\s*(#{1,6}\s.*|</?[\w-]+(\s[^<>]*)?>|[\W_]*)\s*")
_HEADING = re.compile(r"(?m)^[ \t]*(#{1,6}[ \t].*|</?[\w-]+(?:[ \t][^<>\n]*)?>)")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)[.!?][\"')”*]*\s+(?=[^\sa-z])|[。！？]")


class Instruction(BaseModel):
    id: str
    text: str
    start: int
    end: int
    """`text` is `prompt[start:end]`."""
    section: str | None = None
    """The heading or tag that it is under."""


def split(prompt: str) -> list[Instruction]:
    """Each sentence of a paragraph or list item, and each code block. Headings, tags and rules are no instructions."""
    found: list[Instruction] = []
    seen: Counter[str] = Counter()
    sections: list[str | None] = [None]
    for start, end in _spans(prompt):
        piece = prompt[start:end]
        if not any(map(str.isalnum, piece)):
            continue
        text, start = piece.strip(), end - len(piece.lstrip())
        name = f"i-{digest(text.casefold().split())[:6]}"
        seen[name] += 1
        name += f"-{seen[name]}" if seen[name] > 1 else ""
        for heading in _HEADING.findall(prompt, found[-1].end if found else 0, start):
            _enter(sections, heading.strip())
        found.append(Instruction(id=name, text=text, start=start, end=start + len(text), section=sections[-1]))
    return found


def _enter(sections: list[str | None], heading: str) -> None:
    """`sections` has one entry for each open tag, and a heading replaces the last."""
    if heading.startswith("#"):
        sections[-1] = heading.strip("# \t")
    elif heading.startswith("</"):
        del sections[max(len(sections) - 1, 1) :]
    elif not heading.endswith("/>"):
        sections.append(heading.strip("<>"))


def outline(prompt: str) -> str:
    """The headings and tags, and one instruction a line."""
    lines, end = [], 0
    for each in split(prompt):
        lines += [*_HEADING.findall(prompt, end, each.start), " ".join(each.text.split())]
        end = each.end
    return "\n".join(line.strip() for line in [*lines, *_HEADING.findall(prompt, end)])


def _spans(prompt: str) -> Iterator[tuple[int, int]]:
    for start, end, code in _blocks(prompt):
        for match in () if code else _SENTENCE_END.finditer(prompt, start, end):
            yield start, match.end()
            start = match.end()
        yield start, end


def _blocks(prompt: str) -> list[tuple[int, int, bool]]:
    blocks: list[tuple[int, int, bool]] = []
    end, in_code, in_text = 0, False, False
    for line in prompt.splitlines(keepends=True):
        start, end = end, end + len(line)
        fence, marker = line.lstrip().startswith("```"), LIST_MARKER.match(line)
        if not (in_code or fence) and _STRUCTURE.fullmatch(line.strip()):
            in_text = False
            continue
        # A line that starts in lower case is taken for the rest of a wrapped one.
        if in_code or (in_text and not marker and line.lstrip()[:1].islower()):
            blocks[-1] = (blocks[-1][0], end, in_code)
        else:
            blocks.append((start + (marker.end() if marker else 0), end, fence))
        in_code ^= fence
        in_text = not (in_code or fence)
    return blocks
