"""Time for `assay serve` to answer with its main pages on a million verdicts. The target is 1 s each.

    python -m benchmarks.app [--verdicts N] [--keep DIR]

The verdicts are made up, over 30 days, and all of one prompt, in one running experiment. Only the newest 500 are stored
whole, since a page reads no more than it shows; the rest are written straight into the warehouse. The server is a
process of its own. Each page is timed when nothing has changed, and when a verdict has arrived since the last request.
At this size the overview counts experiments in the background; those timings start once it has, and how long that took
is printed.
"""

import argparse
import os
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from datetime import timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from uuid import uuid4

from assay.conversations.judging.verdicts import VerdictStore
from assay.core.prompts import Prompt
from assay.jobs.store import JobInput, add_job, new_job
from assay.records import now
from assay.registry.models import Signed, Version
from assay.registry.store import Registry
from assay.report.addresses import edit_page, job_page, prompt_page
from assay.runtime import Runtime
from assay.services import experiments
from assay.settings import load_settings
from assay.warehouse.snapshot import Snapshot
from assay.warehouse.sql import Query
from assay.warehouse.topics import Topic, change_topics
from tests.support.environment import clean_environment
from tests.support.experiments import FILE, JUDGE
from tests.support.facts import write_facts
from tests.support.report import store_traffic
from tests.support.server import Served, until

MAX_SECONDS, REQUESTS, STORED, JOBS = 1, 5, 500, 500
PROMPT = "support/agent"


def fill(runtime, folder, verdicts):
    store_traffic(runtime, STORED, days=0, start=now() + timedelta(minutes=10))
    write_facts(runtime, verdicts - STORED, judge=JUDGE, prompt_id=PROMPT)
    registry, signed = Registry(runtime), Signed(by="ann", why="Shorter.")
    for number in range(1, 6):
        registry.add(Version(id=PROMPT, prompt=Prompt(system="Be brief.\n" * 200 + f"Rule {number}.")), signed)
        if number <= 3:
            registry.make_live(PROMPT, number, signed, replacing=number - 1 or None)
    topics = [Topic(id=f"topic-{number}", name=f"Topic {number}", description="") for number in range(50)]
    change_topics(runtime.items, lambda listed: listed.topics.extend(topics))
    for number in range(JOBS):
        job = new_job(runtime, "diagnose", f"diagnose-{number}", JobInput(), status="cancelled", ended=now())
        add_job(runtime, job)
    (folder / "winter.yaml").write_text(FILE)
    experiments.create_experiment(runtime, folder / "winter.yaml")
    experiments.start_experiment(runtime, "winter")


def cpu_seconds(process):
    user, system = Path(f"/proc/{process.pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def measure(server, process):
    store = VerdictStore(server.runtime.items)
    week = (now() - timedelta(days=7)).date()
    pages = {
        "Overview": ("/", b"judged"),
        "Filtered list": (f"/conversations.html?show=quality_issue&cohort=winter:act&since={week}", b'<li id="c-'),
        "Prompts": ("/prompts.html", b"2 drafts"),
        "A prompt": (f"/{prompt_page(PROMPT)}", b"Users harmed"),
        "The editor": (f"/{edit_page(PROMPT, 3)}", b"Rule 3."),
        "A new experiment": (f"/new-experiment.html?prompt={PROMPT}&version=5", b"Plan the experiment"),
        "Ask": ("/ask.html", b"See the estimate"),
        "Jobs": ("/jobs.html", b"Cancelled"),
        "A job": (f"/{job_page('diagnose-0')}", b"Cancelled"),
    }

    def timed(address, expected, arrival):
        if arrival:
            store.put(store.get(JUDGE, "made-up-0").model_copy(update={"conversation_id": uuid4().hex}))
        wall, cpu = time.perf_counter(), cpu_seconds(process)
        reply = server.request("GET", address)
        assert (reply.status, expected in reply.body) == (200, True), reply.body
        return time.perf_counter() - wall, cpu_seconds(process) - cpu

    slowest = 0
    for name, page in pages.items():
        print(f"{name}, the first request: {timed(*page, arrival=False)[0]:.2f} s")
        started = time.perf_counter()
        while b"being counted" in server.request("GET", page[0]).body:
            time.sleep(3)
        print(f"{name}, complete after another {time.perf_counter() - started:.0f} s")
        for arrival, when in ((False, "nothing new"), (True, "after a new verdict")):
            walls, cpus = zip(*(timed(*page, arrival) for _ in range(REQUESTS)), strict=True)
            print(f"{name}, {when}: median {median(walls):.2f} s, at most {max(walls):.2f} s; {median(cpus):.2f} s CPU")
            slowest = max(slowest, median(walls))
    return slowest < MAX_SECONDS


def answers(server):
    with suppress(OSError):
        return server.request("GET", "/assets/base.css").status == 200


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verdicts", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path, help="Leave the store here, and use one that is already here.")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        environment = clean_environment(ASSAY_HOME=str(folder / "home"))
        os.environ.clear()
        os.environ.update(environment)
        is_new = not (folder / "home").exists()
        with closing(Runtime(load_settings())) as runtime:
            if is_new:
                fill(runtime, folder, options.verdicts)
            # A warehouse that rebuilds itself, as after an upgrade, keeps only the verdicts that are stored whole.
            [row] = Snapshot(runtime).rows(Query("SELECT count(*) AS stored FROM verdicts"))
            if row["stored"] < options.verdicts:
                sys.exit(f"{folder} holds only {row['stored']:,} verdicts; delete it, and run this again")
            with socket.create_server(("127.0.0.1", 0)) as free:
                server = Served(runtime, free.getsockname()[1])
            command = [sys.executable, "-m", "assay", "serve", "--no-judge", "--port", str(server.port)]
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
                try:
                    until(lambda: answers(server))
                    is_met = measure(server, process)
                finally:
                    process.terminate()
    sys.exit(0 if is_met else 1)


if __name__ == "__main__":
    main()
