"""Adds, rewords and removes instructions in a prompt and in its tools' descriptions."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from typing import Annotated, Self, TypeVar

from pydantic import Field, StringConstraints, model_validator

from assay.core.prompts import PLACEHOLDER, Prompt
from assay.errors import InputError
from assay.files.documents import AsTyped
from assay.files.text import did_you_mean

Wording = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Place = TypeVar("Place")

_KINDS = ({"add"}, {"add", "after"}, {"reword", "to"}, {"remove"})
_BARE_LINE = re.compile(r"[ \t]*([-*+•]|\d+[.)])?[ \t]*")
_LINE_BREAK = re.compile(r"\r?\n")


class PromptChange(AsTyped):
    """One of `add` (at the end, or `after` a quote), `reword` (a quote, `to` new text) and `remove` (a quote).

    With `tool`, it changes that tool's description; `to` alone then replaces all of it.
    """

    add: Wording | None = None
    after: Wording | None = None
    reword: Wording | None = None
    to: Wording | None = None
    remove: Wording | None = None
    tool: Wording | None = Field(default=None, exclude_if=lambda name: name is None)

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        given = {name for name, value in self if value is not None}
        if given != {"tool", "to"} and given - {"tool"} not in _KINDS:
            raise ValueError("a change is `add` (with `after`, if you like), `reword` with `to`, or `remove`")
        return self

    @property
    def quote(self) -> str | None:
        return self.after or self.reword or self.remove


def edit_prompt(prompt: Prompt, changes: Iterable[PromptChange]) -> Prompt:
    """The prompt after each change in turn.

    A quote is sought in the system prompt, the fixed turns and the template, and failing that in the tools'
    descriptions. An addition with no place goes at the end of the system prompt, or else of the template.
    """
    edited = reduce(_edit, changes, prompt)
    check_placeholders(prompt, edited)
    return edited


def check_placeholders(prompt: Prompt, edited: Prompt) -> None:
    """Refuses an edit that loses one, or invents one."""
    if prompt.template is not None or prompt.inputs:
        before, after = _placeholders(prompt), _placeholders(edited)
        if lost := sorted(before - after):
            raise InputError(f"the changes remove {{{{{lost[0]}}}}}, so that input would never reach the model")
        if unknown := sorted(after - before - set(prompt.inputs)):
            raise InputError(f"the changes add {{{{{unknown[0]}}}}}, which is not one of the prompt's inputs")


def apply_changes(text: str, changes: Iterable[PromptChange]) -> str:
    """One text after each change in turn. A quote must occur exactly once; its line breaks and spacing are free."""
    for change in changes:
        if change.to:
            start, end = _find(text, change.reword) if change.reword else (0, len(text))
            text = text[:start] + change.to + text[end:]
        elif change.remove:
            text = without(text, *_find(text, change.remove))
        elif change.add:
            end = _line_end(text, _find(text, change.after)[1]) if change.after else len(text.rstrip())
            text = text[:end] + ("\n" if end else "") + change.add + text[end:]
    return text


def _edit(prompt: Prompt, change: PromptChange) -> Prompt:
    own, described = _own_texts(prompt), [tool.description for tool in prompt.tools]
    if change.tool:
        names = [tool.name for tool in prompt.tools]
        if change.tool not in names:
            raise InputError(f"the prompt has no tool {change.tool}{did_you_mean(change.tool, names)}")
        texts, place = described, names.index(change.tool)
    elif change.quote:
        texts = own if any(_spans(text, change.quote) for text in own) else described
        places = [place for place, text in enumerate(texts) for _ in _spans(text, change.quote)]
        place = _only(change.quote, places)
    else:
        texts, place = own, -1 if prompt.template and not prompt.system else 0
    texts[place] = apply_changes(texts[place], [change])
    system, *turns, template = own
    return replace(
        prompt,
        system=system,
        messages=[turn | {"content": text} for turn, text in zip(prompt.messages, turns, strict=True)],
        template=None if prompt.template is None else template,
        tools=[replace(tool, description=text) for tool, text in zip(prompt.tools, described, strict=True)],
    )


def _own_texts(prompt: Prompt) -> list[str]:
    return [prompt.system, *(turn["content"] for turn in prompt.messages), prompt.template or ""]


def _placeholders(prompt: Prompt) -> set[str]:
    return {name for text in _own_texts(prompt) for name in PLACEHOLDER.findall(text)}


def _find(text: str, quote: str) -> tuple[int, int]:
    return _only(quote, _spans(text, quote))


def _spans(text: str, quote: str) -> list[tuple[int, int]]:
    words = r"\s+".join(map(re.escape, quote.split()))
    # A quote must not match part of a word: removing "test" leaves "latest" alone.
    before, after = (r"\b" if edge.isascii() and edge.isalnum() else "" for edge in (quote[0], quote[-1]))
    return [match.span() for match in re.finditer(before + words + after, text)]


def _only(quote: str, found: list[Place]) -> Place:
    if not found:
        raise InputError(f"{quote!r} is not in the prompt; copy the instruction exactly as it stands there")
    if len(found) > 1:
        raise InputError(f"{quote!r} is in the prompt {len(found)} times; quote more of it, to say which is meant")
    return found[0]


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
