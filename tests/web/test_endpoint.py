"""What the intake routes answer, and the judge behind them."""

import gzip
import json
import zlib
from contextlib import closing
from http.client import HTTPConnection

import pytest
from google.rpc.status_pb2 import Status
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from assay.conversations.pipeline import Pipeline
from assay.runtime import Runtime
from assay.settings import load_settings
from assay.storage.folder import FolderBlobs
from tests.support.conversations import COMPLAINT, conversation, is_judging, json_lines, play_judge
from tests.support.instrumented_app import INSTRUMENTATIONS, SYSTEM, run_app
from tests.support.server import serving, until
from tests.support.spans import as_protobuf, call, export, root
from tests.support.standin import Fault

PROTOBUF = "application/x-protobuf"


@pytest.fixture
def server(runtime):
    with serving(runtime, judge=False) as served:
        yield served


@pytest.fixture
def start(model):
    """Serves with some settings, and a judge."""
    play_judge(model)

    def serve(judge=True, **settings):
        runtime = Runtime(load_settings(**settings))
        runtimes.append(runtime)
        return serving(runtime, judge=judge)

    runtimes = []
    yield serve
    for runtime in runtimes:
        runtime.close()


def test_json_protobuf_and_compression_give_one_conversation_and_are_answered_in_kind(server):
    spans = (root(), call("Hi", "Hello."))
    for body, kind, encoding in [
        (as_protobuf(*spans), PROTOBUF, "identity"),
        (gzip.compress(as_protobuf(*spans)), PROTOBUF, "gzip"),
        (zlib.compress(as_protobuf(*spans)), PROTOBUF, "deflate"),
        (gzip.compress(json.dumps(export(*spans), indent=2).encode()), "Application/JSON; charset=utf-8", "GZIP"),
    ]:
        reply = server.post(body, "/v1/traces", content_type=kind, content_encoding=encoding)
        assert (reply.status, reply.body) == (200, b"" if kind == PROTOBUF else b"{}")
    [verdict] = server.verdicts().values()
    assert verdict.assignments == {"winter": "verify"} and verdict.user_id


@pytest.mark.parametrize("path", ["/v1/traces", "/v1/logs"])
def test_an_empty_export_is_a_success(server, path):
    assert server.post({}, path).status == server.post(b"", path, content_type=PROTOBUF).status == 200


def test_a_bad_span_is_a_partial_success_and_its_neighbour_is_stored(server):
    bad = call("Hi", "Hello.", trace=2, **{"gen_ai.input.messages": '[{"role": "user", "parts": [{"ty'})
    spans = (root(), call("Fix it.", "Done."), bad)
    reply = server.post(as_protobuf(*spans), "/v1/traces", content_type=PROTOBUF)
    partial = ExportTraceServiceResponse.FromString(reply.body).partial_success
    assert (reply.status, partial.rejected_spans) == (200, 1) and partial.error_message
    assert server.post(export(*spans), "/v1/traces").json["partialSuccess"]["rejectedSpans"] == "1"
    assert sum(bool(each.user_id) for each in server.verdicts().values()) == 1


def test_a_request_that_can_never_succeed_is_refused_with_its_cause(server, monkeypatch):
    monkeypatch.setattr("assay.conversations.intake.endpoint.MAX_BODY", 1000)
    for path, body, headers, status, cause in [
        ("/v1/traces", b"{}", {"content_type": "text/plain"}, 415, "Content-Type"),
        ("/v1/traces", b"{}", {"content_encoding": "br"}, 415, "gzip"),
        ("/v1/traces", b'{"resourceSpans": [', {}, 400, "JSON"),
        ("/v1/traces", conversation(), {}, 400, "/v1/conversations"),
        ("/v1/logs", export(root()), {}, 400, "resourceLogs"),
        ("/v1/conversations", gzip.compress(b"{}" * 99)[:-9], {}, 400, "cut short"),
        ("/v1/conversations", zlib.compress(b"{}" * 99)[:-5], {"content_encoding": "deflate"}, 400, "cut short"),
        ("/v1/conversations", gzip.compress(gzip.compress(b"{}")), {}, 400, "twice"),
        ("/v1/conversations", gzip.compress(b" " * 2000), {}, 413, "smaller batches"),
        ("/v1/conversations", b"", {}, 400, "no conversation"),
        ("/v1/conversations", {"text": "Hi"}, {}, 400, "unknown format"),
    ]:
        reply = server.post(body, path, **headers)
        assert (reply.status, cause in reply.body.decode()) == (status, True), reply.body
    damaged = server.post(b"\xff\xff", "/v1/traces", content_type=PROTOBUF)
    assert damaged.status == 400 and Status.FromString(damaged.body).message
    assert server.verdicts() == {}


def test_an_oversized_body_is_refused_before_it_is_sent(server):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        connection.request("POST", "/v1/traces", headers={"Content-Length": "100000000"})
        assert connection.getresponse().status == 413


