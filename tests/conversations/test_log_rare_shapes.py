"""Shapes that producers write less often, each in the fewest records that show it."""

import json

import pytest

from assay.conversations.logs.readers.speakers import INTERRUPTED, REFUSED
from tests.support.logs import exchanges, parse_files, parse_records, script, typed

ASK, REPLY, COMPLAINT, SORRY = "Book a table for two.", "Booked for four.", "I said two, not four.", "Changed to two."
TALK = exchanges(ASK, REPLY, COMPLAINT, SORRY)


def turns(steps):
    return [{"role": role, "content": text} for role, text in steps]


def log_records(*events):
    """An OTLP export, of events that each have a name and attributes."""
    records = [
        {
            "eventName": name,
            "timeUnixNano": (1_800_000_000 + 10 * number) * 10**9,
            "attributes": [{"key": key, "value": {"stringValue": value}} for key, value in values.items()],
        }
        for number, (name, own) in enumerate(events)
        for values in [{"session.id": "c1", **own}]
    ]
    return {"resourceLogs": [{"scopeLogs": [{"logRecords": records}]}]}


def test_a_coding_agents_events_keep_its_tools_and_leave_out_its_sub_agents():
    export = log_records(
        ("claude_code.user_prompt", {"prompt": ASK}),
        ("claude_code.tool_result", {"tool_name": "book", "tool_use_id": "t1", "success": "false", "error": "Full"}),
        ("claude_code.assistant_response", {"response": "Searching.", "query_source": "agent:explore"}),
        ("claude_code.assistant_response", {"response": REPLY}),
    )
    parsed = parse_records(export)
    assert script(parsed.only) == [("user", ASK), ("call", "t1"), ("tool", "Full"), ("assistant", REPLY)]
    assert (parsed.only.messages[2].is_error, parsed.only.incomplete, parsed.aside) == (True, None, {"sub_agent": 1})


def test_a_log_record_that_was_cut_leaves_its_conversation_incomplete():
    details = "gen_ai.client.inference.operation.details"
    whole = {
        "gen_ai.input.messages": json.dumps(turns(TALK[:1])),
        "gen_ai.output.messages": json.dumps(turns(TALK[1:2])),
    }
    assert script(parse_records(log_records((details, whole))).only) == TALK[:2]
    parsed = parse_records(log_records((details, whole), (details, {"gen_ai.input.messages": '[{"role": "us'})))
    assert (len(parsed.unreadable), [each.incomplete for each in parsed.conversations]) == (1, ["unreadable"])


def test_without_a_span_each_reply_ends_its_call():
    def event(role, text):
        return (f"gen_ai.{role}.message", {"content": text})

    first, second = (("gen_ai.choice", {"message": text}) for text in (REPLY, SORRY))
    export = log_records(event("user", ASK), first, *(event(*step) for step in TALK[:3]), second)
    assert script(parse_records(export).only) == TALK


def test_numbered_parts_and_a_model_call_make_one_conversation():
    parts = [{"conversation_id": "c1", "offset": at, "messages": turns(TALK[at : at + 1])} for at in (0, 1)]
    call = {"session_id": "c1", "model": "m", "messages": turns(TALK[:3]), "response": SORRY}
    assert script(parse_records(*parts, call).only) == script(parse_records(call, *parts).only) == TALK


def test_a_stored_conversation_of_the_responses_api_is_joined_without_its_reasoning():
    def call(asked, reply):
        output = [{"type": "reasoning", "summary": []}, {"type": "message", "role": "assistant", "content": reply}]
        return {"conversation": {"id": "c1"}, "input": asked, "response": {"output": output}}

    found = parse_records(call(ASK, REPLY), call(COMPLAINT, SORRY)).only
    assert (found.conversation_id, script(found)) == ("c1", TALK)


def test_clines_native_tool_result_gives_up_the_persons_feedback():
    feedback = (
        f"The user denied this operation and provided the following feedback:\n<feedback>\n{COMPLAINT}\n</feedback>"
    )
    messages = [
        {"role": "user", "content": [{"text": f"<task>{ASK}</task>"}, {"text": "<environment_details>x"}]},
        {"role": "assistant", "content": [{"type": "tool_use", "id": "t1", "name": "book", "input": {}}]},
    ]
    block = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "t1", "content": feedback}]}
    for result in (block, {"role": "tool", "tool_call_id": "t1", "content": feedback}):
        assert typed(parse_records({"messages": [*messages, result]}).only) == [ASK, f"{REFUSED}\n{COMPLAINT}"]


def test_copilots_refusals_and_typed_answers_are_the_persons():
    calls = [{"id": "t1__vscode-1", "name": "book"}, {"id": "t2", "name": "vscode_askQuestions"}]
    results = {"t1__vscode-1": "Skipped.", "t2": json.dumps({"answers": {"size": {"freeText": COMPLAINT}}})}
    request = {
        "message": ASK,
        "response": [{"kind": "toolInvocationSerialized", "toolCallId": "t1", "isConfirmed": False}],
        "result": {"metadata": {"toolCallRounds": [{"toolCalls": calls}], "toolCallResults": results}},
    }
    assert typed(parse_records({"responderUsername": "Copilot", "requests": [request]}).only) == [
        ASK,
        REFUSED,
        COMPLAINT,
    ]


def test_an_aborted_turn_in_cursor_is_an_interruption():
    lines = [{"role": role, "message": {"content": text}} for role, text in TALK[:2]]
    assert typed(parse_records(*lines, {"type": "turn_ended", "status": "aborted"}).only) == [ASK, INTERRUPTED]


def test_a_graphs_whole_state_is_read_where_its_child_runs_hold_no_call():
    child = {"id": "r2", "run_type": "llm", "inputs": {}}
    run = {"id": "r1", "run_type": "chain", "inputs": {"q": ASK}, "outputs": {"messages": turns(TALK)}}
    assert script(parse_records(run | {"child_runs": [child]}).only) == TALK


@pytest.mark.parametrize(
    "record",
    [
        {"schema_version": "ATIF-v1.6", "agent": {"extra": {"parent_session_id": "p"}}, "steps": []},
        {"format": "kiro-session-export-v1", "metadata": {"parent_session_id": "p"}, "log_entries": []},
    ],
)
def test_a_sub_agents_own_file_is_set_aside(record):
    parsed = parse_records(record)
    assert (parsed.conversations, parsed.aside) == ([], {"sub_agent": 1})


def test_a_field_may_name_a_key_that_is_no_expression_and_tools_as_text():
    record = {"messages": turns(TALK), "user-id": "u1", "offered": '["book"]'}
    found = parse_records(record, fields={"user_id": "user-id", "tools": "offered"}, format="openai").only
    assert (found.user_id, [tool["name"] for tool in found.tools]) == ("u1", ["book"])


def test_a_row_with_a_bad_time_is_named_and_leaves_its_conversation_incomplete():
    parsed = parse_files(f"conversation_id,role,content,time\nc1,user,{ASK},2026-12-01\nc1,assistant,{REPLY},soon\n")
    assert [(each.place, each.reason[:10]) for each in parsed.unreadable] == [("log, row 3", "timestamp:")]
    assert [each.incomplete for each in parsed.conversations] == ["unreadable"]
