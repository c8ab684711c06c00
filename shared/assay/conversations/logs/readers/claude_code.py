"""Claude Code's session logs. Most of their `user` lines are not a person, and not all that a person types is one.

Qwen Code writes the same lines, with Gemini's `parts` in each message and a type of line for tool results.
"""

from dataclasses import dataclass, field

from assay.conversations.logs.readers.messages import convert
from assay.conversations.logs.readers.sessions import Session
from assay.conversations.logs.readers.speakers import REFUSED, user_text
from assay.conversations.logs.readers.values import Json, decoded, message, text_of, tokens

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

    def operate(self, line: Json) -> list[Json]:
        operation, text = line.get("operation"), text_of(line.get("content"))
        if operation == "enqueue":
            self.waiting.append(text)
        elif operation == "dequeue":
            self.dequeued = min(self.dequeued + 1, len(self.waiting))
        elif operation == "popAll":
            del self.waiting[self.dequeued :]
        elif operation in ("remove", "popOne"):
            if text in self.waiting and text:
                self.waiting.remove(text)
            elif not text and len(self.waiting) > self.dequeued:
                text = self.waiting.pop(self.dequeued if operation == "remove" else -1)
            if text and operation == "remove" and line.get("reason") != "pulled_back":
                return _once(text, self.attached, self.removed)
        return []

    def deliver(self, text: str) -> bool:
        """For a user line, which brings what was dequeued. False if the conversation has its text already."""
        for _ in range(min(self.dequeued, len(self.waiting))):
            self.waiting.remove(next((each for each in self.waiting if each and each in text), self.waiting[0]))
        self.dequeued = 0
        if known := text in self.removed:
            self.removed.remove(text)
        return not known

    def answered(self) -> None:
        """Once the agent has answered, the same words would be a new message."""
        self.removed.clear()
        self.attached = [each for each in self.attached if each in self.waiting]

    def still_waiting(self) -> list[Json]:
        """That was typed too, perhaps by somebody who then gave up."""
        texts = (text for text in self.waiting[self.dequeued :] if text and text not in self.attached)
        return [each for text in texts if not text.startswith("/") for each in _queued(text)]


@dataclass
class ClaudeCode(Session):
    seen_lines: set[str] = field(default_factory=set)
    replies: dict[str, Json] = field(default_factory=dict)
    """By their ids, since each block of a reply has a line of its own."""
    queue: _Queue = field(default_factory=_Queue)

    @staticmethod
    def recognises(line: Json) -> bool:
        return "type" in line and ("sessionId" in line or line["type"] in ("summary", "file-history-snapshot"))

    def id_in(self, line: Json) -> str | None:
        return line.get("sessionId") if line.get("type") in _SAID and not line.get("isSidechain") else None

    def add(self, line: Json) -> str | None:
        kind = line.get("type")
        # In a sidechain the "user" is the agent, briefing a subagent.
        if line.get("isSidechain"):
            return "sub_agent"
        if line.get("uuid") in self.seen_lines:
            return "bookkeeping"
        if kind == "user":
            self._add_user(line)
        elif kind == "assistant":
            self._add_assistant(line)
        elif kind == "tool_result" and "message" in line:
            self.messages += _as_system(convert({"role": "user", **line["message"]}))
        elif kind == "queue-operation":
            self.messages += self.queue.operate(line)
        elif kind == "attachment" and (attached := line.get("attachment") or {}).get("commandMode") == "prompt":
            typed = _once(text_of(attached.get("prompt")), self.queue.removed, self.queue.attached)
            self.messages += _as_system(typed) if _is_injected(attached) else typed
        else:
            return "bookkeeping"
        parent = (line.get("forkedFrom") or {}).get("sessionId")
        surface = "qwen-code" if "parts" in (line.get("message") or {}) else "claude-code"
        self.note(timestamp=line.get("timestamp"), surface=surface, forked_from=parent)
        if uuid := line.get("uuid"):
            self.seen_lines.add(uuid)
        return None

    def all_messages(self) -> list[Json]:
        return self.messages + self.queue.still_waiting()

    def _add_user(self, line: Json) -> None:
        turn = line["message"]
        converted = convert({"role": "user", **turn})
        if converted and converted[0]["role"] != "tool" and not self.queue.deliver(text_of(turn.get("content"))):
            return
        for each in _as_system(converted) if _is_injected(line) else converted:
            if each["content"] == _INTERRUPTED_A_TOOL and self.messages and self.messages[-1]["content"] == REFUSED:
                self.messages.pop()  # One key press, logged twice.
            self.messages.append(each)
        result = line.get("toolUseResult")
        if isinstance(result, dict) and isinstance(result.get("answers"), dict):
            # A picked option is the agent's wording; anything else in an answer is the person's.
            offered = [option["label"] for question in result.get("questions", []) for option in question["options"]]
            for answer in map(text_of, result["answers"].values()):
                if answer not in offered and not set(answer.split(", ")) <= set(offered):
                    self.messages.append(message("user", answer))

    def _add_assistant(self, line: Json) -> None:
        turn = line["message"]
        reply, *results = convert({"role": "assistant", **turn})
        if reply["role"] != "assistant":
            reply, results = message("assistant", ""), [reply, *results]
        if turn.get("model") == "<synthetic>":
            self.messages.append(message("system", reply["content"]))
            return
        self.note(model=turn.get("model") or line.get("model"))
        if (usage := turn.get("usage") or line.get("usageMetadata")) and not line.get("forkedFrom"):
            self.usage[turn.get("id") or line.get("uuid", "")] = tokens(usage)
        calls = reply.setdefault("tool_calls", [])
        if earlier := self.replies.get(turn.get("id")):
            earlier["content"] = text_of([earlier["content"], reply["content"]])
            earlier["tool_calls"] += calls
        elif reply["content"] or calls:
            self.queue.answered()
            self.messages.append(reply)
            if turn.get("id"):
                self.replies[turn["id"]] = reply
        self.messages += results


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
