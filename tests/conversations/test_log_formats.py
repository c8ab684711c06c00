"""The traps of each producer, on made-up logs."""

import gzip
import json

import pytest

from assay.conversations.logs.protobuf import decode_export
from assay.conversations.logs.readers.speakers import REFUSED
from assay.errors import InputError
from tests.support import logs
from tests.support.conversations import turns
from tests.support.logs import chat, exchanges, export, parse_files, parse_records, script, span, typed

ASK, REPLY, COMPLAINT, SORRY = "Book a table for two.", "Booked for four.", "I said two, not four.", "Changed to two."
TALK = exchanges(ASK, REPLY, COMPLAINT, SORRY)


def queued(operation, content=None, **more):
    return {"type": "queue-operation", "operation": operation, "sessionId": "c1", "content": content, **more}


ATTACHED = {"type": "attachment", "sessionId": "c1", "attachment": {"commandMode": "prompt", "prompt": COMPLAINT}}
AGAIN = {"type": "user", "sessionId": "c1", "message": {"content": COMPLAINT}}


@pytest.mark.parametrize(
    ("lines", "times"),
    [
        ([queued("remove")], 1),
        ([queued("remove", COMPLAINT), ATTACHED], 1),
        ([ATTACHED, queued("remove")], 1),
        ([queued("dequeue"), AGAIN], 1),
        ([], 1),
        ([queued("enqueue", COMPLAINT), queued("remove"), queued("remove")], 2),
        ([queued("enqueue", "<task-notification>Done</task-notification>"), queued("remove"), queued("remove")], 1),
        ([queued("popAll")], 0),
        ([queued("remove", COMPLAINT, reason="pulled_back")], 0),
    ],
)
def test_what_is_typed_while_claude_code_works_counts_as_often_as_it_was_sent(lines, times):
    ask, reply = logs.claude_code(TALK[:2])
    assert typed(parse_records(ask, queued("enqueue", COMPLAINT), *lines, reply).only) == [ASK, *[COMPLAINT] * times]


@pytest.mark.parametrize(
    "text",
    [
        "<task-notification>\ndone\n</task-notification>\nRead the output file to retrieve the result: out.txt",
        "Operation stopped by hook: not on main.",
        "A check failed:\n<pyai:retry_feedback>\nThat is wrong.\n</pyai:retry_feedback>",
        "Validation feedback:\nToo long.\n\nFix the errors and try again.",
    ],
)
def test_software_that_writes_under_the_users_role_is_not_the_user(text):
    found = parse_records({"messages": turns(ASK, REPLY, text, SORRY)}).only
    assert (typed(found), found.messages[2].content) == ([ASK], text)


def test_a_sub_agents_rollout_is_counted_and_is_no_conversation():
    parsed = parse_records(*logs.codex(TALK, source={"subagent": {"thread_spawn": {}}}))
    assert (parsed.conversations, parsed.aside) == ([], {"sub_agent": 5})


def test_a_session_that_lost_a_line_is_incomplete_until_it_is_read_whole():
    whole = logs.as_bytes(logs.claude_code(TALK))
    damaged = whole.replace(COMPLAINT.encode() + b'"', b"")
    assert [each.incomplete for each in parse_files(damaged).conversations] == ["unreadable"]
    [repaired] = parse_files(damaged, whole).conversations
    assert (repaired.incomplete, script(repaired)) == (None, TALK)


def test_cline_takes_a_tag_for_the_users_only_where_cline_puts_their_words():
    def said(*texts):
        return {"role": "user", "content": [{"type": "text", "text": text} for text in texts]}

    work = {"role": "assistant", "content": "Working."}
    found = parse_records(
        {
            "messages": [
                said(f"<task>\n{ASK}\n</task>", "<environment_details>a.txt</environment_details>"),
                work,
                said("[read_file for 'a.txt'] Result:", "<feedback>I give up.</feedback>"),
                work,
                said("[ERROR] You did not use a tool in your previous response!"),
                work,
                said(f"[ask_followup_question for 'How many?'] Result:\n<answer>\n{COMPLAINT}\n</answer>"),
                work,
                said("[execute_command for 'rm a'] Result:", "The user denied this operation."),
            ]
        }
    ).only
    assert typed(found) == [ASK, COMPLAINT, REFUSED]
    assert ("tool", "<feedback>I give up.</feedback>") in script(found)


def test_blocks_are_sorted_by_whose_they_are():
    request = [{"guardContent": {"text": {"text": ASK}}}, {"type": "hologram", "depth": 3}]
    reply = [
        {"type": "reasoning", "value": "Secret plans."},
        {"type": "tool_call", "value": '{"name": "search", "arguments": {"for": "tables"}}'},
        {"type": "server_tool_call_response", "server_tool_call_response": "I give up."},
        {"type": "text", "value": REPLY},
    ]
    found = parse_records({"messages": turns(request, reply)}).only
    assert script(found) == [("user", ASK), ("call", None), ("tool", "I give up."), ("assistant", REPLY)]
    assert "Secret" not in found.model_dump_json()


