"""Cline and Roo Code send nearly everything under the user's role. The person's words are only what is in a tag."""

import re

from assay.conversations.logs.readers.messages import body_of, convert, role_of
from assay.conversations.logs.readers.speakers import REFUSED
from assay.conversations.logs.readers.values import Json, first, message, text_of
from assay.files.documents import as_list

_TYPED = re.compile(r"<(task|feedback|answer|user_message)>")
_RESULT = re.compile(r"\[(\w+)(?:[ :][^\0]{0,5000}?)?\] Result:\s*")
_ASKING_TOOLS = ("attempt_completion", "ask_followup_question", "plan_mode_respond", "plan_mode_response", "new_task")
_FEEDBACK = re.compile(r"^The user [^\n]{0,80}(feedback|context)[^\n]{0,200}\n(?=<feedback>)", re.MULTILINE)
_CONTEXT = ("<environment_details>", "# task_progress", "# TODO LIST", "[TASK RESUMPTION]", "[ERROR] You did not use")
_DENIED = "The user denied this operation"


def wrote(turns: list[Json]) -> bool:
    if not turns or not isinstance(body := body_of(turns[0]), list | str):
        return False
    texts = [body] if isinstance(body, str) else [each.get("text") for each in body if isinstance(each, dict)]
    has_details = any(isinstance(text, str) and "<environment_details>" in text for text in texts)
    return has_details and any(isinstance(text, str) and _TYPED.match(text.lstrip()) for text in texts)


def convert_all(turns: list[Json]) -> list[Json]:
    messages: list[Json] = []
    calls: list[Json] = []
    for turn in turns:
        if role_of(turn) in ("user", "tool"):
            messages += _split(turn, calls)
        else:
            messages += (reply := convert(turn))
            calls = [call for each in reply for call in each.get("tool_calls", [])]
    return messages


def _split(turn: Json, calls: list[Json]) -> list[Json]:
    body = body_of(turn)
    blocks = as_list(body)
    if role_of(turn) == "tool":
        blocks = [{"type": "tool_result", "tool_use_id": turn.get("tool_call_id"), "content": body}]
    messages: list[Json] = []
    tool, call_id = "", None
    for block in blocks:
        is_result = isinstance(block, dict) and block.get("type") == "tool_result"
        text = text_of(block.get("content") if is_result else block).strip()
        if is_result:
            call_id = first(block, "tool_use_id")
            tool = next((call["name"] for call in calls if call["id"] == call_id), "tool")
        if heading := _RESULT.match(text):
            tool, text = heading[1], text[heading.end() :]
            call_id = call_id if is_result else next((call["id"] for call in calls if call["name"] == tool), None)
        elif text.startswith(_CONTEXT) and not is_result:
            tool = ""
        rest, typed = _typed_in(text, tool)
        if rest:
            messages.append(message("tool", rest, tool_call_id=call_id) if tool else message("system", rest))
        if tool and text.startswith(_DENIED):
            typed = f"{REFUSED}\n{typed}".strip()
        if typed:
            messages.append(message("user", typed))
    return messages


def _typed_in(text: str, tool: str) -> tuple[str, str]:
    """A block without the person's words, and those. A tag in a file or in a command's output is not theirs."""
    start = 0
    if tool and tool not in _ASKING_TOOLS:
        if not (marker := _FEEDBACK.search(text)):
            return text, ""
        start = marker.end()
    elif text.startswith(("<environment_details>", "<file_content", "Files attached by the user")):
        return text, ""
    tag = _TYPED.search(text, start)
    if not tag or (end := text.find(f"</{tag[1]}>", tag.end())) < 0:
        return text, ""
    return f"{text[: tag.start()]}{text[end + len(tag[1]) + 3 :]}".strip(), text[tag.end() : end].strip()
