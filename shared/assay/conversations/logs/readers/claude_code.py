"""Claude Code's session logs. Most of their `user` lines are not a person."""

from assay.conversations.logs.readers import anthropic
from assay.conversations.logs.readers.common import REFUSED, Json, SessionLog, message, text_of
from assay.conversations.logs.readers.speakers import user_text

_INTERRUPTED_A_TOOL = "[Request interrupted by user for tool use]"


def recognises(line: Json) -> bool:
    return "type" in line and ("sessionId" in line or line["type"] in ("summary", "file-history-snapshot"))


def session_of(line: Json) -> str | None:
    return line.get("sessionId") if line.get("type") in ("user", "assistant") and not line.get("isSidechain") else None


def add(session: SessionLog, line: Json) -> None:
    kind = line.get("type")
    # In a sidechain the "user" is the agent, briefing a subagent.
    if line.get("isSidechain") or line.get("uuid") in session.seen:
        return
    if kind == "user":
        _add_user(session.messages, line)
    elif kind == "assistant":
        _add_assistant(session, line["message"])
    elif kind == "attachment" and (attached := line.get("attachment") or {}).get("commandMode") == "prompt":
        session.messages += user_text(text_of(attached.get("prompt")))  # Typed while the agent was working.
    else:
        return
    session.note(timestamp=line.get("timestamp"), surface="claude-code")
    if uuid := line.get("uuid"):
        session.seen[uuid] = {}


def _add_user(messages: list[Json], line: Json) -> None:
    injected = line.get("isMeta") or line.get("isCompactSummary") or line.get("isVisibleInTranscriptOnly")
    for each in anthropic.convert({"role": "user", **line["message"]}):
        if each["role"] == "user" and injected:
            each["role"] = "system"
        if each["content"] == _INTERRUPTED_A_TOOL and messages and messages[-1]["content"] == REFUSED:
            messages.pop()  # One key press, logged twice.
        messages.append(each)
    result = line.get("toolUseResult")
    if isinstance(result, dict) and isinstance(result.get("answers"), dict):
        # A picked option is the agent's wording; anything else in an answer is the person's.
        offered = [option["label"] for question in result.get("questions", []) for option in question["options"]]
        for answer in map(text_of, result["answers"].values()):
            if answer not in offered and not set(answer.split(", ")) <= set(offered):
                messages.append(message("user", answer))


def _add_assistant(session: SessionLog, turn: Json) -> None:
    first, *results = anthropic.convert({"role": "assistant", **turn})
    if turn.get("model") == "<synthetic>":
        session.messages.append(message("system", first["content"]))
        return
    session.note(model=turn.get("model"))
    if earlier := session.seen.get(turn.get("id", "")):
        earlier["content"] = "\n".join(filter(None, [earlier["content"], first["content"]]))
        earlier["tool_calls"] += first["tool_calls"]
    elif first["content"] or first["tool_calls"]:
        session.messages.append(first)
        if turn.get("id"):
            session.seen[turn["id"]] = first
    session.messages += results
