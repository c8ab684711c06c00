"""`Producer` with an address, against `assay serve`."""

import subprocess
import sys
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from assay import AssayError, InputError, Producer
from assay.conversations.intake.ingest import Ingest
from assay.conversations.pipeline import Pipeline
from assay.errors import StorageError
from tests.support.conversations import conversation, turns
from tests.support.server import serving


@pytest.fixture
def server(runtime):
    with serving(runtime, judge=False) as served:
        yield served


@pytest.fixture
def no_waiting(monkeypatch):
    for module in ("transport", "outbox"):
        clock = type("Clock", (), {"sleep": lambda seconds: None, "monotonic": lambda: 0})
        monkeypatch.setattr(f"assay.conversations.sending.{module}.time", clock)


def failing(monkeypatch, times):
    left, take = list(range(times)), Ingest.store

    def unreliable(self, found):
        if left:
            left.pop()
            raise StorageError("the disk is full")
        return take(self, found)

    monkeypatch.setattr(Ingest, "store", unreliable)


def test_conversations_arrive_and_an_unreadable_one_is_an_error_that_loses_no_other(server):
    long = conversation("a", timestamp=datetime(2026, 12, 1, tzinfo=UTC), messages=turns("Hi " * 9000, "Hello."))
    Producer(f"{server.url}/").send(long)
    with pytest.raises(InputError, match=r"could not take 1 of 3: request \w{8}, line 2: unknown format"):
        Producer(f"{server.url}/v1/conversations").send(conversation("b"), {"text": "Hi"}, conversation("c"))
    assert sorted(server.verdicts()) == ["a", "b", "c"]


def test_a_record_that_is_too_large_leaves_its_conversation_incomplete(server, runtime, monkeypatch):
    monkeypatch.setattr("assay.conversations.intake.endpoint.MAX_BODY", 100_000)
    producer, opening = Producer(server.url), turns("Hi", "Hello.")
    producer.send(conversation(messages=opening, ended=False))
    with pytest.raises(InputError, match="too large"):
        producer.send(conversation(messages=[*opening, *turns("word " * 30_000)]))
    assert Pipeline(runtime).store.load("c1").incomplete == "unreadable"


@pytest.mark.parametrize("address", ["127.0.0.1:8765", "ftp://127.0.0.1", "http://"])
def test_a_wrong_address_is_refused_at_once(address):
    with pytest.raises(InputError, match="starts with http://"):
        Producer(address)


def test_the_token_is_an_argument_or_a_variable(runtime, monkeypatch):
    with serving(runtime, judge=False, token="made-up") as server:
        with pytest.raises(InputError, match="401"):
            Producer(server.url).send(conversation())
        Producer(server.url, token="made-up").send(conversation("a"))
        monkeypatch.setenv("ASSAY_TOKEN", "made-up")
        Producer(server.url).send(conversation("b"))
        assert sorted(server.verdicts()) == ["a", "b"]


def test_a_passing_fault_is_retried_and_a_lasting_one_is_an_error(server, monkeypatch, no_waiting):
    failing(monkeypatch, 8)
    with pytest.raises(AssayError, match="status 503"):
        Producer(server.url).send(conversation())
    Producer(server.url).send(conversation())
    assert list(server.verdicts()) == ["c1"]


def test_the_background_outlasts_an_outage_and_raises_nothing(server, monkeypatch, no_waiting, caplog):
    failing(monkeypatch, 15)
    producer = Producer(server.url, background=True)
    producer.send(conversation("a"), {"text": "Hi"}, {"messages": object()}, conversation("b"))
    assert producer.flush(60) and producer.lost == 2
    assert sorted(server.verdicts()) == ["a", "b"] and "not sent" in caplog.text


def test_the_background_does_not_wait_for_the_server_and_holds_a_bounded_amount(server, monkeypatch):
    released, take = threading.Event(), Ingest.store
    monkeypatch.setattr(Ingest, "store", lambda self, found: released.wait(60) and take(self, found))
    monkeypatch.setattr("assay.conversations.sending.outbox.MAX_BYTES", 600)
    producer, record = Producer(server.url, background=True), conversation()
    for name in "abc":
        record["conversation_id"] = name
        producer.send(record)
    assert (producer.flush(0), producer.lost) == (False, 1)
    released.set()
    assert producer.flush(60) and sorted(server.verdicts()) == ["a", "b"]


def test_a_short_program_and_its_fork_send_before_they_end_and_load_no_heavy_library(server):
    program = f"""if True:
        import os, sys, assay
        producer = assay.Producer({server.url!r}, background=True)
        producer.send({conversation("first")!r})
        producer.flush()
        child = os.fork()
        producer.send({conversation()!r} | {{"conversation_id": "parent" if child else "child"}})
        if child:
            os.wait()
            print(*sys.modules)
    """
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert sorted(server.verdicts()) == ["child", "first", "parent"]
    assert not {"boto3", "botocore", "pydantic", "anthropic", "httpx2", "duckdb", "sqlite3"} & set(loaded)


def test_a_redirect_is_not_followed_and_a_dropped_connection_is_tried_again(no_waiting):
    paths = []

    class Elsewhere(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            paths.append(self.path)
            if len(paths) > 1:
                self.send_response(302)
                self.send_header("location", "/moved")
                self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Elsewhere) as other:
        threading.Thread(target=other.serve_forever, args=[0.01], daemon=True).start()
        with pytest.raises(InputError, match="answered 302: it does not look like Assay's endpoint"):
            Producer(f"http://127.0.0.1:{other.server_port}").send(conversation())
        other.shutdown()
    assert paths == ["/v1/conversations"] * 2
