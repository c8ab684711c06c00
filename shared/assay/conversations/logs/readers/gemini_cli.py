"""A Gemini CLI session, as its `chats` folder has it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

from assay.conversations.logs.outcomes import Reads, SetAside
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.messages import convert, tool_result
from assay.conversations.logs.readers.sessions import Session
from assay.conversations.logs.readers.speakers import INTERRUPTED, REFUSED
from assay.conversations.logs.readers.values import Json, amount, message, text_of
from assay.files.documents import as_list

_TYPES = ("user", "gemini", "info", "error", "warning")
_IN_EVERY_MESSAGE = {"id", "timestamp", "type", "content"}
_IN_A_MESSAGE = _IN_EVERY_MESSAGE | {"displayContent", "thoughts", "tokens", "model", "toolCalls"}
_INJECTED = ("System: Please continue.", "<state_snapshot>")
_FILES = "--- Content from referenced files ---"
_DENIALS = ("User denied execution", "User did not allow tool call")


def recognises(record: Json) -> bool:
    turns = record.get("messages")
    if "sessionId" not in record or not isinstance(turns, list):
        return False
    opens_so = any(isinstance(turn, dict) and "role" not in turn and turn.get("type") in _TYPES for turn in turns[:1])
    return opens_so or "projectHash" in record


def read(record: Json, context: ReadContext) -> Reads:
    if record.get("kind") == "subagent":
        yield SetAside("sub_agent")
        return
    turns = record["messages"]
    yield context.saved_chat(
        record,
        conversation_id=record.get("sessionId"),
        timestamp=record.get("startTime"),
        surface="gemini-cli",
        model=next(filter(None, (turn.get("model") for turn in turns)), None),
        metrics=dict(sum((Counter(_tokens(turn)) for turn in turns), Counter())),
        messages=_without_repeated_results(map(_messages, turns)),
    )


@dataclass
class ChatLog(Session):
    """`session-*.jsonl`, in which a message is logged again whenever it changes."""

    by_id: dict[str, list[Json]] = field(default_factory=dict)

    @staticmethod
    def recognises(line: Json) -> bool:
        if "sessionId" in line:
            return "projectHash" in line and "messages" not in line
        is_message = line.get("type") in _TYPES and _IN_EVERY_MESSAGE <= line.keys() <= _IN_A_MESSAGE
        return is_message or line.get("type") == "gemini" or "$set" in line or "$rewindTo" in line

    def id_in(self, line: Json) -> str | None:
        return line.get("sessionId")

    def add(self, line: Json) -> str | None:
        self.is_sub_agent |= line.get("kind") == "subagent"
        self.note(timestamp=line.get("startTime"), surface="gemini-cli", model=line.get("model"))
        if "$rewindTo" in line:
            while line["$rewindTo"] in self.by_id:
                self.by_id.popitem()
            return "abandoned"
        # A later list of messages is the model's shortened history, and no record of what was said.
        opening = [] if self.by_id else (line.get("$set") or {}).get("messages") or []
        turns = [line] if line.get("type") in _TYPES else opening
        for turn in turns:
            name = turn.get("id") or f"#{len(self.by_id)}"
            self.by_id[name], self.usage[name] = _messages(turn), _tokens(turn)
        return None if turns else "bookkeeping"

    def all_messages(self) -> list[Json]:
        return _without_repeated_results(self.by_id.values())


def _tokens(turn: Json) -> Json:
    used = turn.get("tokens") or {}
    return {f"{side}_tokens": count for side in ("input", "output") if (count := amount(used.get(side)))}


def _messages(turn: Json) -> list[Json]:
    kind, content = turn["type"], turn.get("content")
    if kind == "user":
        return _user(turn)
    if kind == "info" and content == "Request cancelled.":
        return [message("user", INTERRUPTED)]
    calls = turn.get("toolCalls") or []
    if not (content or calls):
        return []
    role = "assistant" if kind == "gemini" else kind
    said = convert({"role": role, "content": content, "tool_calls": calls})
    return said + [each for call in calls for each in _result(call)]


def _without_repeated_results(turns: Iterable[list[Json]]) -> list[Json]:
    """Later versions log a result both on its call and as a turn of the user's."""
    kept = []
    answered: set[str | None] = set()
    for each in chain.from_iterable(turns):
        if each["role"] == "assistant":
            answered = set()
        if not (call_id := each.get("tool_call_id")) or call_id not in answered:
            kept.append(each)
        answered.add(call_id)
    return kept


def _user(turn: Json) -> list[Json]:
    """Where a command or an @file was expanded, `displayContent` is what was typed. It may hold results too."""
    shown = convert({"role": "user", "content": turn.get("displayContent")})
    if typed := text_of([each["content"] for each in shown if each["role"] == "user"]):
        added = text_of(turn["content"]).removeprefix(typed).strip()
        return [message("user", typed), *([message("system", added)] if added else [])]
    messages = []
    for each in convert({"role": "user", "content": turn["content"]}):
        typed, heading, files = each["content"].partition(_FILES)
        if each["role"] == "user" and typed.lstrip().startswith(_INJECTED):
            messages.append(each | {"role": "system"})
        elif each["role"] == "user" and heading:
            messages += [message("user", typed.strip()), message("system", heading + files)]
        else:
            messages.append(each)
    return messages


def _result(call: Json) -> list[Json]:
    if not (parts := call.get("result")):
        return []
    texts = []
    for part in as_list(parts):
        given = part.get("functionResponse", {}).get("response") if isinstance(part, dict) else part
        texts.append(given.get("error") or given.get("output", given) if isinstance(given, dict) else given)
    text, status = text_of(texts), call.get("status")
    refused = status == "cancelled" and any(each in text for each in _DENIALS)
    result = tool_result(call.get("id"), text, failed=status in ("error", "cancelled"))
    return [*result, message("user", REFUSED)] if refused else result
