"""Run as a script: calls a user's check with what stdin holds, and prints the answer as JSON."""

import json
import math
import os
import re
import runpy
import sys
from pathlib import Path
from typing import Any


def _function(task: dict[str, Any]) -> Any:
    if "file" in task:
        sys.path.insert(0, str(Path(task["file"]).parent))
        names = runpy.run_path(task["file"])
        if task["function"] not in names:
            sys.exit(f"no function named {task['function']} in {Path(task['file']).name}")
        return names[task["function"]]
    names = {"json": json, "math": math, "re": re}
    exec(task["code"], names)
    return names["check"]


def _plain(value: Any) -> Any:
    """A numpy value, or an object with the fields of a result."""
    return value.item() if hasattr(value, "item") else getattr(value, "__dict__", None) or repr(value)


def main() -> None:
    task = json.load(sys.stdin)
    with os.fdopen(os.dup(1), "w") as answers:
        os.dup2(2, 1)  # Whatever the function prints goes to stderr.
        function = _function(task)
        try:
            answer = function(task["output"], task["context"])
        except AssertionError as error:
            answer = {"pass": False, "reason": str(error) or "an assert failed"}
        answers.write(json.dumps(answer, default=_plain))


if __name__ == "__main__":
    main()
