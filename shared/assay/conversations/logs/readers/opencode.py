"""What `opencode export` writes."""

from itertools import takewhile

from assay.conversations.logs.outcomes import Reads, SetAside
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.messages import role_of, tool_call, tool_result
from assay.conversations.logs.readers.speakers import INTERRUPTED, user_text
from assay.conversations.logs.readers.values import Json, amount, first, message, text_of


def recognises(record: Json) -> bool:
    turns = record.get("messages")
    if not isinstance(record.get("info"), dict) or not isinstance(turns, list):
        return False
    return all(isinstance(turn, dict) and "info" in turn and "parts" in turn for turn in turns[:1])


def read(record: Json, context: ReadContext) -> Reads:
    session, turns = record["info"], record["messages"]
    if session.get("parentID"):
        yield SetAside("sub_agent")
        return
    undone_from = (session.get("revert") or {}).get("messageID")
    kept = list(takewhile(lambda turn: not undone_from or turn["info"].get("id") != undone_from, turns))
    yield SetAside("abandoned", len(turns) - len(kept))
    yield context.saved_chat(
        record,
        conversation_id=session.get("id"),
        timestamp=(session.get("time") or {}).get("created"),
        surface="opencode",
        model=next(filter(None, (turn["info"].get("modelID") for turn in kept)), None),
        metrics=_tokens([used for turn in turns if (used := turn["info"].get("tokens"))]),
        messages=[each for turn in kept for each in (_user if role_of(turn["info"]) == "user" else _assistant)(turn)],
    )


def _tokens(usage: list[Json]) -> Json:
    read_in = (count for used in usage for count in (used.get("input"), *(used.get("cache") or {}).values()))
    written = (used.get(key) for used in usage for key in ("output", "reasoning"))
    counts = {"input_tokens": read_in, "output_tokens": written} if usage else {}
    return {name: sum(amount(each) or 0 for each in values) for name, values in counts.items()}


def _user(turn: Json) -> list[Json]:
    typed, injected = [], []
    for part in turn["parts"]:
        if part["type"] == "file":
            typed.append("[image]" if str(part.get("mime")).startswith("image") else "[file]")
        elif part["type"] == "text" and not (part.get("synthetic") or part.get("ignored")):
            typed.append(part["text"])
        elif text := first(part, "text", "prompt"):
            injected.append(message("system", text))
    return injected + (user_text(text_of(typed)) if any(typed) else [])


def _assistant(turn: Json) -> list[Json]:
    role = "system" if turn["info"].get("summary") is True else "assistant"  # The summary that replaces the history.
    messages = []
    for part in turn["parts"]:
        if part["type"] == "text" and part["text"]:
            messages.append(message(role, part["text"]))
        elif part["type"] == "tool":
            messages += _tool(part, part["state"])
    if error := turn["info"].get("error"):
        cause = (error.get("data") or {}).get("message") or error.get("name")
        stopped = error.get("name") == "MessageAbortedError"
        messages.append(message("user", INTERRUPTED) if stopped else message("system", f"[error] {cause}"))
    return messages


def _tool(part: Json, state: Json) -> list[Json]:
    messages = [tool_call(part.get("callID"), part["tool"], state.get("input"))]
    if state.get("status") in ("completed", "error"):
        text = text_of(first(state, "output", "error"))
        messages += tool_result(part.get("callID"), text, failed=state["status"] == "error")
    if part["tool"] == "question" and (answers := (state.get("metadata") or {}).get("answers")):
        # A picked option is the agent's wording; anything else in an answer is the person's.
        offered = [option["label"] for question in state["input"]["questions"] for option in question["options"]]
        messages += [message("user", each) for answer in answers for each in answer if each not in offered]
    return messages
