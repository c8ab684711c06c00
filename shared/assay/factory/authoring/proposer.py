"""The author reads failures and proposes small edits, for `assay improve` and the factory's repair."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel, Field

from assay.core.changes import PromptChange, edit_prompt
from assay.core.prompts import Prompt
from assay.errors import InputError
from assay.factory.access import ModelAccess, prompt
from assay.files.text import clip, fence
from assay.llm.calls import Request

MOST_EDITS = 3
_LONGEST_EDIT = 800
_CONTEXT_CHARS = 120_000


class Edit(BaseModel):
    change: PromptChange
    fixes: str
    """What it should fix."""
    risk: str
    """What it might break."""

    def applied(self, to: Prompt) -> Prompt:
        """Raises `ValueError` if it does not fit."""
        try:
            edited = edit_prompt(to, [self.change])
        except InputError as error:
            raise ValueError(str(error)) from None
        if edited == to:
            raise ValueError("it changes nothing")
        return edited


@dataclass(frozen=True)
class Failure:
    given: str
    reply: str
    reasons: Sequence[str]

    def text(self, room: int) -> str:
        """With at most `room` characters of each part."""
        return "\n".join(clip(part, room) for part in (f"given: {self.given}", f"reply: {self.reply}", *self.reasons))


@dataclass(frozen=True, kw_only=True)
class Briefing:
    """All that the author reads."""

    prompt: Prompt
    failures: Sequence[Failure]
    background: Sequence[tuple[str, str]] = ()
    """Named texts, such as the task, the policy and a diagnosis."""
    tried: Sequence[str] = ()
    scope: str = "replies"
    """Where the reply is stored. It may quote any of the failures."""


class _EditForm(BaseModel):
    fixes: str = Field(description="The cause that it removes, in one sentence and in general terms")
    action: Literal["add", "reword", "remove"]
    tool: str = Field(description="The tool whose description it changes; empty for the prompt itself")
    quote: str = Field(description="The words to reword or remove, or to add after; may be empty for an addition")
    text: str = Field(description=f"The new words, {_LONGEST_EDIT} characters at most; empty for a removal")
    risk: str = Field(description="What it might break, in one sentence")

    def edit(self) -> Edit:
        quote, text = self.quote.strip() or None, self.text.strip() or None
        if len(self.text) > _LONGEST_EDIT + (len(self.quote) if self.action == "reword" else 0):
            raise ValueError(f"an edit may add {_LONGEST_EDIT} characters at most")
        fields = {
            "add": {"add": text, "after": quote},
            "reword": {"reword": quote, "to": text},
            "remove": {"remove": quote},
        }[self.action]
        change = PromptChange.model_validate(fields | {"tool": self.tool.strip() or None})
        return Edit(change=change, fixes=self.fixes, risk=self.risk)


class _EditsForm(BaseModel):
    edits: list[_EditForm]


def propose(access: ModelAccess, briefing: Briefing, check: Callable[[list[Edit]], object] | None = None) -> list[Edit]:
    """Edits that each fit the prompt. An author that gives only others, or fails `check`, is asked again.

    Raises `Unusable` when that does not help.
    """

    def read(form: _EditsForm) -> list[Edit]:
        edits, faults = [], []
        for each in form.edits[:MOST_EDITS]:
            try:
                (edit := each.edit()).applied(briefing.prompt)
                edits.append(edit)
            except ValueError as fault:
                faults.append(fault)
        if faults and not edits:
            raise faults[0]
        if check:
            check(edits)
        return edits

    return read(access.session.reply_as(request(access, briefing), _EditsForm, read).value)


def request(access: ModelAccess, briefing: Briefing) -> Request:
    context = min(access.settings.context_for("author"), _CONTEXT_CHARS)
    room = context // (2 * max(len(briefing.failures), 3))
    parts = [fence(name, clip(text, context // 8)) for name, text in briefing.background if text]
    parts.append(fence("prompt", briefing.prompt.text))
    parts += [fence("failure", each.text(room)) for each in briefing.failures]
    if briefing.tried:
        parts.append(fence("edits that were tried", "\n".join(briefing.tried)))
    asked = access.request("author", system=prompt("propose_edits"), user="\n".join(parts))
    return replace(asked, scope=briefing.scope)
