"""A Python function of the user's. It runs only where a command has read it from the user's own file."""

import ast
import json
import math
import subprocess
import sys
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from assay.evaluation.cases import Check
from assay.evaluation.checks.base import CannotCheck, Observation, Subject, TooSlow, text_value
from assay.files.documents import read_text
from assay.files.text import one_line
from assay.records import digest

SECONDS = 60
_RUNNER = Path(__file__).with_name("python_runner.py")

# Held in memory and nowhere else, so that nothing stored, and no state machine's input, can add to it.
_allowed: list[set[str]] = []


@contextmanager
def allow_python(checks: Iterable[Check]) -> Iterator[None]:
    """Within this, these checks may run in this process. Give it only what was read from the user's own files."""
    names = {_name(each) for check in checks for each in check.with_members() if each.base_type == "python"}
    _allowed.append(names)
    try:
        yield
    finally:
        _allowed.remove(names)


def _name(check: Check) -> str:
    return digest(check.value, check.folder, check.source_hash)


def function_file(check: Check) -> tuple[Path, str] | None:
    """The file and the function in it, unless the check holds its code itself."""
    if not str(check.value).startswith("file://"):
        return None
    path, suffix, function = check.value.removeprefix("file://").rpartition(".py")
    return Path(check.folder, path + suffix if suffix else function), function[1:] or "get_assert"


def check_code(check: Check) -> None:
    """Raises for code that could never be called. None of it is run."""
    found = function_file(check)
    code = read_text(found[0]) if found else as_function(text_value(check.value))
    try:
        ast.parse(code)
    except (SyntaxError, ValueError) as error:
        raise CannotCheck(f"its code is not valid Python: {getattr(error, 'msg', error)}") from None
    if found and found[1] not in code and "import *" not in code:
        raise CannotCheck(f"there is no function named {found[1]} in {found[0].name}")


def as_function(code: str) -> str:
    """An expression or a function's body, as a function named `check`."""
    code = code.strip()
    with suppress(SyntaxError, ValueError):
        ast.parse(code, mode="eval")
        code = f"return ({code}\n)"
    return f"def check(output, context):\n{textwrap.indent(code, '    ')}"


def python(subject: Subject) -> Observation:
    check, code = subject.check, text_value(subject.value)
    if not any(_name(check) in names for names in list(_allowed)):
        raise CannotCheck("Python runs only on your own machine, from a file that you give to the command")
    context = {"vars": subject.case.input, "expected": subject.case.expected, "config": check.config}
    task: dict[str, Any] = {"output": subject.seen, "context": context}
    context["tool_calls"] = [{"name": call.name, "arguments": call.arguments} for call in subject.output.all_calls]
    if subject.case.user:
        context["messages"] = [message.model_dump() for message in subject.output.messages]
    if subject.output.state is not None:  # Without it a check of the state is an error, never a pass.
        context["state"] = subject.output.state
    if found := function_file(check):
        task |= {"file": str(found[0]), "function": found[1]}
    else:
        task["code"] = as_function(code)
    return _observed(_call(task), check.threshold)


def _call(task: dict[str, Any]) -> Any:
    """In a process of its own, so that it can be stopped, and what it prints cannot spoil `--json`."""
    try:
        ran = subprocess.run(
            [sys.executable, "-P", str(_RUNNER)], input=json.dumps(task).encode(), capture_output=True, timeout=SECONDS
        )
    except subprocess.TimeoutExpired:
        raise TooSlow(f"the function took over {SECONDS} s") from None
    if ran.returncode or not ran.stdout:
        lines = ran.stderr.decode(errors="replace").strip().splitlines() or [f"status {ran.returncode}"]
        raise CannotCheck(f"the function ended with {one_line(lines[-1])}")
    return json.loads(ran.stdout)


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
    raise CannotCheck(f"{fact}; it should return True, False, a score, or a dict with pass, score and reason")


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)
