"""Each format's traps, on made-up logs."""

import json
from base64 import b64encode
from io import BytesIO

import pytest

from assay.conversations.logs.gathering import gather
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.outcomes import SetAside
from assay.conversations.logs.readers.speakers import INTERRUPTED, REFUSED
from assay.conversations.logs.reading import read
from assay.conversations.models import Conversation
from tests.support.conversations import json_lines, turns


def parse(*records, **mapping):
    found = read(BytesIO(json_lines(*records).encode()), "log", FieldMapping(**mapping))
    records = [each[1] for each in found if not isinstance(each, SetAside)]
    return [Conversation.model_validate_json(line) for line in gather(records)]


def said(conversation, role="user"):
    return [message.content for message in conversation.messages if message.role == role]


def calls(conversation):
    return [(call.name, call.arguments) for message in conversation.messages for call in message.tool_calls]


def text(words, kind="text"):
    return {"type": kind, "text": words}


USE = {"type": "tool_use", "id": "t1", "name": "bash", "input": {"command": "ls"}}
RESULT = {"type": "tool_result", "tool_use_id": "t1", "content": [text("I give up")], "is_error": True}
LS = [("bash", {"command": "ls"})]
SCHEMA = {"type": "object", "properties": {}}
TOOLS = [{"name": "bash", "description": "", "parameters": SCHEMA}]


def test_anthropic_tool_results_and_reminders_are_not_the_user():
    thought, image = {"type": "thinking", "thinking": "Hmm."}, {"type": "image", "source": {"data": "AAAA"}}
    messages = turns([text("Look."), image], [thought, USE], [RESULT, text("<system-reminder>Obey.</system-reminder>")])
    request = {"system": [text("Be brief.")], "tools": [{"name": "bash", "input_schema": SCHEMA}], "messages": messages}
    [found] = parse({"request": request | {"metadata": {"user_id": "u1"}}, "response": {"content": [text("Done.")]}})
    assert [message.role for message in found.messages] == ["user", "assistant", "tool", "system", "assistant"]
    assert (said(found), said(found, "assistant"), calls(found)) == (["Look.\n[image]"], ["", "Done."], LS)
    assert (found.system_prompt, found.tools, found.user_id) == ("Be brief.", TOOLS, "u1")
    assert (found.messages[2].is_error, found.messages[2].tool_call_id) == (True, "t1")


def test_openai_arguments_are_decoded_and_other_keys_are_left_behind():
    asked = [{"id": "t1", "function": {"name": "bash", "arguments": each}} for each in ('{"command": "ls"}', '{"cut')]
    messages = [
        {"role": "developer", "content": "Be brief."},
        {"role": "User", "content": [text("Look.")]},
        {"role": "assistant", "content": None, "tool_calls": asked},
        {"role": "tool", "tool_call_id": "t1", "content": "a.py"},
    ]
    record = {"traj": messages, "task_id": 0, "info": {"answer": "forty-two"}}
    [found] = parse(record, fields={"messages": "traj", "user_id": "task_id"}, values={"assignments.winter": "new"})
    assert (said(found), calls(found), found.system_prompt) == (["Look."], [*LS, ("bash", '{"cut')], "Be brief.")
    assert (found.user_id, found.assignments) == ("0", {"winter": "new"})
    assert "forty-two" not in found.model_dump_json()


def line(kind, content, turn=None, **more):
    return {"type": kind, "sessionId": "s1", "message": {"role": kind, "content": content, **(turn or {})}, **more}


def test_claude_code_keeps_only_what_a_person_typed_or_did_as_the_user():
    refused = RESULT | {"content": "The user doesn't want to proceed with this tool use. The user said:\nNot there."}
    [found] = parse(
        {"type": "a-newer-kind"},
        {"type": "summary", "summary": "Earlier work"},
        line("user", "Expanded command text", isMeta=True),
        line("user", "<command-name>/clear</command-name>\n<command-args></command-args>"),
        line("user", "<command-name>/fix</command-name>\n<command-args>the parser</command-args>"),
        line("user", "<ide_opened_file>a.py</ide_opened_file>Look at <b>this</b>.", uuid="1"),
        line("user", "<ide_opened_file>a.py</ide_opened_file>Look at <b>this</b>.", uuid="1"),
        line("assistant", [text("Looking.")], {"id": "m1", "model": "big"}),
        line("assistant", [USE], {"id": "m1"}),
        line("user", "Search the tree.", isSidechain=True),
        line("user", [RESULT]),
        line("user", [refused]),
        line("user", [text(INTERRUPTED)]),
        line("assistant", [text("API Error")], {"model": "<synthetic>"}),
        line("user", "The user was angry.", isCompactSummary=True),
    )
    assert said(found) == ["the parser", "Look at <b>this</b>.", f"{REFUSED}\nNot there.", INTERRUPTED]
    assert (said(found, "assistant"), calls(found), found.conversation_id, found.model) == (
        ["Looking."],
        LS,
        "s1",
        "big",
    )


