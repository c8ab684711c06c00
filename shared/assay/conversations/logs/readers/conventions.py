"""Where each family of instrumentations keeps a model call in a span's attributes and events."""

from typing import Any, Literal

from assay.conversations.logs.readers import langfuse_values
from assay.conversations.logs.readers.calls import as_given, exchange, json_in, roles_in, turns_of
from assay.conversations.logs.readers.identity import labels
from assay.conversations.logs.readers.values import WRONG_SHAPE, Json, amount, decoded, first, message, text_of

SpanKind = Literal["model", "tool", "agent", "other"]
Event = tuple[str, Json]

DETAILS = "gen_ai.client.inference.operation.details"
MESSAGE_EVENTS = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}
CHOICE = "gen_ai.choice"
_KINDS: dict[str, SpanKind] = {
    **dict.fromkeys(("chat", "text_completion", "generate_content", "completion", "llm", "generation"), "model"),
    **dict.fromkeys(("execute_tool", "tool", "ai.toolcall"), "tool"),
    **dict.fromkeys(("invoke_agent", "invoke_workflow", "agent"), "agent"),
    **dict.fromkeys(("embeddings", "embedding", "rerank", "retrieval"), "other"),
}
_NAMES_A_KIND = ("gen_ai.operation.name", "openinference.span.kind", "llm.request.type", "traceloop.span.kind")
_HOLDS_A_REQUEST = ("gen_ai.input.messages", "gen_ai.prompt.0.content", "gen_ai.prompt.0.role", "ai.prompt.messages")
_ADK_REQUEST = "gcp.vertex.agent.llm_request"
_REQUEST_LISTS = ("llm.input_messages.", "gen_ai.prompt.")
_REPLY_LISTS = ("llm.output_messages.", "gen_ai.completion.")
_METADATA = (
    "traceloop.association.properties.",
    "ai.telemetry.metadata.",
    "langsmith.metadata.",
    "langfuse.trace.metadata.",
    "langfuse.observation.metadata.",
    "langfuse.",
)
_LANGFUSE_METADATA = ("langfuse.trace.metadata", "langfuse.observation.metadata")
_SYNONYMS = {"sessionId": "session_id", "thread_id": "session_id", "conversation.id": "session_id"}
_MODELS = (
    "gen_ai.response.model",
    "gen_ai.request.model",
    "llm.model_name",
    "ai.model.id",
    "langfuse.observation.model.name",
)
_USAGE = {
    "input_tokens": ("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt"),
    "output_tokens": ("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion"),
}


def kind_of(attributes: Json, events: list[Event]) -> SpanKind:
    for key in (*_NAMES_A_KIND, "ai.operationId", "langfuse.observation.type"):
        if kind := _KINDS.get(str(attributes.get(key)).lower()):
            return kind
    has_messages = first(attributes, *_HOLDS_A_REQUEST) or attributes.get(_ADK_REQUEST, "{}") != "{}"
    if has_messages or any(name in MESSAGE_EVENTS or name in (CHOICE, DETAILS) for name, _ in events):
        return "agent" if "gen_ai.operation.name" in attributes or "event_loop.cycle_id" in attributes else "model"
    return "agent" if "langfuse.trace.input" in attributes else "other"


def is_listed_message(key: str) -> bool:
    """Some conventions spend two or more attributes on each message, so a long history outgrows a span's limit."""
    return key.startswith(_REQUEST_LISTS + _REPLY_LISTS) and key.split(".")[2].isdecimal()


def identity_in(attributes: Json) -> Json:
    flat: Json = {}
    for key in (*_LANGFUSE_METADATA, "metadata"):
        if key in attributes and isinstance(metadata := decoded(attributes[key]), dict):
            flat |= metadata
    for key, value in attributes.items():
        if key.startswith(_LANGFUSE_METADATA) and isinstance(value, str) and value.startswith('"'):
            value = decoded(value)  # Langfuse's SDK writes each value as JSON, text too.
        flat[key] = value
        if key.startswith(_METADATA):
            flat.setdefault(next(key.removeprefix(each) for each in _METADATA if key.startswith(each)), value)
    found = labels({_SYNONYMS[key]: flat[key] for key in _SYNONYMS if key in flat} | flat)
    found.pop("model", None)
    for prompt in ("gen_ai.prompt", "langfuse.observation.prompt"):
        if (name := attributes.get(f"{prompt}.name")) and (version := attributes.get(f"{prompt}.version")):
            found.setdefault("prompt_version", f"{name}@{version}")
    return found


def usage_in(attributes: Json) -> Json:
    found = {name: count for name, keys in _USAGE.items() if (count := amount(first(attributes, *keys))) is not None}
    return langfuse_values.usage_of(attributes.get("langfuse.observation.usage_details")) | found


def model_in(attributes: Json) -> Any:
    return first(attributes, *_MODELS)


