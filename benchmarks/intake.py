"""What `assay serve` takes in, on loopback. It needs Linux, for /proc.

python -m benchmarks.intake rate [SECONDS] [PER_SECOND]   conversations at a steady rate, then a kill and a count
python -m benchmarks.intake judged [SECONDS] [PER_SECOND] the same, but the judge may finish before the kill
python -m benchmarks.intake growth [MESSAGES]             one conversation that grows a message at a time

Each conversation is one request, and the judge is at work meanwhile, 64 calls at a time, on a stand-in that takes
0.2 s to answer. That leaves room for 320 verdicts a second.
"""

import json
import os
import random
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

from assay.conversations.judging.verdicts import VerdictStore
from assay.conversations.store import ConversationStore
from assay.storage.folder import FolderBlobs
from assay.storage.sqlite import SqliteItems
from tests.support.conversations import conversation, play_judge, turns
from tests.support.environment import clean_environment
from tests.support.standin import KEY, StandIn

WORDS = ("the", "test", "build", "fails", "because", "config", "file", "import", "error", "value", "retry", "server")
SENDERS = 8


class Server:
    def __init__(self, process, home):
        self.process, self.home = process, Path(home)
        self._port = int(re.search(r"127\.0\.0\.1:(\d+)", process.stderr.readline())[1])
        self._own = threading.local()
        threading.Thread(target=process.stderr.read, daemon=True).start()

    def post(self, record):
        if not hasattr(self._own, "connection"):
            self._own.connection = HTTPConnection("127.0.0.1", self._port, timeout=120)
        self._own.connection.request("POST", "/v1/conversations", json.dumps(record).encode())
        reply = self._own.connection.getresponse()
        assert (reply.status, json.load(reply)["stored"]) == (200, 1)

    def figure(self, file, name):
        return int(re.search(rf"{name}:\s+(\d+)", Path(f"/proc/{self.process.pid}/{file}").read_text())[1])

    def cpu_seconds(self):
        ticks = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    def wait_until_idle(self):
        """The first verdict and the first page load their libraries."""
        while True:
            before = self.cpu_seconds()
            time.sleep(2)
            if self.cpu_seconds() - before < 0.03:
                return

    @contextmanager
    def killed(self):
        """What is stored after a kill that gives it no time to finish anything."""
        self.process.kill()
        self.process.wait()
        with closing(SqliteItems(self.home / "items.sqlite")) as items:
            yield ConversationStore(FolderBlobs(self.home / "blobs"), items), VerdictStore(items)


@contextmanager
def serving():
    with StandIn(0.2, keep_calls=False) as model, TemporaryDirectory() as home:
        play_judge(model)
        own = {"ASSAY_PROVIDER": "anthropic", "ASSAY_HOME": home, "ANTHROPIC_BASE_URL": model.url}
        command = [sys.executable, "-m", "assay", "serve", "--port", "0"]
        environment = clean_environment(ANTHROPIC_API_KEY=KEY, ASSAY_CONCURRENCY="64", **own)
        with subprocess.Popen(command, env=environment, cwd=home, stderr=subprocess.PIPE, text=True) as process:
            try:
                yield Server(process, home)
            finally:
                process.kill()


def texts(number, words):
    chance = random.Random(1)
    return [" ".join(chance.choices(WORDS, k=words)) for _ in range(number)]


def rate(seconds=60, per_second=200, *, finish=False):
    said, total = turns(*texts(6, 60)), seconds * per_second
    with serving() as server, ThreadPoolExecutor(SENDERS) as senders:
        server.post(conversation("first"))
        server.wait_until_idle()
        started, cpu = time.monotonic(), server.cpu_seconds()

        def send(number):
            due = started + number / per_second
            time.sleep(max(due - time.monotonic(), 0))
            server.post(conversation(f"c{number}", f"u{number % 3000}", messages=said))
            return time.monotonic() - due

        delays = sorted(senders.map(send, range(total)))
        wall = time.monotonic() - started
        if finish:
            server.wait_until_idle()
            print(f"The server was idle within {time.monotonic() - started - wall - 2:.0f} s of the last request")
        cpu, memory = server.cpu_seconds() - cpu, server.figure("status", "VmHWM")
        with server.killed() as (store, verdicts):
            rows = [verdicts.get(verdicts.version().version, f"c{number}") for number in range(total)]
            lost = sum(row is None or store.load(f"c{number}") is None for number, row in enumerate(rows))
    judged = sum(bool(row) and row.status == "judged" for row in rows)
    median, slow = (delays[total * percent // 100] * 1000 for percent in (50, 99))
    print(f"{total:,} conversations of {len(json.dumps(said)) / 1000:.1f} KB in {wall:.1f} s")
    print(f"{total / wall:.0f} a second, {lost} lost, {judged:,} judged")
    print(f"The server took {cpu:.1f} s of CPU and {memory / 1024:.0f} MB")
    print(f"Answered {median:.0f} ms after it was due at the median, and {slow:.0f} ms at the 99th percentile")


def growth(messages=2000):
    said = turns(*texts(messages, 175))
    with serving() as server:
        server.wait_until_idle()
        started, cpu, before = time.monotonic(), server.cpu_seconds(), server.figure("io", "wchar")
        for offset, message in enumerate(said):
            server.post({"conversation_id": "c1", "user_id": "u1", "offset": offset, "messages": [message]})
        wall, cpu, written = (
            time.monotonic() - started,
            server.cpu_seconds() - cpu,
            server.figure("io", "wchar") - before,
        )
        with server.killed() as (store, _):
            assert [each.model_dump() for each in store.load("c1").messages] == said
    size = len(json.dumps(said))
    print(
        f"{messages:,} messages, {size / 1e6:.1f} MB: {written / 1e6:.1f} MB written, the database included "
        f"({written / size:.1f} times its size); {wall:.0f} s wall, {cpu:.0f} s CPU"
    )


if __name__ == "__main__":
    {"rate": rate, "judged": partial(rate, finish=True), "growth": growth}[sys.argv[1]](*map(int, sys.argv[2:]))
