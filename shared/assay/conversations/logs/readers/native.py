"""Assay's own format."""

from itertools import takewhile

from assay.conversations.logs.outcomes import Reads
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.identity import envelope, unusable_metrics
from assay.conversations.logs.readers.values import Json, text_of

_ROLES = ("user", "assistant", "tool", "system")
_OWN_FIELDS = {"conversation_id", "system_prompt", "offset", "ended", "assignments", "call", "trace"}
_ADDENDA = {"metrics", "assignments", "user_id", "offset", "ended", "incomplete", "call", "trace"}
_BESIDE_ADDENDA = {"conversation_id", "timestamp", "surface", "model", "prompt_version", "system_prompt", "tools"}
_NAMELESS = ("metrics", "call", "trace")
_BESIDE_CONTENT = {"role", "tool_calls", "tool_call_id", "is_error"}


def recognises(record: Json) -> bool:
    messages = record.get("messages")
    if messages is None:
        # Any other key may be where the messages are, so it is not passed over.
        others = {key.partition(".")[0] for key in record} - _BESIDE_ADDENDA
        return bool(others) and others <= _ADDENDA and ("conversation_id" in record or not others.isdisjoint(_NAMELESS))
    if not isinstance(messages, list) or not {"system", "response", "choices"}.isdisjoint(record):
        return False
    # Without a field of ours this is plain chat, where a first system message is the prompt.
    return not _OWN_FIELDS.isdisjoint(record) and all(map(_is_ours, messages))


def _is_ours(message: object) -> bool:
    if not isinstance(message, dict):
        return True  # Validation says what is wrong with it.
    calls = message.get("tool_calls", [])
    return (
        message.get("role") in _ROLES
        and isinstance(message.get("content", ""), str)
        and ("content" in message or message.keys() <= _BESIDE_CONTENT)
        and isinstance(calls, list)
        and not any(isinstance(call, dict) and ("function" in call or "args" in call) for call in calls)
    )


def read(record: Json, context: ReadContext) -> Reads:
    fields = envelope(record) | {name: record[name] for name in ("incomplete", "forked_from") if name in record}
    fields |= {name: record[name] for name in ("call", "trace") if isinstance(record.get(name), dict)}
    messages = fields["messages"] = record.get("messages", [])
    if not messages and "metrics" in record:
        fields["metrics"] = record["metrics"]  # They are all that it came for, so a bad one is an error.
    else:
        yield from unusable_metrics(record)
    if messages == [] and "messages" in record and not any(map(fields.get, ("metrics", "offset", "call", "trace"))):
        fields.setdefault("incomplete", "no_bodies")
    if "system_prompt" in record or record.get("offset"):
        fields["prompt_messages"] = record.get("prompt_messages")
    elif prompt := list(takewhile(lambda each: isinstance(each, dict) and each.get("role") == "system", messages)):
        fields["system_prompt"] = text_of([each.get("content") for each in prompt])
        fields |= {"messages": messages[len(prompt) :], "prompt_messages": len(prompt)}
    yield context.found(fields, record)
