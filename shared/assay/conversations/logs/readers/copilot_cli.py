"""Copilot CLI's `events.jsonl`. Copilot in VS Code writes its transcripts in the same events."""

from dataclasses import dataclass, field

from assay.conversations.logs.readers.messages import convert, tool_result
from assay.conversations.logs.readers.sessions import Session
from assay.conversations.logs.readers.speakers import INTERRUPTED, user_text
from assay.conversations.logs.readers.values import Json, first, message, text_of

_EVENTS = ("session.start", "user.message", "assistant.message", "tool.execution_complete")
_TYPED_ANSWER = "User responded:"


@dataclass
class CopilotCli(Session):
    questions: set[str | None] = field(default_factory=set)
    """The ids of the calls that ask the person something."""

    @staticmethod
    def recognises(line: Json) -> bool:
        return line.get("type") in _EVENTS and isinstance(line.get("data"), dict)

    def id_in(self, line: Json) -> str | None:
        return line["data"].get("sessionId") if line.get("type") == "session.start" else None

    def add(self, line: Json) -> str | None:
        kind, data = line.get("type"), line.get("data") or {}
        if line.get("agentId") or data.get("parentToolCallId"):
            return "sub_agent"
        model = first(data, "selectedModel", "newModel", "model")
        self.note(timestamp=line.get("timestamp"), surface="copilot-cli", model=model)
        if kind == "system.message":
            self.note(system_prompt=text_of(data.get("content")))
            return None
        calls = data.get("toolRequests") or []
        self.questions.update(call.get("toolCallId") for call in calls if call["name"] == "ask_user")
        messages = _convert(kind, data)
        if kind == "tool.execution_complete" and data.get("toolCallId") in self.questions:
            _, typed, answer = messages[0]["content"].partition(_TYPED_ANSWER)
            messages += [message("user", answer.strip())] if typed else []
        self.messages += messages
        return None if messages else "bookkeeping"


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
