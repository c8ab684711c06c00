"""Identical requests that are in flight together are bought once."""

import subprocess
import sys
import threading
import time
from contextlib import closing
from itertools import count

from assay.llm.calls import Request
from assay.llm.in_flight import InFlight
from assay.parallel import in_order

HOLD = """
import sys, time
from pathlib import Path
from assay.llm.in_flight import InFlight
with InFlight(Path(sys.argv[1])).turn("key", time.monotonic()):
    print(flush=True)
    sys.stdin.read()
"""


def test_threads_that_ask_the_same_buy_it_once(runtime, model):
    session, together, numbers = runtime.gateway.session("run"), threading.Barrier(8), count()
    model.respond = lambda call: f"Reply {next(numbers)}"

    def ask(number):
        together.wait()
        return session.reply(Request(role="runner", user="Hello", sample=number % 2)).text

    assert len(set(in_order(ask, range(8), 8))) == len(model.calls) == 2


def test_a_failure_passes_the_turn_on_and_nobody_waits_past_their_time():
    in_flight, never = InFlight(), time.monotonic() + 600
    try:
        with in_flight.turn("key", never), in_flight.turn("key", time.monotonic()):
            raise LookupError
    except LookupError:
        pass
    with in_flight.turn("key", never):
        assert time.monotonic() < never


def test_another_process_holds_its_turn_until_it_is_killed(tmp_path, monkeypatch):
    path, never = tmp_path / "calls.lock", time.monotonic() + 600
    command = [sys.executable, "-c", HOLD, path]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder,
        closing(InFlight(path)) as in_flight,
        monkeypatch.context() as patch,
    ):
        holder.stdout.readline()
        patch.setattr(time, "sleep", lambda seconds: (holder.kill(), holder.wait()))
        with in_flight.turn("another key", never):
            assert holder.returncode is None
        with in_flight.turn("key", never):
            assert holder.returncode is not None
