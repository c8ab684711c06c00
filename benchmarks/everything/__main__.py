"""Times every command, route and Python call on a small input and on one ten times larger, each beside its limit.

    python -m benchmarks.everything [SCENARIO ...] [--size N]

It refuses to run if one of them has no entry. Figures are CPU seconds, without start-up, which `benchmarks.speed start`
times. Models are a stand-in on loopback, whose own work is not counted. It needs Linux.
"""

import argparse
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.everything import limits, worker
from benchmarks.everything.entries import Used
from benchmarks.everything.scenarios import SCENARIOS, without_entry
from tests.support.environment import clean_environment
from tests.support.standin import KEY, StandIn

GROWTH = 10
NOTICEABLE = 0.25
"""In CPU seconds. A ratio of two smaller figures is mostly noise, and no use to fix."""
PROCESSES = multiprocessing.get_context("forkserver")


class Figure(NamedTuple):
    used: Used
    limit: float
    against: str

    @property
    def ratio(self):
        return self.used.cpu / self.limit


def run_scenario(name, size, failures):
    scenario, figures = SCENARIOS[name], {}
    with StandIn(keep_calls=False) as model, TemporaryDirectory() as folder:
        scenario.play(model)
        settings = {"ASSAY_PROVIDER": "anthropic", "ASSAY_CONCURRENCY": str(limits.CONCURRENCY)}
        environment = clean_environment(ANTHROPIC_API_KEY=KEY, ANTHROPIC_BASE_URL=model.url, **settings)

        def apart(function, *arguments):
            with ProcessPoolExecutor(1, PROCESSES) as process:
                return process.submit(worker.in_folder, folder, environment, function, *arguments).result()

        bare = cache(apart)
        for number, entry in enumerate(scenario.entries):
            before = model.count
            try:
                measured = apart(worker.run_entry, name, number, size)
            except AssertionError as error:
                failures.append(f"{name} at {size:,}: {entry.label} failed: {error}")
                continue
            if not measured:
                continue
            if calls := model.count - before:
                limit = bare(limits.bare_sdk, calls), f"SDK, {calls:,} calls"
            elif entry.sql:
                limit = bare(limits.bare_duckdb, tuple(entry.sql)), "DuckDB"
            else:
                limit = apart(limits.reading, entry.reads), "bytes"
            figures |= {label: Figure(used, *limit) for label, used in measured.items()}
    return figures


def show(name, sizes, runs):
    print(f"\n{name}: {' and '.join(f'{size:,}' for size in sizes)} {SCENARIOS[name].unit}")
    print(f"{'':58}{'    CPU   limit   ratio' * len(sizes)}  growth    wall    MB  limit")
    for label, last in runs[-1].items():
        figures = [each.get(label, last) for each in runs]
        cells = "".join(f"{each.used.cpu:7.2f}{each.limit:8.3f}{each.ratio:8.1f}" for each in figures)
        growth = last.used.cpu / figures[0].used.cpu
        print(f"{label[:57]:58}{cells}{growth:8.1f}{last.used.wall:8.1f}{last.used.megabytes:6.0f}  {last.against}")
    sys.stdout.flush()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=", ".join(SCENARIOS))
    parser.add_argument("--size", type=int, help="Only this size, in the scenario's unit.")
    options = parser.parse_args()
    if unknown := set(options.scenarios) - set(SCENARIOS):
        parser.error(f"there is no scenario {min(unknown)}")
    if missing := without_entry(SCENARIOS.values()):
        sys.exit(f"These have no entry in benchmarks/everything: {', '.join(missing)}")
    PROCESSES.set_forkserver_preload([worker.__name__])
    largest, failures = {}, []
    for name in options.scenarios or SCENARIOS:
        sizes = [options.size] if options.size else [SCENARIOS[name].size, SCENARIOS[name].size * GROWTH]
        show(name, sizes, runs := [run_scenario(name, size, failures) for size in sizes])
        largest |= {f"{name}: {label}": each for label, each in runs[-1].items() if each.used.cpu >= NOTICEABLE}
    for kind in ("SDK", "DuckDB", "bytes"):
        ratios = sorted((each.ratio, label) for label, each in largest.items() if each.against.startswith(kind))
        if ratios:
            print(f"\nThe worst against {kind}:", *(f"{n:8.1f}  {label}" for n, label in ratios[:-6:-1]), sep="\n")
    sys.exit("\n".join(failures) or 0)


if __name__ == "__main__":
    main()
