"""Writes one made-up conversation as each producer would, and reads logs back."""

import csv
import json
from collections import Counter
from dataclasses import dataclass, field
from hashlib import md5
from io import BytesIO, StringIO

from assay.conversations.logs.gathering import gather
from assay.conversations.logs.mapping import FieldMapping
from assay.conversations.logs.outcomes import SetAside, Unreadable
from assay.conversations.logs.protobuf import KPL
from assay.conversations.logs.reading import read
from assay.conversations.models import Conversation

START = 1_796_119_200


@dataclass
class Parsed:
    conversations: list = field(default_factory=list)
    records: list = field(default_factory=list)
    unreadable: list = field(default_factory=list)
    aside: Counter = field(default_factory=Counter)
    warnings: list = field(default_factory=list)

    @property
    def only(self):
        [conversation] = self.conversations
        assert not self.unreadable
        return conversation


def as_bytes(file):
    if isinstance(file, list):
        file = "".join(json.dumps(record) + "\n" for record in file)
    return file.encode() if isinstance(file, str) else file


def parse_files(*files, name="log", **mapping):
    """Each file is a list of records, text or bytes."""
    parsed = Parsed()
    for file in files:
        for found in read(BytesIO(as_bytes(file)), name, FieldMapping(**mapping)):
            if isinstance(found, SetAside):
                parsed.aside[found.reason] += found.count
            elif isinstance(found, Unreadable):
                parsed.unreadable.append(found)
            else:
                parsed.records.append(found[1])
    copies = [record.model_copy() for record in parsed.records]
    lines = gather(copies, parsed.warnings.append, parsed.aside)
    parsed.conversations = [Conversation.model_validate_json(line) for line in lines]
    return parsed


def parse_records(*records, **options):
    return parse_files(list(records), **options)


def script(conversation):
    """What was said, in the form that the writers take: `call` is the agent using the tool, under that id."""
    return [
        ("call", each.tool_calls[0].id) if each.tool_calls else (each.role, each.content)
        for each in conversation.messages
        if each.role != "system"
    ]


def typed(conversation):
    return [text for role, text in script(conversation) if role == "user"]


def exchanges(*texts):
    return [("assistant" if number % 2 else "user", text) for number, text in enumerate(texts)]


def _shaped(steps, user, assistant, call, result):
    turns, call_id = [], None
    for role, text in steps:
        call_id = text if role == "call" else call_id
        turns.append(
            result(call_id, text)
            if role == "tool"
            else {"user": user, "assistant": assistant, "call": call}[role](text)
        )
    return turns


def _plain(role, key="content", name="role"):
    return lambda text: {name: role, key: text}


def _blocks(role, key, block):
    return lambda *values: {"role": role, key: [block(*values)]}


def openai(steps):
    def call(name):
        return {
            "role": "assistant",
            "content": None,
            "tool_calls": [{"id": name, "function": {"name": "look", "arguments": "{}"}}],
        }

    return _shaped(
        steps,
        _plain("user"),
        _plain("assistant"),
        call,
        lambda name, text: {"role": "tool", "tool_call_id": name, "content": text},
    )


def anthropic(steps):
    use = _blocks("assistant", "content", lambda name: {"type": "tool_use", "id": name, "name": "look", "input": {}})
    result = _blocks(
        "user", "content", lambda name, text: {"type": "tool_result", "tool_use_id": name, "content": text}
    )
    return _shaped(
        steps, _plain("user"), _blocks("assistant", "content", lambda text: {"type": "text", "text": text}), use, result
    )


def converse(steps):
    user, assistant = (_blocks(role, "content", lambda text: {"text": text}) for role in ("user", "assistant"))
    use = _blocks("assistant", "content", lambda name: {"toolUse": {"toolUseId": name, "name": "look", "input": {}}})
    result = _blocks(
        "user", "content", lambda name, text: {"toolResult": {"toolUseId": name, "content": [{"text": text}]}}
    )
    return _shaped(steps, user, assistant, use, result)


