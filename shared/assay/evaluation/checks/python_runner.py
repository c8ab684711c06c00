"""Run as a script: calls a user's Python for each task on stdin. `workers.py` describes the exchange."""

import faulthandler
import json
import math
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

_INSTALLED = re.compile(rf"^{re.escape(str(Path(os.__file__).parent))}|(site|dist)-packages")


@lru_cache(maxsize=256)
def _compiled(code: str | None, file: str | None) -> CodeType:
    return compile(Path(file).read_bytes() if file else str(code), file or "<check>", "exec")


def _function(task: dict[str, Any]) -> Any:
    """Its file is run anew, so that no variable holds anything of an earlier case."""
    module = sys.modules["<check>"] = ModuleType("<check>")
    if file := task.get("file"):
        sys.path.insert(0, str(Path(file).parent))
    vars(module).update({"__file__": file} if file else {"json": json, "math": math, "re": re})
    exec(_compiled(task.get("code"), file), vars(module))
    return getattr(module, task["function"])


@contextmanager
def _restored() -> Iterator[None]:
    """Only installed packages stay imported, since they are what is slow to load."""
    modules, path, folder, variables = set(sys.modules), list(sys.path), Path.cwd(), dict(os.environ)
    yield
    for name in sys.modules.keys() - modules:
        file = str(getattr(sys.modules[name], "__dict__", {}).get("__file__"))
        if file.endswith(".py") and not _INSTALLED.search(file):
            del sys.modules[name]
    sys.path[:] = path
    os.chdir(folder)
    if dict(os.environ) != variables:
        os.environ.clear()
        os.environ.update(variables)


def _plain(value: Any) -> Any:
    """A numpy value, or an object with the fields of a result."""
    return value.item() if hasattr(value, "item") else getattr(value, "__dict__", None) or repr(value)


def _answer(task: dict[str, Any]) -> str:
    function = None
    try:
        function = _function(task)
        return json.dumps({"value": function(task["output"], task["context"])}, default=_plain)
    except (Exception, SystemExit) as error:  # noqa: BLE001 - the user's code may raise anything
        if function and isinstance(error, AssertionError):
            return json.dumps({"assertion": str(error) or "an assert failed"})
        return json.dumps({"error": f"{type(error).__name__}: {error}", "try_new_process": function is None})


def _end_with(parent: int) -> None:
    """Assay may be killed while a function hangs."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os.killpg(0, signal.SIGKILL)


def main() -> None:
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    with os.fdopen(os.dup(0), "rb") as tasks, os.fdopen(os.dup(1), "w") as answers:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # The function must not read the next task.
        for task in map(json.loads, tasks):
            # A regular expression that hangs stops other threads too, but not this timer.
            faulthandler.dump_traceback_later(task["seconds"] + 5, exit=True)
            with _restored():
                answer = _answer(task)
            faulthandler.cancel_dump_traceback_later()
            answers.write(f"\n{task['mark']}{answer}\n")
            answers.flush()


if __name__ == "__main__":
    main()
