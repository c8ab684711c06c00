"""The user's code that a check names, in Python or JavaScript, and whether it could be called."""

import ast
import atexit
import re
import shutil
import sys
import textwrap
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from assay.evaluation.cases import CODE_TYPES, Check
from assay.evaluation.checks.base import CannotCheck, text_value
from assay.evaluation.checks.workers import Workers
from assay.files.documents import read_text
from assay.files.references import file_name, is_reference
from assay.files.text import one_line

NOT_IN_CONTEXT = ("provider", "providerResponse", "logProbs", "trace", "metadata")
"""What promptfoo gives JavaScript, and Assay does not."""
_READS_WHAT_IS_NOT_GIVEN = re.compile(rf"(?<![\w.])context\??\.({'|'.join(NOT_IN_CONTEXT)})\b")
_FILE = re.compile(r"(.*\.(py|[cm]?[jt]s))(?::([\w$.]+))?", re.IGNORECASE)


@dataclass(frozen=True)
class Program:
    """Code as a check holds it, or else a function in a file."""

    language: str
    folder: str
    source_hash: str
    code: str = ""
    file: Path | None = None
    function: str = ""

    def task(self) -> dict[str, Any]:
        """What tells a runner where the function is."""
        if self.file:
            return {"file": str(self.file), "function": self.function}
        if self.language == "python":
            return {"code": _as_function(self.code), "function": "check"}
        return {"code": self.code}


def program_of(check: Check) -> Program:
    """The function of a `python` or `javascript` check."""
    return _program(text_value(check.value), check.base_type, "get_assert", check.folder, check.source_hash)


def transforms_of(check: Check) -> list[Program]:
    return [_program(each, "javascript", "get_transform", check.folder, check.source_hash) for each in check.transforms]


def programs_of(check: Check) -> list[Program]:
    return [*transforms_of(check), *([program_of(check)] if check.base_type in CODE_TYPES else [])]


@lru_cache(maxsize=1024)
def _program(text: str, language: str, python_default: str, folder: str, source_hash: str) -> Program:
    if not is_reference(text):
        return Program(language, folder, source_hash, code=text)
    if not (named := _FILE.fullmatch(file_name(text))):
        raise CannotCheck(f"{text} should be a file of Python or JavaScript")
    language, default = ("python", python_default) if named[2].lower() == "py" else ("javascript", "")
    return Program(language, folder, source_hash, file=Path(folder, named[1]), function=named[3] or default)


def runner(language: str) -> list[str]:
    if language == "python":
        return [sys.executable, "-P", str(Path(__file__).with_name("python_runner.py"))]
    if not (node := shutil.which("node")):
        raise CannotCheck("JavaScript needs Node, and there is no `node` on the PATH; install it")
    return [node, str(Path(__file__).with_name("node_runner.cjs"))]


def check_code(check: Check) -> None:
    """Raises for code that could never be called. None of it is run."""
    for program in programs_of(check):
        code = read_text(program.file) if program.file else program.task()["code"]
        if fault := _syntax_fault(program, code):
            raise CannotCheck(fault)
        if program.file and program.function not in code and not re.search(r"(im|ex)port \*|require\(", code):
            raise CannotCheck(f"there is no function named {program.function} in {program.file.name}")


@lru_cache(maxsize=1024)
def _syntax_fault(program: Program, code: str) -> str | None:
    if program.language == "python":
        try:
            ast.parse(code)
        except (SyntaxError, ValueError) as error:
            return f"its code is not valid Python: {getattr(error, 'msg', error)}"
        return None
    if fault := _node_parser().call(program.task() | {"parse_only": True}).get("error"):
        return f"Node cannot read its code: {one_line(fault)}"
    # A file may hold other functions, or mean something else by `context`. There the runner notices the read.
    if read := _READS_WHAT_IS_NOT_GIVEN.search(program.code):
        return f"it reads context.{read[1]}, which Assay does not give"
    return None


@cache
def _node_parser() -> Workers:
    workers = Workers(runner("javascript"))
    atexit.register(workers.close)
    return workers


@lru_cache(maxsize=1024)
def _as_function(code: str) -> str:
    """A Python expression or a function's body, as a function named `check`."""
    code = code.strip()
    with suppress(SyntaxError, ValueError):
        ast.parse(code, mode="eval")
        code = f"return ({code}\n)"
    return f"def check(output, context):\n{textwrap.indent(code, '    ')}"
