"""OTLP's JSON encoding of spans and of log records, and Tempo's wrapping of it."""

import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from assay.conversations.logs.outcomes import Reads
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.log_records import OtelLogRecord, read_log_records
from assay.conversations.logs.readers.spans import Span, read_listed
from assay.conversations.logs.readers.values import WRONG_SHAPE, Json, first

_SPANS = ("resourceSpans", "resource_spans", "batches")
_LOGS = ("resourceLogs", "resource_logs")
_BASE64_ID = re.compile(r"[\w+/]{11}=|[\w+/]{22}==")
_DROPPED = ("droppedAttributesCount", "dropped_attributes_count", "droppedEventsCount", "dropped_events_count")
_CLIENT = (3, "SPAN_KIND_CLIENT")


def recognises(record: Json) -> bool:
    record = _unwrapped(record)
    if isinstance(batches := record.get("batches"), list):
        return all(isinstance(each, dict) and "resource" in each for each in batches[:1])
    return any(key in record for key in (*_SPANS[:2], *_LOGS))


def read(record: Json, context: ReadContext) -> Reads:
    record = _unwrapped(record)
    if first(record, *_SPANS, *_LOGS) is None:
        raise KeyError("resourceSpans")
    scopes = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans")
    spans = (
        (item, resource, {"resourceSpans": [{"resource": origin, "scopeSpans": [{"spans": [item]}]}]})
        for item, resource, origin in _items(first(record, *_SPANS), scopes, "spans")
    )
    yield from read_listed(spans, span_of, context)
    logs, found = [], _items(first(record, *_LOGS), ("scopeLogs", "scope_logs"), "logRecords", "log_records")
    for number, (item, resource, origin) in enumerate(found, 1):
        alone = {"resourceLogs": [{"resource": origin, "scopeLogs": [{"logRecords": [item]}]}]}
        part = context.part(f"log record {number}", alone)
        try:
            logs.append(_log_record(item, resource, part))
        except WRONG_SHAPE as error:
            yield part.misshapen(error)
    yield from read_log_records(logs)


def _unwrapped(record: Json) -> Json:
    """Tempo's second API and Jaeger's third each put a key around OTLP."""
    inner = first(record, "trace", "result")
    return inner if isinstance(inner, dict) and "resourceSpans" in inner else record


def _items(resources: Any, scopes: tuple[str, ...], *keys: str) -> Iterator[tuple[Json, Json, Json]]:
    """Each with its resource's attributes, and its resource as it came."""
    for resource in resources or []:
        origin = resource.get("resource") or {}
        attributes = _attributes(origin.get("attributes"))
        for scope in first(resource, *scopes) or []:
            yield from ((item, attributes, origin) for item in first(scope, *keys) or [])


def span_of(span: Json, resource: Json, alone: Json) -> Span:
    return Span(
        trace=_id(first(span, "traceId", "trace_id")),
        id=_id(first(span, "spanId", "span_id")),
        parent=_id(first(span, "parentSpanId", "parent_span_id")),
        start=int(first(span, "startTimeUnixNano", "start_time_unix_nano") or 0) / 1e9,
        end=int(first(span, "endTimeUnixNano", "end_time_unix_nano") or 0) / 1e9,
        attributes=_attributes(span.get("attributes")),
        events=[(str(each.get("name")), _attributes(each.get("attributes"))) for each in span.get("events") or []],
        resource=resource,
        alone=alone,
        is_client=span.get("kind") in _CLIENT,
        is_full=any(int(span.get(key) or 0) for key in _DROPPED),
    )


def _log_record(item: Json, resource: Json, context: ReadContext) -> OtelLogRecord:
    attributes, body = _attributes(item.get("attributes")), _value(item.get("body") or {})
    times = (item.get(key) for key in ("timeUnixNano", "time_unix_nano", "observedTimeUnixNano"))
    return OtelLogRecord(
        name=str(first(item, "eventName", "event_name") or attributes.get("event.name") or ""),
        trace=_id(first(item, "traceId", "trace_id")),
        span=_id(first(item, "spanId", "span_id")),
        seconds=next((int(time) for time in times if time and int(time)), 0) / 1e9,
        attributes=resource | attributes,
        body=body,
        context=context,
    )


def _id(value: Any) -> str:
    """Tempo writes ids in base64, as protobuf's own JSON does. All zeros is no id."""
    text = str(value or "")
    if _BASE64_ID.fullmatch(text):
        with suppress(ValueError):
            text = b64decode(text).hex()
    return text if text.strip("0") else ""


def _attributes(pairs: list[Json] | None) -> Json:
    return {str(pair["key"]): _value(pair.get("value") or {}) for pair in pairs or []}


def _value(wrapped: Json) -> Any:
    kind = next(iter(wrapped), "")
    value: Any = wrapped.get(kind)
    if kind in ("arrayValue", "array_value"):
        return [_value(each) for each in value.get("values", [])]
    if kind in ("kvlistValue", "kvlist_value"):
        return _attributes(value.get("values"))
    return value
