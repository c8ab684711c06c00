"""Cursor's agent transcripts. Only the file's name tells the session, and tools' results are usually left out."""

import re
from typing import Any

from assay.conversations.logs.readers.identity import labels
from assay.conversations.logs.readers.messages import convert
from assay.conversations.logs.readers.sessions import Session
from assay.conversations.logs.readers.speakers import INTERRUPTED
from assay.conversations.logs.readers.values import Json, message

_OPEN, _CLOSE = "<user_query>", "</user_query>"
_CONTEXT = re.compile(
    r"\s*<(timestamp|attached_files|image_files|code_selection|external_links|git_status|user_info|rules"
    r"|cursor_commands|manually_attached_skills|open_and_recently_viewed_files|system_notification|system_reminder)>"
)
_OWN_QUERIES = ("Briefly inform the user about the task result", "Perform any necessary follow-up actions")
_BUILD_BUTTON = "Implement the plan as specified, it is attached for your reference."
_HIDDEN_REASONING = "[REDACTED]"
_SESSIONS_FILE = re.compile(r"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl[^/\\]*$")
_SUB_AGENTS_FILE = re.compile(r"(?:^|[/\\])subagents[/\\][^/\\]*$")


class Cursor(Session):
    @staticmethod
    def recognises(line: Json) -> bool:
        turn = line.get("message")
        return isinstance(line.get("role"), str) and isinstance(turn, dict) and "content" in turn

    def id_in(self, line: Json) -> Any:
        named = _SESSIONS_FILE.search(self.context.place)
        return labels(line).get("conversation_id") or (named[1] if named else None)

    def add(self, line: Json) -> str | None:
        self.is_sub_agent = bool(_SUB_AGENTS_FILE.search(self.context.place))
        if line.get("type") == "turn_ended" and "abort" in f"{line.get('status')} {line.get('error')}".lower():
            self.messages.append(message("user", INTERRUPTED))
            return None
        if "role" not in line:
            return "bookkeeping"
        self.note(**{"surface": "cursor"} | labels(line), timestamp=line.get("timestamp"))
        for each in convert({**line["message"], "role": line["role"]}):
            if each["role"] == "user":
                self.messages += _user(each["content"])
            elif each["role"] != "assistant":
                self.messages.append(each)
            elif (text := each["content"].removesuffix(_HIDDEN_REASONING).rstrip()) or each.get("tool_calls"):
                self.messages.append(each | {"content": text})
        return None


def _user(text: str) -> list[Json]:
    """What was typed is inside the query's tags. An attached file, which comes before, may hold such tags too."""
    start = 0
    while (tag := _CONTEXT.match(text, start)) and (end := text.find(f"</{tag[1]}>", tag.end())) >= 0:
        start = end + len(f"</{tag[1]}>")
    before, query, after = text[:start], text[start:], ""
    if 0 <= (opens := text.find(_OPEN, start)) < (closes := text.rfind(_CLOSE)):
        before, query, after = text[:opens], text[opens + len(_OPEN) : closes], text[closes + len(_CLOSE) :]
    is_own = query.lstrip().startswith(_OWN_QUERIES) or _BUILD_BUTTON in query
    pieces = (("system", before), ("system" if is_own else "user", query), ("system", after))
    return [message(role, piece.strip()) for role, piece in pieces if piece.strip()]
