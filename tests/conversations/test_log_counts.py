"""Untidy logs give the right number of conversations and turns, or say what they lack."""

import json
from itertools import permutations

import pytest

from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.outcomes import SET_ASIDE
from assay.services.logs import parse_logs
from assay.services.progress import Progress
from tests.support import logs
from tests.support.logs import exchanges, export, iso, openai, parse_files, parse_records, script, span, typed

LONG = exchanges(*(f"{'Reply' if number % 2 else 'Ask'} {number}" for number in range(12)))
NAMED = {"session.id": "c1"}


def full_span(convention, steps, keep, number=1):
    """A call of which the SDK kept only a slice of the attributes, beside a root that names the conversation."""
    values = list(convention(steps).items())
    kept = dict(values[keep])
    call = span(2, kept, trace=number, parent=1, at=60 * number, droppedAttributesCount=len(values) - len(kept))
    return export(span(1, NAMED, trace=number, at=60 * number), call)


@pytest.mark.parametrize("convention", [logs.openinference, logs.indexed])
@pytest.mark.parametrize("size", range(4, 24))
def test_a_span_that_lost_attributes_is_never_taken_for_the_whole(convention, size):
    for keep, reason in ((slice(size), "end_dropped"), (slice(-min(size, 22), None), "start_dropped")):
        parsed = parse_records(full_span(convention, LONG, keep))
        assert parsed.only.incomplete == reason
        assert "OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT" in parsed.warnings[0]


@pytest.mark.parametrize("convention", [logs.openinference, logs.indexed])
def test_earlier_spans_supply_the_start_that_a_later_one_lost(convention):
    calls = [full_span(convention, LONG[:end], slice(-11, None), end) for end in range(2, 13, 2)]
    found = parse_records(*calls).only
    assert (script(found), found.incomplete) == (LONG, None)
    assert parse_records(calls[0], calls[-1]).only.incomplete == "start_dropped"


def test_a_span_that_lost_other_attributes_is_whole():
    assert parse_records(export(span(1, logs.chat(LONG), droppedAttributesCount=3))).only.incomplete is None


def test_a_turn_that_is_repeated_later_counts_each_time_and_a_record_sent_twice_once():
    loop = exchanges("The printer is still offline.", "Switch it off and on.")
    turns = [exchanges("Connect my printer.", "Connected."), loop, loop, loop]
    records = [{"conversation_id": "c1", "timestamp": iso(60 * n), "messages": openai(t)} for n, t in enumerate(turns)]
    for order in permutations(records):
        parsed = parse_records(*order, records[2])
        assert (script(parsed.only), parsed.aside) == (turns[0] + loop * 3, {"repeat": 1})


def test_two_instrumentations_of_one_run_give_one_conversation():
    steps = [("user", "Any seats left?"), ("call", "t1"), ("tool", "Two."), ("assistant", "Yes.")]
    spans = [span(1, {}, seconds=9)]
    for end in (2, 4):
        values = logs.openinference(steps[:end]) | {"llm.token_count.prompt": 100}
        without_ids = {key: value for key, value in values.items() if not key.endswith("tool_call.id")}
        spans += [span(end, without_ids, parent=1, at=end), span(end + 1, values, parent=1, at=end + 0.01, seconds=0.4)]
    found = parse_records(export(*spans)).only
    assert (script(found), found.metrics["input_tokens"]) == (steps, 200)


@pytest.mark.parametrize("last", ["remove", "dequeue", None])
def test_a_background_task_in_the_queue_is_not_the_user(last):
    task = json.dumps({"task_id": "7", "description": "Compile", "task_type": "local_bash"})
    queue = {"type": "queue-operation", "sessionId": "c1"}
    lines = [
        *logs.claude_code(exchanges("Compile it.", "Compiling.")),
        queue | {"operation": "enqueue", "content": task},
    ]
    lines += [queue | {"operation": last}] if last else []
    if last == "dequeue":
        lines.append({"type": "user", "sessionId": "c1", "message": {"role": "user", "content": task}})
    assert typed(parse_files(lines).only) == ["Compile it."]


def test_qwen_code_has_tool_results_and_notices_that_are_not_the_user():
    steps = [("user", "Open the notes."), ("call", "t1"), ("tool", "Buy tea.")]
    kinds = [{"type": "user"}, {"type": "assistant"}, {"type": "tool_result"}, {"type": "user", "subtype": "cron"}]
    turns = logs.gemini([*steps, ("user", "Time for the daily check.")])
    found = parse_files([{"sessionId": "c1", "message": turn, **kind} for turn, kind in zip(turns, kinds, strict=True)])
    assert (script(found.only), found.only.surface) == (steps, "qwen-code")


@pytest.mark.parametrize("result", ["Sold out.", {"error": "sold out"}])
def test_a_run_that_ends_on_a_tool_has_its_result_once(result):
    ask = [{"role": "user", "content": "Book a seat."}]
    call = {"toolCallId": "t1", "toolName": "book", "input": "{}"}
    tool = {"ai.operationId": "ai.toolCall", "ai.toolCall.id": "t1", "ai.toolCall.result": json.dumps(result)}
    first = export(
        span(1, {}, seconds=5),
        span(2, {"ai.prompt.messages": ask, "ai.response.toolCalls": [call]}, parent=1),
        span(3, tool, parent=1, at=1),
    )
    shown = ("tool", result if isinstance(result, str) else json.dumps(result))
    assert script(parse_records(first).only)[1:] == [("call", "t1"), shown]
    output = {"type": "text" if isinstance(result, str) else "json", "value": result}
    history = [
        *ask,
        {"role": "assistant", "content": [{"type": "tool-call", **call}]},
        {"role": "tool", "content": [{"type": "tool-result", "toolCallId": "t1", "output": output}]},
        {"role": "user", "content": "Well?"},
    ]
    second = export(span(1, {"ai.prompt.messages": history, "ai.response.text": "No."}, trace=2, at=60))
    assert script(parse_records(first, second).only)[2:] == [shown, ("user", "Well?"), ("assistant", "No.")]


