"""A case: an input for a prompt or a conversation for it to continue, and the checks that the reply must pass."""

import re
from collections.abc import Sequence
from operator import not_
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, PrivateAttr, model_validator

from assay.core.messages import Message
from assay.core.prompts import Tool
from assay.evaluation.results import Output, transcript
from assay.evaluation.simulation.scenario import ToolResult, User
from assay.evaluation.turns import tools, turns
from assay.files.documents import AsTyped
from assay.records import digest
from assay.storage.users import EXPORTED

MAX_CASES = 10_000
CODE_TYPES = ("python", "javascript")

_SHORT_FORM = re.compile(r"([\w -]{1,60})(?:\((\d+(?:\.\d+)?)\) ?)?(?::(.*))?", re.DOTALL)


def _unset(value: object) -> bool:
    return value is None


def type_name(text: str) -> str:
    """One spelling for `Starts With`, `starts_with` and `starts-with`."""
    return re.sub(r"[\s_]+", "-", text.strip().lower())


class Check(AsTyped):
    """The names and meanings are promptfoo's. A type that Assay lacks is accepted here, and graded as an error."""

    model_config = ConfigDict(allow_inf_nan=False, serialize_by_alias=True)

    type: Annotated[str, Field(min_length=1, max_length=100), AfterValidator(type_name)]
    value: Any = Field(default=None, exclude_if=_unset)
    threshold: float | None = Field(default=None, exclude_if=_unset)
    weight: float | None = Field(default=None, ge=0, exclude_if=_unset)
    """Its share of a set's score. With 0 it never fails."""
    members: list["Check"] = Field(default_factory=list, alias="assert", exclude_if=not_)
    """The checks of an `assert-set`."""
    config: dict[str, Any] = Field(default_factory=dict, exclude_if=not_)
    """Handed to the user's function."""
    transforms: list[str] = Field(default_factory=list, exclude_if=not_)
    """Code that the reply goes through first: the `transform` of a promptfoo test, and then the check's own."""
    metric: str = Field(default="", exclude_if=not_)
    """A label, with no effect."""
    unsupported: str = Field(default="", exclude_if=not_)
    """Why it cannot be run as it was written."""
    folder: str = Field(default="", exclude_if=not_)
    source_hash: str = Field(default="", exclude_if=not_)
    """For code in files, the hash of those files. `prepare` sets this and `folder`."""

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, value: Any) -> Any:
        """`contains: refund` and `cost(0.01)`, as text or as a mapping of one key."""
        if isinstance(value, str):
            return short_form(value) or value
        if isinstance(value, dict) and len(value) == 1 and type_name(str(*value)) != "type":
            [(name, given)] = value.items()
            return {"type": name, "value": given}
        return value

    @property
    def base_type(self) -> str:
        return self.type.removeprefix("not-")

    @property
    def negated(self) -> bool:
        return self.type.startswith("not-")

    def identity(self) -> dict[str, Any]:
        """All that determines its result. A new field must enter only when it is set."""
        fields = {
            "type": self.type,
            "value": self.value,
            "threshold": self.threshold,
            "weight": self.weight,
            "members": [member.identity() for member in self.members] or None,
            "config": self.config or None,
            "transforms": self.transforms or None,
            "unsupported": self.unsupported or None,
            "source_hash": self.source_hash or None,
        }
        return {name: value for name, value in fields.items() if value is not None}

    def with_members(self) -> list["Check"]:
        return [self, *(each for member in self.members for each in member.with_members())]

    @property
    def runs_code(self) -> bool:
        """It calls code of the user's, which only a laptop does."""
        return any(each.base_type in CODE_TYPES or each.transforms for each in self.with_members())


def short_form(text: str) -> dict[str, Any] | None:
    """The fields of a check written as `type`, `type: value` or `type(threshold): value`."""
    match = _SHORT_FORM.fullmatch(text.strip())
    if match is None:
        return None
    return {"type": type_name(match[1]), "threshold": match[2], "value": (match[3] or "").strip() or None}


CaseOrigin = Literal["complaint", "success", "clean"]
"""A success is one that its user confirmed. In a clean conversation the judge found no fault."""


class RecordedTurn(AsTyped):
    """What the agent really did next, and what came of it."""

    kind: CaseOrigin
    turn: Message
    summary: str = ""
    quote: str = ""
    """The finding's evidence, or the user's confirmation."""
    policy: str = Field(default="", exclude_if=not_, coerce_numbers_to_str=True)
    """The hash of the conversation's system prompt, if that may stand in for a policy."""


