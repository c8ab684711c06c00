"""Time and memory to compare a million made-up verdicts, against a target of 10 s and 500 MB.

    python -m benchmarks.compare [--verdicts N] [--users N]

Each has both primary metrics, one of 3 surfaces and one of 2 models; in the wide tables, 15 dimensions too.
`assay compare` runs in a process of its own, start-up included.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from contextlib import ExitStack
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from assay.conversations.judging.rubric import load_rubric

MAX_SECONDS, MAX_MB = 10, 500
TABLES = ("wide.csv", "narrow.jsonl", "wide.jsonl")


def write_tables(folder, verdicts, users):
    chance, dimensions = random.Random(1), list(load_rubric().dimensions)
    activity = list(accumulate(chance.lognormvariate(0, 1) for _ in range(users)))
    columns = ["user_id", "variant", "surface", "model", "dissatisfied", "quality_issue", *dimensions]
    with ExitStack() as stack:
        table, lines, wide_lines = (stack.enter_context((folder / name).open("w")) for name in TABLES)
        print(*columns, sep=",", file=table)
        for _ in range(verdicts):
            [user] = chance.choices(range(users), cum_weights=activity)
            found = [int(chance.random() < 0.02) for _ in dimensions]
            place = [chance.choice(("cli", "ide", "web")), chance.choice(("small", "large"))]
            row = [f"user-{user}", ("control", "new")[user % 2], *place, int(chance.random() < 0.1), max(found), *found]
            table.write(",".join(map(str, row)) + "\n")
            lines.write(json.dumps(dict(zip(columns[:6], row[:6], strict=True))) + "\n")
            wide_lines.write(json.dumps(dict(zip(columns, row, strict=True))) + "\n")


def measure(path, verdicts):
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "assay", "compare", path, "--json"], stdout=subprocess.PIPE
    ) as process:
        results = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    seconds = time.perf_counter() - started
    assert sum(cohort["conversations"] for cohort in results["cohorts"]) == verdicts
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    target = "within" if seconds < MAX_SECONDS and megabytes < MAX_MB else "OVER"
    cpu = usage.ru_utime + usage.ru_stime
    print(f"{path.name}: {seconds:.1f} s ({cpu:.1f} s of CPU), {megabytes:.0f} MB; {target} the target", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verdicts", type=int, default=1_000_000)
    parser.add_argument("--users", type=int, default=70_000)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        write_tables(Path(folder), options.verdicts, options.users)
        for name in TABLES:
            measure(Path(folder, name), options.verdicts)


if __name__ == "__main__":
    main()
