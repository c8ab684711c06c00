"""Langfuse: a trace with its observations, a page of its API, or an export of traces, observations or scores."""

from collections.abc import Iterator
from functools import partial

from assay.conversations.logs.outcomes import Read, Reads, SetAside
from assay.conversations.logs.readers import conventions, langfuse_values
from assay.conversations.logs.readers.calls import roles_in
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.conventions import SpanKind
from assay.conversations.logs.readers.identity import labels
from assay.conversations.logs.readers.spans import Span, read_spans
from assay.conversations.logs.readers.values import WRONG_SHAPE, Json, decoded, first, page_of, seconds_of
from assay.conversations.models import read_metric

_KINDS: dict[str, SpanKind] = {"GENERATION": "model", "TOOL": "tool", "AGENT": "agent"}
_SCORE_TYPES = ("NUMERIC", "BOOLEAN", "CATEGORICAL", "TEXT", "CORRECTION")
_OTHER_TYPES = ("SPAN", "EVENT", "CHAIN", "RETRIEVER", "EVALUATOR", "EMBEDDING", "GUARDRAIL")


def recognises(record: Json) -> bool:
    if isinstance(page := record.get("data"), list):
        return any(isinstance(each, dict) and recognises(each) for each in page[:1])
    if isinstance(record.get("observations"), list):
        return "trace" in record or "sessionId" in record or "projectId" in record
    is_trace = "input" in record and ("htmlPath" in record or "bookmarked" in record)
    return _is_observation(record) or _is_score(record) or is_trace


def read(record: Json, context: ReadContext) -> Reads:
    items = page_of(record, "data")
    yield from read_spans([span for item in items if not _is_score(item) for span in _spans(item)], context)
    yield from (_read_score(item, context) for item in items if _is_score(item))


def _is_score(record: Json) -> bool:
    return bool(record.get("name")) and first(record, "dataType", "data_type") in _SCORE_TYPES


def _read_score(score: Json, context: ReadContext) -> Read:
    """A session's score is a metric of that conversation. A trace's goes to its root, and so to the calls below."""
    trace, session = first(score, "traceId", "trace_id"), first(score, "sessionId", "session_id")
    fields = labels(_metrics([score]))
    if not fields.get("metrics"):
        return SetAside("not_a_metric")
    if not (session or trace):
        return SetAside("bookkeeping")
    fields |= {"conversation_id": session} if session else {"trace": {"id": trace, "span": f"trace {trace}"}}
    return context.found(fields | {"timestamp": score.get("timestamp")}, score)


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
    usage = langfuse_values.usage_of(item.get("usageDetails") or item.get("usage_details") or item.get("usage"))
    own = {
        "session_id": first(item, "sessionId", "session_id"),
        "user_id": first(item, "userId", "user_id"),
        "gen_ai.request.model": first(item, "model", "providedModelName", "provided_model_name"),
        "gen_ai.usage.input_tokens": usage.get("input_tokens"),
        "gen_ai.usage.output_tokens": usage.get("output_tokens"),
        "gen_ai.prompt.name": first(item, "promptName", "prompt_name"),
        "gen_ai.prompt.version": first(item, "promptVersion", "prompt_version"),
    }
    own |= _metrics([each for each in item.get("scores") or [] if isinstance(each, dict) and "name" in each])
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


def _metrics(scores: list[Json]) -> Json:
    """Other types of score have a `value` too, which is no measurement."""
    found: Json = {}
    for score in scores:
        kind, value = first(score, "dataType", "data_type") or "NUMERIC", score.get("value")
        if kind in ("NUMERIC", "BOOLEAN") and value is not None:
            found[f"metrics.{score['name']}"] = bool(read_metric(value)) if kind == "BOOLEAN" else value
    return found


def _call(item: Json, original: Json) -> Json | None:
    """Langfuse keeps the attributes that an instrumentation sent, which say more than its own input does."""
    try:
        fields = conventions.call_in(original, [])
    except WRONG_SHAPE:
        fields = None
    if {"user", "assistant"} <= roles_in(fields):
        return fields
    try:
        return langfuse_values.call_of(item.get("input"), item.get("output")) or fields
    except WRONG_SHAPE:
        if "user" in roles_in(fields):
            return fields
        raise
