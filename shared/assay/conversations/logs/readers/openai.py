"""OpenAI chat, and any plain list of roles and contents."""

from assay.conversations.logs.readers.common import Json, ReadFields, decoded, envelope, message, request_of, text_of
from assay.conversations.logs.readers.speakers import user_text

_ROLES = {"developer": "system", "function": "tool", "human": "user", "ai": "assistant", "model": "assistant"}


def recognises(record: Json) -> bool:
    return isinstance(request_of(record).get("messages"), list)


def read(record: Json) -> ReadFields:
    request = request_of(record)
    choices = (record.get("response") or record).get("choices") or []
    turns = [*request["messages"], *({"role": "assistant", **choice["message"]} for choice in choices[:1])]
    fields, messages = envelope(request), [each for turn in turns for each in _convert(turn)]
    # Only the turns that the application itself sent as `system` are its prompt.
    leading = 0 if fields.get("offset") else next((n for n, t in enumerate(turns) if _role(t) != "system"), len(turns))
    system = text_of([request.get("system"), *(each["content"] for each in messages[:leading])])
    yield record, fields | {"system_prompt": system or fields.get("system_prompt"), "messages": messages[leading:]}


def _role(turn: Json) -> str:
    role: str = turn["role"].strip().lower()
    return _ROLES.get(role, role)


def _convert(turn: Json) -> list[Json]:
    role, text = _role(turn), text_of(turn.get("content") or turn.get("refusal"))
    if role == "user":
        return user_text(text)
    calls = []
    for call in turn.get("tool_calls") or filter(None, [turn.get("function_call")]):
        function = call.get("function") or call.get("custom") or call
        arguments = decoded(function.get("arguments", function.get("input")))
        calls.append({"id": call.get("id"), "name": function["name"], "arguments": arguments})
    failed = turn.get("is_error") or False
    return [message(role, text, tool_calls=calls, tool_call_id=turn.get("tool_call_id"), is_error=failed)]
