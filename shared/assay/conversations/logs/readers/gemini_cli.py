"""A Gemini CLI session, as `chats/session-*.json` has it."""

from collections import Counter

from assay.conversations.logs.readers.common import (
    INTERRUPTED,
    REFUSED,
    Aside,
    Found,
    Json,
    ReadContext,
    ReadFields,
    amount,
    labels,
    message,
    text_of,
    whole_log,
)
from assay.conversations.logs.readers.messages import convert, tool_result

TYPES = ("user", "gemini", "info", "error", "warning")
_INJECTED = ("System: Please continue.", "<state_snapshot>")
_FILES = "--- Content from referenced files ---"
_DENIALS = ("User denied execution", "User did not allow tool call")


def recognises(record: Json) -> bool:
    turns = record.get("messages")
    if "sessionId" not in record or not isinstance(turns, list):
        return False
    opens_so = any(isinstance(turn, dict) and "role" not in turn and turn.get("type") in TYPES for turn in turns[:1])
    return opens_so or "projectHash" in record


def read(record: Json, context: ReadContext) -> ReadFields:
    if record.get("kind") == "subagent":
        yield Aside("sub_agent")
        return
    turns = record["messages"]
    totals: Counter[str] = Counter()
    for turn in turns:
        totals.update(tokens_of(turn))
    fields = {
        "conversation_id": record.get("sessionId"),
        "timestamp": record.get("startTime"),
        "surface": "gemini-cli",
        "model": next(filter(None, (turn.get("model") for turn in turns)), None),
        "metrics": dict(totals),
        "messages": without_repeated_results([each for turn in turns for each in messages_of(turn)]),
    }
    yield whole_log(Found(fields | labels(record), record))


def tokens_of(turn: Json) -> Json:
    used = turn.get("tokens") or {}
    return {f"{side}_tokens": count for side in ("input", "output") if (count := amount(used.get(side)))}


def messages_of(turn: Json) -> list[Json]:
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


def without_repeated_results(messages: list[Json]) -> list[Json]:
    """Later versions log a result both on its call and as a turn of the user's."""
    kept = []
    answered: set[str | None] = set()
    for each in messages:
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
    for part in parts if isinstance(parts, list) else [parts]:
        response = part.get("functionResponse", {}).get("response") if isinstance(part, dict) else part
        texts.append(
            response.get("error") or response.get("output", response) if isinstance(response, dict) else response
        )
    text, status = text_of(texts), call.get("status")
    refused = status == "cancelled" and any(each in text for each in _DENIALS)
    result = tool_result(call.get("id"), text, failed=status in ("error", "cancelled"))
    return [*result, message("user", REFUSED)] if refused else result
