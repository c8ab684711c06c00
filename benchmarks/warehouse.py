"""Time and memory of an experiment's report, and of the overview and trends, on ten million made-up verdicts.

    python -m benchmarks.warehouse [--verdicts N] [--users N] [--home FOLDER]

The verdicts are of 30 days, 3 cohorts, 3 surfaces, 2 models and 4 dimensions. Their facts are written straight into
the warehouse, and the last thousand are still in its recent segment. Each step runs in a process of its own, start-up
included. `--home` keeps the store, to measure it again.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from assay.conversations.judging.models import Verdict
from assay.conversations.judging.verdicts import VerdictStore
from assay.runtime import Runtime
from assay.settings import load_settings
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query
from tests.support.environment import clean_environment
from tests.support.experiments import FILE
from tests.support.facts import DIMENSIONS, write_facts

RECENT = 1000
ASSAY = [sys.executable, "-m", "assay"]
PAGES = """
from assay.report import attention, contents, overview, pages, site
from assay.services.environments import open_environment

with open_environment("local") as runtime:
    read = contents.Contents(site.Site(runtime))
    assert "Quality" in read.site.render("index.html", overview.overview_page(read, attention.needs(read)))
    assert "verify" in read.site.render("trends/quality_issue.html", pages.find_page(read, "trends/quality_issue.html"))
"""
_FLAGS = ["dissatisfied", "quality_issue"]
_OVERALL = [*_FLAGS, "ambiguous", "discarded > 0", "status = 'pending'", "status = 'unjudged'"]
_OVERALL += [f"contains(dimensions, '{name}')" for name in DIMENSIONS]


def bare_sql(files):
    """Each cohort's sums and squares by user: of every measure overall, and of the primary ones in each slice."""
    selects = []
    for place, tests in (("''", _OVERALL), ("surface", _FLAGS), ("model", _FLAGS)):
        totals = ", ".join(f"count_if({test}) AS y{n}" for n, test in enumerate(tests))
        moments = ", ".join(f"sum(y{n}), sum(y{n} * y{n})" for n in range(len(tests)))
        by_user = f"SELECT assignments['winter'] AS cohort, {place} AS place, user_id, count(*) AS n, {totals}"
        selects.append(
            f"SELECT cohort, place, n, count(*), {moments} FROM ({by_user} FROM read_parquet({files}) GROUP BY ALL) "
            "GROUP BY ALL"
        )
    return selects


def fill(home, verdicts, users):
    with closing(Runtime(load_settings(home=home))) as runtime:
        write_facts(runtime, verdicts, users=users)
    (home / "winter.yaml").write_text(FILE)
    for arguments in (["create", home / "winter.yaml"], ["start", "winter"]):
        measure(None, [*ASSAY, "experiment", *arguments], home)


def touch(home):
    """Some conversations are judged again, as they are all the time."""
    with closing(Runtime(load_settings(home=home))) as runtime:
        columns = "conversation_id, user_id, timestamp, assignments, status, dissatisfied, quality_issue, judge_version"
        for row in Snapshot(runtime).rows(Query(f"SELECT {columns} FROM verdicts LIMIT {RECENT}")):
            VerdictStore(runtime.items).put(Verdict(**row, judge_model="-"), revision=int(time.time()))


def measure(name, command, home):
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=clean_environment(ASSAY_HOME=str(home))) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    seconds, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    if name:
        print(f"{name}: {seconds:.1f} s ({cpu:.1f} s of CPU), {megabytes:.0f} MB", flush=True)
    return printed, seconds, cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verdicts", type=int, default=10_000_000)
    parser.add_argument("--users", type=int, default=500_000)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--only-fill", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.only_fill:
        return fill(options.home, options.verdicts, options.users)
    with TemporaryDirectory() as scratch:
        home = (options.home or Path(scratch, "home")).absolute()
        if not home.exists():
            # A child process starts with its parent's peak of memory, so this one must stay small.
            again = [sys.executable, "-m", "benchmarks.warehouse", *sys.argv[1:], "--home", home, "--only-fill"]
            measure("Writing the facts", again, home)
        touch(home)
        printed, seconds, cpu = measure("experiment report", [*ASSAY, "experiment", "report", "winter", "--json"], home)
        assert sum(cohort["conversations"] for cohort in json.loads(printed)["cohorts"]) == options.verdicts
        files = sorted((home / "warehouse/verdicts").glob("2*.parquet"))
        script = f"import duckdb\nfor sql in {bare_sql(list(map(str, files)))!r}: duckdb.sql(sql).fetchall()"
        _, bare_seconds, bare_cpu = measure("Bare DuckDB for the same sums", [sys.executable, "-c", script], home)
        print(f"The report takes {seconds / bare_seconds:.1f} times as long, and {cpu / bare_cpu:.1f} times the CPU.")
        measure("monitor", [*ASSAY, "monitor"], home)
        measure("The overview and a page of trends", [sys.executable, "-c", PAGES], home)
        print(f"Parquet: {sum(each.stat().st_size for each in files) / options.verdicts:.0f} bytes a verdict")
    return None


if __name__ == "__main__":
    main()
