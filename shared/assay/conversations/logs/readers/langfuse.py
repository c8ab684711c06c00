"""Langfuse: a trace with its observations, a page of its API, or an export with one of either on each line."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from assay.conversations.logs.readers import conventions
from assay.conversations.logs.readers.calls import exchange
from assay.conversations.logs.readers.common import (
    WRONG_SHAPE,
    Json,
    NotUnderstood,
    ReadContext,
    ReadFields,
    decoded,
    first,
    tools,
)
from assay.conversations.logs.readers.conventions import SpanKind, as_given
from assay.conversations.logs.readers.spans import Span, read_spans, seconds_of

_KINDS: dict[str, SpanKind] = {"GENERATION": "model", "TOOL": "tool", "AGENT": "agent"}
_OTHER_TYPES = ("SPAN", "EVENT", "CHAIN", "RETRIEVER", "EVALUATOR", "EMBEDDING", "GUARDRAIL")


def recognises(record: Json) -> bool:
    if isinstance(page := record.get("data"), list):
        return any(isinstance(each, dict) and recognises(each) for each in page[:1])
    if isinstance(record.get("observations"), list):
        return "trace" in record or "sessionId" in record or "projectId" in record
    return _is_observation(record) or ("input" in record and ("htmlPath" in record or "bookmarked" in record))


def read(record: Json, context: ReadContext) -> ReadFields:
    items = record["data"] if isinstance(record.get("data"), list) else [record]
    return read_spans([span for item in items for span in _spans(item)], context)


def _is_observation(record: Json) -> bool:
    return record.get("type") in (*_KINDS, *_OTHER_TYPES) and ("traceId" in record or "trace_id" in record)


def _spans(item: Json) -> Iterator[Span]:
    if _is_observation(item):
        yield _span(item, str(first(item, "traceId", "trace_id")), item)
        return
    trace = {key: value for key, value in (item.get("trace") or item).items() if key != "observations"}
    name = str(trace.get("id") or "trace")
    root = _span(trace | {"type": "AGENT"}, name, {"trace": trace, "observations": []})
    root.id, root.parent = f"trace {name}", ""
    yield root
    for each in item.get("observations") or []:
        if isinstance(each, dict):  # A list of traces gives only their ids.
            yield _span(each, name, {"trace": trace | {"input": None, "output": None}, "observations": [each]})


def _span(item: Json, trace: str, alone: Json) -> Span:
    metadata = given if isinstance(given := decoded(item.get("metadata")), dict) else {}
    original = metadata["attributes"] if isinstance(metadata.get("attributes"), dict) else {}
    usage = first(item, "usageDetails", "usage_details", "usage") or {}
    prompt = first(item, "promptName", "prompt_name")
    own = {
        "session_id": first(item, "sessionId", "session_id"),
        "user_id": first(item, "userId", "user_id"),
        "gen_ai.request.model": first(item, "model", "providedModelName"),
        "gen_ai.usage.input_tokens": usage.get("input"),
        "gen_ai.usage.output_tokens": usage.get("output"),
        "gen_ai.prompt.name": prompt,
        "gen_ai.prompt.version": first(item, "promptVersion", "prompt_version"),
    }
    scores = [each for each in item.get("scores") or [] if isinstance(each, dict) and "name" in each]
    own |= {f"metrics.{each['name']}": _score(each) for each in scores if each.get("dataType") != "CATEGORICAL"}
    kind = _KINDS.get(str(item.get("type")).upper(), "other")
    return Span(
        trace=trace,
        id=str(item.get("id") or ""),
        parent=str(first(item, "parentObservationId", "parent_observation_id") or f"trace {trace}"),
        start=seconds_of(first(item, "startTime", "start_time", "timestamp")),
        end=seconds_of(first(item, "endTime", "end_time")),
        attributes=original | metadata | {"metadata": metadata} | {k: v for k, v in own.items() if v is not None},
        alone=alone,
        kind="tool" if conventions.kind_of(original, []) == "tool" else kind,
        call=partial(_call, item, original),
    )


def _score(score: Json) -> Any:
    return bool(score.get("value")) if score.get("dataType") == "BOOLEAN" else score.get("value")


def _call(item: Json, original: Json) -> Json | None:
    """Langfuse keeps the attributes that an instrumentation sent, which say more than its own input does."""
    try:
        fields = conventions.call_in(original, [])
    except WRONG_SHAPE:
        fields = None
    if fields and {"user", "assistant"} <= {each["role"] for each in fields["messages"]}:
        return fields
    try:
        return _own_call(item) or fields
    except WRONG_SHAPE:
        if fields and any(each["role"] == "user" for each in fields["messages"]):
            return fields
        raise


def _own_call(item: Json) -> Json | None:
    request = as_given(item.get("input"))
    offered: list[Json] = []
    if not request:
        return None
    if isinstance(request, list):
        request, offered = _without_langchain_quirks(request)
    fields = exchange(request, as_given(item.get("output")))
    if all(each["role"] == "assistant" for each in fields["messages"]):
        raise NotUnderstood("its input is not a list of messages")
    return {"tools": offered} | fields


def _without_langchain_quirks(turns: list[Any]) -> tuple[list[Any], list[Json]]:
    """Langfuse's LangChain handler logs tool definitions as messages, and a result under its tool's name."""
    kept, offered, called = [], [], set()
    for turn in turns:
        content = turn.get("content") if isinstance(turn, dict) else None
        if (
            isinstance(content, dict)
            and turn.get("role") == "tool"
            and ("function" in content or "input_schema" in content)
        ):
            offered.append(content)
        elif isinstance(turn, dict):
            called |= {call.get("function", call).get("name") for call in turn.get("tool_calls") or []}
            kept.append(turn | {"role": "tool"} if turn.get("role", "") in called else turn)
        else:
            kept.append(turn)
    return kept, tools(offered)