def test_a_body_that_is_cut_short_is_reported_and_not_taken_for_a_growing_log(server):
    reply = server.post(json_lines(conversation("a"), conversation("b")).encode()[:-20])
    assert (reply.status, reply.json["stored"], reply.json["quarantined"]) == (200, 1, 1)
    assert "line 2" in reply.json["problems"][0] and "line 2" in server.notes[0]


@pytest.mark.parametrize("fault", [OSError(28, "No space left on device"), ZeroDivisionError(COMPLAINT)])
def test_a_fault_gets_a_status_that_exporters_retry(server, monkeypatch, caplog, fault):
    def fail(*arguments):
        raise fault

    spans = export(root(), call("Hi", "Hello."))
    with monkeypatch.context() as patch:
        patch.setattr(FolderBlobs, "put", fail)
        refused = server.post(spans, "/v1/traces")
    assert (refused.status, refused.headers["retry-after"]) == (503, "2") and COMPLAINT not in caplog.text
    assert server.post(spans, "/v1/traces").status == 200 and len(server.verdicts()) == 1


def test_real_instrumentations_each_give_one_verdict_under_their_user_and_cohort(start, model):
    model.on(lambda call: call.system == SYSTEM, lambda call: f"This is reply {len(call.body['messages'])}.")
    with start(judge=False) as server:
        run_app(server.url, *INSTRUMENTATIONS, OTEL_EXPORTER_OTLP_COMPRESSION="gzip")
        assert [each for each in server.notes if "content capture" not in each] == []
    with start(conversations={"quiet_seconds": 0}) as server:
        verdicts, pipeline = server.settled(3).values(), Pipeline(server.runtime)
        users = {pipeline.pseudonyms.user(f"user-of-{name}") for name in INSTRUMENTATIONS}
        assert {each.user_id for each in verdicts} == users
        for verdict in verdicts:
            assert (verdict.dissatisfied, verdict.assignments) == (True, {"winter": "verify"})
            assert verdict.metrics["turns"] == 2 and verdict.metrics["input_tokens"] > 0
            said = [each.content for each in pipeline.store.load(verdict.conversation_id).messages]
            assert said[1:] == ["This is reply 1.", COMPLAINT, "This is reply 3."]
    assert sum(map(is_judging, model.calls)) == 3


def test_an_open_conversation_waits_out_its_quiet_period_across_a_restart(start, model):
    with start() as server:
        server.post(conversation("open", ended=False))
        server.post(conversation("ended"))
        until(lambda: server.verdicts()["ended"].status == "judged")
    with start() as server:
        until(lambda: "Resuming 1 pending conversation." in server.notes)
        server.post(conversation("later"))
        until(lambda: server.verdicts()["later"].status == "judged")
        assert (server.verdicts()["open"].status, model.count) == ("pending", 2)
    with start(conversations={"quiet_seconds": 0}) as server:
        assert server.settled(3)["open"].status == "judged"


def test_a_new_judge_does_not_buy_old_conversations_again(start, model):
    with start() as server:
        server.post(conversation("old"))
        server.settled()
    with start(judge_model="claude-haiku-5-5") as server:
        server.post({"conversation_id": "old", "metrics": {"thumbs": True}})
        server.post(conversation("new"))
        assert (list(server.settled()), model.count) == (["new"], 2)


@pytest.mark.parametrize(("cap", "said"), [({"max_cost": 0}, "--max-cost"), ({"daily_cap": 1e-6}, "daily cap")])
def test_at_a_cap_conversations_are_stored_and_stay_pending(start, model, cap, said):
    with start(**cap) as server:
        assert server.post(conversation()).status == 200
        until(lambda: any(said in each for each in server.notes))
        assert (server.verdicts()["c1"].status, model.count) == ("pending", 0)
    with start() as server:
        assert server.settled()["c1"].status == "judged"


def test_a_conversation_that_the_provider_fails_on_holds_up_no_other(start, model):
    model.on(lambda call: "in stuck." in call.user, Fault(529))
    with start(concurrency=1, call_attempts=1) as server:
        server.post(json_lines(conversation("stuck"), conversation("next")).encode())
        until(lambda: server.verdicts()["next"].status == "judged")
        assert server.verdicts()["stuck"].status == "pending" and "put off" in server.notes[0]


@pytest.mark.parametrize("named_by", [None, "user.id", "gen_ai.conversation.id"])
def test_identical_traces_that_count_as_one_conversation_get_a_warning(server, named_by):
    spans = [call("Hi", "Hello.", trace=n, **({named_by: f"n{n}"} if named_by else {})) for n in range(1, 13)]
    reply = server.post(export(*spans), "/v1/traces")
    assert (reply.status, len(server.verdicts())) == (200, 12 if named_by else 1)
    assert reply.body.count(b"count as one conversation") == (0 if named_by else 1)
