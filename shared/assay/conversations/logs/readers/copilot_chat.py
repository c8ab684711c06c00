"""A Copilot chat, as VS Code exports it or keeps it in `chatSessions`."""

from dataclasses import dataclass
from functools import reduce
from operator import getitem
from typing import Any

from assay.conversations.logs.outcomes import Reads
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.messages import convert, tool_call, tool_result
from assay.conversations.logs.readers.sessions import Session
from assay.conversations.logs.readers.speakers import INTERRUPTED, REFUSED
from assay.conversations.logs.readers.values import Json, decoded, first, message, text_of

_WHOLE, _SET, _PUSH, _DELETE = range(4)
_CANCELLED = 2
_DENIED_OR_SKIPPED = (False, {"type": 0}, {"type": 5})


def recognises(record: Json) -> bool:
    return isinstance(record.get("requests"), list) and ("responderUsername" in record or "initialLocation" in record)


def read(record: Json, context: ReadContext) -> Reads:
    yield context.saved_chat(record, **_fields(record), messages=_messages(record))


@dataclass
class ChatLog(Session):
    """`chatSessions/*.jsonl`: a chat on the first line, and a change to it on each of the others."""

    chat: Any = None

    @staticmethod
    def recognises(line: Json) -> bool:
        if line.get("kind") == _WHOLE:
            return isinstance(chat := line.get("v"), dict) and "requests" in chat
        return line.get("kind") in (_SET, _PUSH, _DELETE) and isinstance(line.get("k"), list)

    def id_in(self, line: Json) -> str | None:
        return line["v"].get("sessionId") if line["kind"] == _WHOLE else None

    def add(self, line: Json) -> str | None:
        if line["kind"] == _WHOLE:
            self.chat = line["v"]
            return None
        if line["k"][0] != "requests":
            return "bookkeeping"
        *path, key = line["k"]
        holder = reduce(getitem, path, self.chat)
        if line["kind"] == _PUSH:
            holder[key] = (holder.get(key) or [])[: line.get("i")] + (line.get("v") or [])
        else:
            holder[key] = line.get("v")
        return None

    def all_messages(self) -> list[Json]:
        self.note(**_fields(self.chat))
        return _messages(self.chat)


def _fields(chat: Json) -> Json:
    opening = chat["requests"][0] if chat["requests"] else {}
    return {
        "conversation_id": chat.get("sessionId") or opening.get("requestId"),
        "user_id": name if (name := chat.get("requesterUsername")) not in ("", "You") else None,
        "timestamp": opening.get("timestamp"),
        "surface": "copilot-chat",
        "model": opening.get("modelId"),
    }


def _messages(chat: Json) -> list[Json]:
    return [each for request in chat["requests"] for each in _exchange(request)]


def _exchange(request: Json) -> list[Json]:
    result, shown = request.get("result") or {}, request.get("response") or []
    metadata, error = result.get("metadata") or {}, result.get("errorDetails") or {}
    asked = request["message"] if isinstance(request["message"], str) else request["message"]["text"]
    # A button, such as "Try Again", sends words of its own.
    is_typed = not (request.get("confirmation") or request.get("isSystemInitiated"))
    messages = [message("user" if is_typed else "system", asked)]
    state = (request.get("modelState") or {}).get("value")
    stopped = request.get("isCanceled") or error.get("code") == "canceled" or state == _CANCELLED
    # Stopping denies whichever tool is waiting.
    denied = [] if stopped else [each for each in shown if each.get("isConfirmed") in _DENIED_OR_SKIPPED]
    refused = {each.get("toolCallId") for each in denied}
    rounds = metadata.get("toolCallRounds") or []
    has_calls = any(each.get("toolCalls") for each in rounds)
    for each in _from_rounds(rounds, metadata.get("toolCallResults") or {}) if has_calls else _as_shown(shown):
        messages.append(each)
        if each["role"] == "tool" and (call_id := str(each["tool_call_id"]).partition("__vscode")[0]) in refused:
            refused.remove(call_id)
            messages.append(message("user", REFUSED))
    messages += [message("user", REFUSED) for _ in refused]
    if stopped or error:
        messages.append(message("user", INTERRUPTED) if stopped else message("system", f"[error] {error['message']}"))
    return messages


def _from_rounds(rounds: list[Json], results: Json) -> list[Json]:
    """Only the rounds have each tool's arguments and result."""
    messages = []
    for each in rounds:
        calls = each.get("toolCalls") or []
        if calls or each.get("response"):
            messages += convert({"role": "assistant", "content": each.get("response"), "tool_calls": calls})
        for call in (call for call in calls if call.get("id") in results):
            text = _rendered(results[call["id"]])
            messages += tool_result(call["id"], text)
            if call["name"].endswith(("askQuestions", "ask_questions")) and isinstance(form := decoded(text), dict):
                answers = (form.get("answers") or {}).values()
                messages += [message("user", answer["freeText"]) for answer in answers if answer.get("freeText")]
    return messages


def _rendered(node: Any) -> str:
    """A result is text, or a tree of prompt elements with text at its leaves."""
    if isinstance(node, list):
        return "".join(map(_rendered, node))
    if isinstance(node, dict):
        return _rendered(first(node, "text", "content", "value", "node", "children"))
    return text_of(node)


def _as_shown(parts: list[Json]) -> list[Json]:
    messages, text = [], ""
    for part in parts:
        kind = part.get("kind")
        if kind in (None, "markdownContent", "markdownVuln"):
            text += _rendered(part)
        elif kind == "inlineReference":
            target = part[kind]
            text += str(part.get("name") or first(target.get("uri", target), "name", "path") or "")
        elif kind == "toolInvocationSerialized":
            messages += [message("assistant", text.strip())] if text.strip() else []
            call_id, text = part.get("toolCallId"), ""
            messages.append(tool_call(call_id, part.get("toolId") or "tool", part.get("toolSpecificData")))
            if outcome := _rendered(part.get("pastTenseMessage")):
                messages += tool_result(call_id, outcome)
    return [*messages, message("assistant", text.strip())] if text.strip() else messages
