"""VS Code's `chatSessions/*.jsonl`: a Copilot chat on the first line, and a change to it on each of the others."""

from assay.conversations.logs.readers import copilot_chat
from assay.conversations.logs.readers.common import Json, SessionLog

_WHOLE, _SET, _PUSH, _DELETE = range(4)


def recognises(line: Json) -> bool:
    if line.get("kind") == _WHOLE:
        return isinstance(chat := line.get("v"), dict) and "requests" in chat
    return line.get("kind") in (_SET, _PUSH, _DELETE) and isinstance(line.get("k"), list)


def session_of(line: Json, session: SessionLog) -> str | None:
    return line["v"].get("sessionId") if line["kind"] == _WHOLE else None


def add(session: SessionLog, line: Json) -> str | None:
    if line["kind"] == _WHOLE:
        session.state = line["v"]
        return None
    if line["k"][0] != "requests":
        return "bookkeeping"
    *path, key = line["k"]
    holder = session.state
    for step in path:
        holder = holder[step]
    if line["kind"] == _PUSH:
        earlier = holder.get(key) or []
        holder[key] = earlier[: line.get("i")] + (line.get("v") or [])
    else:
        holder[key] = line.get("v")
    return None


def finish(session: SessionLog) -> None:
    fields = copilot_chat.fields_of(session.state)
    session.messages = fields.pop("messages")
    session.note(**fields)
