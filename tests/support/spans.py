"""Made-up OTLP exports, in JSON and in protobuf."""

import json
from base64 import b64encode

from google.protobuf.json_format import ParseDict
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support.conversations import turns

_START = 1_796_119_200 * 10**9


def span(number, attributes, *, trace=1, parent=None):
    return {
        "traceId": f"{trace:032x}",
        "spanId": f"{trace:08x}{number:08x}",
        "parentSpanId": f"{trace:08x}{parent:08x}" if parent else "",
        "name": "span",
        "startTimeUnixNano": str(_START + trace * 10**10),
        "endTimeUnixNano": str(_START + trace * 10**10 + 10**9),
        "attributes": [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()],
    }


def root(user="u1", *, trace=1, **more):
    return span(1, {"user.id": user, "assignments.winter": "verify", **more}, trace=trace)


def call(*texts, trace=1, **more):
    """A model call below `root`. The last text is the reply."""
    said = [{"role": each["role"], "parts": [{"type": "text", "content": each["content"]}]} for each in turns(*texts)]
    messages = {"gen_ai.input.messages": json.dumps(said[:-1]), "gen_ai.output.messages": json.dumps(said[-1:])}
    return span(2, {"gen_ai.operation.name": "chat", **messages, **more}, trace=trace, parent=1)


def export(*spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": list(spans)}]}]}


def as_protobuf(*spans):
    ids = ("traceId", "spanId", "parentSpanId")
    binary = [each | {name: b64encode(bytes.fromhex(each[name])).decode() for name in ids} for each in spans]
    return ParseDict(export(*binary), ExportTraceServiceRequest()).SerializeToString()
