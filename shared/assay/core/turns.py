"""A conversation as a model's API accepts it, spelt alike for a test and for an application.

Real logs repeat tool ids, leave calls unanswered, and hold results whose call is gone. Applications import this, so a
message is a plain dict here, with the fields of `Message`.
"""

import json
import re
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

from assay.core.prompts import Tool

Fields = dict[str, Any]

NO_RESULT = "(no result was recorded)"


def well_formed(messages: Iterable[Fields]) -> list[Fields]:
    made: list[Fields] = []
    waiting: list[tuple[str | None, str]] = []
    held: list[Fields] = []
    ids = (f"call_{number}" for number in count(1))

    def close_calls() -> None:
        """Results must follow their calls directly, so whatever came between was held back."""
        made.extend(_turn("tool", NO_RESULT, tool_call_id=name) for _, name in waiting)
        made.extend(held)
        waiting.clear()
        held.clear()

    for message in messages:
        role, content, calls = message["role"], message.get("content") or "", message.get("tool_calls") or []
        if role == "assistant":
            if not (content.strip() or calls):
                continue
            if held or not made or made[-1]["role"] != "assistant":
                close_calls()
                if not made:
                    made.append(_turn("user", "(The conversation begins.)"))
                made.append(_turn("assistant", ""))
            made[-1]["content"] = "\n".join(filter(None, (made[-1]["content"], content)))
            for call in calls:
                new_id, given = next(ids), call.get("arguments") or {}
                arguments = given if isinstance(given, dict) else {"input": given}
                made[-1]["tool_calls"].append({"id": new_id, "name": _name(call["name"]), "arguments": arguments})
                waiting.append((call.get("id"), new_id))
        elif role == "tool" and (asked := _asked(waiting, message.get("tool_call_id"))):
            waiting.remove(asked)
            made.append(_turn("tool", content, tool_call_id=asked[1], is_error=bool(message.get("is_error"))))
        elif content.strip():
            held.append(_turn("user", {"tool": "[tool output]\n", "system": "[context]\n"}.get(role, "") + content))
    close_calls()
    if made and made[-1]["role"] == "assistant":
        made.append(_turn("user", "(a message with no text)"))
    return made


def offered_tools(defined: Sequence[Tool], names: Iterable[str]) -> list[Tool]:
    """The definitions, and a bare one for each other name, since an API demands one for each call in a history."""
    found: dict[str, Tool] = {}
    for tool in [*defined, *(Tool(name=name) for name in names)]:
        name, parameters = _name(tool.name), {**tool.parameters, "type": "object"}
        found.setdefault(name, Tool(name=name, description=tool.description, parameters=parameters))
    return list(found.values())


def for_claude(turns: Iterable[Fields]) -> list[Fields]:
    """Tool results travel under the user role, and neighbours of one role make one message."""
    messages: list[Fields] = []
    for turn in turns:
        blocks: list[Fields] = []
        if turn["role"] == "tool":
            # The API refuses an error without content.
            content = "(no output)" if turn["is_error"] and not turn["content"].strip() else turn["content"]
            result = {"tool_use_id": turn["tool_call_id"], "content": content, "is_error": turn["is_error"]}
            blocks.append({"type": "tool_result", **result})
        elif turn["content"].strip():
            blocks.append({"type": "text", "text": turn["content"]})
        for call in turn.get("tool_calls", ()):
            blocks.append({"type": "tool_use", "id": call["id"], "name": call["name"], "input": call["arguments"]})
        role = "assistant" if turn["role"] == "assistant" else "user"
        if messages and messages[-1]["role"] == role:
            messages[-1]["content"] += blocks
        elif blocks:
            messages.append({"role": role, "content": blocks})
    return messages


def for_chat_completions(turn: Fields) -> Fields:
    message = {"role": turn["role"], "content": turn["content"]}
    if turn["role"] == "tool":
        message["tool_call_id"] = turn["tool_call_id"]
    for call in turn.get("tool_calls") or []:
        function = {"name": call["name"], "arguments": json.dumps(call["arguments"], ensure_ascii=False)}
        message.setdefault("tool_calls", []).append({"id": call["id"], "type": "function", "function": function})
    return message


def _turn(role: str, content: str, *, tool_call_id: str | None = None, is_error: bool = False) -> Fields:
    return {"role": role, "content": content, "tool_calls": [], "tool_call_id": tool_call_id, "is_error": is_error}


def _asked(waiting: list[tuple[str | None, str]], call_id: str | None) -> tuple[str | None, str] | None:
    exact = (each for each in waiting if each[0] == call_id)
    return next(exact, None) or next((each for each in waiting if None in (each[0], call_id)), None)


def _name(name: str) -> str:
    return re.sub(r"[^\w-]", "_", name, flags=re.ASCII)[:64] or "tool"
