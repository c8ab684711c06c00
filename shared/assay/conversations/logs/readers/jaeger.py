"""What Jaeger's interface and its query API export."""

from assay.conversations.logs.outcomes import Reads
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.spans import Span, read_listed
from assay.conversations.logs.readers.values import Json, page_of


def recognises(record: Json) -> bool:
    return any(isinstance(each, dict) and {"traceID", "spans"} <= each.keys() for each in page_of(record, "data")[:1])


def read(record: Json, context: ReadContext) -> Reads:
    spans = ((span, trace.get("processes") or {}) for trace in page_of(record, "data") for span in trace["spans"])
    listed = ((span, shared, {"traceID": "", "spans": [span], "processes": shared}) for span, shared in spans)
    return read_listed(listed, _span, context)


def _span(span: Json, processes: Json, alone: Json) -> Span:
    process = span.get("process") or processes.get(span.get("processID", "")) or {}
    parents = [each["spanID"] for each in span.get("references") or [] if each.get("refType") != "FOLLOWS_FROM"]
    events = [_tags(each.get("fields")) for each in span.get("logs") or []]
    attributes, start = _tags(span.get("tags")), span.get("startTime", 0) / 1e6
    return Span(
        trace=str(span.get("traceID", "")),
        id=str(span.get("spanID", "")),
        parent=str(parents[0]) if parents else "",
        start=start,
        end=start + span.get("duration", 0) / 1e6,
        attributes=attributes,
        events=[(str(each.get("event")), each) for each in events],
        resource={"service.name": process.get("serviceName")} | _tags(process.get("tags")),
        alone=alone,
        is_client=attributes.get("span.kind") == "client",
        is_full=any(int(attributes.get(f"otel.dropped_{each}_count") or 0) for each in ("attributes", "events")),
    )


def _tags(tags: list[Json] | None) -> Json:
    return {str(tag["key"]): tag.get("value") for tag in tags or []}
