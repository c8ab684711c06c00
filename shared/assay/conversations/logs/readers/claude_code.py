"""Claude Code's session logs. Most of their `user` lines are not a person, and not all that a person types is one.

Qwen Code writes the same lines, with Gemini's `parts` in each message and a type of line for tool results.
"""

from dataclasses import dataclass, field

from assay.conversations.logs.readers.common import REFUSED, Json, SessionLog, decoded, message, text_of, tokens
from assay.conversations.logs.readers.messages import convert
from assay.conversations.logs.readers.speakers import user_text

_INTERRUPTED_A_TOOL = "[Request interrupted by user for tool use]"
_SAID = ("user", "assistant", "tool_result", "queue-operation")
_QWEN_INJECTED = ("notification", "cron", "goal_runtime")


@dataclass
class _Queue:
    """What was typed while the agent worked.

    After `dequeue` it comes again as a user line, and after `popAll` it was taken back. After `remove` the agent has
    seen it, and only some versions log it again, as an attachment.
    """

    waiting: list[str] = field(default_factory=list)
    dequeued: int = 0
    removed: list[str] = field(default_factory=list)
    attached: list[str] = field(default_factory=list)


def recognises(line: Json) -> bool:
    return "type" in line and ("sessionId" in line or line["type"] in ("summary", "file-history-snapshot"))


def session_of(line: Json, session: SessionLog) -> str | None:
    return line.get("sessionId") if line.get("type") in _SAID and not line.get("isSidechain") else None


def add(session: SessionLog, line: Json) -> str | None:
    """Returns the reason, if the line is set aside."""
    kind = line.get("type")
    queue = session.state = session.state or _Queue()
    # In a sidechain the "user" is the agent, briefing a subagent.
    if line.get("isSidechain"):
        return "sub_agent"
    if line.get("uuid") in session.seen:
        return "bookkeeping"
    if kind == "user":
        _add_user(session.messages, queue, line)
    elif kind == "assistant":
        _add_assistant(session, line)
    elif kind == "tool_result" and "message" in line:
        session.messages += _as_system(convert({"role": "user", **line["message"]}))
    elif kind == "queue-operation":
        session.messages += _operate(queue, line)
    elif kind == "attachment" and (attached := line.get("attachment") or {}).get("commandMode") == "prompt":
        typed = _once(text_of(attached.get("prompt")), queue.removed, queue.attached)
        session.messages += _as_system(typed) if _is_injected(attached) else typed
    else:
        return "bookkeeping"
    parent = (line.get("forkedFrom") or {}).get("sessionId")
    surface = "qwen-code" if "parts" in (line.get("message") or {}) else "claude-code"
    session.note(timestamp=line.get("timestamp"), surface=surface, forked_from=parent)
    if uuid := line.get("uuid"):
        session.seen[uuid] = {}
    return None


def finish(session: SessionLog) -> None:
    """What is still queued was typed too, perhaps by somebody who then gave up."""
    queue = session.state or _Queue()
    for text in queue.waiting[queue.dequeued :]:
        if text and not text.startswith("/") and text not in queue.attached:
            session.messages += _queued(text)


def _operate(queue: _Queue, line: Json) -> list[Json]:
    operation, text = line.get("operation"), text_of(line.get("content"))
    if operation == "enqueue":
        queue.waiting.append(text)
    elif operation == "dequeue":
        queue.dequeued = min(queue.dequeued + 1, len(queue.waiting))
    elif operation == "popAll":
        del queue.waiting[queue.dequeued :]
    elif operation in ("remove", "popOne"):
        if text in queue.waiting and text:
            queue.waiting.remove(text)
        elif not text and len(queue.waiting) > queue.dequeued:
            text = queue.waiting.pop(queue.dequeued if operation == "remove" else -1)
        if text and operation == "remove" and line.get("reason") != "pulled_back":
            return _once(text, queue.attached, queue.removed)
    return []


def _once(text: str, logged_otherwise: list[str], logged_so: list[str]) -> list[Json]:
    # An attachment may add an image to the text.
    if (twin := next((each for each in logged_otherwise if each in text or text in each), None)) is not None:
        logged_otherwise.remove(twin)
        return []
    logged_so.append(text)
    return _queued(text)


def _queued(text: str) -> list[Json]:
    return [message("system", text)] if _is_background_task(text) else user_text(text)


def _is_background_task(text: str) -> bool:
    """Some versions put each task that they start into the queue of what was typed."""
    return text.startswith("{") and isinstance(task := decoded(text), dict) and {"task_id", "task_type"} <= task.keys()


def _is_injected(line: Json) -> bool:
    origin = line.get("origin")
    if isinstance(origin, dict) and origin.get("kind") in ("task-notification", "coordinator", "peer"):
        return True
    if line.get("subtype") in _QWEN_INJECTED or _is_background_task(text_of(line.get("message", {}).get("content"))):
        return True
    return bool(line.get("isMeta") or line.get("isCompactSummary") or line.get("isVisibleInTranscriptOnly"))


def _as_system(messages: list[Json]) -> list[Json]:
    return [each | {"role": "system"} if each["role"] == "user" else each for each in messages]


def _add_user(messages: list[Json], queue: _Queue, line: Json) -> None:
    converted = convert({"role": "user", **line["message"]})
    if converted and converted[0]["role"] != "tool":
        text = text_of(line["message"].get("content"))
        for _ in range(queue.dequeued):
            if queue.waiting:
                queue.waiting.remove(next((each for each in queue.waiting if each and each in text), queue.waiting[0]))
        queue.dequeued = 0
        if text in queue.removed:
            queue.removed.remove(text)
            return
    for each in _as_system(converted) if _is_injected(line) else converted:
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


def _add_assistant(session: SessionLog, line: Json) -> None:
    turn, queue = line["message"], session.state
    first, *results = convert({"role": "assistant", **turn})
    if first["role"] != "assistant":
        first, results = message("assistant", "", tool_calls=[]), [first, *results]
    if turn.get("model") == "<synthetic>":
        session.messages.append(message("system", first["content"]))
        return
    session.note(model=turn.get("model") or line.get("model"))
    if (usage := turn.get("usage") or line.get("usageMetadata")) and not line.get("forkedFrom"):
        session.usage[turn.get("id") or line.get("uuid", "")] = tokens(usage)
    if earlier := session.seen.get(turn.get("id", "")):
        earlier["content"] = "\n".join(filter(None, [earlier["content"], first["content"]]))
        earlier["tool_calls"] += first.get("tool_calls", [])
    elif first["content"] or first.get("tool_calls"):
        # Once the agent has answered, the same words would be a new message.
        queue.removed.clear()
        queue.attached[:] = [each for each in queue.attached if each in queue.waiting]
        session.messages.append(first := {"tool_calls": [], **first})
        if turn.get("id"):
            session.seen[turn["id"]] = first
    session.messages += results
