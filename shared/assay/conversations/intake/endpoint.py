"""One HTTP request, from its body to its reply. `assay serve` and the deployed endpoint both answer with this.

OpenTelemetry's exporters send again only after 429, 502, 503 and 504, so a fault that may pass is never a 500.
"""

import gzip
import hmac
import logging
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from io import BytesIO
from typing import Literal

from google.protobuf.json_format import MessageToJson
from google.protobuf.message import Message as Protobuf
from google.rpc.status_pb2 import Status
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceResponse
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from assay.conversations.intake.counts import IntakeCounts
from assay.conversations.intake.ingest import Ingest
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.outcomes import Read, Unreadable
from assay.conversations.logs.protobuf import decode_export
from assay.conversations.logs.reading import read_value
from assay.conversations.logs.sources import MAX_RECORD, LogRecord, entries
from assay.errors import InputError, cause_of

Signal = Literal["traces", "logs", "conversations"]
ROUTES: dict[str, Signal] = {"/v1/traces": "traces", "/v1/logs": "logs", "/v1/conversations": "conversations"}
MAX_BODY = MAX_RECORD
"""Bytes, both as sent and once decompressed."""

_JSON, _PROTOBUF = "application/json", "application/x-protobuf"
_RETRY_SECONDS = 2
_TOO_LARGE = f"a body may be {MAX_BODY // 1_000_000} MB at most, also once decompressed; send smaller batches"


@dataclass(frozen=True)
class HttpReply:
    status: int
    body: bytes
    headers: dict[str, str]
    counts: IntakeCounts = field(default_factory=IntakeCounts)
    cause: str = ""
    """Why the whole request was refused."""


@dataclass
class _BadRequest(Exception):
    status: int
    cause: str


def receive(ingest: Ingest, signal: Signal, headers: Mapping[str, str], body: bytes) -> HttpReply:
    """A 200 means that all which could be read is stored. Header names are in lower case."""
    counts = IntakeCounts()
    try:
        try:
            body = _decompressed(headers, body)
            records = _records(ingest, signal, headers, body)
        except _BadRequest as error:
            # No sender tries again after these, so what the request held is lost.
            counts.add(ingest.take(Unreadable(_place_of(body), error.cause, _text_to_keep(body))))
            return replace(refusal(error.status, error.cause, headers), counts=counts)
        for result in ingest.take_all(records):
            counts.add(result)
    except Exception as error:  # noqa: BLE001
        return unavailable(error, headers)
    if signal == "conversations":
        taken = sum(counts.totals().values()) - counts.quarantined
        if not taken and not counts.problems:
            counts.problems.append("the body holds no conversation")
        return HttpReply(200 if taken else 400, counts.model_dump_json().encode(), {"content-type": _JSON}, counts)
    return replace(_encoded(200, _export_response(signal, counts), headers), counts=counts)


def refusal(status: int, cause: str, headers: Mapping[str, str]) -> HttpReply:
    """An error as OTLP spells one: a `Status` with a `message`, in the type of the request."""
    reply = replace(_encoded(status, Status(message=cause), headers), cause=cause)
    if status == 401:
        reply.headers["www-authenticate"] = "Bearer"
    elif status in (429, 503):
        reply.headers["retry-after"] = str(_RETRY_SECONDS)
    return reply


def unavailable(error: Exception, headers: Mapping[str, str]) -> HttpReply:
    logging.getLogger(__name__).warning("warning: a request could not be stored: %s", cause_of(error))
    return refusal(503, "this could not be stored, and the server's log says why; send it again", headers)


def too_large(headers: Mapping[str, str]) -> HttpReply:
    return refusal(413, _TOO_LARGE, headers)


def has_token(headers: Mapping[str, str], token: str) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return bool(token) and scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode(), token.encode())


def _text_to_keep(body: bytes) -> str:
    """Only JSON, since no other form can be redacted."""
    return body.decode(errors="replace") if len(body) <= MAX_BODY and body.lstrip().startswith(b"{") else ""


def _place_of(body: bytes) -> str:
    """A loss is counted and mended by its place, so each request needs its own, and the same when it is sent again."""
    return f"request {zlib.crc32(body):08x}"


def _media_type(headers: Mapping[str, str]) -> str:
    return headers.get("content-type", "").partition(";")[0].strip().lower()


def _decompressed(headers: Mapping[str, str], body: bytes) -> bytes:
    encoding = headers.get("content-encoding", "").strip().lower()
    try:
        if encoding == "gzip" or body.startswith(b"\x1f\x8b"):
            body = gzip.GzipFile(fileobj=BytesIO(body)).read(MAX_BODY + 1)
        elif encoding == "deflate":
            stream = zlib.decompressobj()
            body = stream.decompress(body, MAX_BODY + 1)
            if not stream.eof and len(body) <= MAX_BODY:
                raise EOFError
        elif encoding not in ("", "identity"):
            raise _BadRequest(415, "the Content-Encoding should be gzip or deflate, or be left out")
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise _BadRequest(400, "the compressed body is cut short or damaged") from None
    if len(body) > MAX_BODY:
        raise _BadRequest(413, _TOO_LARGE)
    if body.startswith(b"\x1f\x8b"):  # The readers would expand it, past the limit here.
        raise _BadRequest(400, "the body is compressed twice; compress it once")
    return body


def _records(ingest: Ingest, signal: Signal, headers: Mapping[str, str], body: bytes) -> Iterator[Read]:
    if signal == "conversations":
        # Without a line end, a body that is cut short would pass for a log that is still being written.
        return ingest.read(BytesIO(body + b"\n"), _place_of(body))
    if _media_type(headers) not in (_JSON, _PROTOBUF):
        raise _BadRequest(415, f"the Content-Type should be {_PROTOBUF} or {_JSON}")
    try:
        export = decode_export(body, signal) if _media_type(headers) == _PROTOBUF else _json_export(body)
    except InputError as error:
        raise _BadRequest(400, str(error)) from None
    name = "resourceSpans" if signal == "traces" else "resourceLogs"
    if not isinstance(export, dict) or (export and not isinstance(export.get(name), list)):
        cause = f"an OTLP export of {signal} has a list called {name}; for other logs, use /v1/conversations"
        raise _BadRequest(400, cause)
    # The `format` setting is about a team's own records, and this route says what its records are.
    mapping = FieldMapping(None, ingest.mapping.fields)
    return read_value(export, _place_of(body), mapping) if export.get(name) else iter(())


def _json_export(body: bytes) -> object:
    match list(entries(BytesIO(body + b"\n"), "export")):
        case [LogRecord(value=export)]:
            return export
        case [Unreadable(reason=reason), *_]:
            raise InputError(f"the export is {reason}" if reason.startswith("not") else reason)
    raise InputError("the body should be one JSON object")


def _export_response(signal: Signal, counts: IntakeCounts) -> Protobuf:
    response = ExportTraceServiceResponse() if signal == "traces" else ExportLogsServiceResponse()
    if counts.problems:
        rejected = "rejected_spans" if signal == "traces" else "rejected_log_records"
        setattr(response.partial_success, rejected, counts.quarantined)
        response.partial_success.error_message = "; ".join(counts.problems[:3])
    return response


def _encoded(status: int, message: Protobuf, headers: Mapping[str, str]) -> HttpReply:
    if _media_type(headers) == _PROTOBUF:
        return HttpReply(status, message.SerializeToString(), {"content-type": _PROTOBUF})
    return HttpReply(status, MessageToJson(message, indent=None).encode(), {"content-type": _JSON})
