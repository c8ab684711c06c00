"""What a scenario is made of. Its entries run in order in one folder, each in a process of its own."""

import os
import re
import resource
import shlex
import time
from collections.abc import Callable, Sequence
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from html import unescape
from io import StringIO
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from assay.cli.main import main
from assay.runtime import Runtime
from assay.settings import load_settings
from assay.web.pages import warm_up
from tests.support.pages import Visitor
from tests.support.server import serving

STORE = ".assay"
IDLE = 0.3
_LINK = re.compile(r'href="([^"#:]+\.html[^"#]*)')


class Used(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def _cpu():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


@dataclass
class Run:
    size: int
    label: str
    measured: dict[str, Used] = field(default_factory=dict)

    @contextmanager
    def timed(self, label=None):
        cpu, wall = _cpu(), time.perf_counter()
        yield
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        self.measured[label or self.label] = Used(_cpu() - cpu, time.perf_counter() - wall, peak)


@dataclass(frozen=True)
class Entry:
    """Its limit is the bare SDK if it calls a model, or else bare DuckDB on `sql`, or else reading `reads`."""

    label: str
    """Starts with what it covers: `assay COMMAND`, `METHOD PATH` or `assay.NAME`."""
    work: Callable[[Run], object]
    reads: str = STORE
    sql: Sequence[str] = ()


@dataclass(frozen=True)
class Scenario:
    unit: str
    size: int
    """The small one."""
    entries: Sequence[Entry]
    play: Callable[[object], object] = lambda model: None
    """Gives the stand-in model its answers."""


def prepare(work):
    """An entry that times nothing."""
    return Entry("", lambda run: work(run.size))


def run_command(line, statuses=(0, 1)):
    """1 is a result too: an alert, or a case that failed."""
    errors = StringIO()
    with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere), redirect_stderr(errors):
        try:
            main(shlex.split(line))
        except SystemExit as ended:
            assert (ended.code or 0) in statuses, f"assay {line} exits with {ended.code}: {errors.getvalue()[-1000:]}"


def command(line, statuses=(0, 1), values=None, **limit):
    """`values` takes the runtime, and gives what only the store knows, for the line's placeholders."""

    def work(run):
        typed = line
        if values:
            with opened() as runtime:
                typed = line.format(**values(runtime))
        with run.timed():
            run_command(typed, statuses)

    return Entry(f"assay {line}", work, **limit)


def opened():
    return closing(Runtime(load_settings()))


def served(label, work, **limit):
    """`work` takes the run and a server, which is in the same process. So the client's CPU time counts too."""

    def with_server(run):
        with opened() as runtime, serving(runtime, judge=False) as server:
            warm_up(runtime)
            _wait_until_idle()
            work(run, server)

    return Entry(label, with_server, **limit)


def request(label, path=None, body=None, **limit):
    """`body` names a file."""
    method, route = label.split()[:2]

    def work(run, server):
        data = body and Path(body).read_bytes()
        with run.timed():
            reply = server.request(method, path or route, data)
        assert reply.status < 300, (label, reply.status, reply.body[:1000])

    return served(label, work, **{"reads": body or STORE} | limit)


def form(route, address, action, **typed):
    """With the page that it leads to. All forms share two routes, and call what the commands call."""

    def work(run, server):
        page = Visitor(server).get(address)
        with run.timed():
            answer = page.submit(action, **typed)
        assert answer.status == 200, (action, answer.words[:1000])

    return served(f"POST {route} {action}", work)


def _wait_until_idle():
    """What the server's start or a page leaves running in the background must not be charged to the next page."""
    used = None
    while used is None or time.process_time() - used > IDLE / 30:
        used = time.process_time()
        time.sleep(IDLE)


def every_page(**limit):
    """Follows the app's own links, and times the first request for each kind of page."""

    def work(run, server):
        visitor, waiting, seen = Visitor(server), ["/index.html"], set()
        for address in waiting:
            kind = re.sub(r"-[^/.]*|(?<=/).*|\.html", "", urlsplit(address).path[1:])
            if kind not in seen:
                seen.add(kind)
                with run.timed(f"GET page {kind}"):
                    page = visitor.get(address)
                assert page.status == 200, (address, page.words[:1000])
                _wait_until_idle()
                waiting += [urljoin(address, unescape(each)) for each in _LINK.findall(page.html)]

    return served("GET /{page:path}.html", work, **limit)
