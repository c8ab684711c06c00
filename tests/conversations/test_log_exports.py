"""The traps in the exports of chat applications, coding agents and proxies, on made-up logs."""

import json

import pytest

from assay.conversations.logs.readers.speakers import INTERRUPTED, REFUSED
from tests.support import logs
from tests.support.logs import chat, exchanges, flat_span, parse_files, parse_records, script, typed

ASK, REPLY, COMPLAINT, SORRY = "Book a table for two.", "Booked for four.", "I said two, not four.", "Changed to two."
TALK = exchanges(ASK, REPLY, COMPLAINT, SORRY)
IDENTITY = {"session_id": "c1", "user_id": "u1"}


@pytest.mark.parametrize("write", [logs.chatgpt, logs.claude_ai])
def test_only_the_kept_branch_is_read_and_the_rest_is_counted(write):
    parsed = parse_files(write(TALK))
    assert (script(parsed.only), parsed.aside) == (TALK, {"abandoned": 4})


def test_the_branch_that_was_left_open_wins_over_a_newer_one():
    [record] = logs.claude_ai(TALK)
    assert typed(parse_records(record | {"current_leaf_message_uuid": "xm2"}).only) == [ASK, "Taken back."]


@pytest.mark.parametrize("parent", ["n3", "absent"])
def test_a_tree_with_a_loop_or_a_hole_is_refused(parent):
    [record] = logs.chatgpt(TALK)
    record["mapping"]["n1"]["parent"] = parent
    parsed = parse_records(record)
    assert not parsed.conversations
    assert "does not lead back" in parsed.unreadable[0].reason


def test_chatgpts_custom_instructions_are_not_typed_and_speech_is():
    [record] = logs.chatgpt(TALK)
    spoken = [{"content_type": "audio_transcription", "text": COMPLAINT}, {"content_type": "audio_asset_pointer"}]
    record["mapping"]["n0"]["message"]["content"] = {"content_type": "user_editable_context", "user_profile": "A cook"}
    record["mapping"]["n2"]["message"]["content"] = {"content_type": "multimodal_text", "parts": spoken}
    assert typed(parse_records(record).only) == [COMPLAINT]


def test_a_paste_into_claude_is_the_persons_and_a_file_is_not():
    attachments = [{"file_name": "", "extracted_content": COMPLAINT}, {"file_name": "a.txt", "extracted_content": "No"}]
    record = {"uuid": "c1", "chat_messages": [{"sender": "human", "text": ASK, "attachments": attachments}]}
    assert typed(parse_records(record).only) == [f"{ASK}\n{COMPLAINT}"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"<attached_files><user_query>No</user_query></attached_files>\n<user_query>{ASK}</user_query>", [ASK]),
        (
            "<user_query>Why is <user_query>x</user_query> here?</user_query>",
            ["Why is <user_query>x</user_query> here?"],
        ),
        ("<user_query>Briefly inform the user about the task result.</user_query>", []),
        ("<timestamp>Monday</timestamp>", []),
        ("<b>Bold</b> is wrong", ["<b>Bold</b> is wrong"]),
    ],
)
def test_cursors_wrappers_are_not_typed(text, words):
    lines = [*logs.cursor(TALK), {"role": "user", "message": {"content": text}}]
    assert typed(parse_files(lines).only) == [ASK, COMPLAINT, *words]


def test_a_sub_agents_session_is_no_conversation():
    [opencode], [gemini] = logs.opencode(TALK), logs.gemini_cli(TALK)
    records = [opencode | {"info": {"id": "c1", "parentID": "c0"}}, gemini | {"kind": "subagent"}]
    parsed = parse_files(records, logs.cursor(TALK), name="chat/subagents/child.jsonl")
    assert (parsed.conversations, parsed.aside) == ([], {"sub_agent": 6})


def test_opencodes_refusals_answers_and_undoing():
    [record] = logs.opencode(TALK)
    refused = "The user rejected permission to use this specific tool call with the following feedback: Not there."
    asked = {
        "input": {"questions": [{"options": [{"label": "Inside"}]}]},
        "metadata": {"answers": [["Inside", "Roof"]]},
    }
    record["messages"][1]["parts"] += [
        {"type": "tool", "tool": "book", "state": {"status": "error", "error": refused}},
        {"type": "tool", "tool": "question", "state": {"status": "completed", **asked}},
    ]
    record["messages"][1]["info"]["error"] = {"name": "MessageAbortedError"}
    record["info"]["revert"] = {"messageID": "m2"}
    assert typed(parse_records(record).only) == [ASK, f"{REFUSED}\nNot there.", "Roof", INTERRUPTED]


def test_copilot_cli_tells_the_person_from_skills_and_sub_agents():
    events = [
        {"type": "user.message", "data": {"content": "Follow this skill.", "source": "skill-booking"}},
        {"type": "user.message", "agentId": "a1", "data": {"content": "Find tables."}},
        {"type": "assistant.message", "data": {"toolRequests": [{"toolCallId": "q", "name": "ask_user"}]}},
        {"type": "tool.execution_complete", "data": {"toolCallId": "q", "result": {"content": "User responded: Roof"}}},
        {"type": "abort", "data": {"reason": "user initiated"}},
    ]
    assert typed(parse_files(logs.copilot_cli(TALK) + events).only) == [ASK, COMPLAINT, "Roof", INTERRUPTED]


