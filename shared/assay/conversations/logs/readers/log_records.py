"""OpenTelemetry log records: a whole call in one, a message in each, or a coding agent's own events."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from assay.conversations.logs.outcomes import Read, Reads, SetAside
from assay.conversations.logs.readers import conventions
from assay.conversations.logs.readers.calls import WITHHELD, exchange
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.messages import tool_call
from assay.conversations.logs.readers.speakers import user_text
from assay.conversations.logs.readers.values import WRONG_SHAPE, Json, decoded, first, message, text_of, time_of

_AGENTS = ("claude_code.", "codex.")
_MAIN_THREAD = ("repl_main_thread", "sdk", "main")


@dataclass
class OtelLogRecord:
    name: str
    trace: str
    span: str
    seconds: float
    attributes: Json
    """Its resource's too."""
    body: Any
    context: ReadContext


def read_log_records(records: list[OtelLogRecord]) -> Reads:
    by_call: dict[tuple[str, str], list[tuple[OtelLogRecord, Json]]] = defaultdict(list)
    for record in sorted(records, key=lambda record: record.seconds):
        try:
            fields = _read(record)
        except WRONG_SHAPE as error:
            named = bool(conventions.identity_in(record.attributes).get("conversation_id"))
            yield record.context.misshapen(error, accounted_for=named)
            if named:
                yield _found(record, {"incomplete": "unreadable"})
            continue
        if isinstance(fields, SetAside):
            yield fields
        elif "role" not in fields:
            yield _found(record, fields)
        else:
            key = (record.trace, record.span or str(conventions.identity_in(record.attributes)))
            by_call[key].append((record, fields))
            # Without a span, only the reply tells where one call's messages end.
            if not record.span and record.name == conventions.CHOICE:
                yield from _call(by_call.pop(key))
    for members in by_call.values():
        yield from _call(members)


def _read(record: OtelLogRecord) -> Json | SetAside:
    """A call's fields, or one turn, or the reason for setting the record aside."""
    body = decoded(record.body)
    values = record.attributes | (body if isinstance(body, dict) else {})
    if turn := conventions.event_turn(record.name, values):
        return turn if turn.get("content") or turn.get("tool_calls") else SetAside("no_bodies")
    if record.name == conventions.DETAILS or "gen_ai.input.messages" in values:
        fields = conventions.call_in(values, [])
        return fields if fields and fields["messages"] else SetAside("no_bodies")
    name = record.body if isinstance(record.body, str) and record.body.startswith(_AGENTS) else record.name
    if name.startswith(_AGENTS) or values.get("service.name") == "claude-code":
        return _agent_event(name.rpartition(".")[2], values)
    return SetAside("not_a_call")


def _agent_event(name: str, values: Json) -> Json | SetAside:
    """Claude Code and Codex log each prompt and each tool's result, and Claude Code each reply."""
    if not str(values.get("query_source", "main")).startswith(_MAIN_THREAD):
        return SetAside("sub_agent")
    if name == "tool_result":
        call_id = first(values, "tool_use_id", "call_id", "event.sequence", "event.timestamp")
        arguments = decoded(first(values, "tool_input", "tool_parameters", "arguments"))
        failed = str(values.get("success")).lower() == "false"
        output = text_of(first(values, "output", "error")) or "[The tool's output is not in the log]"
        result = message("tool", output, tool_call_id=call_id, is_error=failed)
        return {"messages": [tool_call(call_id, values["tool_name"], arguments), result], "incomplete": "no_replies"}
    if name not in ("user_prompt", "assistant_response"):
        return SetAside("not_a_call")
    if not (text := text_of(first(values, "prompt", "response"))) or text in WITHHELD:
        return SetAside("no_bodies")
    if name == "user_prompt":
        return {"messages": user_text(text), "incomplete": "no_replies"}
    return {"messages": [message("assistant", text)]}


def _call(members: list[tuple[OtelLogRecord, Json]]) -> Reads:
    record = members[0][0]
    try:
        fields = exchange([turn for _, turn in members])
    except WRONG_SHAPE as error:
        yield from (each.context.misshapen(error) for each, _ in members)
        return
    # A request is logged before its reply, so the two are often in different exports.
    yield _found(record, fields, "fragment" if record.trace and record.span else "model")


def _found(record: OtelLogRecord, fields: Json, kind: str = "model") -> Read:
    attributes = record.attributes
    call = conventions.usage_in(attributes) | {"kind": kind}
    if record.trace and record.span:
        name = record.span if kind == "fragment" else f"{record.span}@{record.seconds}"
        call |= {"id": f"{record.trace}/{name}/log", "trace": record.trace, "below": record.span}
    model = conventions.model_in(attributes) or attributes.get("model")
    own = {"surface": attributes.get("service.name"), "model": model, "timestamp": time_of(record.seconds)}
    return record.context.found(fields | own | conventions.identity_in(attributes) | {"call": call}, attributes)
