"""Time to write the report of 190 items and 50,000 verdicts, against a target of 30 s and a first page of 2 MB.

    python -m benchmarks.report [--verdicts N] [--keep DIR]

The bundled catalog goes through the real factory against the stand-in, whose scores are made up. Each made-up
conversation has a transcript of 7 messages, and is in one experiment. `assay report` runs in a process of its own,
start-up included. It lists the newest 10,000, and exports all.
--keep leaves the store and the report in DIR, and uses a store that is already there.
"""

import argparse
import os
import random
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from assay.experiments import lifecycle
from assay.runtime import Runtime
from assay.settings import load_settings
from tests.support.environment import clean_environment
from tests.support.experiments import FILE
from tests.support.factory import asks, graded, play_factory
from tests.support.report import store_traffic
from tests.support.standin import KEY, StandIn

MAX_SECONDS, MAX_MB = 30, 2
ASSAY = [sys.executable, "-m", "assay"]


def made_up_scores(call):
    """Alike for all of an item's cases, so that some items fail."""
    chance = random.Random(call.user.partition(" (")[0])
    level = 62 if chance.random() < 0.04 else chance.uniform(80, 92)
    return graded(*(round(level + chance.uniform(-8, 8)) for _ in range(3)))


def fill(folder, verdicts):
    with StandIn(keep_calls=False) as model:
        play_factory(model).on(asks("judge"), made_up_scores)
        provider = {"ASSAY_PROVIDER": "anthropic", "ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": model.url}
        subprocess.run([*ASSAY, "factory", "run"], env=os.environ | provider, stdout=subprocess.DEVNULL, check=True)
    with closing(Runtime(load_settings())) as runtime:
        store_traffic(runtime, verdicts)
        (folder / "winter.yaml").write_text(FILE.replace("60%", "25%").replace("20 points", "3 points"))
        lifecycle.create(runtime, folder / "winter.yaml", by="benchmark")
        lifecycle.start(runtime, "winter", by="benchmark")


def measure(out):
    started = time.perf_counter()
    with subprocess.Popen([*ASSAY, "report", "--out", out], stdout=subprocess.PIPE, text=True) as process:
        said = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit("assay report failed")
    first = sum(path.stat().st_size for path in (out / "index.html", *(out / "assets").iterdir())) / 1e6
    sizes = [path.stat().st_size for path in out.rglob("*") if path.is_file()]
    print(said.splitlines()[0])
    print(
        f"{seconds:.1f} s wall, {usage.ru_utime + usage.ru_stime:.1f} s CPU, {usage.ru_maxrss / 1024:.0f} MB of memory"
    )
    print(f"First page with its assets: {first:.2f} MB. In all: {sum(sizes) / 1e6:.0f} MB in {len(sizes):,} files.")
    return seconds < MAX_SECONDS and first < MAX_MB


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verdicts", type=int, default=50_000)
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        environment = clean_environment(ASSAY_HOME=str(folder / "home"))
        os.environ.clear()
        os.environ.update(environment)
        if not (folder / "home").exists():
            fill(folder, options.verdicts)
        sys.exit(0 if measure(folder / "report") else 1)


if __name__ == "__main__":
    main()
