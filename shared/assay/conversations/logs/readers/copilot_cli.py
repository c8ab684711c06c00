"""Copilot CLI's `events.jsonl`. Copilot in VS Code writes its transcripts in the same events."""

from assay.conversations.logs.readers.common import INTERRUPTED, Json, SessionLog, first, message, text_of
from assay.conversations.logs.readers.messages import convert, tool_result
from assay.conversations.logs.readers.speakers import user_text

_EVENTS = ("session.start", "user.message", "assistant.message", "tool.execution_complete")
_TYPED_ANSWER = "User responded:"


def recognises(line: Json) -> bool:
    return line.get("type") in _EVENTS and isinstance(line.get("data"), dict)


def session_of(line: Json, session: SessionLog) -> str | None:
    return line["data"].get("sessionId") if line.get("type") == "session.start" else None


def add(session: SessionLog, line: Json) -> str | None:
    kind, data = line.get("type"), line.get("data") or {}
    if line.get("agentId") or data.get("parentToolCallId"):
        return "sub_agent"
    model = first(data, "selectedModel", "newModel", "model")
    session.note(timestamp=line.get("timestamp"), surface="copilot-cli", model=model)
    if kind == "system.message":
        session.note(system_prompt=text_of(data.get("content")))
        return None
    questions = session.state = session.state or set()
    questions.update(each.get("toolCallId") for each in data.get("toolRequests") or [] if each["name"] == "ask_user")
    messages = _convert(kind, data)
    if kind == "tool.execution_complete" and data.get("toolCallId") in questions:
        _, typed, answer = messages[0]["content"].partition(_TYPED_ANSWER)
        messages += [message("user", answer.strip())] if typed else []
    session.messages += messages
    return None if messages else "bookkeeping"


def finish(session: SessionLog) -> None:
    pass


def _convert(kind: str | None, data: Json) -> list[Json]:
    if kind == "user.message":
        # `transformedContent` is what the model got. Skills, hooks and autopilot name themselves as the source.
        text = text_of(data["content"]) or ("[file]" if data.get("attachments") else "")
        is_injected = (data.get("source") or "user") != "user" or data.get("isAutopilotContinuation")
        return [] if not text else [message("system", text)] if is_injected else user_text(text)
    if kind == "assistant.message" and (data.get("content") or data.get("toolRequests")):
        return convert({"role": "assistant", "content": data.get("content"), "tool_calls": data.get("toolRequests")})
    if kind == "tool.execution_complete":
        outcome = first(data, "error", "result")
        text = text_of(first(outcome, "message", "content") if isinstance(outcome, dict) else outcome)
        return tool_result(data.get("toolCallId"), text, failed=data.get("success") is False)
    if kind == "abort" and "user" in str(data.get("reason", "user")).lower():
        return [message("user", INTERRUPTED)]
    if kind == "session.error":
        return [message("system", f"[error] {text_of(data.get('message'))}")]
    return [message("system", text_of(data.get("content")))] if kind == "system.notification" else []
