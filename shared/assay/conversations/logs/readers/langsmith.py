"""LangSmith's runs: one on each line, a page of its API, or a tree with `child_runs`."""

from collections.abc import Iterator
from functools import partial

from assay.conversations.logs.outcomes import Reads, SetAside
from assay.conversations.logs.readers.calls import exchange, roles_in
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.conventions import SpanKind
from assay.conversations.logs.readers.spans import Span, read_spans
from assay.conversations.logs.readers.values import Json, NotUnderstood, decoded, first, page_of, seconds_of

_KINDS: dict[str, SpanKind] = {"llm": "model", "chat_model": "model", "tool": "tool"}


def recognises(record: Json) -> bool:
    if record.get("operation") == "patch" and "outputs" in record:
        return True
    runs = page_of(record, "runs")[:1]
    return any(isinstance(run, dict) and "run_type" in run and ("inputs" in run or "trace_id" in run) for run in runs)


def read(record: Json, context: ReadContext) -> Reads:
    # The SDK posts a run when it starts, and patches in the outputs when it ends.
    if record.get("operation") == "post" and not record.get("outputs"):
        context.recent[str(record["id"])] = record
        yield SetAside("bookkeeping")
        return
    if record.get("operation") == "patch":
        record = context.recent.pop(str(record["id"]), {}) | {key: value for key, value in record.items() if value}
    yield from read_spans([span for run in page_of(record, "runs") for span in _spans(run, "", "")], context)


def _spans(run: Json, trace: str, parent: str) -> Iterator[Span]:
    extra, name = decoded(run.get("extra")) or {}, str(first(run, "id", "run_id") or "")
    trace, parent = str(run.get("trace_id") or trace or name), str(run.get("parent_run_id") or parent)
    # A run's own `session_id` is its project. A thread's id is in the metadata.
    metadata = extra.get("metadata") or run.get("metadata") or {}
    attributes = metadata | {
        "metadata": metadata,
        "gen_ai.request.model": metadata.get("ls_model_name"),
        "gen_ai.usage.input_tokens": run.get("prompt_tokens") or None,
        "gen_ai.usage.output_tokens": run.get("completion_tokens") or None,
    }
    yield Span(
        trace=trace,
        id=name,
        parent=parent,
        start=seconds_of(run.get("start_time")),
        end=seconds_of(run.get("end_time")),
        attributes=attributes,
        alone=run | {"child_runs": None, "trace_id": trace, "parent_run_id": parent},
        kind=_KINDS.get(run["run_type"], "other" if parent else "agent"),
        call=partial(_call, run, extra),
    )
    for child in run.get("child_runs") or []:
        yield from _spans(child, trace, name)


def _call(run: Json, extra: Json) -> Json | None:
    inputs, outputs = decoded(run.get("inputs")), decoded(run.get("outputs")) or {}
    if not inputs:
        return None
    if outputs.get("messages") and run["run_type"] == "chain":
        return exchange(outputs["messages"])  # A graph returns its whole state.
    offered = (extra.get("invocation_params") or {}).get("tools")
    fields = exchange({"tools": offered, "prompt": inputs.get("prompts"), **inputs}, outputs)
    if roles_in(fields) <= {"assistant"}:
        raise NotUnderstood("its inputs hold no messages")
    return fields