def tool_result_in(attributes: Json) -> Json | None:
    """The message that a tool's span holds, if it names the call that it answers."""
    call_id = first(attributes, "ai.toolCall.id", "gen_ai.tool.call.id")
    result = first(attributes, "ai.toolCall.result", "gen_ai.tool.call.result")
    if call_id is None or result is None:
        return None
    return message("tool", text_of({"type": "json", "value": decoded(result)}), tool_call_id=call_id)


def call_in_full_span(attributes: Json, events: list[Event]) -> Json:
    """For a span that had more attributes or events than its SDK keeps. Python's keeps the last, others the first."""
    if (whole := _whole_values(attributes)) and _has_reply(whole):
        return whole
    fields = call_in(attributes, events) or {"messages": []}
    last = next(reversed(attributes), "")
    if not last.startswith(_REQUEST_LISTS) and _has_reply(fields) and _lists_a_reply(attributes):
        return fields
    if is_listed_message(last):
        # The last message that was kept may lack its text or its calls.
        cut = ".".join(last.split(".")[:3]) + "."
        fields = call_in({key: each for key, each in attributes.items() if not key.startswith(cut)}, events) or {}
    return {"messages": []} | fields | {"incomplete": "end_dropped"}


def _lists_a_reply(attributes: Json) -> bool:
    """Otherwise an assistant's message at the end is only where the request was cut."""
    listed = [key for key in attributes if is_listed_message(key)]
    return not listed or "output.value" in attributes or any(key.startswith(_REPLY_LISTS) for key in listed)


def call_in(attributes: Json, events: list[Event]) -> Json | None:
    """The fields of a span's model call, or None if it has no messages."""
    for name, values in events:
        if name in (DETAILS, "gen_ai.content.prompt", "gen_ai.content.completion"):
            attributes = attributes | values
    for convention in (_gen_ai, _openinference, _indexed, _adk, _vercel, _whole_values, _langfuse):
        if fields := convention(attributes):
            return fields
    return _from_events(attributes, events)


def _has_reply(fields: Json) -> bool:
    last = fields["messages"][-1] if fields["messages"] else {}
    return last.get("role") == "assistant" and bool(last["content"] or last.get("tool_calls"))


def _gen_ai(attributes: Json) -> Json | None:
    request = first(attributes, "gen_ai.input.messages", "gen_ai.prompt")
    reply = first(attributes, "gen_ai.output.messages", "gen_ai.completion")
    if request is None and reply is None:
        return None
    reply = turns_of(json_in(reply) if "gen_ai.output.messages" in attributes else decoded(reply), "assistant")
    # Several outputs are alternatives, unless an agent's steps are among them.
    steps = any(turn.get("role") == "tool" for turn in reply)
    request = json_in(request) if "gen_ai.input.messages" in attributes else decoded(request)
    fields = exchange(_setup(attributes) | {"messages": request}, reply if steps else reply[:1])
    # any-agent spreads its replies over spans that have no request, under a key of its own.
    return fields | {"incomplete": "unreadable"} if not reply and "gen_ai.output" in attributes else fields


def _setup(attributes: Json) -> Json:
    prompt = first(attributes, "gen_ai.system_instructions", "system_prompt")
    system = blocks if isinstance(blocks := decoded(prompt), list) else prompt
    return {"system": system, "tools": attributes.get("gen_ai.tool.definitions")}


def _openinference(attributes: Json) -> Json | None:
    request, reply = (_listed(attributes, f"llm.{side}_messages.") for side in ("input", "output"))
    if not request:
        prompts = decoded(attributes.get("llm.prompts"))  # A bare completion's.
        if not isinstance(prompts, list) or len(prompts) != 1:
            return None
        return exchange({"prompt": prompts[0]}, attributes.get("output.value"))
    offered = [each["tool"]["json_schema"] for each in _listed(attributes, "llm.tools.").values()]

    def turn(item: Json) -> Json:
        own: Json = item["message"]
        blocks = [{"type": "text", **each["message_content"]} for each in own.get("contents", {}).values()]
        calls = [each["tool_call"] for each in own.get("tool_calls", {}).values()]
        if "function_call_name" in own:
            calls.append({"name": own["function_call_name"], "arguments": own.get("function_call_arguments_json")})
        blocks = [each for each in blocks if each["type"] != "tool_use"]  # These are among the calls too.
        return own | {"content": blocks or _blocks_or_text(own.get("content")), "tool_calls": calls}

    whole = len(request) == max(request) + 1 and all("role" in item["message"] for item in request.values())
    if not whole and (fields := _whole_values(attributes)):
        return fields
    turns = [turn(each) for each in request.values() if "role" in each["message"]]
    replies = [{"role": "assistant"} | turn(each) for each in reply.values()]
    # Some instrumentations list the request's messages, and keep only a copy of the response.
    copy = attributes.get("output.value")
    response = replies or (decoded(copy) if isinstance(copy, str) and copy.startswith("{") else copy)
    fields = exchange({"messages": turns, "tools": offered}, response)
    return fields if "role" in request.get(0, {}).get("message", {}) else fields | {"incomplete": "start_dropped"}


