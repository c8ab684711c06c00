"""What a case says of the world around the agent: who the user is, and what the tools returned."""

from operator import not_
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from assay.core.prompts import as_text
from assay.files.documents import AsTyped, as_list
from assay.files.text import snake_case

MAX_TURNS = 100
_READING_VERBS = frozenset(
    "get list search find look lookup read fetch query retrieve view show describe count calculate think".split()  # noqa: SIM905
)


def _lines(value: Any) -> Any:
    """Text, as in a spreadsheet's cell, has one entry on each line. YAML reads a bare Yes as true."""
    if isinstance(value, str):
        return [line for line in value.splitlines() if line.strip()]
    return [("Yes" if each else "No") if isinstance(each, bool) else each for each in as_list(value)]


Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100_000)]
Lines = Annotated[list[Annotated[Text, Field(min_length=1)]], BeforeValidator(_lines), Field(max_length=MAX_TURNS)]


class User(AsTyped):
    """Either a `script`, or a `goal` for a model to play."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    script: Lines = Field(default=[], exclude_if=not_)
    opening: Text = Field(default="", exclude_if=not_)
    """The first message, word for word. Without it the model writes one."""
    goal: Text = Field(default="", exclude_if=not_)
    knows: Lines = Field(default=[], exclude_if=not_)
    """Facts that the person gives when asked."""
    style: Text = Field(default="", exclude_if=not_)
    """How they write."""
    insists: Lines = Field(default=[], exclude_if=not_)
    max_turns: int = Field(default=30, ge=1, le=MAX_TURNS, exclude_if=lambda turns: turns == 30)
    """An agent that has not satisfied a played user by then has failed."""
    leaves_at_max_turns: bool = Field(default=False, exclude_if=not_)
    """The conversation then simply ends, as it does in promptfoo."""

    @model_validator(mode="after")
    def _is_scripted_or_played(self) -> Self:
        if self.script and (self.opening or self.goal or self.knows or self.style or self.insists):
            raise ValueError("a `script` fixes every turn, so it goes with no other field")
        if not (self.script or self.goal):
            raise ValueError("needs a `goal` for a model to play, or a `script` of fixed turns")
        return self


class ToolResult(AsTyped):
    """One call and what it returned. A case lists them in the order in which they happened."""

    name: str = Field(min_length=1)
    arguments: dict[str, Any] | None = Field(default=None, exclude_if=lambda arguments: arguments is None)
    """Without them, it answers every call of that tool."""
    result: Any = ""
    is_error: bool = Field(default=False, exclude_if=not_)
    writes: bool | None = Field(default=None, exclude_if=lambda writes: writes is None)
    """Whether the call changed anything. By default its name tells."""

    @property
    def text(self) -> str:
        return as_text(self.result)

    @property
    def is_write(self) -> bool:
        return not self.is_error and (may_write(self.name) if self.writes is None else self.writes)


def may_write(tool: str) -> bool:
    """Only a name that starts with a verb of reading is taken for a read: the other mistake would serve stale data."""
    words = snake_case(tool.rpartition("__")[2]).split("_")
    return words[0] not in _READING_VERBS or not {"and", "or"}.isdisjoint(words)