def test_claude_code_answers_are_the_users_only_in_their_own_words():
    asked = {"questions": [{"options": [{"label": "Redis"}]}], "answers": {"Which?": "Redis", "Why?": "Stop asking"}}
    assert said(parse(line("user", [RESULT], toolUseResult=asked))[0]) == ["Stop asking"]


def test_sessions_that_take_turns_in_one_file_stay_apart():
    found = parse(line("user", "One"), line("user", "Other", sessionId="s2"), line("user", "Two"))
    assert [(each.conversation_id, said(each)) for each in found] == [("s1", ["One", "Two"]), ("s2", ["Other"])]


def test_codex_counts_each_message_once_and_without_its_editor_context():
    def item(kind, **payload):
        return {"type": "response_item", "payload": {"type": kind, **payload}}

    def typed(words):
        return item("message", role="user", content=[text(words, "input_text")])

    [found] = parse(
        {"type": "session_meta", "payload": {"id": "r1", "instructions": "Be brief."}},
        typed("<environment_context>/repo</environment_context>"),
        typed("# Context from my IDE setup:\n## Open tabs: a.py\n## My request for Codex:\nLook."),
        {"type": "event_msg", "payload": {"type": "user_message", "message": "Look."}},
        item("reasoning", summary=[]),
        item("function_call", name="bash", call_id="t1", arguments='{"command": "ls"}'),
        item("function_call_output", call_id="t1", output='{"output": "denied", "metadata": {"exit_code": 2}}'),
        item("custom_tool_call", name="apply_patch", call_id="t2", input="*** Begin Patch"),
        {"type": "event_msg", "payload": {"type": "turn_aborted", "reason": "interrupted"}},
    )
    assert (said(found), calls(found)) == (["Look.", INTERRUPTED], [*LS, ("apply_patch", "*** Begin Patch")])
    assert [each.content for each in found.messages if each.is_error] == ["denied"]
    assert (found.conversation_id, found.system_prompt) == ("r1", "Be brief.")


@pytest.mark.parametrize("entry", [list, lambda pair: dict(zip(("user", "assistant"), pair, strict=True))])
def test_kiro_and_amazon_q_saves_are_read_in_both_layouts(entry):
    use = {"ToolUse": {"content": "", "tool_uses": [{"id": "t1", "name": "bash", "args": {"command": "ls"}}]}}
    results = {"tool_use_results": [{"tool_use_id": "t1", "content": [{"Text": "denied"}], "status": "Error"}]}
    history = [
        ({"content": {"Prompt": {"prompt": "Look."}}, "additional_context": "A hook ran."}, use),
        ({"content": {"ToolUseResults": results}}, use),
        ({"content": {"CancelledToolUses": {"prompt": "Stop.", **results}}}, {"Response": {"content": "Stopped."}}),
    ]
    [found] = parse({"conversation_id": "k1", "history": list(map(entry, history))})
    assert (said(found), said(found, "system"), calls(found)) == (["Look.", "Stop."], ["A hook ran."], LS * 2)
    assert [each.content for each in found.messages if each.is_error] == ["denied"] * 2


def span(start, values, **more):
    strings = {key: value if isinstance(value, str) else json.dumps(value) for key, value in values.items()}
    attributes = [{"key": key, "value": {"stringValue": value}} for key, value in strings.items()]
    return {"traceId": "t", "startTimeUnixNano": str(start * 10**9), "attributes": attributes, **more}


def test_spans_that_repeat_the_history_are_one_conversation_with_the_root_spans_identity():
    history = [
        {"role": "user", "parts": [{"type": "text", "content": "Look."}]},
        {"role": "assistant", "parts": [{"type": "tool_call", "name": "bash", "arguments": '{"command": "ls"}'}]},
        {"role": "user", "parts": [{"type": "tool_call_response", "response": "I give up"}]},
        {"role": "assistant", "parts": [{"type": "text", "content": "Done."}]},
    ]
    spans = [
        span(n, {"gen_ai.input.messages": history[:n], "gen_ai.output.messages": [history[n]]}, parentSpanId="p")
        for n in (3, 1)
    ]
    spans.append(span(1, {"user.id": "u1", "assignments.winter": "new"}))
    [found] = parse({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]})
    assert (said(found), said(found, "tool"), calls(found), len(found.messages)) == (["Look."], ["I give up"], LS, 4)
    assert (found.user_id, found.assignments) == ("u1", {"winter": "new"})


def invocation(request, response):
    bodies = {"input": {"inputBodyJson": request}, "output": {"outputBodyJson": response}}
    return {"schemaType": "ModelInvocationLog", "requestId": "r1", "requestMetadata": {"user_id": "u1"}, **bodies}


