"""`conversations.json` in Claude.ai's data export."""

from assay.conversations.logs.outcomes import Reads, SetAside
from assay.conversations.logs.readers.context import ReadContext
from assay.conversations.logs.readers.messages import convert, role_of
from assay.conversations.logs.readers.values import Json, branch_to, message, text_of

_NO_PARENT = "00000000-0000-4000-8000-000000000000"


def recognises(record: Json) -> bool:
    if not isinstance(turns := record.get("chat_messages"), list):
        return False
    return isinstance(turns[0], dict) and "sender" in turns[0] if turns else "uuid" in record


def read(record: Json, context: ReadContext) -> Reads:
    kept = _kept(record["chat_messages"], record.get("current_leaf_message_uuid"))
    yield SetAside("abandoned", len(record["chat_messages"]) - len(kept))
    yield context.saved_chat(
        record,
        conversation_id=record.get("uuid"),
        user_id=(record.get("account") or {}).get("uuid"),
        timestamp=record.get("created_at"),
        surface="claude-ai",
        messages=[each for turn in kept for each in _convert(turn)],
    )


def _kept(turns: list[Json], leaf: str | None) -> list[Json]:
    """Older exports name no parents. Where one names no leaf, the branch that was written in last is the kept one."""
    if not any(turn.get("parent_message_uuid") for turn in turns):
        return turns
    by_id = {turn["uuid"]: turn for turn in turns}
    parents = {name: turn.get("parent_message_uuid") for name, turn in by_id.items()}
    leaf = leaf or max(reversed(turns), key=lambda turn: turn.get("created_at") or "")["uuid"]
    return [by_id[name] for name in branch_to(leaf, parents | {_NO_PARENT: None}) if name in by_id]


def _convert(turn: Json) -> list[Json]:
    role = role_of({"role": turn["sender"]})
    if "text" not in turn and "content" not in turn:
        raise KeyError("text")
    blocks = turn.get("content") or [{"type": "text", "text": turn.get("text")}]
    if role == "user":
        return _from_person(turn, text_of(blocks) or text_of(turn.get("text")))
    # One reply holds all its steps, each of which ends with a tool's result.
    steps: list[list[Json]] = [[]]
    for block in blocks:
        if block["type"] != "token_budget":
            steps[-1].append(block)
        if block["type"] == "tool_result":
            steps.append([])
    messages = (each for step in steps for each in convert({"role": role, "content": step}))
    return [each for each in messages if each["content"] or each.get("tool_calls") or each["role"] == "tool"]


def _from_person(turn: Json, typed: str) -> list[Json]:
    """An attachment's text is shown as nobody's words. A long paste becomes an attachment without a name."""
    attachments = turn.get("attachments") or []
    pasted = [each.get("extracted_content") for each in attachments if not each.get("file_name")]
    files = [text_of(each.get("extracted_content")) for each in attachments if each.get("file_name")]
    text = text_of([typed, *pasted]) or ("[file]" if attachments or turn.get("files") else "")
    return [*(message("system", each) for each in files if each), *([message("user", text)] if text else [])]
