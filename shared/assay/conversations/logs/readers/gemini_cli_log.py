"""Gemini CLI's `chats/session-*.jsonl`. A message is logged again whenever it changes."""

from assay.conversations.logs.readers import gemini_cli
from assay.conversations.logs.readers.common import Json, SessionLog

_IN_EVERY_MESSAGE = {"id", "timestamp", "type", "content"}
_IN_A_MESSAGE = _IN_EVERY_MESSAGE | {"displayContent", "thoughts", "tokens", "model", "toolCalls"}


def recognises(line: Json) -> bool:
    if "sessionId" in line:
        return "projectHash" in line and "messages" not in line
    is_message = line.get("type") in gemini_cli.TYPES and _IN_EVERY_MESSAGE <= line.keys() <= _IN_A_MESSAGE
    return is_message or line.get("type") == "gemini" or "$set" in line or "$rewindTo" in line


def session_of(line: Json, session: SessionLog) -> str | None:
    return line.get("sessionId")


def add(session: SessionLog, line: Json) -> str | None:
    by_id: dict[str, list[Json]] = session.state or {}
    session.state = by_id
    if line.get("kind") == "subagent":
        session.aside = "sub_agent"
    session.note(timestamp=line.get("startTime"), surface="gemini-cli", model=line.get("model"))
    if "$rewindTo" in line:
        while line["$rewindTo"] in by_id:
            by_id.popitem()
        return "abandoned"
    # A later list of messages is the model's shortened history, and no record of what was said.
    opening = [] if by_id else (line.get("$set") or {}).get("messages") or []
    turns = [line] if line.get("type") in gemini_cli.TYPES else opening
    for turn in turns:
        name = turn.get("id") or f"#{len(by_id)}"
        by_id[name], session.usage[name] = gemini_cli.messages_of(turn), gemini_cli.tokens_of(turn)
    return None if turns else "bookkeeping"


def finish(session: SessionLog) -> None:
    messages = [each for turn in (session.state or {}).values() for each in turn]
    session.messages = gemini_cli.without_repeated_results(messages)
