"""Spans in a plain list: Phoenix's exports, and what OpenTelemetry's SDKs print or turn into dictionaries."""

from typing import Any

from assay.conversations.logs.outcomes import Reads
from assay.conversations.logs.readers import otlp
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.spans import Span, read_listed
from assay.conversations.logs.readers.values import Json, decoded, first, page_of, seconds_of

_COLUMN = "attributes."
_LISTS = ("llm.input_messages", "llm.output_messages", "llm.tools")
_WHOLE_VALUES = (".messages", "_instructions", ".definitions", "_schema", ".value", ".arguments", ".result", "events")


def recognises(record: Json) -> bool:
    return any(map(is_span, page_of(record, "spans", "data")[:1]))


def is_span(record: Any) -> bool:
    has_id = isinstance(record, dict) and bool(_own_id(record, "span"))
    return has_id and ("attributes" in record or "context.trace_id" in record)


def read(record: Json, context: ReadContext) -> Reads:
    return read_listed(((span, {}, span) for span in page_of(record, "spans", "data")), _span, context)


def _own_id(span: Json, kind: str) -> Any:
    context = span["context"] if isinstance(span.get("context"), dict) else {}
    return first(context | span, f"{kind}_id", f"context.{kind}_id", f"{kind}Id")


def _span(span: Json, shared: Json, alone: Json) -> Span:
    if isinstance(span.get("attributes"), list):
        return otlp.span_of(span, shared, alone)
    columns = {key.removeprefix(_COLUMN): value for key, value in span.items() if key.startswith(_COLUMN)}
    attributes = _flat(decoded(span.get("attributes")) or {}) | _flat(columns)
    if kind := span.get("span_kind"):
        attributes.setdefault("openinference.span.kind", kind)
    parent = first(span, "parent_id", "parent_span_id", "parentSpanId") or _own_id(span.get("parent") or {}, "span")
    events, resource = decoded(first(span, "events", "span_events")) or [], span.get("resource") or {}
    return Span(
        trace=_id(_own_id(span, "trace")),
        id=_id(_own_id(span, "span")),
        parent=_id(parent),
        start=seconds_of(first(span, "start_time", "startTime", "startTimeUnixNano")),
        end=seconds_of(first(span, "end_time", "endTime", "endTimeUnixNano")),
        attributes=attributes,
        events=[(str(first(each, "name", "event_name")), each.get("attributes") or {}) for each in events],
        resource=resource.get("attributes") or resource,
        alone=alone,
        is_client=str(span.get("kind")).upper().endswith("CLIENT"),
        is_full=bool(first(span, "dropped_attributes", "dropped_attributes_count", "droppedAttributesCount")),
    )


def _id(value: Any) -> str:
    return str(value or "").removeprefix("0x")


def _flat(values: Json, prefix: str = "") -> Json:
    """Phoenix nests the attributes whose names have dots, and a table has an empty cell for each that a span lacks."""
    flat: Json = {}
    for key, given in values.items():
        name = prefix + key
        value = decoded(given) if name in _LISTS else given
        holds_objects = isinstance(value, list) and any(isinstance(each, dict) for each in value)
        inner = {str(at): each for at, each in enumerate(value)} if holds_objects else value
        if isinstance(inner, dict) and name != "metadata" and not name.endswith(_WHOLE_VALUES):
            flat |= _flat(inner, f"{name}.")
        elif value is not None and value != "" and value == value:
            flat[name] = value
    return flat
