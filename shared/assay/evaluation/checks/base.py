"""What every kind of check is given, and what it answers."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, Field

from assay.core.prompts import Prompt
from assay.evaluation.cases import Case, Check
from assay.evaluation.results import CheckResult, Output, Status
from assay.files.text import one_line, prompt_file
from assay.llm.schema import to_json


@dataclass(frozen=True)
class Observation:
    """Whether the plain form of a check holds. The grader turns it round for `not-`."""

    holds: bool
    fact: str
    """What was found, true of the output whichever way the check is asked."""
    score: float | None = None
    """For an `assert-set`; without it, a pass is 1 and a failure 0."""
    parts: Sequence[CheckResult] = ()
    """What else the judge said in the same reply."""


def part(kind: str, holds: bool, reason: str = "", *, about: str = "", score: int | None = None) -> CheckResult:
    status: Status = "passed" if holds else "failed"
    return CheckResult(type=kind, status=status, reason=reason, in_set=True, about=about, score=score)


@dataclass(frozen=True)
class Judge:
    """What a question has to allow for."""

    context: int
    """In tokens."""
    is_small: bool


@dataclass(frozen=True)
class Question:
    """What a check asks the judge, and how it reads the answer."""

    system: str
    user: str
    form: type[BaseModel]
    read: Callable[[Any], Observation]


def judge_prompt(name: str) -> str:
    return prompt_file(__package__, name)


class ConfigOutput(Output):
    """A reply to a promptfoo config's prompt."""

    checked: Any = Field(exclude=True)
    """What promptfoo gives a check: the text, the object of a structured reply, or the calls in the API's form."""
    prompt: str | None = Field(default=None, exclude=True)
    """As it was rendered."""


@dataclass(frozen=True)
class Subject:
    check: Check
    case: Case
    output: Output
    prompt: Prompt = field(default_factory=Prompt)
    compares_prompts: bool = False

    @property
    def value(self) -> Any:
        return self.check.value

    @property
    def text(self) -> str:
        return self.seen if isinstance(self.seen, str) else compact_json(self.seen)

    @property
    def seen(self) -> Any:
        return self.output.checked if isinstance(self.output, ConfigOutput) else self.output.text

    @property
    def searched(self) -> list[str]:
        """Where a check looks for words: in all that the agent said, and in each tool call as JSON."""
        if isinstance(self.output, ConfigOutput):
            return [self.text]
        calls = [compact_json({call.name: call.arguments}) for call in self.output.all_calls]
        said = [each.content for each in self.output.messages if each.role == "assistant" and each.content]
        return [*said, *calls] or [""]


class CannotCheck(Exception):
    """The check has no answer. That is an error, never a pass, with or without `not-`."""


class TooSlow(CannotCheck):
    pass


def as_printed(value: Any) -> str:
    """A value as JavaScript would print it, so that `value: 1.0` and `value: true` mean what they do in promptfoo."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if isinstance(value, str) else to_json(value)


def compact_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def text_value(value: Any) -> str:
    if value is None or value == "" or isinstance(value, list | dict):
        raise CannotCheck("its value should be text")
    return as_printed(value)


def quoted(text: str) -> str:
    """For a reason. Spaces and line ends stay visible, since they may be the whole difference."""
    return to_json(text if len(text) <= 120 else one_line(text, 120))
