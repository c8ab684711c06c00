"""The two binary wrappers: OTLP's protobuf encoding, and the Kinesis Producer Library's aggregates."""

from base64 import b64decode
from contextlib import suppress
from hashlib import md5
from typing import Any, Literal

from assay.errors import InputError

KPL = b"\xf3\x89\x9a\xc2"
_MD5_BYTES = 16
_KPL_FIELD = 3
"""Of an aggregate, its records; and of a record, its data."""
_LEVELS = {"traces": ("resourceSpans", "scopeSpans", "spans"), "logs": ("resourceLogs", "scopeLogs", "logRecords")}


def decode_export(data: bytes, signal: Literal["traces", "logs"]) -> dict[str, Any]:
    """An OTLP export request, as OTLP's JSON encoding gives it."""
    from google.protobuf.json_format import MessageToDict
    from google.protobuf.message import DecodeError
    from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

    request = ExportTraceServiceRequest() if signal == "traces" else ExportLogsServiceRequest()
    try:
        request.ParseFromString(data)
    except DecodeError:
        raise InputError(f"the body is not an OTLP export of {signal} in protobuf; check the exporter's path") from None
    outer, inner, items = _LEVELS[signal]
    export: dict[str, Any] = {outer: [], **MessageToDict(request, use_integers_for_enums=True)}
    # OTLP's JSON differs from protobuf's own in writing ids in hexadecimal.
    scopes = (scope for resource in export[outer] for scope in resource.get(inner, []))
    for item in (item for scope in scopes for item in scope.get(items, [])):
        for key in item.keys() & {"traceId", "spanId", "parentSpanId"}:
            item[key] = b64decode(item[key]).hex()
    return export


def deaggregate(data: bytes) -> list[bytes] | None:
    """The records in a KPL aggregate. None if it is damaged."""
    from google.protobuf.empty_pb2 import Empty
    from google.protobuf.message import DecodeError
    from google.protobuf.unknown_fields import UnknownFieldSet

    def inside(message: bytes) -> list[bytes]:
        """Read without a schema, since one field is all that is needed."""
        fields: Any = UnknownFieldSet(Empty.FromString(message))
        return [field.data for field in fields if field.field_number == _KPL_FIELD and isinstance(field.data, bytes)]

    body, checksum = data[len(KPL) : -_MD5_BYTES], data[-_MD5_BYTES:]
    if md5(body, usedforsecurity=False).digest() == checksum:
        with suppress(DecodeError):
            return [payload for record in inside(body) for payload in inside(record)]
    return None
