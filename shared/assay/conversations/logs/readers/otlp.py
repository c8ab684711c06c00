"""OpenTelemetry GenAI spans in OTLP JSON. Each span repeats the history."""

from datetime import UTC, datetime
from typing import Any

from assay.conversations.logs.readers.common import Json, ReadFields, decoded, labels, message, text_of, tools
from assay.conversations.logs.readers.speakers import user_text

_MODEL_CALLS = ("chat", "text_completion", "generate_content")


def recognises(record: Json) -> bool:
    return "resourceSpans" in record


def read(record: Json) -> ReadFields:
    spans = [
        (span, _attributes(resource.get("resource", {}).get("attributes")) | _attributes(span.get("attributes")))
        for resource in record["resourceSpans"]
        for scope in resource.get("scopeSpans", [])
        for span in scope.get("spans", [])
    ]
    # Identity is often set on the request's root span, not on the model call below it.
    by_trace: dict[str, Json] = {}
    for span, attributes in spans:
        if span.get("traceId") and not span.get("parentSpanId") and not _is_model_call(attributes):
            by_trace[span["traceId"]] = {k: v for k, v in attributes.items() if not k.endswith(".messages")}
    calls = [pair for pair in spans if _is_model_call(pair[1])]
    calls = calls or [pair for pair in spans if "gen_ai.input.messages" in pair[1]]
    for span, own in sorted(calls, key=lambda pair: int(pair[0].get("startTimeUnixNano", 0))):
        attributes = by_trace.get(span.get("traceId"), {}) | own
        yield attributes, _conversation(span, attributes)


def _is_model_call(attributes: Json) -> bool:
    unnamed = "chat" if "gen_ai.input.messages" in attributes else None
    return attributes.get("gen_ai.operation.name", unnamed) in _MODEL_CALLS


def _conversation(span: Json, attributes: Json) -> Json:
    turns = decoded(attributes.get("gen_ai.input.messages")) or []
    system = [decoded(attributes.get("gen_ai.system_instructions"))]
    while turns and turns[0]["role"] in ("system", "developer"):
        system.append(turns[0].get("parts", turns[0].get("content")))
        turns = turns[1:]
    # Several outputs are alternatives, not turns.
    turns = [*turns, *(decoded(attributes.get("gen_ai.output.messages")) or [])[:1]]
    started = int(span.get("startTimeUnixNano", 0)) / 1e9
    fields = {
        "conversation_id": None if turns else span.get("traceId"),
        "timestamp": datetime.fromtimestamp(started, UTC) if started else None,
        "surface": attributes.get("service.name"),
        "model": attributes.get("gen_ai.response.model") or attributes.get("gen_ai.request.model"),
        "system_prompt": "\n".join(filter(None, map(_text, system))) or None,
        "tools": tools(attributes.get("gen_ai.tool.definitions")),
        "messages": [each for turn in turns for each in _convert(turn)],
    }
    return fields | labels(attributes)


def _convert(turn: Json) -> list[Json]:
    role, parts = turn["role"], turn.get("parts") or []
    results = [
        message("tool", text_of(part.get("response", part.get("result"))), tool_call_id=part.get("id"))
        for part in parts
        if part.get("type") == "tool_call_response"
    ]
    calls = [
        {"id": part.get("id"), "name": part["name"], "arguments": decoded(part.get("arguments"))}
        for part in parts
        if part.get("type") == "tool_call"
    ]
    text = _text(parts or turn.get("content"))
    if results and not text and not calls:
        return results
    if role == "user":
        return [*results, *user_text(text)]
    return [*results, message("system" if role == "developer" else role, text, tool_calls=calls)]


def _text(parts: Any) -> str:
    if not isinstance(parts, list):
        return text_of(parts)
    said = [part for part in parts if part.get("type") not in ("tool_call", "tool_call_response", "reasoning")]
    return text_of([part.get("content") if part.get("type") == "text" else part for part in said])


def _attributes(pairs: list[Json] | None) -> Json:
    return {pair["key"]: _value(pair.get("value") or {}) for pair in pairs or []}


def _value(wrapped: Json) -> Any:
    if "arrayValue" in wrapped:
        return [_value(each) for each in wrapped["arrayValue"].get("values", [])]
    if "kvlistValue" in wrapped:
        return _attributes(wrapped["kvlistValue"].get("values"))
    return next(iter(wrapped.values()), None)