def test_rows_that_differ_are_conversations_and_exact_repeats_are_counted(tmp_path):
    said = [{"from": "human", "value": "Good day"}, {"from": "gpt", "value": "Welcome"}]
    rows = [
        {"conversations": said, "tools": json.dumps([{"name": "weather"}])},
        {"conversations": said * 2, "tools": json.dumps([{"name": "news"}])},
        {"conversations": said, "system": "Be brief."},
        {"conversations": said, "system": "Be kind."},
    ]
    for order in permutations(rows):
        parsed = parse_records(*order, *rows[:2])
        assert (len(parsed.conversations), parsed.aside) == (4, {"repeat": 2})
    notes = []

    class Noting(Progress):
        def note(self, text):
            notes.append(text)

    (tmp_path / "rows.jsonl").write_bytes(logs.as_bytes(rows + rows))
    list(parse_logs([tmp_path / "rows.jsonl"], FieldMapping(), Noting()))
    assert notes == ["Joined 8 records into 4 conversations.", f"Set aside 4: {SET_ASIDE['repeat']}."]


def test_a_log_without_ids_may_change_its_prompt_as_it_grows():
    records = [{"system": f"Context {end}", "messages": openai(LONG[:end])} for end in (2, 4, 6)]
    assert script(parse_records(*records).only) == LONG[:6]


def test_an_applications_error_among_the_messages_costs_nothing():
    said = [*openai(LONG[:3]), {"role": "error", "content": "Timed out."}]
    found = parse_records({"conversation_id": "c1", "messages": said[:2]}, {"conversation_id": "c1", "messages": said})
    assert (script(found.only), found.only.messages[-1].content) == (LONG[:3], "[error] Timed out.")


@pytest.mark.parametrize("kept", [5, 20, -5])
@pytest.mark.parametrize("end", [b"", b"\n"])
def test_a_session_with_a_cut_line_waits_for_it(kept, end):
    lines = logs.claude_code(LONG[:3])
    cut = logs.as_bytes(lines[:2]) + logs.as_bytes(lines[2:])[:kept] + end
    assert [each.incomplete for each in parse_files(cut).conversations] == ["unreadable"]
    assert [each.incomplete for each in parse_files(cut, lines).conversations] == [None]


USAGE = {"input": 200, "input_cached_tokens": 800, "output": 30, "output_reasoning_tokens": 70, "total": 1100}
TOKENS = {"input_tokens": 1000, "output_tokens": 100}


@pytest.mark.parametrize("nested", [False, True])
def test_langfuse_exports_of_observations_and_scores_join_in_any_order(nested):
    call = {
        "id": "g",
        "trace_id": "t",
        "type": "GENERATION",
        "session_id": "c1",
        "start_time": "2026-12-01 10:00:00.000000",
        "provided_model_name": "small",
        "usage_details": USAGE,
        "input": json.dumps(openai(LONG[:1])),
        "output": json.dumps(openai(LONG[:2])[1]),
    }
    calls = [{"trace": {"id": "t", "sessionId": "c1"}, "observations": [call]} if nested else call]
    scores = [
        {"trace_id": "t", "name": "solved", "value": 0, "data_type": "BOOLEAN", "string_value": "False"},
        {"traceId": "t", "name": "tone", "value": 0.5, "dataType": "NUMERIC"},
        {"trace_id": None, "session_id": "c1", "name": "stars", "value": 4, "data_type": "NUMERIC"},
        {"trace_id": "t", "name": "topic", "value": 0, "data_type": "CATEGORICAL", "string_value": "billing"},
    ]
    for files in permutations([calls, scores]):
        parsed = parse_files(*files)
        assert (script(parsed.only), parsed.only.model, parsed.aside["not_a_metric"]) == (LONG[:2], "small", 1)
        assert parsed.only.metrics == TOKENS | {"turns": 1, "solved": False, "tone": 0.5, "stars": 4}


def test_the_spans_of_langfuses_sdk_are_read():
    root = NAMED | {"user.id": "u1", "langfuse.trace.metadata.assignments.winter": '"new"'}
    own = {
        "type": "generation",
        "input": openai(LONG[:3]),
        "output": openai(LONG[:4])[3],
        "model.name": "small",
        "usage_details": USAGE,
        "prompt.name": "support",
        "prompt.version": 3,
    }
    call = {f"langfuse.observation.{name}": value for name, value in own.items()}
    found = parse_records(export(span(1, root), span(2, call, parent=1))).only
    assert (script(found), found.user_id, found.assignments) == (LONG[:4], "u1", {"winter": "new"})
    assert (found.model, found.prompt_version) == ("small", "support@3")
    assert found.metrics.items() >= TOKENS.items()


def test_a_conversation_that_goes_on_after_a_sign_in_is_one():
    said = [("guest", LONG[:2]), ("member", LONG[:4]), ("member", LONG[:4]), ("stranger", LONG[6:8])]
    parsed = parse_records(*({"conversation_id": "c1", "user_id": u, "messages": openai(each)} for u, each in said))
    assert [(each.user_id, script(each)) for each in parsed.conversations] == [("guest", LONG[:4]), said[-1]]


def test_a_message_that_an_instrumentation_skips_as_empty_is_no_loss():
    values = {key: each for key, each in logs.openinference(LONG).items() if ".input_messages.3." not in key}
    assert parse_records(export(span(1, values | NAMED))).only.incomplete is None
