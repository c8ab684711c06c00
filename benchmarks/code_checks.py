"""The time of one check in a user's own code, start-up included: python -m benchmarks.code_checks [CALLS]"""

import os
import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from assay.evaluation.cases import Case, Check
from assay.evaluation.checks import Grader, allow_code, prepare
from assay.evaluation.results import Output
from assay.parallel import in_order

FILES = {
    "mine.py": "import json, re\n\ndef get_assert(output, context):\n    return 'word' in output\n",
    "mine.js": "module.exports = (output) => output.includes('word');\n",
}
CHECKS = [("python", "'word' in output"), ("python", "file://mine.py")]
NODE_CHECKS = [("javascript", "output.includes('word')"), ("javascript", "file://mine.js")]


def milliseconds(checks, calls, threads):
    """CPU time, of this process and its workers, and wall time."""
    grader, case, output = Grader(None), Case(checks=checks), Output(text="word " * 400)
    cpu, wall = sum(os.times()[:4]), time.perf_counter()
    with allow_code(checks):
        results = in_order(lambda _: grader.grade(case, output)[0].status, range(calls), threads)
    assert set(results) == {"passed"}
    return (sum(os.times()[:4]) - cpu) * 1000 / calls, (time.perf_counter() - wall) * 1000 / calls


def main(calls=2000):
    with TemporaryDirectory() as folder:
        for name, code in FILES.items():
            Path(folder, name).write_text(code)
        for kind, value in CHECKS + (NODE_CHECKS if shutil.which("node") else []):
            for threads in (1, 32):
                cpu, wall = milliseconds(prepare([Check(type=kind, value=value)], Path(folder)), calls, threads)
                print(f"{kind}: {value}, {threads} at once: CPU {cpu:.2f} ms, wall {wall:.2f} ms")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
