"""What changed between two texts: a page marks single words, and a terminal whole lines."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher, unified_diff
from typing import Literal

_CONTEXT_LINES = 2
_MOST_WORDS = 4000
"""Matching takes quadratic time, so a larger change is shown as whole lines."""
_WORD = re.compile(r"\w+|\s+|[^\w\s]")

Edit = tuple[Literal["same", "removed", "added", "skipped"], str]


@dataclass(frozen=True)
class Diff:
    """Each side has its texts by name, such as `Prompt`."""

    before: Mapping[str, str]
    after: Mapping[str, str]

    def words(self) -> dict[str, list[Edit]]:
        return {name: list(edits(old, new)) for name, old, new in self._changed()}

    def lines(self) -> Iterator[str]:
        for name, old, new in self._changed():
            if lines := list(unified_diff(old.splitlines(), new.splitlines(), lineterm="", n=1))[3:]:
                yield from (f"{name}:", *("" if line.startswith("@@") else line for line in lines))

    def _changed(self) -> Iterator[tuple[str, str, str]]:
        for name in {**self.after, **self.before}:
            if (old := self.before.get(name, "")) != (new := self.after.get(name, "")):
                yield name, old, new


def edits(before: str, after: str) -> Iterator[Edit]:
    """Unchanged lines far from any change are skipped."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    reached = 0
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES):
        if group[0][1] > reached:
            yield "skipped", ""
        for kind, old_start, old_end, new_start, new_end in group:
            was, now = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
            if kind == "equal":
                yield "same", was
            else:
                yield from _by_word(was, now)
        reached = group[-1][2]
    if reached < len(old):
        yield "skipped", ""


def _by_word(before: str, after: str) -> Iterator[Edit]:
    old, new = _WORD.findall(before), _WORD.findall(after)
    if len(old) + len(new) > _MOST_WORDS:
        old, new = [before], [after]
    removed = added = ""
    for kind, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        was, now = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        # A space that both have would chop one changed phrase into single words.
        if kind == "equal" and not (was == " " and (removed or added) and old_end < len(old)):
            yield from _replaced(removed, added)
            yield "same", was
            removed = added = ""
        else:
            removed, added = removed + was, added + now
    yield from _replaced(removed, added)


def _replaced(removed: str, added: str) -> Iterator[Edit]:
    if removed:
        yield "removed", removed
    if added:
        yield "added", added