def _indexed(attributes: Json) -> Json | None:
    """OpenLLMetry's `gen_ai.prompt.N`."""
    request, reply = _listed(attributes, "gen_ai.prompt."), _listed(attributes, "gen_ai.completion.")
    if not request:
        return None

    def turn(item: Json, role: str) -> Json:
        calls = list(item.get("tool_calls", {}).values())
        return {"role": role} | item | {"content": _blocks_or_text(item.get("content")), "tool_calls": calls}

    # A completion's one prompt has no role. Any other without one has lost it.
    turns = [turn(each, "user") for each in request.values() if "role" in each or list(request) == [0]]
    replies = [turn(each, "assistant") for each in reply.values() if each.get("role") != "thinking"][:1]
    offered = list(_listed(attributes, "llm.request.functions.").values())
    fields = exchange({"messages": turns, "tools": offered}, replies)
    return fields if "role" in request.get(0, {}) or list(request) == [0] else fields | {"incomplete": "start_dropped"}


def _adk(attributes: Json) -> Json | None:
    request = json_in(attributes.get(_ADK_REQUEST))
    return exchange(request, json_in(attributes.get("gcp.vertex.agent.llm_response"))) if request else None


def _vercel(attributes: Json) -> Json | None:
    if "ai.prompt.messages" not in attributes:
        return None
    calls = [{"type": "tool-call", **each} for each in json_in(attributes.get("ai.response.toolCalls")) or []]
    reply = [*filter(None, [first(attributes, "ai.response.text", "ai.response.object")]), *calls]
    request = {"messages": json_in(attributes["ai.prompt.messages"]), "tools": attributes.get("ai.prompt.tools")}
    return exchange(request, reply and {"role": "assistant", "content": reply})


def _whole_values(attributes: Json) -> Json | None:
    """OpenInference's copy of the request and the response, which may be anything."""
    if "input.value" not in attributes:
        return None
    try:
        fields = exchange(as_given(attributes["input.value"]), as_given(attributes.get("output.value")))
    except WRONG_SHAPE:
        return None
    return fields if "user" in roles_in(fields) else None


def _langfuse(attributes: Json) -> Json | None:
    holder = "langfuse.observation" if "langfuse.observation.input" in attributes else "langfuse.trace"
    return langfuse_values.call_of(attributes.get(f"{holder}.input"), attributes.get(f"{holder}.output"))


def _from_events(attributes: Json, events: list[Event]) -> Json | None:
    listed = decoded(attributes.get("events"))  # Pydantic AI's first form.
    events = events or [(each.get("event.name", ""), each) for each in (listed if isinstance(listed, list) else [])]
    turns = [turn for name, values in events if (turn := event_turn(name, values))]
    return exchange(_setup(attributes) | {"messages": turns}) if turns else None


def event_turn(name: str, values: Json) -> Json | None:
    """The message in an event or a log record. None if it is no such event, or a second choice."""
    values = inner if isinstance(inner := decoded(values.get("gen_ai.event.content")), dict) else values
    if name == CHOICE and not amount(values.get("index")):
        reply = decoded(values.get("message"))
        if isinstance(reply, dict) and not {"role", "content", "tool_calls"}.isdisjoint(reply):
            return {"role": "assistant", "content": None, **reply}
        return {"role": "assistant", "content": _blocks_or_text(values.get("message"))}
    if name not in MESSAGE_EVENTS:
        return None
    role = MESSAGE_EVENTS[name]
    turn = {"role": role, "content": _blocks_or_text(values.get("content")), "tool_calls": values.get("tool_calls")}
    return turn | {"tool_call_id": values.get("id")} if role == "tool" else turn


def _blocks_or_text(content: Any) -> Any:
    blocks = decoded(content) if isinstance(content, str) and content.startswith("[{") else None
    names = {"type", "text", "toolUse", "toolResult", "reasoningContent", "image", "document", "guardContent"}
    if isinstance(blocks, list) and all(isinstance(each, dict) and not names.isdisjoint(each) for each in blocks):
        return blocks
    return content


def _listed(attributes: Json, prefix: str) -> dict[int, Json]:
    """`prefix.0.a.b` as nested objects, with numbered keys in order."""
    paths = (key.removeprefix(prefix).split(".") for key in attributes if key.startswith(prefix))
    root: dict[Any, Any] = {}
    for path in sorted(paths, key=lambda path: [(0, int(each)) if each.isdecimal() else (1, each) for each in path]):
        if path[0].isdecimal() and len(path) > 1:
            node = root
            for part in path[:-1]:
                key = int(part) if part.isdecimal() else part
                if not isinstance(node.get(key), dict):
                    node[key] = {}
                node = node[key]
            node[path[-1]] = attributes[prefix + ".".join(path)]
    return root