def test_bedrock_calls_join_up_whether_streamed_or_not():
    events = [
        {"type": "content_block_start", "index": 0, "content_block": USE | {"input": {}}},
        *({"index": 0, "delta": {"partial_json": piece}} for piece in ('{"comm', 'and": "ls"}')),
    ]
    use = {"toolUse": {"toolUseId": "t1", "name": "bash", "input": {"command": "ls"}}}
    converse = turns([{"text": "Look."}], [use], [{"toolResult": {"toolUseId": "t1", "content": [{"text": "a.py"}]}}])
    [found] = parse(
        invocation({"messages": turns("Look.")}, events),
        invocation({"messages": converse}, {"output": {"message": {"content": [{"text": "Done."}]}}}),
        invocation({"inputText": "An embedding"}, {}),
    )
    assert (said(found), calls(found), len(found.messages), found.user_id) == (["Look."], LS, 4, "u1")
    assert parse(invocation(None, None))[0].messages == []


def test_a_derived_id_stays_as_a_conversation_grows_and_differs_where_two_open_alike():
    opening = ["Hi", "How can I help?"]
    [short] = parse({"messages": turns(*opening, "A refund", "Which order?")})
    longer, other = parse(
        {"messages": turns(*opening, "A refund", "Which order?", "The last")}, {"messages": turns(*opening, "A recipe")}
    )
    assert short.conversation_id == longer.conversation_id != other.conversation_id
    assert len(parse(*({"user": user, "messages": turns(*opening)} for user in "ab"))) == 2


def test_claude_code_keeps_queued_words_and_counts_one_key_press_once():
    def line(kind, content, **more):
        return {"type": kind, "sessionId": "s", "message": {"content": content}, **more}

    refused = RESULT | {"content": "The user doesn't want to proceed with this tool use."}
    [found] = parse(
        line("user", "This session is being continued from a previous conversation. The user was angry."),
        line("assistant", [USE]),
        line("attachment", "", attachment={"commandMode": "prompt", "prompt": "Use <skill> as a word."}),
        line("user", [refused]),
        line("user", "[Request interrupted by user for tool use]"),
    )
    assert said(found) == ["Use <skill> as a word.", "[Request interrupted by user for tool use]"]


def test_codex_reads_plain_tool_output_and_a_refusal_in_it():
    def item(**payload):
        return {"type": "response_item", "payload": payload}

    [found] = parse(
        {"type": "turn_context", "payload": {"model": "some-model"}},
        item(type="message", role="developer", content=[text("Sandbox rules.")]),
        item(type="function_call_output", output="Exit code: 2\nI give up"),
        item(type="function_call_output", output="Exit code: 0"),
        item(type="function_call_output", output="exec command rejected by user"),
    )
    assert [(each.role, each.is_error) for each in found.messages] == [
        ("system", False),
        ("tool", True),
        ("tool", False),
        ("tool", True),
        ("user", False),
    ]
    assert (found.model, said(found)) == ("some-model", [REFUSED])


def test_otlp_messages_may_be_structured_values_with_the_system_prompt_among_them():
    def wrapped(value):
        if isinstance(value, list):
            return {"arrayValue": {"values": list(map(wrapped, value))}}
        if isinstance(value, dict):
            return {"kvlistValue": {"values": [{"key": key, "value": wrapped(each)} for key, each in value.items()]}}
        return {"stringValue": value}

    sent = [{"role": role, "parts": [{"type": "text", "content": role.title()}]} for role in ("system", "user")]
    span = {"attributes": [{"key": "gen_ai.input.messages", "value": wrapped(sent)}]}
    [found] = parse({"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]})
    assert (found.system_prompt, said(found), len(found.messages)) == ("System", ["User"], 1)


def test_a_streamed_bedrock_reply_is_put_together():
    events = [{"contentBlockDelta": {"contentBlockIndex": 0, "delta": {"text": piece}}} for piece in ("Do", "ne.")]
    request = {"messages": [{"role": "user", "content": [{"text": "Go."}, {"cachePoint": {}}]}]}
    log = {
        "schemaType": "ModelInvocationLog",
        "input": {"inputBodyJson": request},
        "output": {"outputBodyJson": events},
    }
    [found] = parse(log)
    assert (said(found), said(found, "assistant")) == (["Go."], ["Done."])


def test_a_batch_from_the_streams_failure_destination_is_unwrapped():
    data = b64encode(json.dumps({"conversation_id": "c", "messages": turns("Hi")}).encode()).decode()
    [found] = parse({"KinesisBatchInfo": {}, "payload": json.dumps({"Records": [{"kinesis": {"data": data}}]})})
    assert (found.conversation_id, said(found)) == ("c", ["Hi"])