@pytest.mark.parametrize(("state", "act"), [(1, REFUSED), (2, INTERRUPTED)])
def test_copilot_chats_buttons_are_not_typed(state, act):
    [record] = logs.copilot_chat(TALK)
    denied = {"kind": "toolInvocationSerialized", "toolId": "book", "toolCallId": "t", "isConfirmed": {"type": 0}}
    again = {"message": {"text": "@agent Try Again"}, "confirmation": "Try Again", "modelState": {"value": state}}
    record["requests"].append(again | {"response": [denied]})
    assert typed(parse_records(record).only) == [ASK, COMPLAINT, act]


def test_what_gemini_cli_expands_or_adds_is_not_typed():
    [record] = logs.gemini_cli(TALK)
    result = {"functionResponse": {"id": "t", "response": {"output": "I give up."}}}
    record["messages"] += [
        {"type": "user", "content": [{"text": "You are an agent."}], "displayContent": [{"text": "/init"}]},
        {"type": "user", "content": [{"text": "System: Please continue."}], "displayContent": [result]},
        {"type": "user", "content": "Read @a\n--- Content from referenced files ---\nThis is wrong."},
        {"type": "info", "content": "Request cancelled."},
    ]
    assert typed(parse_records(record).only) == [ASK, COMPLAINT, "/init", "Read @a", INTERRUPTED]


@pytest.mark.parametrize("format", ["cursor", "copilot-cli", "copilot-chat-log", "gemini-cli-log"])
def test_a_session_whose_complaint_is_damaged_is_incomplete(format):
    lines = logs.as_bytes(logs.LOG_WRITERS[format](TALK)).splitlines()
    damaged = b"".join(line.partition(COMPLAINT.encode())[0] + b"\n" for line in lines)
    assert [each.incomplete for each in parse_files(damaged).conversations] == ["unreadable"]


@pytest.mark.parametrize("write", [logs.cursor, logs.claude_code])
def test_a_session_whose_first_line_is_damaged_is_incomplete(write):
    damaged = logs.as_bytes(write(TALK)).replace(b'"content":', b'"content"', 1)
    assert [each.incomplete for each in parse_files(damaged).conversations] == ["unreadable"]


def test_a_log_whose_changes_make_no_chat_is_reported():
    lines = [*logs.LOG_WRITERS["copilot-chat-log"](TALK), {"kind": 1, "k": ["requests", 1, "message"], "v": {}}]
    parsed = parse_files(lines)
    assert (parsed.conversations, len(parsed.unreadable)) == ([], 1)


def test_a_spend_log_as_a_table_reads_the_same():
    row = logs.spend_row(TALK, 1, IDENTITY)
    table = logs.as_csv([{key: json.dumps(cell) if isinstance(cell, dict) else cell for key, cell in row.items()}])
    found = parse_files(table, name="spend.csv").only
    assert (script(found), found.user_id, found.conversation_id) == (TALK, "u1", "c1")


def test_a_spend_log_without_the_persons_words_is_not_judged():
    cut = logs.spend_row(exchanges("It is... (litellm_truncated skipped 900 chars) ...wrong", SORRY), 1, IDENTITY)
    assert parse_records(cut).only.incomplete == "unreadable"
    [bare] = parse_records(cut | {"proxy_server_request": {}, "response": {}}).records
    assert (bare.messages, bare.incomplete) == ([], "no_bodies")
    assert parse_records(cut | {"call_type": "aembedding"}).aside == {"not_a_call": 1}


def test_the_owner_of_a_litellm_key_is_not_the_user():
    assert parse_records(logs.spend_row(TALK, 1, IDENTITY) | {"end_user": ""}).only.user_id is None


@pytest.mark.parametrize("wrap", [list, json.dumps, lambda spans: [{"data": spans}], lambda spans: [{"spans": spans}]])
def test_a_list_of_spans_is_read_as_a_trace(wrap):
    spans = [
        flat_span(4, chat(exchanges("Find tables.", "None.")), parent=3, at=3),
        flat_span(3, {"gen_ai.operation.name": "execute_tool"}, parent=1, at=2),
        flat_span(2, chat(TALK), parent=1, at=1),
        flat_span(1, IDENTITY),
    ]
    parsed = parse_files(wrap(spans))
    assert (script(parsed.only), parsed.only.user_id, parsed.aside["sub_agent"]) == (TALK, "u1", 1)


def test_a_span_whose_replies_are_under_an_unknown_convention_is_not_judged():
    values = {"gen_ai.input.messages": logs.gen_ai(TALK[:1]), "gen_ai.output": REPLY}
    assert parse_records(flat_span(1, values | IDENTITY)).only.incomplete == "unreadable"
