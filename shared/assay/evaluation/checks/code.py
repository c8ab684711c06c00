"""Checks and transforms in the user's own code. They run only where a command has read them from the user's file."""

import json
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

from assay.evaluation.cases import Check
from assay.evaluation.checks.base import CannotCheck, ConfigOutput, Observation, Subject, compact_json
from assay.evaluation.checks.programs import NOT_IN_CONTEXT, Program, program_of, programs_of, runner, transforms_of
from assay.evaluation.checks.workers import Workers
from assay.files.text import one_line

NOT_ALLOWED = "code runs only on your own machine, from a file that you give to the command"


@dataclass(eq=False)
class _Allowed:
    programs: set[Program] = field(default_factory=set)
    workers: dict[str, Workers] = field(default_factory=dict)
    """By language."""


# Held in memory and nowhere else, so that nothing stored, and no state machine's input, can add to it.
_allowed: list[_Allowed] = []


@contextmanager
def allow_code(checks: Iterable[Check]) -> Iterator[None]:
    """Within this, these checks may run in this process. Give it only what was read from the user's own files."""
    allowed = _Allowed()
    for check in (each for own in checks for each in own.with_members()):
        with suppress(CannotCheck):  # Grading it gives this error.
            allowed.programs.update(programs_of(check))
    _allowed.append(allowed)
    try:
        yield
    finally:
        _allowed.remove(allowed)
        for workers in list(allowed.workers.values()):
            workers.close()


def by_function(subject: Subject) -> Observation:
    program, threshold = program_of(subject.check), subject.check.threshold
    prompt = subject.output.prompt if isinstance(subject.output, ConfigOutput) else None
    answer = _call(program, subject, prompt, "function")
    if "assertion" in answer:
        return Observation(False, answer["assertion"], 0)
    value = answer.get("value")
    # As in promptfoo, JavaScript's own `pass` outranks a threshold.
    return _observed(value, None if isinstance(value, dict) and program.language == "javascript" else threshold)


def transformed(subject: Subject) -> Subject:
    """The check sees only what its transforms make of the reply."""
    for program in transforms_of(subject.check):
        answer = _call(program, subject, None, "transform")
        if (value := answer.get("value")) is None:
            raise CannotCheck(answer.get("assertion", "the transform returned nothing"))
        text = value if isinstance(value, str) else compact_json(value)
        said: dict[str, Any] = {"checked": value, "text": text, "output": None, "earlier": [], "tool_calls": []}
        subject = replace(subject, output=ConfigOutput(**dict(subject.output) | said))
    return subject


def _call(program: Program, subject: Subject, prompt: str | None, role: str) -> dict[str, Any]:
    allowed = next((each for each in list(_allowed) if program in each.programs), None)
    if allowed is None:
        raise CannotCheck(NOT_ALLOWED)
    if not (workers := allowed.workers.get(program.language)):
        workers = allowed.workers.setdefault(program.language, Workers(runner(program.language)))
    context = _context(subject) | ({} if prompt is None else {"prompt": prompt})
    lacks = [name for name in (*NOT_IN_CONTEXT, "prompt", "state") if name not in context]
    answer = workers.call(program.task() | {"output": subject.seen, "context": context, "lacks": lacks})
    if "error" in answer:
        raise CannotCheck(f"the {role} ended with {one_line(answer['error'])}")
    return answer


def _context(subject: Subject) -> dict[str, Any]:
    case, output = subject.case, subject.output
    context = {"vars": case.variables, "expected": case.expected, "config": subject.check.config}
    context["test"] = {"vars": case.variables, "description": case.description, "metadata": case.metadata}
    context["tool_calls"] = [{"name": call.name, "arguments": call.arguments} for call in output.all_calls]
    if case.user:
        context["messages"] = [message.model_dump() for message in output.messages]
    if output.state is not None:  # Without it a check of the state is an error, never a pass.
        context["state"] = output.state
    return context


def _observed(value: Any, threshold: float | None) -> Observation:
    fact = f"the function returned {one_line(json.dumps(value))}"
    if isinstance(value, bool):
        return Observation(value, fact)
    if _is_number(value):
        return Observation(value > 0 if threshold is None else value >= threshold, fact, value)
    if isinstance(value, dict) and isinstance(passed := value.get("pass", value.get("pass_")), bool):
        score = value.get("score", float(passed))
        if _is_number(score):
            holds = passed and (threshold is None or score >= threshold)
            return Observation(holds, str(value.get("reason") or fact), score)
    raise CannotCheck(f"{fact}; it should return a boolean, a score, or an object with pass, score and reason")


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)
