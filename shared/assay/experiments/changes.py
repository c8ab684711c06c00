"""Adds, rewords and removes instructions in a prompt."""

import re
from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import StringConstraints, model_validator

from assay.errors import InputError
from assay.files.documents import AsTyped

Wording = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]

_BARE_LINE = re.compile(r"[ \t]*([-*+•]|\d+[.)])?[ \t]*")
_LINE_BREAK = re.compile(r"\r?\n")


class PromptChange(AsTyped):
    """One of `add` (at the end, or `after` a quote), `reword` (a quote, `to` new text) and `remove` (a quote)."""

    add: Wording | None = None
    after: Wording | None = None
    reword: Wording | None = None
    to: Wording | None = None
    remove: Wording | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        given = {name for name, value in self if value is not None}
        if given not in ({"add"}, {"add", "after"}, {"reword", "to"}, {"remove"}):
            raise ValueError("a change is `add` (with `after`, if you like), `reword` with `to`, or `remove`")
        return self


def apply_changes(prompt: str, changes: Iterable[PromptChange]) -> str:
    """The prompt after each change in turn. A quote must occur exactly once; its line breaks and spacing are free."""
    for change in changes:
        if change.reword and change.to:
            start, end = _find(prompt, change.reword)
            prompt = prompt[:start] + change.to + prompt[end:]
        elif change.remove:
            prompt = without(prompt, *_find(prompt, change.remove))
        elif change.add:
            end = _line_end(prompt, _find(prompt, change.after)[1]) if change.after else len(prompt.rstrip())
            prompt = prompt[:end] + ("\n" if end else "") + change.add + prompt[end:]
    return prompt


def _find(prompt: str, quote: str) -> tuple[int, int]:
    words = r"\s+".join(map(re.escape, quote.split()))
    # A quote must not match part of a word: removing "test" leaves "latest" alone.
    before, after = (r"\b" if edge.isascii() and edge.isalnum() else "" for edge in (quote[0], quote[-1]))
    spans = [match.span() for match in re.finditer(before + words + after, prompt)]
    if not spans:
        raise InputError(f"{quote!r} is not in the prompt; copy the instruction exactly as it stands there")
    if len(spans) > 1:
        raise InputError(f"{quote!r} is in the prompt {len(spans)} times; quote more of it, to say which is meant")
    return spans[0]


def without(prompt: str, start: int, end: int) -> str:
    """Cut a span, and its line too when only a list marker would be left."""
    first, last = prompt.rfind("\n", 0, start) + 1, _line_end(prompt, end)
    before, after = prompt[first:start], prompt[end:last].lstrip(" \t")
    if not after and _BARE_LINE.fullmatch(before):
        return prompt[:first] + prompt[last:].partition("\n")[2]
    return prompt[:first] + (before + after).rstrip(" \t") + prompt[last:]


def _line_end(text: str, position: int) -> int:
    found = _LINE_BREAK.search(text, position)
    return found.start() if found else len(text)