def gemini(steps):
    user, model = (_blocks(role, "parts", lambda text: {"text": text}) for role in ("user", "model"))
    call = _blocks("model", "parts", lambda name: {"functionCall": {"id": name, "name": "look", "args": {}}})
    result = _blocks("user", "parts", lambda name, text: {"functionResponse": {"id": name, "response": text}})
    return _shaped(steps, user, model, call, result)


def gen_ai(steps):
    user, assistant = (
        _blocks(role, "parts", lambda text: {"type": "text", "content": text}) for role in ("user", "assistant")
    )
    call = _blocks("assistant", "parts", lambda name: {"type": "tool_call", "id": name, "name": "look"})
    result = _blocks("tool", "parts", lambda name, text: {"type": "tool_call_response", "id": name, "response": text})
    return _shaped(steps, user, assistant, call, result)


def responses(steps):
    def reply(text):
        return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}

    return _shaped(
        steps,
        _plain("user"),
        reply,
        lambda name: {"type": "function_call", "call_id": name, "name": "look", "arguments": "{}"},
        lambda name, text: {"type": "function_call_output", "call_id": name, "output": text},
    )


def langchain(steps):
    def dumped(kind, **fields):
        return {"lc": 1, "type": "constructor", "id": ["langchain", "schema", "messages", kind], "kwargs": fields}

    return _shaped(
        steps,
        lambda text: dumped("HumanMessage", content=text),
        lambda text: dumped("AIMessage", content=text),
        lambda name: dumped("AIMessage", content="", tool_calls=[{"id": name, "name": "look", "args": {}}]),
        lambda name, text: dumped("ToolMessage", content=text, tool_call_id=name),
    )


def iso(seconds):
    return f"2026-12-01T{10 + seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}Z"


def any_value(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": [{"key": key, "value": any_value(each)} for key, each in value.items()]}}
    if isinstance(value, list):
        return {"arrayValue": {"values": list(map(any_value, value))}}
    return {"stringValue": value} if isinstance(value, str) else {} if value is None else {"intValue": str(value)}


def attributes(values):
    texts = {key: each if isinstance(each, str) else json.dumps(each) for key, each in values.items()}
    return [{"key": key, "value": {"stringValue": text}} for key, text in texts.items()]


def span(name, values, *, trace=1, parent=None, at=0, seconds=0.5, **more):
    return {
        "traceId": f"{trace:032x}",
        "spanId": f"{name:016x}",
        **({"parentSpanId": f"{parent:016x}"} if parent else {}),
        "startTimeUnixNano": str(int((START + at) * 10**9)),
        "endTimeUnixNano": str(int((START + at + seconds) * 10**9)),
        "attributes": attributes(values),
        **more,
    }


def export(*spans):
    return {"resourceSpans": [{"resource": {}, "scopeSpans": [{"spans": list(spans)}]}]}


def log_record(name, *, values=None, body=None, trace=1, span=None, at=0):
    ids = {"traceId": f"{trace:032x}", "spanId": f"{span:016x}"} if span else {}
    time = str(int((START + at) * 10**9))
    return {
        "eventName": name,
        "timeUnixNano": time,
        "attributes": attributes(values or {}),
        "body": any_value(body),
        **ids,
    }


def kpl_aggregate(*records):
    def field(tag, data):
        size = len(data)
        return bytes([tag, size] if size < 128 else [tag, size & 127 | 128, size >> 7]) + data

    inner = (field(0x1A, b"\x08\x00" + field(0x1A, json.dumps(each).encode())) for each in records)
    body = field(0x0A, b"key") + b"".join(inner)
    return KPL + body + md5(body).digest()


def log_export(*records):
    return {"resourceLogs": [{"scopeLogs": [{"logRecords": list(records)}]}]}


def chat(steps, system=None):
    """The attributes of a span whose reply is the last of `steps`."""
    *request, reply = gen_ai(steps)
    prompt = {"gen_ai.system_instructions": [{"type": "text", "content": system}]} if system else {}
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": request,
        "gen_ai.output.messages": [reply],
        **prompt,
    }


