"""The deployed HTTPS endpoint, with OpenTelemetry's real exporter."""

import json

import pytest

from assay import InputError, Producer
from tests.support.insights import conversation
from tests.support.instrumented_app import run_app
from tests.support.ministack import eventually

pytestmark = pytest.mark.rehearsal
TRACED = ("opentelemetry", "openinference")


def verdicts(dev):
    return [json.loads(line) for line in dev("conversations", "verdicts", "--json").out.splitlines()]


def test_traces_reach_a_verdict_with_the_token_and_are_refused_without(dev, endpoint):
    url, token = endpoint
    before = verdicts(dev)
    assert "401" in run_app(url, TRACED[0], OTEL_EXPORTER_OTLP_TIMEOUT="120")
    with pytest.raises(InputError, match="401"):
        Producer(url, token="wrong").send(conversation("refused", "ann", large=True, ended=True))
    assert verdicts(dev) == before

    headers = {"OTEL_EXPORTER_OTLP_HEADERS": f"Authorization=Bearer%20{token}", "OTEL_EXPORTER_OTLP_TIMEOUT": "120"}
    run_app(url, *TRACED, **headers)
    names = [each["conversation_id"] for each in verdicts(dev) if each not in before]
    assert len(names) == len(TRACED)
    Producer(url, token=token).send(*({"conversation_id": name, "ended": True, "metrics": {"ok": 0}} for name in names))

    def judged():
        found = [each for each in verdicts(dev) if each["conversation_id"] in names]
        return all(each["status"] == "judged" for each in found) and found

    found = eventually(judged, "verdicts on the traces", seconds=300)
    expected = [(True, {"winter": "verify"}, 0)] * len(TRACED)
    assert [(each["dissatisfied"], each["assignments"], each["metrics"]["ok"]) for each in found] == expected
    # Erasing them shows whose they were, and leaves the environment as the other tests expect it.
    erased = [dev("conversations", "forget", f"user-of-{name}", "--json").json for name in TRACED]
    assert sorted(each["user_id"] for each in erased) == sorted(each["user_id"] for each in found)