class Case(AsTyped):
    fills_placeholders: ClassVar[bool] = True
    """`{{name}}` in the value of one of its checks stands for that input."""

    kind: Annotated[str, Field(max_length=40), AfterValidator(type_name)] = "typical"
    input: dict[str, Any] = Field(default_factory=dict)
    messages: list[Message] = Field(default_factory=list, exclude_if=not_)
    """The conversation so far, as it was logged. It follows the prompt's own messages."""
    tools: list[Tool] | None = Field(default=None, exclude_if=_unset)
    """In place of the prompt's."""
    known_tools: list[str] = Field(default_factory=list, exclude_if=not_)
    """Others that the agent has, of which only the name is known."""
    user: User | None = Field(default=None, exclude_if=_unset)
    """With one, the case is a whole conversation, which goes on from any `messages`."""
    tool_results: list[ToolResult] = Field(default=[], max_length=1000, exclude_if=not_)
    recorded: RecordedTurn | None = Field(default=None, exclude_if=_unset)
    expected: Any = Field(default=None, exclude_if=_unset)
    """A reference answer, for the judge."""
    checks: list[Check] = Field(default_factory=list, max_length=200, exclude_if=not_)
    description: str = Field(default="", exclude_if=not_)
    group: str = Field(default="", exclude_if=not_, coerce_numbers_to_str=True)
    """Cases of one group, such as one user's, count together in the paired test."""
    metadata: dict[str, Any] = Field(default_factory=dict, exclude_if=not_)
    """Anything else that a team keeps with a case. It has no effect."""
    source: str = Field(default="", pattern=r"^[0-9a-f]{0,32}$", exclude_if=not_, coerce_numbers_to_str=True)
    """For a case that was made from a user's conversation, its id in the regression set."""
    _folder: str | None = PrivateAttr(default=None)

    @property
    def folder(self) -> str | None:
        """Where all that is made from a user's words belongs. None for a case that the team wrote."""
        return (self._folder or EXPORTED) if self.source else None

    @property
    def replies(self) -> str:
        """The `scope` of every request about it."""
        return f"{self.folder}/replies" if self.source else "replies"

    def stored_in(self, folder: str | None) -> Self:
        """The folder is no field, so that no file can choose it."""
        placed = self.model_copy()
        placed._folder = folder
        return placed

    @model_validator(mode="after")
    def _blank_is_absent(self) -> Self:
        self.input = {name: value for name, value in self.input.items() if value is not None}
        if isinstance(self.expected, str) and not self.expected.strip():
            self.expected = None
        if self.messages and not any(each.role == "user" and each.content.strip() for each in self.messages):
            raise ValueError("messages: should have one with `role: user` and some `content`")
        if self.tool_results and not self.user:
            raise ValueError("tool_results: only a whole conversation runs tools; add a `user`, such as {script: [Hi]}")
        return self

    @property
    def variables(self) -> dict[str, Any]:
        """Its input, as a template or a user's function gets it."""
        return self.input

    @property
    def is_chat(self) -> bool:
        """It brings the user's turns, so its prompt needs no template."""
        return bool(self.messages or self.user)

    def offered(self, prompt_tools: Sequence[Tool]) -> list[Tool]:
        """The tools that the model gets. An API demands one for each call in the conversation."""
        own = list(prompt_tools if self.tools is None else self.tools)
        return tools(own, self.messages, self.known_tools) if self.messages else own

    def given(self, prompt_tools: Sequence[Tool] = ()) -> dict[str, Any]:
        """Its input and its conversation, as a check or a person reads them."""
        if not self.messages:
            return self.input
        names = ", ".join(tool.name for tool in self.offered(prompt_tools))
        return self.input | ({"tools": names} if names else {}) | {"conversation": transcript(turns(self.messages))}

    def as_checked(self, output: Output) -> Output:
        """A kind of case may show its checks a whole conversation in a form of its own."""
        return output

    def question(self) -> str:
        """Equal for two cases that ask the same, and so share their replies."""
        return digest(self.input, self.messages, self.tools, *([self.user, self.tool_results] if self.user else []))

    def fingerprint(self) -> str:
        """Equal for two cases that ask and check the same. It is no key, so it may change between releases."""
        return digest(self.question(), self.recorded, self.expected, [check.identity() for check in self.checks])