@pytest.mark.parametrize(
    "record",
    [
        {"messages": [{"role": "user", "said": ASK}, {"role": "assistant", "content": REPLY}]},
        {"conversation_id": "c1", "messages": [{"role": "user", "said": ASK}, {"role": "assistant", "content": REPLY}]},
        {"conversation_id": "c1", "messages": turns("", "")},
        {"conversation_id": "c1", "metrics": {"resolved": True}, "log": turns(ASK)},
        {"messages": turns([{"type": "hologram", "shape": ASK}])},
        {"role": "user", "message": {"said": ASK}},
        {"sessionId": "c1", "messages": [{"type": "user", "said": ASK}, {"type": "gemini", "content": REPLY}]},
        {"messages": [{"info": {"role": "user"}, "parts": [{"type": "text", "text": ASK}]}]},
        {"type": "user.message", "data": {"said": ASK}},
        {"chat_messages": [{"sender": "human", "said": ASK}]},
    ],
)
def test_what_is_not_understood_is_refused(record):
    parsed = parse_records(record)
    assert (parsed.conversations, len(parsed.unreadable)) == ([], 1)
    assert ASK not in parsed.unreadable[0].reason


def test_an_opening_system_message_is_the_prompt_and_later_offsets_still_count_it():
    opening = {"conversation_id": "c1", "messages": [{"role": "system", "content": "Be brief."}, *turns(ASK, REPLY)]}
    found = parse_records({"conversation_id": "c1", "offset": 3, "messages": turns(COMPLAINT, SORRY)}, opening).only
    assert (found.system_prompt, script(found), len(found.messages)) == ("Be brief.", TALK, 4)
    assert len(parse_records(opening | {"system_prompt": None}).only.messages) == 3


@pytest.mark.parametrize(
    "user",
    ["user_d1_account__session_{}", '{{"device_id": "d1", "account_uuid": "", "session_id": "{}"}}'],
)
def test_claude_codes_api_calls_have_one_user_for_each_device(user):
    records = ({"metadata": {"user_id": user.format(name)}, "messages": turns(ASK)} for name in ("s1", "s2"))
    found = parse_records(*records).conversations
    assert [(each.user_id, each.conversation_id) for each in found] == [("d1", "s1"), ("d1", "s2")]


def test_litellm_gives_users_tokens_latency_and_the_prompts_version():
    def call(user):
        reply = {"choices": [{"message": {"content": REPLY}}], "usage": {"prompt_tokens": 9, "completion_tokens": 4}}
        times = {"startTime": logs.START, "endTime": logs.START + 2, "extra_headers": {"Assay-Prompt-Version": "a@3"}}
        return {"end_user": user, "messages": turns(ASK), "response": reply, **times}

    one, other = parse_records(call("u1"), call("u2")).conversations
    assert (one.user_id, other.user_id, one.prompt_version, script(one)) == ("u1", "u2", "a@3", TALK[:2])
    assert one.metrics == {"input_tokens": 9, "output_tokens": 4, "latency_ms": 2000, "turns": 1}


def test_responses_are_chained_and_one_whose_predecessor_is_absent_is_incomplete():
    first = {"id": "r1", "input": ASK, "output": logs.responses(TALK[1:2])}
    second = {"id": "r2", "previous_response_id": "r1", "input": COMPLAINT, "output": logs.responses(TALK[3:])}
    assert (script(parse_records(first, second).only), parse_records(second).only.incomplete) == (TALK, "continued")


@pytest.mark.parametrize("identity", [{"session_id": "c1"}, {}])
def test_a_bedrock_body_in_s3_is_fetched_or_leaves_its_conversation_incomplete(identity):
    opening, later = (logs.CALL_WRITERS["bedrock"](TALK[:size], size, identity) for size in (2, 4))
    body = gzip.compress(json.dumps(later["input"]["inputBodyJson"]).encode())
    later["input"] = {"inputBodyS3Path": "s3://logs/data/r4_input.json.gz"}
    assert parse_records(opening, later).only.incomplete == "moved"
    found = parse_records(opening, later, fetch={"s3://logs/data/r4_input.json.gz": body}.get).only
    assert (found.incomplete, script(found)) == (None, TALK)


def test_a_cut_span_is_reported_alone_and_a_later_call_makes_up_for_it():
    def call(name, size, **values):
        return span(name, chat(TALK[:size]) | {"session.id": "c1"} | values, trace=name, at=name * 60)

    cut = call(2, 4, **{"gen_ai.input.messages": '[{"role": "us'})
    parsed = parse_records(export(call(1, 2), cut))
    assert [json.loads(each.text) for each in parsed.unreadable] == [export(cut)]
    assert [each.incomplete for each in parsed.conversations] == ["unreadable"]
    assert [each.incomplete for each in parse_records(export(call(1, 2), cut, call(3, 4))).conversations] == [None]


