"""The overhead of `assay test` beside the bare anthropic SDK: python -m benchmarks.evaluation [CASES [PAIRS]]

Each case has a prompt of 2 KB, as the bare SDK's calls do, and three checks. Then ten times the cases, for memory.
"""

import csv
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from assay.evaluation.cases import MAX_CASES
from assay.files.documents import to_yaml
from benchmarks.speed import BARE, measure, ratio


def command(folder, count):
    """Past the limit of one spec, the cases are shared among several."""
    specs = []
    for start in range(0, count, MAX_CASES):
        name = f"cases-{count}-{start}"
        with (folder / f"{name}.csv").open("w", newline="") as file:
            rows = ((f"{n}{' word' * 390}", "regex: ^[A-Z]") for n in range(start, min(start + MAX_CASES, count)))
            csv.writer(file).writerows([("question", "checks"), *rows])
        checks = [{"type": "icontains", "value": "done"}, {"type": "not-icontains", "value": "as an AI"}]
        spec = {"id": name, "system": "Be brief.", "template": "{{question}}", "checks": checks, "cases": f"{name}.csv"}
        specs.append(folder / f"{name}.yaml")
        specs[-1].write_text(to_yaml(spec))
    return "-m", "assay", "test", *specs, "--json"


def main(cases=1200, pairs=5):
    with TemporaryDirectory() as folder:
        arguments = command(Path(folder), cases)
        # A shared machine's speed drifts, so the two take turns, and the pair with the median ratio is reported.
        runs = sorted(((measure(*arguments), measure("-c", BARE, cases)) for _ in range(pairs)), key=ratio)
        used, bare = runs[pairs // 2]
        assert used.calls == cases
        print(f"{cases:,} cases: CPU {used.cpu:.1f} s, {used.cpu / bare.cpu:.2f} times the bare SDK's {bare.cpu:.1f} s")
        print(f"  from {ratio(runs[0]):.2f} to {ratio(runs[-1]):.2f} times in {pairs} pairs")
        print(f"  wall {used.wall:.1f} s; peak memory {used.megabytes:.0f} MB (bare SDK {bare.megabytes:.0f} MB)")
        large = measure(*command(Path(folder), cases * 10))
        print(f"{large.calls:,} cases: CPU {large.cpu:.1f} s, wall {large.wall:.1f} s, peak {large.megabytes:.0f} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
