"""The deployed endpoint's function, on moto."""

import gzip
import json
from base64 import b64decode, b64encode
from contextlib import nullcontext
from types import SimpleNamespace

import boto3
import pytest

from assay.conversations.intake.deployed import TOKEN_SECRET_VARIABLE
from assay.conversations.sending.over_http import HttpTransport
from assay_functions import receive
from tests.support.conversations import COMPLAINT, conversation, play_judge
from tests.support.spans import as_protobuf, call, root
from tests.support.stream import CONTEXT, deployed


@pytest.fixture
def stream(model, aws, monkeypatch):
    play_judge(model)
    secret = boto3.client("secretsmanager").create_secret(Name="token", SecretString="old-token new-token\n")
    monkeypatch.setenv(TOKEN_SECRET_VARIABLE, secret["ARN"])
    with deployed(aws) as stream:
        yield stream


def post(span, token):
    headers = {"Content-Type": "application/x-protobuf", "authorization": f"Bearer {token}"}
    body = {"body": b64encode(as_protobuf(span)).decode(), "isBase64Encoded": True}
    return receive.handler({"routeKey": "POST /v1/traces", "headers": headers, **body}, CONTEXT)


def test_spans_with_a_token_become_one_verdict_and_those_without_are_refused(stream, model, capsys):
    said = call("Fix it.", "Done.", COMPLAINT, "Sorry.")
    assert [post(said, token)["statusCode"] for token in ("", "wrong", "old-token new-token")] == [401] * 3
    assert stream.verdicts() == {}
    for reply in (post(said, "old-token"), post(root(), "new-token")):
        assert (reply["statusCode"], b64decode(reply["body"])) == (200, b"")
    stream.pump()
    [verdict] = stream.verdicts().values()
    assert (verdict.dissatisfied, verdict.assignments, model.count) == (True, {"winter": "verify"}, 1)
    assert '"stored"' in capsys.readouterr().out


def test_a_secret_that_cannot_be_read_is_a_503_and_lets_nothing_in(stream, monkeypatch):
    monkeypatch.setenv(TOKEN_SECRET_VARIABLE, "absent")
    assert (post(call("Hi", "Hello."), "")["statusCode"], stream.verdicts()) == (503, {})


def through_the_gateway(headers, body):
    """An HTTP API hands over as text whatever has a type that it takes for text, compressed or not."""
    headers = {name.lower(): value for name, value in headers.items()} | {"authorization": "Bearer new-token"}
    binary = headers["content-type"] in ("application/octet-stream", "application/x-protobuf")
    event = {"body": b64encode(body).decode() if binary else body.decode(errors="replace"), "isBase64Encoded": binary}
    reply = receive.handler({"routeKey": "POST /v1/conversations", "headers": headers, **event}, CONTEXT)
    return SimpleNamespace(status=reply["statusCode"], read=lambda: b64decode(reply["body"]))


def test_the_producers_gzip_survives_the_gateway_and_gzipped_json_is_told_why_not(stream, monkeypatch):
    record = json.dumps(conversation() | {"system_prompt": "Be kind. " * 2000}).encode()
    refused = through_the_gateway(
        {"Content-Type": "application/json", "Content-Encoding": "gzip"}, gzip.compress(record)
    )
    assert (refused.status, b"application/octet-stream" in refused.read()) == (415, True)

    def send(opener, request, timeout):
        assert request.data.startswith(b"\x1f\x8b")
        return nullcontext(through_the_gateway(request.headers, request.data))

    monkeypatch.setattr("urllib.request.OpenerDirector.open", send)
    HttpTransport("http://127.0.0.1", None).send([record])
    stream.pump()
    assert len(stream.verdicts()) == 1