def flattened(prefix, value):
    if not isinstance(value, dict | list):
        return {} if value is None else {prefix: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {name: each for key, inner in items for name, each in flattened(f"{prefix}.{key}", inner).items()}


def openinference(steps):
    *request, reply = (
        {"message": turn | {"tool_calls": [{"tool_call": call} for call in turn.get("tool_calls", [])]}}
        for turn in openai(steps)
    )
    sides = flattened("llm.input_messages", request) | flattened("llm.output_messages", [reply])
    return {"openinference.span.kind": "LLM", **sides}


def indexed(steps):
    *request, reply = (
        turn | {"tool_calls": [{"id": call["id"], **call["function"]} for call in turn.get("tool_calls", [])]}
        for turn in openai(steps)
    )
    return {
        "llm.request.type": "chat",
        **flattened("gen_ai.prompt", request),
        **flattened("gen_ai.completion", [reply]),
    }


def message_events(steps):
    *request, reply = openai(steps)
    events = [(f"gen_ai.{turn['role']}.message", turn | {"id": turn.get("tool_call_id")}) for turn in request]
    return [*events, ("gen_ai.choice", {"message": reply})]


def _with_span_events(steps, number, identity):
    events = [
        {"name": name, "attributes": attributes({key: each for key, each in values.items() if each is not None})}
        for name, values in message_events(steps)
    ]
    return export(
        span(number, {"gen_ai.operation.name": "chat"} | identity, trace=number, at=60 * number, events=events)
    )


def _jaeger(steps, number, identity):
    tags = [{"key": each["key"], "value": each["value"]["stringValue"]} for each in attributes(chat(steps) | identity)]
    one = {"traceID": f"{number}", "spanID": "1", "startTime": (START + 60 * number) * 10**6, "tags": tags}
    return {"data": [{"traceID": f"{number}", "spans": [one]}]}


def _in_span(convention):
    return lambda steps, number, identity: export(
        span(number, convention(steps) | identity, trace=number, at=60 * number)
    )


def _logged(shape, key, wrap):
    def write(steps, number, identity):
        *request, reply = shape(steps)
        return {"request": {key: request, "metadata": identity}, "response": wrap(reply), "timestamp": iso(60 * number)}

    return write


def spend_row(steps, number, identity):
    *request, reply = openai(steps)
    return {
        "request_id": f"r{number}",
        "call_type": "acompletion",
        "spend": 0.1,
        "startTime": iso(60 * number),
        "session_id": identity.get("session_id", f"{number:08}-0000-4000-8000-000000000000"),
        "user": "the key's owner",
        "end_user": identity["user_id"],
        "messages": {},
        "proxy_server_request": {"messages": request},
        "response": {"choices": [{"message": reply}]},
    }


def _phoenix_row(steps, number, identity):
    def listed(turns):
        calls = ([{"tool_call": call} for call in turn.get("tool_calls", [])] or None for turn in turns)
        return [
            {f"message.{key}": value for key, value in (turn | {"tool_calls": own}).items()}
            for turn, own in zip(turns, calls, strict=True)
        ]

    return {
        "context.trace_id": f"t{number}",
        "context.span_id": "s1",
        "span_kind": "LLM",
        "start_time": (START + 60 * number) * 1000,
        "attributes.llm.input_messages": listed(openai(steps)[:-1]),
        "attributes.llm.output_messages": listed(openai(steps)[-1:]),
        "attributes.session.id": identity.get("session_id"),
        "attributes.user": {"id": identity["user_id"]},
    }


def flat_span(name, values, *, trace=1, parent=None, at=0):
    context = {"trace_id": f"0x{trace:032x}", "span_id": f"0x{name:016x}"}
    return {"context": context, "parent_id": parent and f"0x{parent:016x}", "start_time": iso(at), "attributes": values}


CALL_WRITERS = {
    "litellm": spend_row,
    "phoenix": _phoenix_row,
    "spans": lambda steps, number, identity: flat_span(1, chat(steps) | identity, trace=number, at=60 * number),
    "openai": _logged(openai, "messages", lambda reply: {"choices": [{"message": reply}]}),
    "anthropic": _logged(anthropic, "messages", lambda reply: {"content": reply["content"]}),
    "responses": _logged(responses, "input", lambda reply: {"output": [reply]}),
    "gemini": _logged(gemini, "contents", lambda reply: {"candidates": [{"content": reply}]}),
    "bedrock": lambda steps, number, identity: {
        "schemaType": "ModelInvocationLog",
        "requestId": f"r{number}",
        "timestamp": iso(60 * number),
        "requestMetadata": identity,
        "input": {"inputBodyJson": {"messages": converse(steps)[:-1]}},
        "output": {"outputBodyJson": {"output": {"message": converse(steps)[-1]}}},
    },
    "gen_ai": _in_span(chat),
    "openinference": _in_span(openinference),
    "indexed": _in_span(indexed),
    "span events": _with_span_events,
    "log records": lambda steps, number, identity: log_export(
        *(
            log_record(name, values=identity, body=body, trace=number, span=1, at=60 * number + at / 100)
            for at, (name, body) in enumerate(message_events(steps))
        )
    ),
    "tempo": lambda *call: {"batches": _in_span(chat)(*call)["resourceSpans"]},
    "jaeger": _jaeger,
    "langfuse": lambda steps, number, identity: {
        "trace": {"id": f"t{number}", "sessionId": identity.get("session_id"), "userId": identity["user_id"]},
        "observations": [
            {
                "id": "g",
                "type": "GENERATION",
                "startTime": iso(60 * number),
                "input": json.dumps(openai(steps)[:-1]),
                "output": openai(steps)[-1],
            }
        ],
    },
    "langsmith": lambda steps, number, identity: {
        "id": f"run{number}",
        "run_type": "llm",
        "session_id": "the project",
        "start_time": iso(60 * number),
        "extra": {"metadata": identity},
        "inputs": {"messages": [langchain(steps)[:-1]]},
        "outputs": {"generations": [[{"message": langchain(steps)[-1]}]]},
    },
}
"""Each takes a call's messages with its reply last, its number from 1, and its identity."""


def claude_code(steps, session="c1", **more):
    return [
        {"type": turn["role"], "sessionId": session, "uuid": f"line{number}", "message": turn, **more}
        for number, turn in enumerate(anthropic(steps))
    ]


def codex(steps, **meta):
    items = [{"type": "response_item", "payload": {"type": "message", **item}} for item in responses(steps)]
    return [{"type": "session_meta", "payload": {"id": "c1", **meta}}, *items]


def _kiro(steps):
    def entry(turn):
        ((kind, data),) = turn["content"][0].items()
        name = "ToolResults" if kind == "toolResult" else "Prompt" if turn["role"] == "user" else "AssistantMessage"
        return {"kind": name, "data": {"content": [{"kind": kind, "data": data}]}}

    return [
        {
            "format": "kiro-session-export-v1",
            "metadata": {"session_id": "c1"},
            "log_entries": list(map(entry, converse(steps))),
        }
    ]


def _atif(steps):
    found = []
    for role, text in steps:
        if role == "tool":
            found[-1]["observation"] = {"results": [{"content": text}]}
        elif role == "call":
            found.append(
                {"source": "agent", "message": "", "tool_calls": [{"tool_call_id": text, "function_name": "look"}]}
            )
        else:
            found.append({"source": "user" if role == "user" else "agent", "message": text})
    return [{"schema_version": "ATIF-v1.6", "session_id": "c1", "steps": found}]


def _sharegpt(steps):
    turns = _shaped(
        steps,
        _plain("human", "value", "from"),
        _plain("gpt", "value", "from"),
        lambda name: {"from": "function_call", "value": json.dumps({"id": name, "name": "look", "arguments": {}})},
        lambda name, text: {"from": "observation", "value": text},
    )
    return [{"conversation_id": "c1", "conversations": turns}]


def _vercel(steps):
    turns = []
    for role, text in steps:
        if role == "user" or not turns or turns[-1]["role"] == "user":
            turns.append({"role": "user" if role == "user" else "assistant", "parts": []})
        if role == "tool":
            turns[-1]["parts"][-1]["output"] = text
        else:
            turns[-1]["parts"].append(
                {"type": "tool-look", "toolCallId": text} if role == "call" else {"type": "text", "text": text}
            )
    return [{"conversation_id": "c1", "messages": turns}]


def _cline(steps):
    def said(*texts):
        return {
            "role": "user",
            "content": [
                {"type": "text", "text": text} for text in (*texts, "<environment_details>\n</environment_details>")
            ],
        }

    turns = anthropic(steps)
    for number, (role, text) in enumerate(steps):
        if role == "user":
            turns[number] = said(f"<feedback>\n{text}\n</feedback>" if number else f"<task>\n{text}\n</task>")
        elif role == "tool":
            turns[number] = said("[look for 'it'] Result:", text)
    return [{"conversation_id": "c1", "messages": turns}]


def chatgpt(steps):
    def said(role, text, **more):
        return {"author": {"role": role}, "content": {"content_type": "text", "parts": [text]}, **more}

    nodes, parent = {"root": {"message": None, "parent": None}}, "root"
    for number, (role, text) in enumerate(steps):
        name = text if role == "call" else f"n{number}"
        turn = said("assistant", "{}", recipient="look") if role == "call" else said(role, text)
        nodes[name] = {"message": turn, "parent": parent}
        nodes[f"other{number}"] = {"message": said("user", "Taken back."), "parent": parent}
        parent = name
    return [{"id": "c1", "mapping": nodes, "current_node": parent}]


def claude_ai(steps):
    kept = []
    for (role, _), turn in zip(steps, anthropic(steps), strict=True):
        if role == "user" or not kept or kept[-1]["sender"] == "human":
            parent = kept[-1]["uuid"] if kept else "00000000-0000-4000-8000-000000000000"
            sender = "human" if role == "user" else "assistant"
            kept.append({"uuid": f"m{len(kept)}", "parent_message_uuid": parent, "sender": sender, "content": []})
        kept[-1]["content"] += [{"type": "text", "text": turn["content"]}] if role == "user" else turn["content"]
    others = [each | {"uuid": f"x{each['uuid']}", "content": [], "text": "Taken back."} for each in kept]
    return [{"uuid": "c1", "chat_messages": [each for pair in zip(others, kept, strict=True) for each in pair]}]


def opencode(steps):
    turns = []
    for number, (role, text) in enumerate(steps):
        if role == "tool":
            turns[-1]["parts"][0]["state"] = {"status": "completed", "output": text}
            continue
        call = {"type": "tool", "tool": "look", "callID": text, "state": {"status": "running"}}
        parts = [call if role == "call" else {"type": "text", "text": text}]
        parts += [{"type": "text", "text": "Called the Read tool.", "synthetic": True}] if role == "user" else []
        turns.append({"info": {"id": f"m{number}", "role": "user" if role == "user" else "assistant"}, "parts": parts})
    return [{"info": {"id": "c1"}, "messages": turns}]


def cursor(steps):
    wrapped = [
        (role, f"<timestamp>Monday</timestamp>\n<user_query>\n{text}\n</user_query>" if role == "user" else text)
        for role, text in steps
    ]
    return [{"role": turn["role"], "message": {"content": turn["content"]}} for turn in anthropic(wrapped)]


def copilot_cli(steps):
    def event(kind, **data):
        return {"type": kind, "data": data}

    events = _shaped(
        steps,
        lambda text: event("user.message", content=text, transformedContent=f"It is Monday. {text}"),
        lambda text: event("assistant.message", content=text),
        lambda name: event("assistant.message", content="", toolRequests=[{"toolCallId": name, "name": "look"}]),
        lambda name, text: event("tool.execution_complete", toolCallId=name, result={"content": text}),
    )
    return [event("session.start", sessionId="c1"), *events]


def copilot_chat(steps):
    requests = []
    for role, text in steps:
        if role == "user":
            rounds, results, shown = [], {}, []
            metadata = {"toolCallRounds": rounds, "toolCallResults": results}
            requests.append({"message": {"text": text}, "response": shown, "result": {"metadata": metadata}})
        elif role == "call":
            rounds.append({"toolCalls": [{"id": text, "name": "look"}]})
        elif role == "tool":
            results[rounds[-1]["toolCalls"][0]["id"]] = {
                "content": [{"value": {"node": {"children": [{"text": text}]}}}]
            }
        else:
            rounds.append({"response": text})
            shown += [{"kind": "thinking", "value": "Hmm."}, {"value": text[:2]}, {"value": text[2:]}]
    return [{"sessionId": "c1", "responderUsername": "GitHub Copilot", "requests": requests}]


def _copilot_chat_log(steps):
    [whole] = copilot_chat(steps)
    lines = [{"kind": 0, "v": whole | {"requests": []}}]
    for at, request in enumerate(whole["requests"]):
        lines += [
            {"kind": 2, "k": ["requests"], "v": [{"message": {"text": "Taken back."}}]},
            {"kind": 1, "k": ["inputState", "inputText"], "v": "Never sent."},
            {"kind": 2, "k": ["requests"], "i": at, "v": [{"message": request["message"]}]},
            {"kind": 2, "k": ["requests", at, "response"], "v": request["response"]},
            {"kind": 1, "k": ["requests", at, "result"], "v": request["result"]},
        ]
    return lines


def gemini_cli(steps):
    turns = []
    for number, (role, text) in enumerate(steps):
        if role == "tool":
            turns[-1]["toolCalls"][0]["result"] = [{"functionResponse": {"response": {"output": text}}}]
            continue
        turn = {"id": f"m{number}", "timestamp": iso(number), "type": "user" if role == "user" else "gemini"}
        call = {"content": "", "toolCalls": [{"id": text, "name": "look", "args": {}}]}
        turns.append(turn | (call if role == "call" else {"content": text}))
    return [{"sessionId": "c1", "projectHash": "p", "messages": turns}]


def _gemini_cli_log(steps):
    lines = [{"sessionId": "c1", "projectHash": "p"}]
    for turn in gemini_cli(steps)[0]["messages"]:
        lines += [turn | {"id": "undone", "content": "Taken back."}, {"$rewindTo": "undone"}]
        lines += [turn | {"toolCalls": []}, {"$set": {"lastUpdated": iso(0)}}, turn]
    return lines


def rows(steps, name="c1"):
    return [{"conversation_id": name, "position": number, **turn} for number, turn in enumerate(openai(steps))]


def as_csv(records, separator=","):
    text = StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for each in records for key in each)), delimiter=separator)
    writer.writeheader()
    writer.writerows(
        {key: json.dumps(cell) if isinstance(cell, list) else cell for key, cell in each.items()} for each in records
    )
    return text.getvalue()


LOG_WRITERS = {
    "claude-code": claude_code,
    "codex": codex,
    "chatgpt": chatgpt,
    "claude-ai": claude_ai,
    "opencode": opencode,
    "cursor": cursor,
    "copilot-cli": copilot_cli,
    "copilot-chat": copilot_chat,
    "copilot-chat-log": _copilot_chat_log,
    "gemini-cli": gemini_cli,
    "gemini-cli-log": _gemini_cli_log,
    "kiro": _kiro,
    "atif": _atif,
    "sharegpt": _sharegpt,
    "vercel": _vercel,
    "cline": _cline,
    "langchain": lambda steps: [{"conversation_id": "c1", "messages": langchain(steps)}],
    "rows": rows,
    "csv": lambda steps: as_csv(rows(steps)),
}
"""Each gives a file of the whole conversation, whose id is c1 if the format has ids."""
