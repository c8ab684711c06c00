"""Codex rollouts. Each message is logged twice, so only `response_item` lines are read for them."""

import re

from assay.conversations.logs.readers.common import (
    INTERRUPTED,
    REFUSED,
    Json,
    SessionLog,
    decoded,
    message,
    text_of,
    tokens,
)
from assay.conversations.logs.readers.speakers import user_text

_LINES = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
_FAILED = re.compile(r"(?:Exit code:|Process exited with code) -?[1-9]")
_REFUSALS = ("exec command rejected by user", "patch rejected by user", "rejected by user")


def recognises(line: Json) -> bool:
    return line.get("type") in _LINES and isinstance(line.get("payload"), dict)


def session_of(line: Json, session: SessionLog) -> str | None:
    if line.get("type") != "session_meta":
        return None
    # A fork copies its ancestors' first lines, just after its own.
    meta = line["payload"]
    if session.fields.get("forked_from") and not session.messages:
        return None
    return str(meta["id"]) if meta.get("id") else None


def add(session: SessionLog, line: Json) -> str | None:
    if not recognises(line):
        return "bookkeeping"
    kind, payload, before = line["type"], line["payload"], len(session.messages)
    session.note(timestamp=line.get("timestamp"), surface="codex")
    if kind == "session_meta":
        _begin(session, payload)
    elif kind == "turn_context":
        session.note(model=payload.get("model"))
    elif kind == "response_item":
        session.messages += _convert(payload)
    elif payload.get("type") == "turn_aborted" and payload.get("reason", "interrupted") == "interrupted":
        session.messages.append(message("user", INTERRUPTED))
    elif payload.get("type") == "token_count" and payload.get("info"):
        session.usage["total"] = tokens(payload["info"].get("total_token_usage"))
    return None if len(session.messages) > before else "bookkeeping"


def finish(session: SessionLog) -> None:
    pass


def _begin(session: SessionLog, meta: Json) -> None:
    source = meta.get("source")
    is_sub_agent = meta.get("thread_source") == "subagent" or (isinstance(source, dict) and "subagent" in source)
    if is_sub_agent and meta.get("id") == session.fields.get("conversation_id"):
        session.aside = "sub_agent"
    prompt = text_of(meta.get("base_instructions") or meta.get("instructions"))
    session.note(system_prompt=prompt, forked_from=meta.get("forked_from_id"))


def _convert(item: Json) -> list[Json]:
    kind = item.get("type", "")
    if kind == "message":
        if item["role"] != "user":
            return [message("assistant" if item["role"] == "assistant" else "system", text_of(item["content"]))]
        return user_text(text_of(item["content"]))
    if kind.endswith("_call"):
        arguments = decoded(item["arguments"]) if "arguments" in item else item.get("input", item.get("action"))
        call = {"id": item.get("call_id"), "name": item.get("name") or kind, "arguments": arguments}
        return [message("assistant", "", tool_calls=[call])]
    if not kind.endswith("_call_output"):
        return []
    output = decoded(item.get("output"))
    if isinstance(output, dict) and "output" in output:
        text, failed = text_of(output["output"]), bool((output.get("metadata") or {}).get("exit_code"))
    else:
        text = text_of(item.get("output"))
        failed = text in _REFUSALS or bool(_FAILED.search(text, 0, 200))
    result = message("tool", text, tool_call_id=item.get("call_id"), is_error=failed)
    return [result, message("user", REFUSED)] if failed and text in _REFUSALS else [result]