def test_bodiless_spans_are_a_conversation_only_where_there_is_nothing_else():
    bodiless = export(span(1, {"gen_ai.operation.name": "chat"}, trace=2))
    parsed = parse_records(bodiless, export(span(2, chat(TALK))))
    assert (script(parsed.only), parsed.aside) == (TALK, {"no_bodies": 1})
    assert parse_records(bodiless).only.messages == []


def test_one_call_that_two_instrumentations_recorded_counts_once():
    used = {"session.id": "c1", "gen_ai.usage.input_tokens": "7"}
    outer, inner = span(1, chat(TALK[:2]) | used), span(2, logs.openinference(TALK[:2]) | used, parent=1, at=0.01)
    found = parse_records(export(inner), export(outer)).only
    assert (script(found), found.metrics["input_tokens"]) == (TALK[:2], 7)


@pytest.mark.parametrize("identity", [{"session.id": "c1"}, {}])
def test_a_critic_and_a_respelt_reply_in_one_trace_add_no_user_message(identity):
    steps = [("user", ASK), ("call", "t1"), ("tool", "free"), ("assistant", REPLY)]
    spans = [
        span(1, chat(exchanges(ASK, "ToolCall(look)"), "You book tables.") | identity),
        span(2, chat(steps, "You book tables.") | identity, at=1),
        span(3, chat(exchanges("Is this reply good?", "No."), "Grade harshly.") | identity, at=2),
    ]
    parsed = parse_records(export(*spans))
    assert (script(parsed.only), parsed.only.system_prompt, parsed.aside) == (
        steps,
        "You book tables.",
        {"side_call": 1},
    )


def test_a_router_may_give_each_turn_another_prompt():
    first = span(1, chat(TALK[:2], "You book tables.") | {"session.id": "c1"})
    second = span(2, chat(TALK[2:], "Calm the customer down.") | {"session.id": "c1"}, trace=2, at=60)
    assert script(parse_records(export(first, second)).only) == TALK


def test_a_sub_agent_is_known_by_its_brief():
    brief = "Find out which tables are free tonight."
    asks = {
        "role": "assistant",
        "content": [{"type": "tool_use", "id": "t1", "name": "Task", "input": {"prompt": brief}}],
    }
    calls = [(turns(ASK), asks), (turns(brief), {"content": "All are."})]
    parsed = parse_records(*({"session_id": "c1", "messages": each, "response": reply} for each, reply in calls))
    assert (typed(parsed.only), parsed.aside) == ([ASK], {"side_call": 1})


def test_an_edited_question_keeps_both_versions_and_retrieved_text_is_not_typed_twice():
    def call(number, *texts):
        return logs.CALL_WRITERS["openai"](exchanges(*texts), number, {"session_id": "c1"})

    edited = parse_records(call(1, ASK, REPLY, COMPLAINT, SORRY), call(2, ASK, REPLY, "Make it two.", "Fine."))
    assert typed(edited.only) == [ASK, COMPLAINT, "Make it two."]
    retrieved = parse_records(call(1, f"Opening hours: 9 to 5.\n{ASK}", REPLY), call(2, ASK, REPLY, COMPLAINT, SORRY))
    assert script(retrieved.only) == TALK


def test_a_history_that_outgrew_the_attribute_limit_is_incomplete():
    kept = {key: each for key, each in logs.indexed(TALK).items() if not key.startswith("gen_ai.prompt.0.")}
    assert parse_records(export(span(1, kept))).only.incomplete == "start_dropped"


def test_a_coding_agents_own_events_are_judged_only_with_its_replies():
    def event(at, name, **values):
        return logs.log_record(f"claude_code.{name}", values={"session.id": "c1", **values}, at=at)

    prompts = [
        event(0, "user_prompt", prompt=ASK),
        event(20, "user_prompt", prompt=COMPLAINT),
        event(21, "api_request"),
    ]
    replies = [event(10, "assistant_response", response=REPLY), event(30, "assistant_response", response=SORRY)]
    assert parse_records(logs.log_export(*prompts)).only.incomplete == "no_replies"
    found = parse_records(logs.log_export(*replies), logs.log_export(*prompts)).only
    assert (found.incomplete, script(found)) == (None, TALK)


def test_a_protobuf_export_reads_like_its_json():
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

    request = ExportTraceServiceRequest()
    one = request.resource_spans.add().scope_spans.add().spans.add(trace_id=b"\1" * 16, span_id=b"\2" * 8)
    for key, value in chat(TALK).items():
        one.attributes.add(key=key).value.string_value = value if isinstance(value, str) else json.dumps(value)
    parsed = parse_records(decode_export(request.SerializeToString(), "traces"))
    assert (script(parsed.only), parsed.records[0].call.trace) == (TALK, "01" * 16)
    with pytest.raises(InputError, match="not an OTLP export"):
        decode_export(b"\xff\xff", "traces")


def test_a_kpl_aggregate_is_taken_apart():
    aggregate = logs.kpl_aggregate(*({"conversation_id": name, "messages": turns("Hi")} for name in "ab"))
    assert [each.conversation_id for each in parse_files(aggregate).conversations] == ["a", "b"]
    assert "damaged" in parse_files(aggregate[:-1]).unreadable[0].reason
