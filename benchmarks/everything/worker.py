"""What each measured process starts from: every library loaded, so that start-up hides nothing."""

import gc
import os
from importlib import import_module
from pkgutil import walk_packages

import assay
from assay.report import charts
from benchmarks.everything.entries import Run
from benchmarks.everything.scenarios import SCENARIOS

for module in walk_packages(assay.__path__, "assay."):
    if not module.name.endswith("__main__") and ".starter" not in module.name:
        import_module(module.name)
charts.load()
gc.freeze()


def in_folder(folder, environment, function, *arguments):
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # DuckDB takes a worker for a notebook, and draws progress bars.
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    return function(*arguments)


def run_entry(scenario, number, size):
    entry = SCENARIOS[scenario].entries[number]
    entry.work(run := Run(size, entry.label))
    return run.measured
