"""What every kind of check is given, and what it answers."""

from dataclasses import dataclass
from typing import Any

from assay.evaluation.cases import Case, Check
from assay.evaluation.results import Output
from assay.files.text import one_line
from assay.llm.schema import to_json


@dataclass(frozen=True)
class Observation:
    """Whether the plain form of a check holds. The grader turns it round for `not-`."""

    holds: bool
    fact: str
    """What was found, true of the output whichever way the check is asked."""
    score: float | None = None
    """For an `assert-set`; without it, a pass is 1 and a failure 0."""


@dataclass(frozen=True)
class Subject:
    check: Check
    case: Case
    output: Output

    @property
    def value(self) -> Any:
        return self.check.value

    @property
    def text(self) -> str:
        return self.output.text


class CannotCheck(Exception):
    """The check has no answer. That is an error, never a pass, with or without `not-`."""


class TooSlow(CannotCheck):
    pass


def as_text(value: Any) -> str:
    """A value as JavaScript would print it, so that `value: 1.0` and `value: true` mean what they do in promptfoo."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if isinstance(value, str) else to_json(value)


def text_value(value: Any) -> str:
    if value is None or value == "" or isinstance(value, list | dict):
        raise CannotCheck("its value should be text")
    return as_text(value)


def quoted(text: str) -> str:
    """For a reason. Spaces and line ends stay visible, since they may be the whole difference."""
    return to_json(text if len(text) <= 120 else one_line(text, 120))
